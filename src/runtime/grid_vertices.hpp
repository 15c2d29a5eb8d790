#pragma once

// On a grid, a vertex's edge id and weight tell all about it. So its normal, its exact position and carried
// fields are found afterwards by small kernels, and extraction needs no attributes.

#include "readers.hpp"
#include "typed_mesh.hpp"

#include <isoblock/detail/field/crossing.hpp>

namespace isoblock::runtime {

/// The two samples that a vertex lies between.
template <int Dim>
struct VertexEnds {
  detail::Site<Dim> lower;
  detail::Site<Dim> upper;
  double weight;
};

/// 1 if `axis` is the edge's. A comparison would become a branch, which a host could not predict.
template <int Dim>
KOKKOS_FORCEINLINE_FUNCTION int step_along(Edge<Dim> const& edge, int axis) {
  return 1 << edge.axis >> axis & 1;
}

/// The vertices of a mesh of a grid, of a window or of a batch.
template <int Dim, class ExecutionSpace>
struct GridVertices {
  using Geometry = detail::GridGeometry<Dim, typename TypedDomain<Dim, ExecutionSpace>::Coordinates>;

  std::int64_t const* edge_ids;
  double const* weights;
  std::int64_t count;
  std::int64_t problems;
  Geometry geometry;
  detail::GridLocator<Dim> locator;
  isoblock::Index<Dim> spans;     ///< The ids in a row, in a layer and in a problem.
  isoblock::Point<Dim> inverses;  ///< Of those.

  /// `mesh` has edge ids and weights.
  static GridVertices of(Domain const& domain, ExecutionSpace const& exec, Mesh const& mesh) {
    auto const& grid = Parts::of(domain, exec, Dimension<Dim>()).grid;
    using Access = detail::DomainAccess<std::decay_t<decltype(grid)>>;
    GridVertices vertices{data_of<std::int64_t>(mesh.edge_ids),
                          data_of<double>(mesh.weights),
                          mesh.vertex_count(),
                          domain.problem_count(),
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
    auto const whole = [&](int a) {
      return id < small ? static_cast<std::int64_t>((static_cast<double>(id) + 0.5) * inverses[a])
                        : id / spans[a];
    };
    std::int64_t rest = whole(0);
    auto const in_row = static_cast<std::uint64_t>(id - rest * spans[0]);
    // It is filled in place, and callers keep it from being const: GCC 12 would wait for copies through
    // memory.
    Edge<Dim> found;
    found.axis = static_cast<int>(in_row % Dim);
    found.lower[0] = static_cast<std::int64_t>(in_row / Dim);
    ISOBLOCK_UNROLL
    for (int a = 1; a < Dim; ++a) {
      std::int64_t const next = whole(a);
      found.lower[a] = rest - next * (geometry.lattice.cells[a] + 1);
      rest = next;
    }
    found.sheet = static_cast<int>(rest);
    return found;
  }

  /// `end` is 0 or 1.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION detail::Site<Dim> site(Edge<Dim> const& of_edge, int end) const {
    return locator.at_index(detail::generate<Dim>([&](int a) {
                              return of_edge.lower[a] - locator.start[a] + (end & step_along(of_edge, a));
                            }),
                            of_edge.sheet);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION VertexEnds<Dim> ends(std::int64_t vertex) const {
    Edge<Dim> found = edge(vertex);
    return {site(found, 0), site(found, 1), weights[vertex]};
  }

  /// With the bits of a tile's coordinates, where -0 becomes 0 in more than one dimension.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double coordinate(int axis, std::int64_t index) const {
    double const node = geometry.node(axis, index);
    return Dim == 1 ? node : node + 0.0;
  }

  /// Before any map.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION isoblock::Point<Dim> position(std::int64_t vertex) const {
    Edge<Dim> found = edge(vertex);
    double const weight = weights[vertex];
    // Along the other axes both ends are one node, so a host need not guess the edge's axis.
    return detail::generate<Dim>([&](int a) {
      return detail::place_between(coordinate(a, found.lower[a]),
                                   coordinate(a, found.lower[a] + step_along(found, a)), weight);
    });
  }
};

/// Finds the bytes of each vertex's samples in an array on the grid.
template <int Dim, class ExecutionSpace>
struct VertexBytes {
  using Vertices = GridVertices<Dim, ExecutionSpace>;

  /// The lower sample, and the way to the upper.
  using Ends = detail::StridedLine<char>;

  Vertices vertices;
  GridBytes<Dim> bytes;
  bool is_packed;  ///< The samples lie as their ids count, so that finding one takes no division.
  std::int64_t first_id;

  static VertexBytes of(Vertices const& vertices, GridBytes<Dim> const& bytes) {
    isoblock::Index<Dim> const& strides = bytes.first_problem.strides;
    bool is_packed = bytes.problems.are_even();
    for (int a = 0; a < Dim; ++a) {
      std::int64_t const next = a + 1 < Dim ? strides[a + 1] : bytes.problems.stride;
      std::int64_t const extent = vertices.geometry.lattice.extent(a, 0);
      bool const is_last = a + 1 == Dim && vertices.problems <= 1;
      is_packed &= is_last || (next % extent == 0 && next / extent == strides[a]);
    }
    return {vertices, bytes, is_packed, vertices.geometry.lattice.sample_id(vertices.locator.start)};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION isoblock::Index<Dim> const& strides() const {
    return bytes.first_problem.strides;
  }

  KOKKOS_FORCEINLINE_FUNCTION Ends operator()(std::int64_t vertex) const {
    if (!is_packed) {
      Edge<Dim> edge = vertices.edge(vertex);
      return bytes.line(vertices.site(edge, 0), edge.axis);
    }
    auto const id = static_cast<std::uint64_t>(vertices.edge_ids[vertex]);
    std::int64_t const sample = static_cast<std::int64_t>(id / Dim) - first_id;
    return {bytes.first_problem.data + (bytes.first_problem.offset + sample * strides()[0]),
            detail::pick(strides(), static_cast<int>(id % Dim))};
  }

  /// Those of a vertex that a host comes to once the cache has had the time to fetch them.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Ends ahead_of(std::int64_t vertex, int distance) const {
    return (*this)(detail::least(vertex + distance, vertices.count - 1));
  }

  KOKKOS_FORCEINLINE_FUNCTION void prefetch([[maybe_unused]] std::int64_t vertex) const {
    if constexpr (is_host<ExecutionSpace>) {
      Ends const later = ahead_of(vertex, 64);
      detail::prefetch(later, 0);
      detail::prefetch(later, 1);
    }
  }
};

/// Fills `normals`, of either precision, along the grid's own axes. `mesh` has edge ids and weights, and
/// `field` is the array that it came from, where the domain's execution space can read it.
void find_normals(Mesh const& mesh, Domain const& domain, Field const& field, Inside inside,
                  Array const& normals);

}  // namespace isoblock::runtime
