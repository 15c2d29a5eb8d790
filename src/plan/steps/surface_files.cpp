#include "surface_files.hpp"

#include "lines.hpp"

#include <utility>

namespace isoblock::plan {

void check_format(Output const& output, int dimension) {
  std::string const path = output.path({});
#ifndef ISOBLOCK_HAS_PNG
  if (output.is(".png")) refuse_at(output.place(), "cannot write '", path, "': this build has no libpng");
#endif
  if (output.is(".png") || output.is(".pvd") || output.is_table() || (output.is(".csv") && dimension < 3))
    return;
  if (output.is(".csv")) {
    refuse_at(output.place(), "cannot write '", path,
              "': a .csv output lists roots or contour lines; option components writes a table of surfaces");
  }
  try {
    io::check_format(path, dimension);
  } catch (std::invalid_argument const& error) {
    refuse_at(output.place(), reason_of(error),
              "; .png draws a picture, .csv lists roots or lines, and .pvd makes a series");
  }
}

runtime::Mesh joined_mesh(std::vector<Level>& levels, runtime::Mesh Level::*which) {
  std::vector<runtime::Mesh> meshes;
  for (Level& level : levels) meshes.push_back(std::exchange(level.*which, {}));
  return meshes.size() == 1 ? meshes.front() : runtime::concatenate(meshes);
}

std::optional<std::array<double, 2>> colour_for_glb(runtime::Mesh& mesh, PictureOptions const& picture,
                                                    io::WriteOptions& options) {
  VertexColours colours = runtime::colour(mesh, picture);
  options.colours = std::move(colours.rgb);
  options.up_axis = picture.up_axis;
  auto const is_shown = [&](runtime::Attribute const& some) { return some.name == picture.colour_by; };
  mesh.attributes.erase(std::remove_if(mesh.attributes.begin(), mesh.attributes.end(), is_shown),
                        mesh.attributes.end());
  return colours.values;
}

std::optional<std::array<double, 2>> SurfaceFiles::add(std::vector<std::string> const& paths,
                                                       WholeFiles& files) const {
  runtime::Mesh without_ids = mesh;
  without_ids.edge_ids = {};
  std::optional<io::MeshData> written;
  std::optional<std::array<double, 2>> values;
  for (std::string const& path : paths) {
    io::WriteOptions options{compresses};
    if (extension_of(path) == ".csv") {
      runtime::Mesh const listed = runtime::with_precision(unmerged.value_or(mesh), real);
      auto lines = mesh.dimension == 2 ? lines_of(listed, unmerged.has_value()) : std::vector<io::LineData>();
      files.add(path, [data = files.hold(listed), joined = std::move(lines)](io::StagedFiles& staged,
                                                                             std::string const& target) {
        return io::write_csv(staged, target, data, joined);
      });
    } else if (extension_of(path) == ".glb") {
      runtime::Mesh coloured = without_ids;
      values = colour_for_glb(coloured, picture, options);
      files.add(path, files.hold(runtime::with_precision(coloured, real)), std::move(options));
    } else {
      if (!written) written = files.hold(runtime::with_precision(without_ids, real));
      files.add(path, *written, std::move(options));
    }
  }
  return values;
}

}  // namespace isoblock::plan
