#pragma once

#include <isoblock/detail/backend/compiler.hpp>

// The sizes that the GPU kernels are compiled for. None changes the output. "Resident" is how many threads
// should fit on a multiprocessor at once, which limits the registers of each.

namespace isoblock::detail::sizes {

// Classification.
inline constexpr int stored_threads = 256;
inline constexpr int stored_resident = 1024;
inline constexpr int computed_threads = 64;
#if defined(KOKKOS_ENABLE_HIP)  // With more, a formula's registers would spill.
inline constexpr int computed_resident = 512;
#else
inline constexpr int computed_resident = 1024;
#endif
inline constexpr int subtile_threads = 64;
/// Tiles whose slices are read side by side, so that a group's loads lie together in memory.
inline constexpr int stored_bundle = 32;
/// Loads that a thread has in flight.
inline constexpr int stored_batch = 16;
/// Samples of a formula that are evaluated together: a GPU runs out of registers sooner.
#if ISOBLOCK_ON_DEVICE
inline constexpr int computed_batch = 4;
#else
inline constexpr int computed_batch = 8;
#endif
/// The same for a formula that is interpreted; the bytes of those that one instruction works on; and the
/// derivatives that one run of it finds. The last two set a thread's private memory, which is kept under a
/// kilobyte on the GPUs that we have not timed.
#if defined(__CUDA_ARCH__)
inline constexpr int formula_batch = 8;
inline constexpr int formula_row_bytes = 32;
inline constexpr int formula_derivatives = 3;
#elif ISOBLOCK_ON_DEVICE
inline constexpr int formula_batch = 8;
inline constexpr int formula_row_bytes = 16;
inline constexpr int formula_derivatives = 1;
#else
inline constexpr int formula_batch = 32;
inline constexpr int formula_row_bytes = 256;
inline constexpr int formula_derivatives = 3;
#endif

// Classification that parks.
inline constexpr int park_threads = 320;
inline constexpr int park_resident = 960;
/// A field parks if it has at most this many tiles, or this many vertices for each.
inline constexpr int few_tiles = 1024;
inline constexpr int dense_vertices = 128;
/// Layers of tiles that are read together.
inline constexpr int park_layers = 8;
/// How many tiles before its turn the cache is asked for one. With more, it would be gone again.
inline constexpr int park_ahead = 120;

// The passes over listed 3D tiles.
inline constexpr int count_threads = 64;
inline constexpr int count_resident = 1024;
inline constexpr int emit_threads = 128;
inline constexpr int emit_resident = 768;
/// Vertices whose samples, or parked coordinates, a thread asks for at once.
inline constexpr int vertices_ahead = 4;
inline constexpr int parked_ahead = 6;
inline constexpr int measure_resident = 640;
/// The same with a map or an integral, which need more registers.
inline constexpr int integral_resident = 512;
/// Vertices of a tile that measuring works out only once.
inline constexpr int cached_vertices = 1152;
/// Cells that are listed at once, and cells whose simplices are.
inline constexpr int cell_window = 1024;
inline constexpr int cell_batch = 256;
/// Simplices that emission collects before it writes them.
inline constexpr int simplex_window = 1536;

}  // namespace isoblock::detail::sizes
