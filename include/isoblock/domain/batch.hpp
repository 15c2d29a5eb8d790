#pragma once

#include <isoblock/domain/grid.hpp>

#include <limits>

namespace isoblock {

/// Many independent problems on one grid, such as every column of a tank. Fields take the problem's number
/// first, `Edge::sheet` is that number, and `Mesh::problem_offsets` says where each problem's output lies.
template <int Dim, class Coordinates = Uniform<Dim>>
class Batch {
 public:
  static constexpr int dimension = Dim;

  /// @param grid The samples of each problem.
  /// @param problems How many there are.
  /// @throws std::invalid_argument if `grid` has no cells, `problems` is not from 0 to 2^31 - 1, or their
  ///   edges are too many for 64-bit ids.
  Batch(Grid<Dim, Coordinates> const& grid, std::int64_t problems) : grid_(grid), problems_(problems) {
    detail::require(problems >= 0 && problems <= std::numeric_limits<int>::max(),
                    "problems must be from 0 to 2147483647");
    Index<Dim> whole = grid.lattice().cells;
    for (int a = 0; a < Dim; ++a) {
      detail::require(grid.extents()[a] >= 2, "grid must have cells to be the grid of a batch");
      ++whole[a];
    }
    detail::require_countable<Dim>(whole, static_cast<double>(problems));
  }

  [[nodiscard]] Grid<Dim, Coordinates> const& grid() const { return grid_; }
  [[nodiscard]] std::int64_t problems() const { return problems_; }
  [[nodiscard]] Lattice<Dim> lattice() const { return grid_.lattice(); }
  [[nodiscard]] Point<Dim> period() const { return grid_.period(); }

 private:
  Grid<Dim, Coordinates> grid_;
  std::int64_t problems_;
};

namespace detail {

template <int Dim, class Coordinates>
struct DomainAccess<Batch<Dim, Coordinates>> {
  using Domain = Batch<Dim, Coordinates>;
  using OfGrid = DomainAccess<Grid<Dim, Coordinates>>;
  static constexpr int dimension = Dim;
  static constexpr bool has_blocks = true;
  static constexpr bool is_grid = false;

  static GridGeometry<Dim, Coordinates> geometry(Domain const& batch) {
    return OfGrid::geometry(batch.grid());
  }

  static Layout<Dim> layout(Domain const& batch, Order<Dim> const& order) {
    Layout<Dim> stacked = OfGrid::layout(batch.grid(), order);
    stacked.sheets = static_cast<int>(batch.problems());
    stacked.is_batch = true;
    return stacked;
  }

  static GridLocator<Dim> locator(Domain const& batch) { return OfGrid::locator(batch.grid()); }

  static StoredRange<Dim> stored_range(Domain const& batch) {
    StoredRange<Dim> range = OfGrid::stored_range(batch.grid());
    range.blocks = batch.problems();
    return range;
  }
};

}  // namespace detail
}  // namespace isoblock
