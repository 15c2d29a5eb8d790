#include "surface.hpp"

#include "text.hpp"

#include <limits>

namespace isoblock::cli {

std::int32_t vertex_index(std::size_t row) {
  if (row > static_cast<std::size_t>(std::numeric_limits<std::int32_t>::max())) {
    refuse("the mesh has more than 2^31 vertices; --slice picks a part of the field");
  }
  return static_cast<std::int32_t>(row);
}

void append_vertices(Surface& to, Surface const& from, std::vector<std::int32_t> const& rows) {
  for_each_vertex_column(to, from, [&rows](auto& target, auto const& source, std::size_t width) {
    if (source.empty()) return;
    std::size_t next = target.size();
    target.resize(next + rows.size() * width);
    for (std::int32_t const row : rows) {
      for (std::size_t n = 0; n < width; ++n)
        target[next++] = source[static_cast<std::size_t>(row) * width + n];
    }
  });
}

Surface with_vertices(Surface const& from, std::vector<std::int32_t> const& rows) {
  Surface part;
  part.dimension = from.dimension;
  part.level = from.level;
  part.tally = from.tally;
  append_vertices(part, from, rows);
  return part;
}

void append_surface(Surface& to, Surface const& from) {
  auto const dimension = static_cast<std::size_t>(from.dimension);
  vertex_index((to.positions.size() + from.positions.size()) / dimension);
  std::int32_t const first = vertex_index(to.positions.size() / dimension);
  for_each_vertex_column(to, from, [](auto& target, auto const& source, std::size_t /*width*/) {
    target.insert(target.end(), source.begin(), source.end());
  });
  for (std::int32_t const vertex : from.simplices) to.simplices.push_back(first + vertex);
}

}  // namespace isoblock::cli
