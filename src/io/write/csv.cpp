#include <isoblock/base/errors.hpp>
#include <isoblock/io/csv.hpp>

#include "csv_text.hpp"
#include "writers.hpp"

#include <numeric>
#include <tuple>

namespace isoblock::io {
namespace {

/// One column of numbers.
struct CsvColumn {
  std::string name;
  ArrayData const* array;
  int component;

  [[nodiscard]] std::string cell(std::int64_t vertex) const {
    return visit_number(array->type, [&](auto zero) {
      return detail::number_cell(array->at<decltype(zero)>(vertex, component));
    });
  }
};

std::vector<CsvColumn> columns_of(MeshData const& mesh, Warnings& warnings) {
  std::vector<CsvColumn> columns;
  for (int a = 0; a < mesh.dimension; ++a) columns.push_back({{"xy"[a]}, &mesh.vertices, a});
  if (mesh.dimension == 1 && (mesh.directions.data != nullptr || mesh.vertex_count == 0))
    columns.push_back({"direction", &mesh.directions, 0});
  for (int a = 0; a < mesh.dimension && mesh.normals.data != nullptr; ++a)
    columns.push_back({std::string("normal_") + "xy"[a], &mesh.normals, a});
  // These would end a cell, or make a spreadsheet take a name for a formula.
  auto const allows = [](unsigned char letter) {
    return letter >= ' ' &&
           std::string_view("\",;=+-@").find(static_cast<char>(letter)) == std::string_view::npos;
  };
  detail::NameRules rules{allows, {"level", "line", "closed"}};
  if (mesh.problem_count > 0) rules.reserved.insert("problem");
  for (CsvColumn const& column : columns) rules.reserved.insert(column.name);
  for (ArrayData const& array : mesh.vertex_arrays) {
    for (int n = 0; n < array.components; ++n) {
      std::string const name = array.components == 1 ? array.name : array.name + '_' + std::to_string(n);
      columns.push_back({detail::claim_name(rules, name, warnings), &array, n});
    }
  }
  return columns;
}

}  // namespace

Warnings write_csv(StagedFiles& files, std::string const& path, MeshData const& mesh,
                   std::vector<LineData> const& lines) {
  detail::require(mesh.dimension == 1 || mesh.dimension == 2,
                  "mesh must have roots or contour lines for a .csv table");
  Warnings warnings = detail::check_description(mesh);
  detail::check_rows(mesh);
  for (LineData const& line : lines) {
    for (std::int64_t const vertex : line.vertices)
      detail::require(vertex >= 0 && vertex < mesh.vertex_count, "lines have an index that is no vertex");
  }
  std::vector<CsvColumn> const columns = columns_of(mesh, warnings);
  std::vector<std::int32_t> const levels = detail::level_of_each_vertex(mesh);
  std::vector<std::int64_t> const problems = detail::problem_of_each_vertex(mesh);

  detail::OutputFile file(files, path);
  detail::Cells header{"level", "line", "closed"};
  header.resize(mesh.dimension == 1 ? 1 : 3);
  if (mesh.problem_count > 0) header.emplace_back("problem");
  for (CsvColumn const& column : columns) header.push_back(column.name);
  file.write(detail::csv_line(header));
  auto const write_row = [&](std::int64_t vertex, detail::Cells row) {
    row.insert(row.begin(),
               mesh.levels.empty() ? "" : detail::number_cell(mesh.levels[levels[vertex]].level));
    if (mesh.problem_count > 0) row.push_back(std::to_string(problems[vertex]));
    for (CsvColumn const& column : columns) row.push_back(column.cell(vertex));
    file.write(detail::csv_line(row));
  };
  if (mesh.dimension == 1) {
    std::vector<std::int64_t> roots(levels.size());
    std::iota(roots.begin(), roots.end(), 0);
    auto const place = [&](std::int64_t root) {
      return std::tuple(levels[root], problems[root], mesh.vertices.at<double>(root));
    };
    std::stable_sort(roots.begin(), roots.end(),
                     [&place](std::int64_t a, std::int64_t b) { return place(a) < place(b); });
    for (std::int64_t const root : roots) write_row(root, {});
  }
  for (std::size_t n = 0; n < lines.size() && mesh.dimension == 2; ++n) {
    LineData const& line = lines[n];
    detail::Cells const of_line{std::to_string(n), line.closed ? "1" : "0"};
    for (std::int64_t const vertex : line.vertices) write_row(vertex, of_line);
    if (line.closed && !line.vertices.empty()) write_row(line.vertices.front(), of_line);
  }
  file.close();
  return detail::naming(path, warnings);
}

}  // namespace isoblock::io
