#pragma once

#include <isoblock/surface/detail/geometry.hpp>

#include <KokkosSparse_CrsMatrix.hpp>

namespace isoblock::surface {

/// One row for each vertex, with sorted columns.
template <class ExecutionSpace = Kokkos::DefaultExecutionSpace>
using Matrix = KokkosSparse::CrsMatrix<double, std::int32_t,
                                       Kokkos::Device<ExecutionSpace, typename ExecutionSpace::memory_space>,
                                       void, std::size_t>;

/// A `StaticCrsGraph`, which Kokkos holds up to 4.5 and Kokkos Kernels from 4.6 on.
template <class ExecutionSpace = Kokkos::DefaultExecutionSpace>
using Graph = typename Matrix<ExecutionSpace>::StaticCrsGraphType;

/// The Laplace-Beltrami operator of `f` at vertex `i` is `(matrix f)(i) / mass(i)`.
template <class ExecutionSpace = Kokkos::DefaultExecutionSpace>
struct Laplacian {
  Matrix<ExecutionSpace>
      matrix;  ///< Symmetric and negative semidefinite. Each row has its diagonal, and sums to 0.
  Kokkos::View<double*, typename ExecutionSpace::memory_space> mass;  ///< Sums to the area of the mesh.
};

}  // namespace isoblock::surface

namespace isoblock::detail::analysis {

template <class ExecutionSpace>
surface::Graph<ExecutionSpace> graph_of(ExecutionSpace const& exec, Stars stars, std::int64_t vertex_count,
                                        bool diagonal) {
  using Graph = surface::Graph<ExecutionSpace>;
  auto const row_map = allocate<typename Graph::row_map_type::non_const_type>(
      exec, "isoblock::surface::row_map", vertex_count + 1);
  std::size_t* const starts = row_map.data();
  Scratch<ExecutionSpace> scratch;
  int* const lengths = scratch.template take<int>(exec, vertex_count);
  for_each(
      exec, "isoblock::surface::count_neighbours", vertex_count,
      KOKKOS_LAMBDA(std::int64_t vertex) { lengths[vertex] = stars[vertex].degree() + (diagonal ? 1 : 0); });
  prefix_sums(
      exec, "isoblock::surface::place_rows", vertex_count, starts,
      KOKKOS_LAMBDA(std::int64_t vertex) { return lengths[vertex]; });
  auto const entries = allocate<typename Graph::entries_type>(
      exec, "isoblock::surface::entries",
      static_cast<std::int64_t>(download_one(exec, starts + vertex_count)));
  Row* const columns = entries.data();
  for_each(
      exec, "isoblock::surface::list_neighbours", vertex_count, KOKKOS_LAMBDA(std::int64_t vertex) {
        Star const star = stars[vertex];
        Row* column = columns + starts[vertex];
        bool diagonal_due = diagonal;
        for (Row other = star.neighbour_after(no_row); other != no_row; other = star.neighbour_after(other)) {
          if (diagonal_due && other > vertex) {
            *column++ = star.centre;
            diagonal_due = false;
          }
          *column++ = other;
        }
        if (diagonal_due) *column = star.centre;
      });
  return Graph(entries, row_map);
}

/// The matrix with `weight(star, neighbour)` off the diagonal, and rows that sum to 0.
template <class ExecutionSpace, class Weight>
surface::Matrix<ExecutionSpace> matrix_of(ExecutionSpace const& exec, Stars stars, std::int64_t vertex_count,
                                          Weight const& weight) {
  using Matrix = surface::Matrix<ExecutionSpace>;
  auto const graph = graph_of(exec, stars, vertex_count, true);
  auto const weights = allocate<typename Matrix::values_type>(
      exec, "isoblock::surface::values", static_cast<std::int64_t>(graph.entries.extent(0)));
  std::size_t const* const starts = graph.row_map.data();
  Row const* const columns = graph.entries.data();
  double* const values = weights.data();
  for_each(
      exec, "isoblock::surface::weigh", vertex_count, KOKKOS_LAMBDA(std::int64_t vertex) {
        Star const star = stars[vertex];
        std::size_t diagonal = 0;
        double sum = 0;
        for (std::size_t n = starts[vertex]; n < starts[vertex + 1]; ++n) {
          if (columns[n] == vertex) {
            diagonal = n;
          } else {
            values[n] = weight(star, columns[n]);
            sum += values[n];
          }
        }
        values[diagonal] = -sum;
      });
  return Matrix("isoblock::surface::matrix", static_cast<Row>(vertex_count), weights, graph);
}

/// Half the cotangents of the angles that face an edge; in 2D, one over its length.
template <class Rows>
struct CotangentWeight {
  Rows mesh;

