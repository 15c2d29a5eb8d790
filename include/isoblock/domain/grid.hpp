#pragma once

#include <isoblock/base/errors.hpp>
#include <isoblock/detail/domain/domain.hpp>
#include <isoblock/detail/domain/geometry.hpp>
#include <isoblock/domain/coordinates.hpp>

#include <algorithm>
#include <cmath>

namespace isoblock {
namespace detail {

/// Ids must fit in 63 bits, and a place in tiles in 31.
template <int Dim>
bool is_countable(Index<Dim> const& extents, double sheets = 1) {
  double edges = Dim * sheets;
  for (int a = 0; a < Dim; ++a) {
    if (extents[a] > std::int64_t{1} << (Dim == 1 ? 40 : Dim == 2 ? 30 : 23)) return false;
    edges *= static_cast<double>(extents[a]);
  }
  return edges < 0x1p62;
}

template <int Dim>
void require_countable(Index<Dim> const& extents, double sheets = 1) {
  for (int a = 0; a < Dim; ++a) require(extents[a] >= 1, "extents must be at least 1 along every axis");
  require(is_countable<Dim>(extents, sheets), "extents are too large for 64-bit edge ids");
}

template <int Dim>
Point<Dim> filled(double value) {
  Point<Dim> point{};
  for (int a = 0; a < Dim; ++a) point[a] = value;
  return point;
}

}  // namespace detail

/// A box of samples, or a window of one. It is cheap to make and to copy.
template <int Dim, class Coordinates = Uniform<Dim>>
class Grid {
  static_assert(Dim >= 1 && Dim <= 3, "isoblock: the dimension must be 1, 2 or 3");

 public:
  static constexpr int dimension = Dim;

  /// Sample `i` lies at `origin + i * spacing`.
  /// @param extents The samples along each axis, x first.
  /// @param origin The position of the first.
  /// @param spacing The step between them. A negative one mirrors its axis.
  /// @throws std::invalid_argument if an extent is below 1 or too large for 64-bit ids, a position is not
  ///   finite, or a spacing is 0.
  explicit Grid(Index<Dim> const& extents, Point<Dim> const& origin = {},
                Point<Dim> const& spacing = detail::filled<Dim>(1))
      : Grid(FromParts{}, extents, Coordinates{origin, spacing}, {}) {
    for (int a = 0; a < Dim; ++a) {
      detail::require(std::isfinite(origin[a]), "origin must be finite");
      detail::require(std::isfinite(spacing[a]) && spacing[a] != 0, "spacing must be finite and not zero");
      placement_.lengths[a] = static_cast<double>(extents[a] - 1) * spacing[a];
      double const last = origin[a] + placement_.lengths[a];
      detail::require(std::isfinite(last), "spacing puts the last sample beyond the range of double");
      placement_.largest_coordinate =
          std::max({placement_.largest_coordinate, std::abs(origin[a]), std::abs(last)});
      placement_.mirrored ^= spacing[a] < 0;
    }
  }

  /// The grid that spans a box.
  /// @param extents The samples along each axis, x first.
  /// @param lower,upper The positions of the first and the last.
  /// @throws std::invalid_argument if an extent is below 2 or too large for 64-bit ids, or the corners are
  ///   not finite or share a coordinate.
  static Grid spanning(Index<Dim> const& extents, Point<Dim> const& lower, Point<Dim> const& upper) {
    Point<Dim> spacing{};
    for (int a = 0; a < Dim; ++a) {
      detail::require(extents[a] >= 2, "extents must be at least 2 to span a box");
      detail::require(std::isfinite(upper[a] - lower[a]) && upper[a] != lower[a],
                      "lower and upper must be finite and differ along every axis");
      spacing[a] = (upper[a] - lower[a]) / static_cast<double>(extents[a] - 1);
    }
    return Grid(extents, lower, spacing);
  }

