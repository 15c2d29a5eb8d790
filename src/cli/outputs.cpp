#include "outputs.hpp"

#include "../io/output_file.hpp"

#include <isoblock/io/write_data.hpp>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <set>
#include <utility>

namespace isoblock::cli {
namespace {

namespace fs = std::filesystem;

bool has_suffix(std::string const& path, char const* suffix) {
  std::string found = fs::path(path).extension().string();
  for (char& letter : found) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return found == suffix;
}

void check_format(std::string const& path, int dimension) {
  if (has_suffix(path, ".png")) {
#ifndef ISOBLOCK_HAS_PNG
    refuse("cannot write '", path, "': this build has no libpng");
#endif
    return;
  }
  try {
    io::check_format(path, dimension);
  } catch (std::invalid_argument const& error) {
    throw std::invalid_argument(text(error.what(), "; .png draws a picture"));
  }
}

/// Puts the levels one after another, and frees each as it goes.
Surface join_levels(std::vector<Surface>& surfaces) {
  Surface whole = std::move(surfaces.front());
  for (std::size_t n = 1; n < surfaces.size(); ++n) append_surface(whole, std::exchange(surfaces[n], {}));
  return whole;
}

/// A column of points in the output's precision.
class Points {
 public:
  Points(char const* name, std::vector<double> const& values, int dimension, bool double_precision)
      : array_{name, io::Number::float64, dimension, values.data()} {
    if (double_precision) return;
    narrow_.assign(values.begin(), values.end());
    array_ = {name, io::Number::float32, dimension, narrow_.data()};
  }

  [[nodiscard]] io::ArrayData const& array() const { return array_; }

 private:
  std::vector<float> narrow_;
  io::ArrayData array_;
};

void write_mesh(io::StagedFiles& files, std::string const& path, ExtractArguments const& arguments,
                Surface const& whole, std::vector<io::LevelData> const& levels, Notes& notes) {
  Points const vertices("vertices", whole.positions, whole.dimension, arguments.double_precision);
  Points const normals("normals", whole.normals, whole.dimension, arguments.double_precision);
  io::MeshData mesh;
  mesh.dimension = whole.dimension;
  mesh.vertex_count = static_cast<std::int64_t>(whole.positions.size()) / whole.dimension;
  mesh.simplex_count = static_cast<std::int64_t>(whole.simplices.size()) / whole.dimension;
  mesh.vertices = vertices.array();
  mesh.normals = normals.array();
  mesh.simplices = {"simplices", io::Number::int32, whole.dimension, whole.simplices.data()};
  mesh.directions = {"directions", io::Number::int8, 1, whole.directions.data()};
  mesh.levels = levels;
  for (VertexField const& field : whole.fields) {
    mesh.vertex_arrays.push_back({field.name, io::Number::float64, 1, field.values.data()});
  }
  if (arguments.components)
    mesh.vertex_arrays.push_back({"component", io::Number::int32, 1, whole.components.data()});
  for (std::string const& warning : io::write(files, path, mesh)) notes.warn(warning);
}

}  // namespace

void check_outputs(Job const& job) {
  ExtractArguments const& arguments = job.arguments;
  std::vector<std::string> inputs = arguments.fields;
  inputs.push_back(arguments.file);
  std::vector<std::string> outputs = arguments.outputs;
  if (!arguments.table.empty()) outputs.push_back(arguments.table);

  // These trial files are gone again before the work starts, so an interrupted run leaves nothing behind.
  io::StagedFiles trial;
  std::set<std::string> staged;
  for (std::string const& output : outputs) {
    for (std::string const& input : inputs) {
      std::error_code missing;
      if (fs::equivalent(input, output, missing)) refuse("the output '", output, "' is also an input");
    }
    if (!staged.insert(trial.stage(output)).second) refuse("the output '", output, "' is given twice");
  }
  for (std::string const& output : arguments.outputs) check_format(output, job.dimension());
  if (!arguments.table.empty() && !has_suffix(arguments.table, ".csv")) {
    refuse("--components writes a .csv table, not '", arguments.table, "'");
  }
}

void write_outputs(Job const& job, std::vector<Surface> surfaces, std::string const& table, Notes& notes) {
  ExtractArguments const& arguments = job.arguments;
  io::StagedFiles files;
  if (!arguments.table.empty()) {
    detail::OutputFile file(files, arguments.table);
    file.write(table);
    file.close();
  }
  if (!arguments.outputs.empty()) {
    std::vector<io::LevelData> levels;
    levels.reserve(surfaces.size());
    for (Surface const& surface : surfaces) {
      levels.push_back({surface.level, surface.tally.vertices, surface.tally.simplices});
    }
    Surface whole = join_levels(surfaces);
    for (std::string const& path : arguments.outputs) {
      if (has_suffix(path, ".png")) {
        write_picture(files, path, job, whole, levels);
      } else {
        write_mesh(files, path, arguments, whole, levels, notes);
      }
    }
  }
  files.commit();
}

}  // namespace isoblock::cli
