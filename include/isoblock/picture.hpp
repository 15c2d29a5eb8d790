#pragma once

// A quick look at a result, drawn where the mesh is, with no display. io/png.hpp saves it.

#include <isoblock/extract/mesh_copy.hpp>
#include <isoblock/picture/detail/field_plot.hpp>
#include <isoblock/picture/detail/surface.hpp>

#include <Kokkos_Profiling_ScopedRegion.hpp>

namespace isoblock {
namespace detail::drawing {

template <class ExecutionSpace, class MemorySpace>
void check(PictureOptions const& options) {
  static_assert(Kokkos::SpaceAccessibility<ExecutionSpace, MemorySpace>::accessible,
                "isoblock: the execution space cannot read this mesh; draw with the space that made it");
  require(options.width >= 16 && options.width <= 8192, "width must be from 16 to 8192");
  require(options.height >= 16 && options.height <= 8192, "height must be from 16 to 8192");
  require(std::isfinite(options.azimuth), "azimuth must be finite");
  require(std::isfinite(options.elevation), "elevation must be finite");
  require(options.zoom > 0 && options.zoom <= 100, "zoom must be above 0 and at most 100");
  require(options.up_axis >= 0 && options.up_axis <= 2, "up_axis must be 0, 1 or 2");
  auto const has_sound_range = [](PictureScale const& scale) {
    auto const [least, greatest] = scale.range.value_or(std::array{0.0, 1.0});
    return std::isfinite(least) && std::isfinite(greatest) && least < greatest;
  };
  require(std::all_of(options.axes.begin(), options.axes.end(), has_sound_range),
          "axes must each have a finite range that rises, or none; see reversed");
  require(has_sound_range(options.legend),
          "legend must have a finite range that rises, or none; see reversed");
}

template <class ExecutionSpace, class MeshType>
Picture draw_part(ExecutionSpace const& exec, MeshType const& mesh, PictureOptions const& options,
                  Painters const& painters) {
  Kokkos::Profiling::ScopedRegion const region("isoblock::draw");
  GuestScope const scope(exec);
  check<ExecutionSpace, typename MeshType::memory_space>(options);
  if constexpr (MeshType::dimension == 3) {
    return draw_surface(exec, mesh, options, painters);
  } else {
    return draw_plot(exec, mesh, options, painters);
  }
}

}  // namespace detail::drawing

/// A shaded surface, or isolines or roots with axes. It waits for `exec`.
/// @param exec The instance that does the work.
/// @param mesh A mesh that `exec` can read.
/// @param options Size, camera, colours and labels.
/// @throws std::invalid_argument if an option is out of range, `colour_by` names no attribute with one number
///   a vertex, or a surface's normals do not fit it.
template <class ExecutionSpace, int Dim, class MemorySpace, class Real, class Int>
Picture draw(ExecutionSpace const& exec, Mesh<Dim, MemorySpace, Real, Int> const& mesh,
             PictureOptions const& options = {}) {
  return detail::drawing::draw_part(exec, mesh, options, {});
}

/// The colours that `draw` would give the vertices, for `io::WriteOptions`. It waits for `exec`.
/// @param exec,mesh,options As above, with the same errors.
template <class ExecutionSpace, int Dim, class MemorySpace, class Real, class Int>
VertexColours colour(ExecutionSpace const& exec, Mesh<Dim, MemorySpace, Real, Int> const& mesh,
                     PictureOptions const& options = {}) {
  detail::GuestScope const scope(exec);
  detail::drawing::check<ExecutionSpace, MemorySpace>(options);
  auto const colouring = detail::drawing::colour_vertices(exec, mesh, options, {});
  VertexColours colours{{}, colouring.values.ends()};
  for (std::uint32_t const word :
       detail::analysis::download(exec, colouring.colours.data(), mesh.vertex_count())) {
    for (int const shift : {16, 8, 0}) colours.rgb.push_back(static_cast<std::uint8_t>(word >> shift));
  }
  return colours;
}

/// Isolines over their field, or a curve and its roots. It samples the whole grid, and waits for `exec`.
/// @param exec,mesh,options As above, with the same errors.
/// @param grid Uniform or rectilinear, in one or two dimensions.
/// @param field The samples on it.
/// @throws std::invalid_argument also if `field` does not fit `grid`.
template <class ExecutionSpace, int Dim, class MemorySpace, class Real, class Int, class Coordinates,
          class Field>
Picture draw(ExecutionSpace const& exec, Mesh<Dim, MemorySpace, Real, Int> const& mesh,
             Grid<Dim, Coordinates> const& grid, Field const& field, PictureOptions const& options = {}) {
  static_assert(Dim < 3, "isoblock: only a field of one or two dimensions is drawn; pass a surface alone");
  static_assert(!Coordinates::is_mapped,
                "isoblock: a field is drawn on a uniform or rectilinear grid; pass the mesh alone");
  Kokkos::Profiling::ScopedRegion const region("isoblock::draw");
  detail::GuestScope const scope(exec);
  detail::drawing::check<ExecutionSpace, MemorySpace>(options);
  return detail::drawing::draw_over_field(exec, mesh, grid, sample(exec, grid, field), options);
}

}  // namespace isoblock
