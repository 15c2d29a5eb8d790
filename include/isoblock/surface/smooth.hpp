#pragma once

#include <isoblock/detail/mesh/scale.hpp>
#include <isoblock/surface/operators.hpp>

#include <KokkosSparse_spmv.hpp>
#include <Kokkos_Profiling_ScopedRegion.hpp>

namespace isoblock {
namespace surface {

/// Each iteration moves a vertex towards the mean of its neighbours by `strength`, then away by a little
/// more.
struct Taubin {
  double strength = 0.6;    ///< Taubin's lambda, above 0 and at most 2/3.
  double pass_band = 0.02;  ///< 1 / lambda + 1 / mu, from 0 to 0.1. Shapes smoother than this do not shrink.
};

}  // namespace surface

namespace detail::analysis {

/// 1 for each neighbour of an inner vertex. The row of a boundary vertex is 0, which holds it.
struct UmbrellaWeight {
  KOKKOS_FUNCTION double operator()(Star const& star, Row /*other*/) const { return star.is_inner() ? 1 : 0; }
};

/// The matrix of those weights, in the memory of `scratch`.
template <class ExecutionSpace>
surface::Matrix<ExecutionSpace> umbrella_of(Scratch<ExecutionSpace>& scratch, Stars stars,
                                            std::int64_t vertex_count) {
  using Matrix = surface::Matrix<ExecutionSpace>;
  Neighbours const graph = list_neighbours(scratch, stars, vertex_count, true);
  auto* const values = scratch.template take<double>(graph.size);
  weigh(scratch.exec(), stars, graph, vertex_count, UmbrellaWeight{}, values);
  auto const size = static_cast<std::size_t>(graph.size);
  typename Matrix::row_map_type const starts(graph.starts, static_cast<std::size_t>(vertex_count) + 1);
  return Matrix("isoblock::surface::umbrella", static_cast<Row>(vertex_count),
                typename Matrix::values_type(values, size),
                surface::Graph<ExecutionSpace>(typename Matrix::index_type(graph.columns, size), starts));
}

/// Coordinates as whole numbers below 2^44. With whole weights too, `spmv` is exact in any order of
/// summation, and so gives the same bits on every back end.
struct WholeUnits {
  Scale scale;

