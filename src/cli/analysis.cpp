#include "analysis.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace isoblock::cli {
namespace {

std::string table_header(runtime::Mesh const& mesh) {
  std::string header = "level,component,vertices,simplices,";
  header += mesh.dimension == 2 ? "length,area,closed,euler" : "area,volume,closed,euler";
  for (char const* const point : {"centroid", "min", "max"}) {
    for (int a = 0; a < mesh.dimension; ++a) header += text(',', point, '_', "xyz"[a]);
  }
  // With this prefix, a spreadsheet cannot take a name for a formula.
  for (runtime::Attribute const& field : mesh.attributes)
    header += text(',', csv_string("mean_" + field.name));
  return header + '\n';
}

/// An empty cell stands for no value.
std::string cell(double value) { return std::isnan(value) ? "," : ',' + exact(value); }

std::string table_cells(runtime::Component const& component, int dimension) {
  std::string row = text(',', component.vertex_count, ',', component.simplex_count, cell(component.area),
                         cell(component.volume), ',', component.closed, ',', component.euler_number);
  for (runtime::Point const& point : {component.centroid, component.lower, component.upper}) {
    for (int a = 0; a < dimension; ++a) row += cell(point[a]);
  }
  return row;
}

void sift_components(Job const& job, Level& level, std::string& table) {
  ExtractArguments const& arguments = job.arguments;
  runtime::Mesh& mesh = level.mesh;
  runtime::Components const found = job.components(mesh);
  std::vector<runtime::Component> const& rows = found.table();
  bool const has_table = !arguments.table.empty();
  std::vector<std::vector<double>> means;
  if (has_table) {
    if (table.empty()) table = (arguments.step ? "time," : "") + table_header(mesh);
    for (runtime::Attribute const& field : mesh.attributes) means.push_back(found.means(field.values));
  }

  // Numbered by their least edge id, components keep their numbers however the field was cut into slabs.
  std::vector<std::size_t> order(rows.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&rows](std::size_t a, std::size_t b) { return rows[a].id < rows[b].id; });
  runtime::SizeRange is_large_enough;
  is_large_enough.min_volume = arguments.min_volume.value_or(0);
  is_large_enough.min_area = arguments.min_area.value_or(0);
  std::vector<std::int32_t> numbers(rows.size());
  for (std::size_t const row : order) {
    if (!is_large_enough(rows[row])) continue;
    numbers[row] = static_cast<std::int32_t>(level.components++);
    level.closed_components += std::isnan(rows[row].volume) ? 0 : 1;
    level.cavities += rows[row].volume < 0 ? 1 : 0;
    if (!has_table) continue;
    if (arguments.step) table += exact(arguments.step->time) + ',';
    table += text(exact(level.value), ',', numbers[row], table_cells(rows[row], mesh.dimension));
    for (auto const& mean : means) table += cell(mean[row]);
    table += '\n';
  }
  level.dropped_components = found.count() - level.components;
  if (arguments.components && !arguments.outputs.empty())
    mesh.attributes.push_back({"component", found.labels(numbers)});
  if (level.dropped_components > 0) mesh = found.keep(mesh, is_large_enough);
}

/// Vertices are merged as they are written, since rounding may bring more of them together.
void clean(ExtractArguments const& arguments, Level& level) {
  if (arguments.writes(".csv")) level.unmerged = level.mesh;
  runtime::Mesh const written =
      runtime::merge_coincident(runtime::with_precision(level.mesh, arguments.real));
  level.mesh = runtime::with_precision(written, io::Number::float64);
  level.tally = {written.vertex_count(), written.simplex_count(), level.tally.measure,
                 runtime::fingerprint(written)};
}

}  // namespace

void check_analysis(ExtractArguments const& arguments, int dimension) {
  if (dimension == 1 && arguments.analyses()) {
    refuse(
        "--components, --min-volume, --min-area, --clean, --smooth and --curvature need a field of 2 or 3 "
        "axes");
  }
  if (!runtime::can_smooth() && (arguments.smooth > 0 || arguments.curvature)) {
    refuse(arguments.curvature ? "--curvature" : "--smooth",
           " needs Kokkos Kernels, which this build lacks; the README says how to build with it");
  }
}

void analyse(Job const& job, Level& level, std::string& table) {
  ExtractArguments const& arguments = job.arguments;
  level.mesh = runtime::moved_to(job.execution(), level.mesh);
  if (arguments.smooth > 0) level.mesh = runtime::smooth(level.mesh, arguments.smooth);
  if (arguments.curvature) level.mesh = runtime::with_curvature(level.mesh);
  if (arguments.finds_components()) sift_components(job, level, table);
  if (arguments.smooth > 0 || level.dropped_components > 0)
    level.tally = Tally::of(level.mesh, runtime::with_precision(level.mesh, arguments.real));
  if (arguments.clean) clean(arguments, level);
}

void note_negative_volume(Job const& job, std::vector<Level> const& levels, Notes& notes) {
  bool const is_above = job.arguments.inside == Inside::above;
  for (Level const& level : levels) {
    bool const has_components = job.arguments.finds_components();
    bool const is_mostly_cavities = 2 * level.cavities > level.closed_components;
    bool const is_one_cavity = !level.sketch.is_open && level.sketch.enclosure.is_negative();
    if (!(has_components ? is_mostly_cavities : is_one_cavity)) continue;
    std::string const which =
        has_components ? text(level.cavities, " of ", level.closed_components, " closed components have")
                       : "the surface is closed and has";
    notes.note(text("at level ", exact(level.value), ", ", which, " a negative ",
                    job.dimension() == 2 ? "area" : "volume", ": the values within are ",
                    is_above ? "below" : "above", " the level, and normals point inwards; --inside ",
                    is_above ? "below" : "above", " turns them outwards"));
  }
}

}  // namespace isoblock::cli
