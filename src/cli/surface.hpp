#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace isoblock::cli {

/// What is reported of a level. It adds up over slabs, apart from the vertices that they share.
struct Tally {
  std::int64_t vertices = 0;
  std::int64_t simplices = 0;
  double measure = 0;
  std::uint64_t fingerprint = 0;
  double seconds = 0;
};

/// A number for each vertex.
struct VertexField {
  std::string name;
  std::vector<double> values;
};

/// One level's mesh in host memory, whatever its dimension. Positions are double until they are written.
/// Columns that are not needed are empty.
struct Surface {
  int dimension = 3;
  double level = 0;
  Tally tally;
  std::vector<double> positions;
  std::vector<double> normals;
  std::vector<std::int64_t> edge_ids;
  std::vector<std::int8_t> directions;
  std::vector<std::int32_t> components;
  std::vector<VertexField> fields;
  std::vector<std::int32_t> simplices;
};

/// Calls `visit(to's column, from's column, numbers a row)` for each column that has a row for each vertex.
template <class From, class Visit>
void for_each_vertex_column(Surface& to, From& from, Visit const& visit) {
  auto const dimension = static_cast<std::size_t>(from.dimension);
  visit(to.positions, from.positions, dimension);
  visit(to.normals, from.normals, dimension);
  visit(to.edge_ids, from.edge_ids, std::size_t{1});
  visit(to.directions, from.directions, std::size_t{1});
  visit(to.components, from.components, std::size_t{1});
  to.fields.resize(from.fields.size());
  for (std::size_t n = 0; n < from.fields.size(); ++n) {
    to.fields[n].name = from.fields[n].name;
    visit(to.fields[n].values, from.fields[n].values, std::size_t{1});
  }
}

/// Appends the vertices `rows` of `from`.
void append_vertices(Surface& to, Surface const& from, std::vector<std::int32_t> const& rows);

/// The vertices `rows` of `from`, with no simplices.
Surface with_vertices(Surface const& from, std::vector<std::int32_t> const& rows);

/// Appends all of `from`, which shares no vertex with `to`.
void append_surface(Surface& to, Surface const& from);

/// Refuses more vertices than the indices can number.
std::int32_t vertex_index(std::size_t row);

}  // namespace isoblock::cli
