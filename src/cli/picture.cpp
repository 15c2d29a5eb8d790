#include "outputs.hpp"

#ifdef ISOBLOCK_HAS_PNG

#include "surface_mesh.hpp"

#include <isoblock/curved_grids.hpp>
#include <isoblock/io/png.hpp>
#include <isoblock/picture.hpp>
#include <isoblock/samples.hpp>

namespace isoblock::cli {
namespace {

/// Draws over the field, thinned to about what the picture can show.
template <int Dim>
Picture draw_over_field(HostMesh<Dim> const& mesh, io::FieldReader const& field,
                        PictureOptions const& options) {
  constexpr std::int64_t most_samples = Dim == 1 ? 1 << 18 : 1500;
  io::SampleBox box;
  Index<Dim> extents{};
  std::array<std::vector<double>, Dim> coordinates;
  for (int a = 0; a < Dim; ++a) {
    io::Axis const& axis = field.axes()[a];
    box.step[a] = (axis.count - 1) / most_samples + 1;
    extents[a] = box.count[a] = (axis.count - 1) / box.step[a] + 1;
    for (std::int64_t n = 0; n < box.count[a]; ++n) coordinates[a].push_back(axis.position(n * box.step[a]));
  }
  io::SampleData thinned;
  field.read(box, thinned);
  std::vector<double> const values = std::visit(
      [](auto const& held) { return std::vector<double>(held.begin(), held.end()); }, thinned.values);
  Index<Dim> strides{};
  for (int a = 0; a < Dim; ++a) strides[a] = thinned.strides[a];
  HostExecution const exec;
  return draw(exec, mesh, rectilinear(exec, coordinates), samples<Dim>(values.data(), extents, strides),
              options);
}

template <int Dim>
Picture draw_levels(Job const& job, Surface& whole, std::vector<io::LevelData> const& levels) {
  HostMesh<Dim> mesh = mesh_of<Dim>(whole);
  mesh.levels.clear();
  LevelRange last;
  for (io::LevelData const& level : levels) {
    last = {level.level,
            {last.vertices.end, last.vertices.end + level.vertex_count},
            {last.simplices.end, last.simplices.end + level.simplex_count}};
    mesh.levels.push_back(last);
  }
  PictureOptions options;
  if (!job.arguments.view.empty()) {
    options.azimuth = job.arguments.view[0];
    options.elevation = job.arguments.view[1];
  }
  if (!whole.fields.empty()) {
    auto& [name, values] = whole.fields.front();
    Kokkos::View<std::byte*, Kokkos::HostSpace> const bytes(reinterpret_cast<std::byte*>(values.data()),
                                                            values.size() * sizeof(double));
    mesh.attributes.push_back({name, format_of<double>(), bytes});
    options.colour_by = name;
  }
  if constexpr (Dim == 3) {
    return draw(HostExecution(), mesh, options);
  } else {
    return draw_over_field<Dim>(mesh, job.field, options);
  }
}

}  // namespace

void write_picture(io::StagedFiles& files, std::string const& path, Job const& job, Surface& whole,
                   std::vector<io::LevelData> const& levels) {
  constexpr std::array drawers{draw_levels<1>, draw_levels<2>, draw_levels<3>};
  io::write_png(files, path, drawers[whole.dimension - 1](job, whole, levels));
}

}  // namespace isoblock::cli

#else

namespace isoblock::cli {

void write_picture(io::StagedFiles& /*files*/, std::string const& path, Job const& /*job*/,
                   Surface& /*whole*/, std::vector<io::LevelData> const& /*levels*/) {
  refuse("cannot write '", path, "': this build has no libpng");
}

}  // namespace isoblock::cli

#endif
