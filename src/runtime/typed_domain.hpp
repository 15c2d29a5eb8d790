#pragma once

// A `Domain` as the core's types.

#include "memory.hpp"

#include <isoblock/blocks.hpp>
#include <isoblock/detail/domain/cell_range.hpp>
#include <isoblock/domain/batch.hpp>

#ifdef ISOBLOCK_HAS_MPI
#include <isoblock/mpi/blocks.hpp>
#endif

// The planning of blocks is compiled once, in domain.cpp.
extern template class isoblock::detail::BlockSet<1>;
extern template class isoblock::detail::BlockSet<2>;
extern template class isoblock::detail::BlockSet<3>;

namespace isoblock::runtime {

/// Uniform or rectilinear coordinates, with the bits of either, so that both share their kernels.
template <int Dim, class MemorySpace>
struct AnyCoordinates {
  static constexpr bool is_mapped = false;
  using memory_space = MemorySpace;

  Uniform<Dim> even;
  Rectilinear<Dim, MemorySpace> listed;
  /// The listed positions in a cell: 0 along an even axis, 1 for nodes, and 2 for nodes and centres.
  Kokkos::Array<int, Dim> in_cell;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double node(int axis, std::int64_t index) const {
    int const step = detail::pick(in_cell, axis);
    return step > 0 ? listed.node(axis, index * step) : even.node(axis, index);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double between(int axis, double index) const {
    int const step = detail::pick(in_cell, axis);
    return step > 0 ? listed.between(axis, index * step) : even.between(axis, index);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION static isoblock::Point<Dim> to_world(
      isoblock::Point<Dim> const& point) {
    return point;
  }
};

/// A formula in float sees the positions that it does on the core's uniform grid.
template <class Real, int Dim, class MemorySpace>
KOKKOS_FORCEINLINE_FUNCTION Real
coordinate_as(detail::GridGeometry<Dim, AnyCoordinates<Dim, MemorySpace>> const& geometry, int axis,
              std::int64_t index, int sheet) {
  if (std::is_same_v<Real, double> || detail::pick(geometry.in_cell, axis) > 0)
    return static_cast<Real>(geometry.node(axis, index));
  return detail::coordinate_as<Real>(detail::GridGeometry<Dim, Uniform<Dim>>{geometry.even, {}}, axis, index,
                                     sheet);
}

/// A grid or a `Batch` of it, so that both share their code.
template <int Dim, class Coordinates>
struct GridOrBatch : Grid<Dim, Coordinates> {
  std::int64_t problems;  ///< 0 for the grid itself.
};

template <int Dim, class ExecutionSpace>
struct TypedDomain {
  using Coordinates = AnyCoordinates<Dim, typename ExecutionSpace::memory_space>;

  Grid<Dim, Coordinates> grid;  ///< For blocks, their nodes.
  bool fits_float;              ///< Whether every coordinate does.
  std::optional<Blocks<Dim, Coordinates>> blocks{};
#ifdef ISOBLOCK_HAS_MPI
  std::optional<mpi::Blocks<Dim, Coordinates>> spread{};
  MPI_Comm comm = MPI_COMM_NULL;
#endif

  [[nodiscard]] Lattice<Dim> lattice() const { return blocks ? blocks->lattice() : grid.lattice(); }

  /// The cells of a region, or all.
  [[nodiscard]] detail::CellRange<Dim> cells_in(std::optional<Block> const& region) const {
    if (!region) return {};
    for (std::size_t n = 0; blocks && n < blocks->blocks().size(); ++n)
      require(blocks->blocks()[n].level <= region->level, "region must be on the finest level");
    detail::CellRange<Dim> range{true, region->level, first_of<Dim>(region->lower)};
    Lattice<Dim> const numbering = lattice();
    for (int a = 0; a < Dim; ++a) {
      double const cells = std::pow(numbering.ratio, region->level) * static_cast<double>(numbering.cells[a]);
      require(region->level >= 0 && (blocks || region->level == 0) && cells < 0x1p62,
              "region must be on a level that the domain can have");
      require(region->cells[a] >= 0 && region->lower[a] <= INT64_MAX - region->cells[a],
              "region must have no negative extent, and end within 64-bit indices");
      range.end[a] = region->lower[a] + region->cells[a];
    }
    return range;
  }
};

/// The space and the dimension must be the domain's own.
struct Parts {
  template <int Dim, class ExecutionSpace>
  static TypedDomain<Dim, ExecutionSpace> const& of(Domain const& domain, ExecutionSpace const& /*space*/,
                                                    Dimension<Dim> /*dimension*/) {
    return *static_cast<TypedDomain<Dim, ExecutionSpace> const*>(domain.typed_.get());
  }
};

#ifdef ISOBLOCK_HAS_MPI
/// Those that the domain is spread over, or null.
detail::Collective* ranks_of(Domain const& domain);
#endif

/// Calls `work`, and raises its error on all the ranks that the domain is spread over.
template <class Work>
void together([[maybe_unused]] Domain const& domain, Work const& work) {
#ifdef ISOBLOCK_HAS_MPI
  if (detail::Collective* const ranks = ranks_of(domain)) return ranks->together(work);
#endif
  work();
}

}  // namespace isoblock::runtime

namespace isoblock::detail {

template <int Dim, class Coordinates>
struct DomainAccess<runtime::GridOrBatch<Dim, Coordinates>> : DomainAccess<Grid<Dim, Coordinates>> {
  static Layout<Dim> layout(runtime::GridOrBatch<Dim, Coordinates> const& domain, Order<Dim> const& order) {
    if (domain.problems == 0) return DomainAccess<Grid<Dim, Coordinates>>::layout(domain, order);
    return DomainAccess<Batch<Dim, Coordinates>>::layout({domain, domain.problems}, order);
  }
};

}  // namespace isoblock::detail