  /// The same bits from either end of the edge `a b`, and 0 if rounding alone gives the triangle an area.
  [[nodiscard]] KOKKOS_FUNCTION double half_cotangent(Row a, Row b, Row facing) const {
    Row const least = Kokkos::min(facing, Kokkos::min(a, b));
    Arrow const u = Arrow::between(mesh, least, least == a ? b : a);
    Arrow const v = Arrow::between(mesh, least, least == facing ? b : facing);
    double const twice_area = u.cross(v).length();
    if (!(twice_area > 0x1p-40 * (u.dot(u) + v.dot(v)).value)) return 0;
    return Arrow::between(mesh, facing, a).dot(Arrow::between(mesh, facing, b)).value / (2 * twice_area);
  }

  KOKKOS_FUNCTION double operator()(Star const& star, Row other) const {
    double sum = 0;
    for (Wedge const wedge : star) {
      if (wedge.next != other && wedge.previous != other) continue;
      if constexpr (Rows::dimension == 3) {
        sum += half_cotangent(star.centre, other, wedge.next == other ? wedge.previous : wedge.next);
      } else {
        double const length = Arrow::between(mesh, star.centre, other).length();
        sum += length > 0 ? 1 / length : 0;
      }
    }
    return sum;
  }
};

}  // namespace isoblock::detail::analysis

namespace isoblock::surface {

/// For each vertex, the vertices that share an edge with it. It waits for `exec`.
template <class ExecutionSpace, class MeshType>
Graph<ExecutionSpace> adjacency(ExecutionSpace const& exec, MeshType const& mesh) {
  namespace analysis = isoblock::detail::analysis;
  auto const rows = analysis::rows_of<ExecutionSpace>(mesh);
  analysis::check_simplices(exec, rows);
  analysis::StarMemory<ExecutionSpace> memory;
  auto graph =
      analysis::graph_of(exec, analysis::gather_stars(exec, rows, nullptr, memory), rows.vertex_count, false);
  exec.fence("isoblock::surface::adjacency");
  return graph;
}

/// The cotangent operator with its lumped mass. A simplex without area adds nothing to either, so call
/// `merge_coincident` first if samples lie on the level. It waits for `exec`.
template <class ExecutionSpace, class MeshType>
Laplacian<ExecutionSpace> laplace_beltrami(ExecutionSpace const& exec, MeshType const& mesh) {
  namespace analysis = isoblock::detail::analysis;
  auto rows = analysis::rows_of<ExecutionSpace>(mesh);
  analysis::check_simplices(exec, rows);
  analysis::StarMemory<ExecutionSpace> memory;
  analysis::Stars const stars = analysis::gather_stars(exec, rows, nullptr, memory);
  Laplacian<ExecutionSpace> laplacian;
  laplacian.matrix =
      analysis::matrix_of(exec, stars, rows.vertex_count, analysis::CotangentWeight<decltype(rows)>{rows});
  double* const mass = analysis::reserve(exec, "isoblock::surface::mass", laplacian.mass, rows.vertex_count);
  analysis::for_each(
      exec, "isoblock::surface::lump_mass", rows.vertex_count,
      KOKKOS_LAMBDA(std::int64_t vertex) { mass[vertex] = analysis::lumped_mass(rows, stars[vertex]); });
  exec.fence("isoblock::surface::laplace_beltrami");
  return laplacian;
}

}  // namespace isoblock::surface
