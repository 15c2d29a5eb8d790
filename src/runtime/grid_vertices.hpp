#pragma once

// On a grid, a vertex's edge id and weight tell all about it. So its normal, its exact position and carried
// fields are found afterwards by small kernels, and extraction needs no attributes.

#include "typed_domain.hpp"
#include "typed_mesh.hpp"

#include <isoblock/detail/field/crossing.hpp>
#include <isoblock/runtime/field.hpp>

namespace isoblock::runtime {

/// The two samples that a vertex lies between.
template <int Dim>
struct VertexEnds {
  detail::Site<Dim> lower;
  detail::Site<Dim> upper;
  double weight;
};

/// The vertices of a mesh of a grid, of a window or of a batch.
template <int Dim, class ExecutionSpace>
struct GridVertices {
  using Geometry = detail::GridGeometry<Dim, typename TypedDomain<Dim, ExecutionSpace>::Coordinates>;

  std::int64_t const* edge_ids;
  double const* weights;
  Geometry geometry;
  detail::GridLocator<Dim> locator;
  isoblock::Index<Dim> spans;     ///< The ids in a row, in a layer and in a problem.
  isoblock::Point<Dim> inverses;  ///< Of those.

  static GridVertices of(Domain const& domain, ExecutionSpace const& exec, Array const& ids,
                         Array const& places) {
    auto const& grid = Parts::of(domain, exec, Dimension<Dim>()).grid;
    using Access = detail::DomainAccess<std::decay_t<decltype(grid)>>;
    GridVertices vertices{data_of<std::int64_t>(ids),
                          data_of<double>(places),
                          Access::geometry(grid),
                          Access::locator(grid),
                          {},
                          {}};
    std::int64_t span = Dim;
    for (int a = 0; a < Dim; ++a) {
      vertices.spans[a] = span *= vertices.geometry.lattice.extent(a, 0);
      vertices.inverses[a] = 1 / static_cast<double>(span);
    }
    return vertices;
  }

  /// As `Lattice::edge`, whose divisions would cost more than all else that is done for a vertex.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Edge<Dim> edge(std::int64_t vertex) const {
    std::int64_t const id = edge_ids[vertex];
    // Below this, rounding cannot carry a quotient that is half a step from a whole number past it.
    constexpr std::int64_t small = std::int64_t{1} << 50;
    auto const whole = detail::generate<Dim>([&](int a) {
      return id < small ? static_cast<std::int64_t>((static_cast<double>(id) + 0.5) * inverses[a])
                        : id / spans[a];
    });
    auto const in_row = static_cast<std::uint64_t>(id - whole[0] * spans[0]);
    auto const lower = detail::generate<Dim>([&](int a) {
      return a == 0 ? static_cast<std::int64_t>(in_row / Dim)
                    : whole[detail::greatest(a - 1, 0)] - whole[a] * (geometry.lattice.cells[a] + 1);
    });
    return {lower, static_cast<int>(in_row % Dim), static_cast<int>(whole[Dim - 1])};
  }

  /// `end` is 0 or 1.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION detail::Site<Dim> site(Edge<Dim> const& of_edge, int end) const {
    return locator.at_index(detail::generate<Dim>([&](int a) {
                              return of_edge.lower[a] - locator.start[a] +
                                     (end & static_cast<int>(a == of_edge.axis));
                            }),
                            of_edge.sheet);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION VertexEnds<Dim> ends(std::int64_t vertex) const {
    Edge<Dim> const found = edge(vertex);
    return {site(found, 0), site(found, 1), weights[vertex]};
  }

  /// With the bits of a tile's coordinates, where -0 becomes 0 in more than one dimension.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double coordinate(int axis, std::int64_t index) const {
    double const node = geometry.node(axis, index);
    return Dim == 1 ? node : node + 0.0;
  }

  /// Before any map.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION isoblock::Point<Dim> position(std::int64_t vertex) const {
    Edge<Dim> const found = edge(vertex);
    double const weight = weights[vertex];
    // Along the other axes both ends are one node, so a host need not guess the edge's axis.
    return detail::generate<Dim>([&](int a) {
      return detail::place_between(coordinate(a, found.lower[a]),
                                   coordinate(a, found.lower[a] + static_cast<int>(a == found.axis)), weight);
    });
  }
};

/// Fills `normals`, of either precision, along the grid's own axes. `mesh` has edge ids and weights, and
/// `field` is the array that it came from, where the domain's execution space can read it.
void find_normals(Mesh const& mesh, Domain const& domain, Field const& field, Inside inside,
                  Array const& normals);

}  // namespace isoblock::runtime
