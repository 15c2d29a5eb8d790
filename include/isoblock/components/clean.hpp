#pragma once

#include <isoblock/components/detail/compact.hpp>
#include <isoblock/components/detail/rim.hpp>

namespace isoblock {
namespace detail::analysis {

/// A hash table of vertices by place. Each slot ends up with the first vertex at its place.
template <class Rows>
struct PlaceTable {
  Rows mesh;
  Sections sections;
  Row* slots;
  std::uint64_t mask;

  [[nodiscard]] KOKKOS_FUNCTION bool coincide(Row a, Row b) const {
    bool same = true;
    for (int axis = 0; axis < Rows::dimension; ++axis)
      same &= mesh.coordinate(a, axis) == mesh.coordinate(b, axis);
    return a == b || (same && sections.of(a) == sections.of(b));
  }

  [[nodiscard]] KOKKOS_FUNCTION Row* slot(Row vertex) const {
    auto hash = static_cast<std::uint64_t>(sections.of(vertex));
    for (int axis = 0; axis < Rows::dimension; ++axis) {
      // Adding 0 makes one place of -0 and +0.
      hash = scramble(hash + Kokkos::bit_cast<std::uint64_t>(mesh.coordinate(vertex, axis) + 0.0));
    }
    for (;; ++hash) {
      Row* const candidate = slots + (hash & mask);
      Row found = peek(candidate);
      if (found == no_row) found = Kokkos::atomic_compare_exchange(candidate, found, vertex);
      if (found == no_row || coincide(found, vertex)) return candidate;
    }
  }
};

/// For each vertex, the first one at the same place in the same level and problem.
template <class ExecutionSpace, class MeshType>
Row* first_at_same_place(ExecutionSpace const& exec, MeshType const& mesh, Scratch<ExecutionSpace>& result) {
  using Rows = MeshRows<MeshType::dimension, typename MeshType::real_type, typename MeshType::index_type>;
  Rows const rows = rows_of<ExecutionSpace>(mesh);
  Scratch<ExecutionSpace> level_starts;
  Scratch<ExecutionSpace> slots;
  auto const problems = static_cast<std::int64_t>(mesh.problem_offsets.extent(0)) - 1;
  std::int64_t const size = table_size(rows.vertex_count);
  Sections sections{mesh.problem_offsets.data(), problems, 2};
  if (problems <= 0) sections = level_sections(exec, mesh.levels, level_starts);
  Row* const empty_slots = slots.filled(exec, size, no_row);
  PlaceTable<Rows> const table{rows, sections, empty_slots, static_cast<std::uint64_t>(size - 1)};
  Row* const first = result.template take<Row>(exec, rows.vertex_count);
  for_each(
      exec, "isoblock::clean::enter", rows.vertex_count, KOKKOS_LAMBDA(std::int64_t vertex) {
        Kokkos::atomic_min(table.slot(static_cast<Row>(vertex)), static_cast<Row>(vertex));
      });
  for_each(
      exec, "isoblock::clean::look_up", rows.vertex_count,
      KOKKOS_LAMBDA(std::int64_t vertex) { first[vertex] = *table.slot(static_cast<Row>(vertex)); });
  exec.fence("isoblock::clean::look_up");
  return first;
}

template <class Rows>
KOKKOS_FUNCTION bool collapses(Rows const& mesh, Row const* stand_ins, std::int64_t simplex) {
  bool collapsed = false;
  for (int n = 0; n < Rows::dimension; ++n) {
    collapsed |=
        stand_ins[mesh.corner(simplex, n)] == stand_ins[mesh.corner(simplex, (n + 1) % Rows::dimension)];
  }
  return collapsed;
}

}  // namespace detail::analysis

/// A new mesh in which vertices at exactly the same place are one, the first of them, and the simplices that
/// thereby collapse are gone. No vertex moves, so the area stays and no hole opens. Levels and the problems
/// of a batch stay apart. It waits for `exec`.
template <class ExecutionSpace, class MeshType>
MeshType merge_coincident(ExecutionSpace const& exec, MeshType const& mesh) {
  namespace analysis = detail::analysis;
  auto const rows = analysis::rows_of<ExecutionSpace>(mesh);
  analysis::check_simplices(exec, rows);
  analysis::Scratch<ExecutionSpace> firsts;
  analysis::Scratch<ExecutionSpace> marks;
  analysis::Scratch<ExecutionSpace> vertex_offsets;
  analysis::Scratch<ExecutionSpace> simplex_offsets;
  analysis::Row const* const stand_ins = analysis::first_at_same_place(exec, mesh, firsts);
  analysis::Selection const simplices = analysis::select_rows(
      exec, rows.simplex_count,
      KOKKOS_LAMBDA(std::int64_t simplex) { return !analysis::collapses(rows, stand_ins, simplex); },
      simplex_offsets);
  bool* const used = marks.filled(exec, rows.vertex_count, false);
  analysis::for_each(
      exec, "isoblock::clean::mark_used", rows.simplex_count, KOKKOS_LAMBDA(std::int64_t simplex) {
        if (!simplices.keeps(simplex)) return;
        for (int n = 0; n < MeshType::dimension; ++n)
          analysis::poke(used + stand_ins[rows.corner(simplex, n)], true);
      });
  analysis::Selection const vertices = analysis::select_rows(
      exec, rows.vertex_count, KOKKOS_LAMBDA(std::int64_t vertex) { return used[vertex]; }, vertex_offsets);
  return analysis::compact(exec, mesh, vertices, simplices, stand_ins);
}

}  // namespace isoblock
