#include "analysis.hpp"
#include "text.hpp"

#ifdef ISOBLOCK_HAS_KERNELS
#include "surface_mesh.hpp"

#include <isoblock/surface.hpp>
#endif

namespace isoblock::cli {

void check_analysis(ExtractArguments const& arguments, int dimension) {
  if (dimension == 1 && arguments.analyses()) {
    refuse("--components, --min-volume, --smooth and --curvature need a field of 2 or 3 axes");
  }
#ifndef ISOBLOCK_HAS_KERNELS
  if (arguments.smooth > 0 || arguments.curvature) {
    refuse(arguments.curvature ? "--curvature" : "--smooth",
           " needs Kokkos Kernels, which this build lacks; ", "the README says how to build with it");
  }
#endif
}

#ifdef ISOBLOCK_HAS_KERNELS

namespace {

template <int Dim>
void refine_in(Surface& refined, ExtractArguments const& arguments) {
  HostExecution const exec;
  if (arguments.smooth > 0) {
    auto const smoothed = surface::smooth(exec, mesh_of<Dim>(refined), arguments.smooth);
    copy_out(exec, smoothed.vertices, refined.positions);
    copy_out(exec, smoothed.normals, refined.normals);
  }
  if (!arguments.curvature) return;
  auto const curvature = surface::curvature(exec, mesh_of<Dim>(refined));
  copy_out(exec, curvature.mean, refined.fields.emplace_back(VertexField{"mean_curvature", {}}).values);
  if (Dim == 3) {
    copy_out(exec, curvature.gaussian,
             refined.fields.emplace_back(VertexField{"gaussian_curvature", {}}).values);
  }
}

}  // namespace

void refine(Surface& surface, ExtractArguments const& arguments) {
  (surface.dimension == 2 ? refine_in<2> : refine_in<3>)(surface, arguments);
}

#else

void refine(Surface& surface, ExtractArguments const& arguments) {
  check_analysis(arguments, surface.dimension);
}

#endif

}  // namespace isoblock::cli
