#pragma once

#include <isoblock/detail/support/ordered_sum.hpp>
#include <isoblock/domain/curved_grids.hpp>
#include <isoblock/field/samples.hpp>

namespace isoblock {

/// The map of a curvilinear grid: from indices to the stored positions of the nodes, and multilinear between
/// them. `Nodes` is what `samples` gives.
template <int Dim, class Nodes>
struct StoredNodes {
  static constexpr bool has_kinks = true;

  Kokkos::Array<Nodes, Dim> coordinates;

  KOKKOS_FUNCTION Point<Dim> operator()(Point<Dim> const& index) const {
    Index<Dim> cell{};
    Point<Dim> within{};
    for (int a = 0; a < Dim; ++a) {
      // The outermost cells go on beyond the grid, where differences reach.
      auto const before = static_cast<std::int64_t>(detail::greatest(index[a], 0.0));
      cell[a] = detail::least(before, coordinates[0].extents[a] - 2);
      within[a] = index[a] - static_cast<double>(cell[a]);
    }
    Point<Dim> position{};
    ISOBLOCK_UNROLL
    for (int w = 0; w < Dim; ++w) {
      Kokkos::Array<double, 1 << Dim> corners{};
      for (int corner = 0; corner < 1 << Dim; ++corner) {
        std::int64_t element = 0;
        for (int a = 0; a < Dim; ++a) element += (cell[a] + (corner >> a & 1)) * coordinates[w].strides[a];
        corners[corner] = static_cast<double>(coordinates[w].data[element]);
      }
      for (int a = Dim - 1; a >= 0; --a) {
        for (int n = 0; n < 1 << a; ++n)
          corners[n] = detail::blend(corners[n], corners[n + (1 << a)], within[a]);
      }
      position[w] = corners[0];
    }
    return position;
  }
};

namespace detail {

/// What the nodes of a curvilinear grid add up to.
struct NodeSurvey {
  double signed_volume = 0;
  double largest_coordinate = 0;  ///< Infinite if any is not finite.

  KOKKOS_FUNCTION NodeSurvey& operator+=(NodeSurvey const& other) {
    signed_volume += other.signed_volume;
    largest_coordinate = greatest(largest_coordinate, other.largest_coordinate);
    return *this;
  }
};

template <int Dim, class Nodes>
struct SurveyNode {
  Kokkos::Array<Nodes, Dim> coordinates;

  /// Node `n`, and the edges from it to its neighbours.
  KOKKOS_FUNCTION NodeSurvey operator()(std::int64_t n) const {
    Index<Dim> const& extents = coordinates[0].extents;
    Index<Dim> index{};
    for (int a = 0; a < Dim; n /= extents[a++]) index[a] = n % extents[a];
    NodeSurvey found;
    Jacobian<Dim> edges{};
    for (int w = 0; w < Dim; ++w) {
      auto const* node = coordinates[w].data;
      for (int a = 0; a < Dim; ++a) node += index[a] * coordinates[w].strides[a];
      auto const place = static_cast<double>(*node);
      found += {0, Kokkos::isfinite(place) ? Kokkos::fabs(place) : static_cast<double>(INFINITY)};
      for (int a = 0; a < Dim; ++a) {
        std::int64_t const stride = coordinates[w].strides[a];
        edges.columns[a][w] = index[a] + 1 < extents[a] ? node[stride] - place : place - node[-stride];
      }
    }
    double const volume = edges.determinant();
    found.signed_volume = Kokkos::isfinite(volume) ? volume : 0;
    return found;
  }
};

}  // namespace detail

/// A grid whose nodes are stored. They are read in place, and may be of either handedness. It waits for
/// `exec`.
/// @param exec An instance that can read them.
/// @param x,rest For each coordinate, `samples` of one type and of the grid's extents.
/// @throws std::invalid_argument if their extents differ or are below 2, or the nodes are not finite or
///   enclose no volume.
template <class ExecutionSpace, class Nodes, class... Rest>
auto curvilinear(ExecutionSpace const& exec, Nodes const& x, Rest const&... rest) {
  constexpr int Dim = 1 + sizeof...(Rest);
  static_assert((std::is_same_v<Nodes, Rest> && ...) && std::is_same_v<decltype(x.extents), Index<Dim>>,
                "isoblock: curvilinear takes samples(...) of one type, as many as they have axes");
  using Coordinates = Mapped<Dim, Uniform<Dim>, StoredNodes<Dim, Nodes>>;
  Grid<Dim> const indices(x.extents);
  Coordinates const coordinates{indices.coordinates(), {{x, rest...}}};
  std::int64_t count = 1;
  for (int a = 0; a < Dim; ++a) {
    detail::require(x.extents[a] >= 2, "nodes must be at least 2 along every axis");
    // Making a reader checks the extents, and that `exec` can read them.
    detail::reader_for<ExecutionSpace>(coordinates.map.coordinates[a], indices);
    count *= x.extents[a];
  }
  auto const survey = detail::ordered_sum<detail::NodeSurvey>(
      exec, "isoblock::curvilinear", count, detail::SurveyNode<Dim, Nodes>{coordinates.map.coordinates});
  detail::require(std::isfinite(survey.largest_coordinate), "nodes must be finite");
  detail::require(survey.signed_volume != 0, "nodes must enclose a volume");
  return detail::DomainAccess<Grid<Dim, Coordinates>>::make(
      x.extents, coordinates, {indices.period(), survey.largest_coordinate, survey.signed_volume < 0});
}

}  // namespace isoblock
