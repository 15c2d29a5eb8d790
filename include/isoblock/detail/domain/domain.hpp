#pragma once

#include <isoblock/base/lattice.hpp>
#include <isoblock/detail/domain/seam_plan.hpp>
#include <isoblock/detail/domain/site.hpp>
#include <isoblock/detail/domain/tile_index.hpp>

#include <memory>
#include <vector>

namespace isoblock::detail {

/// Within a tile, block borders cut each axis into intervals. A bin is one interval of each axis.
template <int Dim>
struct alignas(Dim == 3 ? 16 : 4) TileBins {
  static constexpr int cut_words = Dim == 1 ? 32 : 1;

  /// A bit for each sample that starts an interval.
  Kokkos::Array<Word, std::size_t{Dim} * cut_words> cuts;
  int first_bin;
};

/// Where a bin's samples are stored.
template <int Dim>
struct alignas(Dim == 3 ? 16 : 4) Bin {
  int code;           ///< Four times the block, plus the `SiteKind`, so that one load fetches the bin.
  Local<Dim> offset;  ///< From a sample's place in the tile to its index in the block, in storage axes.

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int block() const { return code >> 2; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION SiteKind kind() const { return static_cast<SiteKind>(code & 3); }
};

/// The tiles of a domain of blocks, for one storage order.
template <int Dim>
struct Plan {
  std::vector<TileRecord<Dim>> records;
  std::vector<Word> owned_cells;
  std::vector<TileBins<Dim>> tile_bins;
  std::vector<Bin<Dim>> bins;
  std::vector<int> layer_starts;  ///< The first tile of each layer along the slowest axis, and the end.
  std::vector<int> tile_slots;    ///< Of a `TileIndex`. Only seams need them on the device.
  std::shared_ptr<SeamPlan<Dim> const> seams;  ///< Null where there is no seam cell.
};

template <int Dim>
struct PlanOnDevice {
  TileRecord<Dim> const* records = nullptr;
  Word const* owned_cells = nullptr;
  TileBins<Dim> const* tile_bins = nullptr;
  Bin<Dim> const* bins = nullptr;
};

/// What the grid of nodes is like in the world, as far as the host needs to know.
template <int Dim>
struct Footprint {
  Point<Dim> lengths{};  ///< Signed, from the first node to the last, before any map.
  double largest_coordinate = 0;
  bool mirrored = false;
};

/// A domain, as the host plans its extraction.
template <int Dim>
struct Layout {
  Lattice<Dim> lattice;
  Footprint<Dim> footprint;
  Order<Dim> order{};
  Index<Dim> start{};
  Index<Dim> extents{};
  int sheets = 1;
  bool is_batch = false;
  std::shared_ptr<Plan<Dim> const> plan;  ///< Null for whole grids.
};

/// Specialised by each domain with
///   dimension, has_blocks (fields take a block or problem number first), is_grid;
///   geometry(domain), layout(domain, order), locator(domain);
///   stored_range(domain): the indices that a stored field must hold.
template <class Domain>
struct DomainAccess {
  static constexpr int dimension = 0;
};

template <int Dim>
struct StoredRange {
  Index<Dim> lowest{};
  Index<Dim> end{};
  std::int64_t blocks = 1;
};

template <class ExecutionSpace, class Coordinates, class = void>
inline constexpr bool can_read_coordinates = true;
template <class ExecutionSpace, class Coordinates>
inline constexpr bool
    can_read_coordinates<ExecutionSpace, Coordinates, std::void_t<typename Coordinates::memory_space>> =
        Kokkos::SpaceAccessibility<ExecutionSpace, typename Coordinates::memory_space>::accessible;

}  // namespace isoblock::detail
