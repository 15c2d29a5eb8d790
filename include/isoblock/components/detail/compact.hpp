#pragma once

#include <isoblock/components/detail/mesh_rows.hpp>

namespace isoblock::detail::analysis {

/// The rows that stay, as prefix sums: row `n` stays if `offsets[n + 1] > offsets[n]`, and moves to
/// `offsets[n]`.
struct Selection {
  std::int64_t const* offsets;
  std::int64_t count;  ///< Before.
  std::int64_t kept;

  [[nodiscard]] KOKKOS_FUNCTION bool keeps(std::int64_t row) const { return offsets[row + 1] > offsets[row]; }
};

template <class ExecutionSpace, class Keep>
Selection select_rows(ExecutionSpace const& exec, std::int64_t count, Keep const& keep,
                      Scratch<ExecutionSpace>& scratch) {
  auto* const offsets = scratch.template take<std::int64_t>(exec, count + 1);
  prefix_sums(exec, "isoblock::analysis::select", count, offsets, keep);
  return {offsets, count, download_one(exec, offsets + count)};
}

template <class ExecutionSpace>
void move_rows(ExecutionSpace const& exec, Selection rows, char* to, char const* from,
               std::int64_t row_bytes) {
  for_each(
      exec, "isoblock::analysis::move_rows", rows.count * row_bytes, KOKKOS_LAMBDA(std::int64_t byte) {
        std::int64_t const row = byte / row_bytes;
        if (rows.keeps(row)) to[byte - (row - rows.offsets[row]) * row_bytes] = from[byte];
      });
}

/// The selected rows of `from`, where `extent` of its own rows make one. A View that is not there stays away.
template <class ExecutionSpace, class View>
View selected(ExecutionSpace const& exec, Selection rows, View const& from, std::int64_t extent = 1) {
  if (from.size() == 0) return {};
  require(static_cast<std::int64_t>(from.extent(0)) == rows.count * extent,
          "mesh has an array that lacks a row for each vertex or simplex");
  auto const to = allocate<View>(exec, "isoblock::analysis::mesh", rows.kept * extent);
  auto const bytes = static_cast<std::int64_t>(from.size() * sizeof(typename View::value_type));
  move_rows(exec, rows, reinterpret_cast<char*>(to.data()), reinterpret_cast<char const*>(from.data()),
            bytes / rows.count);
  return to;
}

/// Moves pairs of a vertex row and a simplex row to where those rows go.
template <class ExecutionSpace>
void move_marks(ExecutionSpace const& exec, Selection vertices, Selection simplices, std::int64_t* to,
                std::int64_t const* from, std::int64_t pairs) {
  for_each(
      exec, "isoblock::analysis::move_marks", 2 * pairs, KOKKOS_LAMBDA(std::int64_t n) {
        Selection const rows = n % 2 == 0 ? vertices : simplices;
        to[n] = rows.offsets[Kokkos::clamp(from[n], std::int64_t{0}, rows.count)];
      });
}

template <class ExecutionSpace>
std::vector<LevelRange> moved_levels(ExecutionSpace const& exec, Selection vertices, Selection simplices,
                                     std::vector<LevelRange> levels) {
  std::vector<std::int64_t> marks;
  for (LevelRange const& level : levels) {
    marks.insert(marks.end(),
                 {level.vertices.begin, level.simplices.begin, level.vertices.end, level.simplices.end});
  }
  auto const count = static_cast<std::int64_t>(marks.size());
  Scratch<ExecutionSpace> scratch;
  std::int64_t* const moved = scratch.copy_of(exec, marks);
  move_marks(exec, vertices, simplices, moved, moved, count / 2);
  marks = download(exec, moved, count);
  for (std::size_t n = 0; n < levels.size(); ++n) {
    levels[n].vertices = {marks[4 * n], marks[4 * n + 2]};
    levels[n].simplices = {marks[4 * n + 1], marks[4 * n + 3]};
  }
  return levels;
}

/// A new mesh of the selected rows, with all that they carry. `stand_ins`, unless null, names the vertex that
/// replaces each vertex in the simplices. It waits for `exec`.
template <class ExecutionSpace, class MeshType>
MeshType compact(ExecutionSpace const& exec, MeshType const& mesh, Selection vertices, Selection simplices,
                 Row const* stand_ins) {
  using Int = typename MeshType::index_type;
  MeshType part;
  part.vertices = selected(exec, vertices, mesh.vertices);
  part.normals = selected(exec, vertices, mesh.normals);
  part.edge_ids = selected(exec, vertices, mesh.edge_ids);
  part.weights = selected(exec, vertices, mesh.weights);
  for (auto const& attribute : mesh.attributes) {
    auto const bytes = static_cast<std::int64_t>(attribute.format.bytes);
    part.attributes.push_back(
        {attribute.name, attribute.format, selected(exec, vertices, attribute.bytes, bytes)});
  }
  part.simplices = selected(exec, simplices, mesh.simplices);
  part.cell_ids = selected(exec, simplices, mesh.cell_ids);
  Int* const corners = part.simplices.data();
  for_each(
      exec, "isoblock::analysis::renumber", simplices.kept * MeshType::dimension,
      KOKKOS_LAMBDA(std::int64_t n) {
        auto const vertex = static_cast<Row>(corners[n]);
        corners[n] = static_cast<Int>(vertices.offsets[stand_ins != nullptr ? stand_ins[vertex] : vertex]);
      });
  if (auto const marks = static_cast<std::int64_t>(mesh.problem_offsets.extent(0)); marks > 0) {
    part.problem_offsets = allocate<decltype(part.problem_offsets)>(exec, "isoblock::analysis::mesh", marks);
    move_marks(exec, vertices, simplices, part.problem_offsets.data(), mesh.problem_offsets.data(), marks);
  }
  part.levels = moved_levels(exec, vertices, simplices, mesh.levels);
  return part;
}

}  // namespace isoblock::detail::analysis
