#pragma once

#include <isoblock/surface/detail/bending.hpp>

#include <Kokkos_Profiling_ScopedRegion.hpp>

#include <algorithm>
#include <utility>

namespace isoblock::surface {

/// A value for each vertex. A ball of radius R has mean curvature 1 / R and Gaussian curvature 1 / R^2.
template <class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
struct Curvature {
  Kokkos::View<double*, MemorySpace> mean;      ///< In 2D, the curvature of the line.
  Kokkos::View<double*, MemorySpace> gaussian;  ///< Empty in 2D.
  Kokkos::View<double*, MemorySpace> area;      ///< The weights with which to integrate them.
};

inline constexpr int default_curvature_passes = 8;

/// Curvatures at the vertices, always finite. Boundary vertices get their values from within. It waits for
/// `exec`.
/// @param exec The instance that does the work.
/// @param mesh A mesh that `exec` can read.
/// @param passes How often each vertex shares its integrals with its neighbours before they are divided by
///   area. More give less noise and less detail.
/// @param resource The allocator of working memory; by default, Kokkos'.
/// @throws std::invalid_argument if `passes` is negative, or the mesh's arrays do not fit one another.
/// @throws CapacityError if it has more than 2^31 - 1 vertices.
template <class ExecutionSpace, class MeshType>
ISOBLOCK_LAUNCHER Curvature<typename ExecutionSpace::memory_space> curvature(
    ExecutionSpace const& exec, MeshType const& mesh, int passes = default_curvature_passes,
    isoblock::detail::analysis::ResourceArgument<ExecutionSpace> const& resource = {}) {
  namespace analysis = isoblock::detail::analysis;
  using analysis::Bending;
  isoblock::detail::require(passes >= 0, "passes must not be negative");
  Kokkos::Profiling::ScopedRegion const region("isoblock::surface::curvature");
  isoblock::detail::GuestScope const scope(exec);
  auto const rows = analysis::rows_of<ExecutionSpace>(mesh);
  analysis::check_simplices(exec, rows);
  std::int64_t const count = rows.vertex_count;

  analysis::Scratch<ExecutionSpace> scratch(exec, resource);
  analysis::Row const* const stand_ins = analysis::collapse_short_edges(scratch, rows);
  analysis::Stars const stars = analysis::gather_stars(scratch, rows, stand_ins);
  int* const members = scratch.filled(count, 0);
  Bending* bending = scratch.template take<Bending>(2 * count);
  Bending* spare = bending + count;
  analysis::for_each(
      exec, "isoblock::surface::count_members", count,
      KOKKOS_LAMBDA(std::int64_t vertex) { Kokkos::atomic_add(members + stand_ins[vertex], 1); });
  analysis::for_each(
      exec, "isoblock::surface::bend", count, KOKKOS_LAMBDA(std::int64_t vertex) {
        analysis::Star const star = stars[vertex];
        bending[vertex] = star.is_inner() ? analysis::bending_at(rows, star, members[vertex]) : Bending{};
      });
  analysis::Neighbours const graph = analysis::list_neighbours(scratch, stars, count, false);
  for (int pass = 0; pass < passes; ++pass) {
    analysis::diffuse(exec, graph, count, bending, spare);
    std::swap(bending, spare);
  }

  Curvature<typename ExecutionSpace::memory_space> result;
  double* const mean = analysis::allocate(exec, "isoblock::surface::mean", result.mean, count);
  double* const gaussian = analysis::allocate(exec, "isoblock::surface::gaussian", result.gaussian,
                                              MeshType::dimension == 3 ? count : 0);
  double* const area = analysis::allocate(exec, "isoblock::surface::area", result.area, count);
  analysis::for_each(
      exec, "isoblock::surface::divide", count, KOKKOS_LAMBDA(std::int64_t vertex) {
        Bending const total = bending[stand_ins[vertex]];
        auto const density = [&total](isoblock::detail::Strict integral) {
          double const ratio = integral.value / total.area.value;
          return Kokkos::isfinite(ratio) ? ratio : 0.0;
        };
        mean[vertex] = density(total.mean);
        if (MeshType::dimension == 3) gaussian[vertex] = density(total.gaussian);
        area[vertex] = total.area.value / members[stand_ins[vertex]];
      });
  exec.fence("isoblock::surface::curvature");
  return result;
}

/// `mesh` with the attributes "mean_curvature" and, in 3D, "gaussian_curvature", as doubles. They replace any
/// of those names. It waits for `exec`.
/// @param exec,mesh,passes As for `curvature`, with the same errors.
/// @param resource The allocator of working memory and of the new attributes; by default, Kokkos'.
template <class ExecutionSpace, class MeshType>
MeshType with_curvature(ExecutionSpace const& exec, MeshType mesh, int passes = default_curvature_passes,
                        isoblock::detail::analysis::ResourceArgument<ExecutionSpace> const& resource = {}) {
  auto const curvatures = curvature(exec, mesh, passes, resource);
  isoblock::detail::analysis::Scratch<ExecutionSpace> scratch(exec, resource);
  auto const attach = [&](char const* name, auto const& values) {
    Attribute<typename MeshType::memory_space> attribute{name, format_of<double>(), {}};
    scratch.allocate_in(mesh, attribute.bytes, static_cast<std::int64_t>(values.size() * sizeof(double)));
    isoblock::detail::copy_bytes(exec, attribute.bytes, values);
    auto& all = mesh.attributes;
    all.erase(std::remove_if(all.begin(), all.end(), [name](auto const& old) { return old.name == name; }),
              all.end());
    all.push_back(std::move(attribute));
  };
  attach("mean_curvature", curvatures.mean);
  if (MeshType::dimension == 3) attach("gaussian_curvature", curvatures.gaussian);
  exec.fence("isoblock::surface::with_curvature");
  return mesh;
}

}  // namespace isoblock::surface