  /// Part of this grid. Fields count from the window's first sample; positions and ids are the whole grid's.
  /// @param start That sample's index in this grid.
  /// @param extents The window's samples along each axis.
  /// @param margin_below,margin_above Samples round the window that fields hold too, and that only gradients
  ///   use.
  /// @throws std::invalid_argument if the window is empty or leaves this grid, or a margin is negative or
  ///   leaves the whole grid.
  [[nodiscard]] Grid window(Index<Dim> const& start, Index<Dim> const& extents,
                            Index<Dim> const& margin_below = {}, Index<Dim> const& margin_above = {}) const {
    Grid part = *this;
    part.extents_ = extents;
    for (int a = 0; a < Dim; ++a) {
      detail::require(extents[a] >= 1 && extents[a] <= extents_[a] && start[a] >= 0 &&
                          start[a] <= extents_[a] - extents[a],
                      "window must lie within the grid");
      part.start_[a] += start[a];
      detail::require(margin_below[a] >= 0 && margin_below[a] <= part.start_[a] && margin_above[a] >= 0 &&
                          margin_above[a] <= whole_[a] - part.start_[a] - extents[a],
                      "margins must lie within the whole grid");
      part.stored_.lowest[a] = -margin_below[a];
      part.stored_.end[a] = extents[a] + margin_above[a];
    }
    return part;
  }

  [[nodiscard]] KOKKOS_FUNCTION Index<Dim> const& extents() const { return extents_; }
  /// The first sample's index in the whole grid.
  [[nodiscard]] KOKKOS_FUNCTION Index<Dim> const& start() const { return start_; }
  [[nodiscard]] KOKKOS_FUNCTION Coordinates const& coordinates() const { return coordinates_; }

  /// Where a sample lies. A grid with stored nodes can tell only where those can be read.
  /// @param index Counted from the window's first sample.
  [[nodiscard]] KOKKOS_FUNCTION Point<Dim> position(Index<Dim> const& index) const {
    Point<Dim> logical{};
    for (int a = 0; a < Dim; ++a) logical[a] = coordinates_.node(a, start_[a] + index[a]);
    return coordinates_.to_world(logical);
  }

  /// The numbering of the whole grid's samples, cells and edges.
  [[nodiscard]] Lattice<Dim> lattice() const {
    Lattice<Dim> numbering;
    for (int a = 0; a < Dim; ++a) {
      numbering.cells[a] = whole_[a] - 1;
      numbering.above[a] = 1;
    }
    return numbering;
  }

  /// The signed length of each axis of the whole grid, before any map.
  [[nodiscard]] Point<Dim> period() const { return placement_.lengths; }

 private:
  template <class Domain>
  friend struct detail::DomainAccess;

  struct FromParts {};

  Grid(FromParts /*unused*/, Index<Dim> const& extents, Coordinates const& coordinates,
       detail::Footprint<Dim> const& footprint)
      : whole_(extents),
        extents_(extents),
        stored_{{}, extents},
        coordinates_(coordinates),
        placement_(footprint) {
    detail::require_countable<Dim>(extents);
  }

  Index<Dim> whole_;
  Index<Dim> start_{};
  Index<Dim> extents_;
  detail::StoredRange<Dim> stored_;
  Coordinates coordinates_;
  detail::Footprint<Dim> placement_;
};

namespace detail {

template <int Dim, class Coordinates>
struct DomainAccess<Grid<Dim, Coordinates>> {
  using Domain = Grid<Dim, Coordinates>;
  static constexpr int dimension = Dim;
  static constexpr bool has_blocks = false;
  static constexpr bool is_grid = true;

  static Domain make(Index<Dim> const& extents, Coordinates const& coordinates,
                     Footprint<Dim> const& footprint) {
    return Domain({}, extents, coordinates, footprint);
  }

  static GridGeometry<Dim, Coordinates> geometry(Domain const& grid) {
    return {grid.coordinates_, grid.lattice()};
  }

  static Layout<Dim> layout(Domain const& grid, Order<Dim> const& order = {}) {
    return {grid.lattice(), grid.placement_, order, grid.start_, grid.extents_, 1, false, nullptr};
  }

  static GridLocator<Dim> locator(Domain const& grid) {
    return {grid.start_, grid.stored_.lowest, grid.stored_.end};
  }

  static StoredRange<Dim> stored_range(Domain const& grid) { return grid.stored_; }

  static bool is_window(Domain const& grid) {
    for (int a = 0; a < Dim; ++a) {
      if (grid.extents_[a] != grid.whole_[a]) return true;
    }
    return false;
  }
};

}  // namespace detail
}  // namespace isoblock
