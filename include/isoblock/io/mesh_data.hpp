#pragma once

#include <isoblock/detail/support/number.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace isoblock::io {

/// Packed rows of `components` numbers in host memory, which it does not own.
struct ArrayData {
  std::string name;
  Number type = Number::float32;
  int components = 1;
  void const* data = nullptr;
  bool is_rounded = false;  ///< Of a vertex array of doubles: VTK's formats and PLY store it as floats.

  /// One number, converted to `T`.
  /// @param row,component Its place, which is not checked.
  template <class T>
  [[nodiscard]] T at(std::int64_t row, int component = 0) const {
    return visit_number(type, [&](auto zero) {
      return static_cast<T>(static_cast<decltype(zero) const*>(data)[row * components + component]);
    });
  }

  [[nodiscard]] std::size_t number_bytes() const { return detail::bytes_of(type); }
};

/// How many vertices and simplices a level has. Levels follow one another in the mesh.
struct LevelData {
  double level = 0;
  std::int64_t vertex_count = 0;
  std::int64_t simplex_count = 0;
};

/// A mesh in host memory, with its types known at run time: what the writers take. `describe` makes one
/// from a `Mesh`.
struct MeshData {
  int dimension = 3;
  std::int64_t vertex_count = 0;
  std::int64_t simplex_count = 0;
  ArrayData vertices;   ///< `dimension` floats or doubles a row.
  ArrayData simplices;  ///< `dimension` integers a row.
  /// As in `Mesh`. One that the mesh lacks has no `data`.
  ArrayData normals, edge_ids, weights, directions, cell_ids, problem_offsets;
  std::int64_t problem_count = 0;        ///< Of a `Batch`, else 0.
  std::vector<ArrayData> vertex_arrays;  ///< The attributes that are numbers.
  std::vector<ArrayData> simplex_arrays;
  std::vector<std::string> opaque_attributes;  ///< The names of the attributes that are not.
  std::vector<LevelData> levels;
  std::shared_ptr<void const> owner;  ///< Keeps the arrays alive.
};

}  // namespace isoblock::io

namespace isoblock::detail {

/// For each vertex, the index of its level.
inline std::vector<std::int32_t> level_of_each_vertex(io::MeshData const& mesh) {
  std::vector<std::int32_t> indices;
  for (std::size_t n = 0; n < mesh.levels.size(); ++n) {
    indices.resize(indices.size() + static_cast<std::size_t>(mesh.levels[n].vertex_count),
                   static_cast<std::int32_t>(n));
  }
  indices.resize(static_cast<std::size_t>(mesh.vertex_count));
  return indices;
}

/// For each vertex, its problem in a `Batch`.
inline std::vector<std::int64_t> problem_of_each_vertex(io::MeshData const& mesh) {
  std::vector<std::int64_t> problems;
  for (std::int64_t row = 0; row < mesh.problem_count * static_cast<std::int64_t>(mesh.levels.size());
       ++row) {
    problems.resize(mesh.problem_offsets.at<std::size_t>(row + 1), row % mesh.problem_count);
  }
  problems.resize(static_cast<std::size_t>(mesh.vertex_count));
  return problems;
}

}  // namespace isoblock::detail
