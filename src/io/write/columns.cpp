#include "columns.hpp"

#include <cstring>

namespace isoblock::detail {
namespace {

using io::Number;

template <class T, class Value>
Column computed(std::string name, Number type, std::int64_t rows, Value value) {
  return {std::move(name), type, 1, rows,
          [value = std::move(value)](std::int64_t first, std::int64_t count, char* to) {
            // A small copy is known not to overlap `to`, so the loop can be vectorised.
            std::conditional_t<std::is_trivially_copyable_v<Value>, Value, Value const&> const of_row = value;
            for (std::int64_t row = first; row < first + count; ++row, to += sizeof(T)) {
              auto const number = static_cast<T>(of_row(row));
              std::memcpy(to, &number, sizeof number);
            }
          }};
}

/// The arrays that the library makes, other than normals.
std::vector<Column> built_in_point_data(io::MeshData const& mesh) {
  std::vector<Column> columns;
  if (mesh.levels.size() > 1) {
    columns.push_back(computed<double>("level", Number::float64, mesh.vertex_count,
                                       [&mesh, indices = level_of_each_vertex(mesh)](std::int64_t v) {
                                         return mesh.levels[indices[v]].level;
                                       }));
  }
  if (mesh.problem_count > 0) {
    columns.push_back(computed<std::int64_t>(
        "problem", Number::int64, mesh.vertex_count,
        [problems = problem_of_each_vertex(mesh)](std::int64_t v) { return problems[v]; }));
  }
  auto const add = [&](char const* name, io::ArrayData const& array) {
    if (array.data == nullptr) return;
    columns.push_back(column_of(array, mesh.vertex_count, array.type, array.components));
    columns.back().name = name;
  };
  add("direction", mesh.directions);
  add("edge_id", mesh.edge_ids);
  add("weight", mesh.weights);
  return columns;
}

}  // namespace

void Column::write(OutputFile& file) const {
  for_each_run([&](std::int64_t, std::int64_t count, char const* run) {
    file.write(run, static_cast<std::size_t>(count) * row_bytes());
  });
}

void Column::for_each_run(std::function<void(std::int64_t, std::int64_t, char const*)> const& visit) const {
  constexpr std::int64_t packed_run = 1 << 20;
  std::int64_t const run = std::min(rows, packed != nullptr ? packed_run : rows_a_run);
  std::vector<char> made(packed != nullptr ? 0 : static_cast<std::size_t>(run) * row_bytes());
  for (std::int64_t first = 0; first < rows; first += run) {
    std::int64_t const count = std::min(rows - first, run);
    if (await) await(first + count);
    if (packed == nullptr) fill(first, count, made.data());
    visit(first, count,
          packed != nullptr ? static_cast<char const*>(packed) + first * row_bytes() : made.data());
  }
}

Column column_of(io::ArrayData const& array, std::int64_t rows, Number type, int components) {
  Column column{array.name, type, components, rows, {}};
  if (type == array.type && components == array.components && rows > 0) column.packed = array.data;
  column.fill = [array, type, components, row_bytes = column.row_bytes()](std::int64_t first,
                                                                          std::int64_t count, char* to) {
    if (type == array.type && components == array.components) {
      std::memcpy(to, static_cast<char const*>(array.data) + first * row_bytes, count * row_bytes);
      return;
    }
    io::visit_number(type, [&](auto zero) {
      for (std::int64_t row = first; row < first + count; ++row) {
        for (int n = 0; n < components; ++n, to += sizeof zero) {
          auto const number = n < array.components ? array.at<decltype(zero)>(row, n) : zero;
          std::memcpy(to, &number, sizeof number);
        }
      }
    });
  };
  return column;
}

Number index_type_for(io::MeshData const& mesh) {
  return std::max(mesh.vertex_count, mesh.simplex_count * mesh.dimension) <= INT32_MAX ? Number::int32
                                                                                       : Number::int64;
}

Column multiples(std::int64_t first, std::int64_t step, std::int64_t rows, Number type) {
  auto const multiple = [first, step](std::int64_t row) { return first + row * step; };
  return type == Number::int32 ? computed<std::int32_t>("", type, rows, multiple)
                               : computed<std::int64_t>("", Number::int64, rows, multiple);
}

std::string claim_name(NameRules& rules, std::string const& name, io::Warnings& warnings) {
  std::string stored = name;
  std::replace_if(
      stored.begin(), stored.end(), [&](unsigned char c) { return !rules.allows(c); }, '_');
  while (stored.empty() || !rules.reserved.insert(stored).second) stored += '_';
  if (stored != name) warnings.push_back("the array '" + name + "' is stored as '" + stored + "'");
  return stored;
}

PolyData poly_data(io::MeshData const& mesh, Number index_type, NameRules rules, io::Warnings& warnings) {
  PolyData poly;
  poly.dimension = mesh.dimension;
  poly.points = column_of(mesh.vertices, mesh.vertex_count, mesh.vertices.type, 3);
  poly.connectivity = column_of({"", mesh.simplices.type, 1, mesh.simplices.data},
                                mesh.simplex_count * mesh.dimension, index_type, 1);
  poly.offsets = multiples(mesh.dimension, mesh.dimension, mesh.simplex_count, index_type);

  NameRules cell_rules = rules;
  auto const add = [&warnings](std::vector<Column>& list, NameRules& names, Column column) {
    column.name = claim_name(names, column.name, warnings);
    list.push_back(std::move(column));
  };
  auto const whole = [](io::ArrayData const& array, std::int64_t rows) {
    return column_of(array, rows, array.is_rounded ? Number::float32 : array.type, array.components);
  };
  for (auto const& array : mesh.vertex_arrays) add(poly.point_data, rules, whole(array, mesh.vertex_count));
  for (auto& column : built_in_point_data(mesh)) add(poly.point_data, rules, std::move(column));
  poly.has_normals = mesh.normals.data != nullptr;
  if (poly.has_normals) {
    poly.point_data.insert(poly.point_data.begin(),
                           column_of(mesh.normals, mesh.vertex_count, mesh.normals.type, 3));
    poly.point_data.front().name = claim_name(rules, "Normals", warnings);
  }
  for (auto const& array : mesh.simplex_arrays)
    add(poly.cell_data, cell_rules, whole(array, mesh.simplex_count));
  if (mesh.cell_ids.data != nullptr) {
    add(poly.cell_data, cell_rules,
        whole({"cell_id", mesh.cell_ids.type, 1, mesh.cell_ids.data}, mesh.simplex_count));
  }
  return poly;
}

}  // namespace isoblock::detail