  [[nodiscard]] KOKKOS_FUNCTION double of(double x) const {
    return Kokkos::round(scale.to_local(x).value * 0x1p44);
  }
  [[nodiscard]] KOKKOS_FUNCTION double length(double units) const {
    return product(units * 0x1p-44, scale.unit);
  }
};

template <class ExecutionSpace, class Rows>
ISOBLOCK_LAUNCHER WholeUnits whole_units(ExecutionSpace const& exec, Rows const& mesh, int axis) {
  Kokkos::MinMaxScalar<double> range{};
  Kokkos::parallel_reduce(
      "isoblock::surface::bound", Items<ExecutionSpace>(exec, 0, mesh.vertex_count),
      KOKKOS_LAMBDA(std::int64_t vertex, Kokkos::MinMaxScalar<double> & found) {
        double const x = mesh.coordinate(vertex, axis);
        found.min_val = Kokkos::min(found.min_val, x);
        found.max_val =
            Kokkos::isnan(x) ? Kokkos::Experimental::infinity_v<double> : Kokkos::max(found.max_val, x);
      },
      Kokkos::MinMax<double>(range));
  Scale const scale = Scale::covering(range.min_val, range.max_val);
  require(scale.is_finite(), "mesh must have finite coordinates");
  return {scale};
}

/// Filters one coordinate of all vertices into `smoothed`.
template <class ExecutionSpace, class Rows, class Real>
ISOBLOCK_LAUNCHER void smooth_axis(ExecutionSpace const& exec, Rows const& mesh,
                                   surface::Matrix<ExecutionSpace> const& umbrella, int axis, int iterations,
                                   surface::Taubin const& filter, double* work, Real* smoothed) {
  WholeUnits const units = whole_units(exec, mesh, axis);
  double* const x = work;
  double* const pull = work + mesh.vertex_count;
  std::size_t const* const starts = umbrella.graph.row_map.data();
  using Vector =
      Kokkos::View<double*, Kokkos::LayoutLeft, typename surface::Matrix<ExecutionSpace>::device_type>;
  auto const size = static_cast<std::size_t>(mesh.vertex_count);

  for_each(
      exec, "isoblock::surface::load", mesh.vertex_count,
      KOKKOS_LAMBDA(std::int64_t vertex) { x[vertex] = units.of(mesh.coordinate(vertex, axis)); });
  for (std::int64_t step = 0; step < std::int64_t{2} * iterations; ++step) {
    double const factor = step % 2 == 0 ? filter.strength : 1 / (filter.pass_band - 1 / filter.strength);
    KokkosSparse::spmv(exec, "N", 1.0, umbrella, Vector(x, size), 0.0, Vector(pull, size));
    for_each(
        exec, "isoblock::surface::move", mesh.vertex_count, KOKKOS_LAMBDA(std::int64_t vertex) {
          auto const neighbours = static_cast<double>(starts[vertex + 1] - starts[vertex] - 1);
          if (neighbours > 0) x[vertex] += Kokkos::round(factor * pull[vertex] / neighbours);
        });
  }
  for_each(
      exec, "isoblock::surface::store", mesh.vertex_count, KOKKOS_LAMBDA(std::int64_t vertex) {
        double const before = mesh.coordinate(vertex, axis);
        double const moved = x[vertex] - units.of(before);
        smoothed[Rows::dimension * vertex + axis] =
            static_cast<Real>(moved == 0 ? before : before + units.length(moved));
      });
}

/// The area-weighted normals of `mesh`. The boundary keeps the old ones, which other ranks keep too.
template <class ExecutionSpace, class Rows, class Real>
ISOBLOCK_LAUNCHER void renew_normals(ExecutionSpace const& exec, Rows const& mesh, Stars stars,
                                     Real const* old, Real* renewed) {
  for_each(
      exec, "isoblock::surface::renew_normals", mesh.vertex_count, KOKKOS_LAMBDA(std::int64_t vertex) {
        Star const star = stars[vertex];
        Arrow sum;
        for (Wedge const wedge : star) sum = sum + wedge_normal(mesh, star.centre, wedge);
        bool const renew = star.is_inner() && sum.length() > 0;
        sum = sum.unit();
        Strict const normal[] = {sum.x, sum.y, sum.z};
        for (int a = 0; a < Rows::dimension; ++a) {
          std::int64_t const n = Rows::dimension * vertex + a;
          renewed[n] = renew ? static_cast<Real>(normal[a].value) : old[n];
        }
      });
}

}  // namespace detail::analysis

namespace surface {

/// `mesh` after Taubin smoothing, with its boundary held, so that the parts on different ranks still meet.
/// The result has new vertices, and new normals if `mesh` has any; it shares all else. It waits for `exec`.
/// @param exec The instance that does the work.
/// @param mesh A mesh that `exec` can read.
/// @param iterations Each moves the vertices in and then out. With 0, `mesh` itself is returned.
/// @param filter How far they move.
/// @param resource The allocator of working memory and of the new arrays; by default, Kokkos'.
/// @throws std::invalid_argument if `iterations` is negative, `filter` is out of range, a coordinate is not
///   finite, or the mesh's arrays do not fit one another.
/// @throws CapacityError if it has more than 2^31 - 1 vertices.
template <class ExecutionSpace, class MeshType>
MeshType smooth(ExecutionSpace const& exec, MeshType const& mesh, int iterations, Taubin const& filter = {},
                isoblock::detail::analysis::ResourceArgument<ExecutionSpace> const& resource = {}) {
  namespace analysis = isoblock::detail::analysis;
  using isoblock::detail::require;
  require(iterations >= 0, "iterations must not be negative");
  require(filter.strength > 0 && filter.strength <= 2.0 / 3, "strength must be above 0 and at most 2/3");
  require(filter.pass_band >= 0 && filter.pass_band <= 0.1, "pass_band must be from 0 to 0.1");
  require(mesh.normals.extent(0) == 0 || mesh.normals.extent(0) == mesh.vertices.extent(0),
          "mesh must have as many normals as vertices, or none");
  Kokkos::Profiling::ScopedRegion const region("isoblock::surface::smooth");
  isoblock::detail::GuestScope const scope(exec);
  auto const rows = analysis::rows_of<ExecutionSpace>(mesh);
  analysis::check_simplices(exec, rows);
  if (iterations == 0 || rows.simplex_count == 0) return mesh;

  analysis::Scratch<ExecutionSpace> scratch(exec, resource);
  analysis::Stars const stars = analysis::gather_stars(scratch, rows);
  auto const umbrella = analysis::umbrella_of(scratch, stars, rows.vertex_count);
  double* const work = scratch.template take<double>(2 * rows.vertex_count);
  MeshType smoothed = mesh;
  scratch.allocate_in(smoothed, smoothed.vertices, rows.vertex_count);
  for (int axis = 0; axis < MeshType::dimension; ++axis) {
    analysis::smooth_axis(exec, rows, umbrella, axis, iterations, filter, work, smoothed.vertices.data());
  }
  if (mesh.normals.extent(0) > 0) {
    scratch.allocate_in(smoothed, smoothed.normals, rows.vertex_count);
    analysis::renew_normals(exec, analysis::rows_of<ExecutionSpace>(smoothed), stars, mesh.normals.data(),
                            smoothed.normals.data());
  }
  exec.fence("isoblock::surface::smooth");
  return smoothed;
}

}  // namespace surface
}  // namespace isoblock
