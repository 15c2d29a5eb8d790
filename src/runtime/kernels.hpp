#pragma once

// The calls that launch the core's passes. They are most of the build time, so each is compiled once, in one
// of the files that CMakeLists.txt writes round `kernel_calls.hpp`.

#include "computed.hpp"
#include "interpolation.hpp"

#include <isoblock/bodies/detail/leaf_field.hpp>
#include <isoblock/extract/extractor.hpp>
#include <isoblock/runtime/extractor.hpp>

#ifdef ISOBLOCK_HAS_MPI
#include <isoblock/mpi/extractor.hpp>
#endif

namespace isoblock::runtime {

/// What the kernels of a grid and of blocks share, from call to call.
template <int Dim, class ExecutionSpace>
struct KernelMemory {
  using Local = isoblock::Extractor<Dim, ExecutionSpace>;

  explicit KernelMemory(ExecutionSpace const& space)
      : exec(space), computer(space), extractor(space, lender<ExecutionSpace>) {}

  ExecutionSpace exec;
  Computer<Dim, ExecutionSpace> computer;
#ifdef ISOBLOCK_HAS_MPI
  mpi::Extractor<Dim, ExecutionSpace> extractor;
  Local& local() { return extractor.local(); }
#else
  Local extractor;
  Local& local() { return extractor; }
#endif
};

/// In place of a type of sample: any field, read as a formula. Only these kernels interpolate, and measure a
/// curved domain. Those of integers do not measure.
struct Computed;

/// What the kernels of an extraction add to the core's mesh, whose vertices are floats.
struct Extracted {
  Mesh mesh;
  Array normals;                     ///< Doubles. A grid's stored field gets them afterwards.
  Array positions, samples, places;  ///< Of blocks: doubles, `VertexSamples` and `VertexPlaces`.
};

/// One call on a field of a grid, or of blocks.
template <int Dim, class ExecutionSpace, bool OfBlocks, class Sample>
struct Kernels {
  KernelMemory<Dim, ExecutionSpace>& memory;
  Domain const& domain;
  Field const& field;

  [[nodiscard]] Extracted extract(std::vector<double> const& levels, Options const& options) const;

  void interpolate(VertexNotes const& notes, double* values) const;

  /// This rank's share, with no integrals or fluxes.
  [[nodiscard]] std::vector<LevelMeasures> measure(std::vector<double> const& levels,
                                                   MeasureOptions const& options) const;

  [[nodiscard]] detail::census::LeafField leaf_field(std::optional<Inside> compared) const;
};

}  // namespace isoblock::runtime
