#include "lines.hpp"

#include <isoblock/runtime/analysis.hpp>

#include <algorithm>

namespace isoblock::plan {

std::vector<io::LineData> lines_of(runtime::Mesh const& mesh, bool drops_repeats) {
  io::MeshData const whole = drops_repeats ? runtime::describe(mesh) : io::MeshData();
  auto const coincide = [&whole](std::int64_t a, std::int64_t b) {
    return whole.vertices.at<double>(a, 0) == whole.vertices.at<double>(b, 0) &&
           whole.vertices.at<double>(a, 1) == whole.vertices.at<double>(b, 1);
  };
  std::vector<io::LineData> lines;
  runtime::Levels const levels(mesh);
  std::int64_t first_row = 0;
  for (std::size_t n = 0; n < mesh.levels.size(); first_row += mesh.levels[n++].vertex_count) {
    for (io::LineData& line : runtime::join_segments(levels[n])) {
      std::vector<std::int64_t>& rows = line.vertices;
      for (std::int64_t& row : rows) row += first_row;
      if (drops_repeats) {
        rows.erase(std::unique(rows.begin(), rows.end(), coincide), rows.end());
        if (line.closed && coincide(rows.front(), rows.back())) rows.pop_back();
      }
      if (rows.size() > 1) lines.push_back(std::move(line));
    }
  }
  return lines;
}

}  // namespace isoblock::plan
