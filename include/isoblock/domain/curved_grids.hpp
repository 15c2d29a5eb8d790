#pragma once

#include <isoblock/detail/domain/jacobian.hpp>
#include <isoblock/detail/support/guest_scope.hpp>
#include <isoblock/detail/support/lifetime.hpp>
#include <isoblock/domain/grid.hpp>

#include <array>
#include <vector>

namespace isoblock {
namespace detail {

template <int Dim, class Coordinates>
struct DeterminantInTheMiddle {
  Coordinates coordinates;
  Index<Dim> extents;

  KOKKOS_FUNCTION void operator()(int /*unused*/, double& determinant) const {
    Point<Dim> middle{};
    Point<Dim> widths{};
    for (int a = 0; a < Dim; ++a) {
      // Off the cell's centre, where a map's pole is likeliest to be.
      double const lower = coordinates.node(a, (extents[a] - 1) / 2);
      widths[a] = coordinates.node(a, (extents[a] + 1) / 2) - lower;
      middle[a] = lower + 0.375 * widths[a];
    }
    determinant += Jacobian<Dim>::at(coordinates, middle, widths).determinant();
  }
};

}  // namespace detail

/// A grid with its own list of nodes along each axis. It waits for `exec`.
/// @param exec The instance to whose memory the nodes are copied.
/// @param nodes The coordinates along x, y and z.
/// @throws std::invalid_argument if a list is empty or not finite, or neither strictly increases nor strictly
///   decreases.
template <class ExecutionSpace, std::size_t Axes>
auto rectilinear(ExecutionSpace const& exec, std::array<std::vector<double>, Axes> const& nodes) {
  constexpr int Dim = static_cast<int>(Axes);
  Rectilinear<Dim, typename ExecutionSpace::memory_space> coordinates{};
  detail::Footprint<Dim> footprint;
  std::vector<double> joined;
  for (int a = 0; a < Dim; ++a) {
    std::vector<double> const& axis = nodes[a];
    detail::require(!axis.empty(), "nodes must not be empty along any axis");
    footprint.lengths[a] = axis.back() - axis.front();
    bool const decreasing = footprint.lengths[a] < 0;
    for (std::size_t n = 0; n < axis.size(); ++n) {
      detail::require(std::isfinite(axis[n] - axis[0]), "nodes must be finite");
      detail::require(n == 0 || (decreasing ? axis[n] < axis[n - 1] : axis[n] > axis[n - 1]),
                      "nodes must strictly increase or strictly decrease along each axis");
      footprint.largest_coordinate = std::max(footprint.largest_coordinate, std::abs(axis[n]));
    }
    footprint.mirrored ^= decreasing;
    coordinates.first[a] = static_cast<std::int64_t>(joined.size());
    coordinates.count[a] = static_cast<std::int64_t>(axis.size());
    joined.insert(joined.end(), axis.begin(), axis.end());
  }
  detail::GuestScope const scope(exec);
  coordinates.nodes = detail::new_view<decltype(coordinates.nodes)>(exec, "isoblock::nodes", joined.size());
  Kokkos::deep_copy(exec, coordinates.nodes,
                    Kokkos::View<double*, Kokkos::HostSpace>(joined.data(), joined.size()));
  exec.fence("isoblock::rectilinear");
  return detail::DomainAccess<Grid<Dim, decltype(coordinates)>>::make(coordinates.count, coordinates,
                                                                      footprint);
}

/// A grid with each point sent through a map. It waits for `exec`.
/// @param exec The instance that finds the map's handedness.
/// @param grid Uniform or rectilinear.
/// @param map A device callable `Point<Dim>(Point<Dim>)`: smooth, finite and of one handedness on the grid.
/// @throws std::invalid_argument if `grid` is a window or has no cells, or `map` is singular or not finite in
///   its middle.
template <class ExecutionSpace, int Dim, class Base, class Map>
Grid<Dim, Mapped<Dim, Base, Map>> mapped(ExecutionSpace const& exec, Grid<Dim, Base> const& grid,
                                         Map const& map) {
  static_assert(!Base::is_mapped, "isoblock: a grid takes one map; compose two in one functor");
  using Access = detail::DomainAccess<Grid<Dim, Base>>;
  using Coordinates = Mapped<Dim, Base, Map>;
  detail::require(!Access::is_window(grid), "grid must be whole: map it first, then take a window");
  for (int a = 0; a < Dim; ++a) detail::require(grid.extents()[a] >= 2, "grid must have cells to be mapped");
  Coordinates const coordinates{grid.coordinates(), map};
  double determinant = 0;
  detail::GuestScope const scope(exec);
  Kokkos::parallel_reduce("isoblock::handedness", Kokkos::RangePolicy<ExecutionSpace>(exec, 0, 1),
                          detail::DeterminantInTheMiddle<Dim, Coordinates>{coordinates, grid.extents()},
                          determinant);
  detail::require(std::isfinite(determinant) && determinant != 0,
                  "map must be finite and invertible on the grid");
  detail::Footprint<Dim> footprint = Access::layout(grid).footprint;
  footprint.mirrored ^= determinant < 0;
  footprint.largest_coordinate = 0;
  return detail::DomainAccess<Grid<Dim, Coordinates>>::make(grid.extents(), coordinates, footprint);
}

}  // namespace isoblock
