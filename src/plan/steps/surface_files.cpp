#include "surface_files.hpp"

#include "lines.hpp"

#include <isoblock/io/png.hpp>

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

void SurfaceFiles::stage(std::vector<Output const*> const& outputs, Occasion const& occasion,
                         io::StagedFiles& files) const {
  runtime::Mesh without_ids = mesh;
  without_ids.edge_ids = {};
  std::optional<io::MeshData> written;
  for (Output const* const output : outputs) {
    std::string const path = output->path(occasion.moment);
    output->stage(occasion, files);
    if (output->is(".png")) {
#ifdef ISOBLOCK_HAS_PNG
      io::write_png(files, path, draw(without_ids));
#endif
    } else if (output->is(".csv")) {
      runtime::Mesh const listed = runtime::with_precision(unmerged.value_or(mesh), real);
      auto const lines =
          mesh.dimension == 2 ? lines_of(listed, unmerged.has_value()) : std::vector<io::LineData>();
      occasion.remarks.include(io::write_csv(files, path, runtime::describe(listed), lines));
    } else {
      if (!written) written = runtime::describe(runtime::with_precision(without_ids, real));
      occasion.remarks.include(io::write(files, path, *written));
    }
  }
}

}  // namespace isoblock::plan
