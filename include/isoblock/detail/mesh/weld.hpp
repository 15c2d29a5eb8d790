#pragma once

#include <isoblock/detail/mesh/compact.hpp>
#include <isoblock/detail/mesh/key_table.hpp>
#include <isoblock/detail/support/ordered_sum.hpp>

// Joins the meshes of several windows or ranks. Their rows are first numbered as one stack, level by level
// and within a level part by part. The repeated vertices drop out of that, and each row is copied once.
namespace isoblock::detail::analysis {

/// For parts of which nothing tells where they meet.
struct AnyEdge {
  KOKKOS_FUNCTION bool operator()(std::int64_t /*edge_id*/) const { return true; }
};

/// Where one part's vertices or simplices go in the welded mesh.
struct StackedRows {
  Sections levels;  ///< After each level's first row in the part comes how far the stack moves that level.
  Selection kept;   ///< Of the stack; all of it, if `offsets` is null.

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t in_stack(std::int64_t row) const {
    return row + levels.starts[2 * levels.of(row) + 1];
  }

  KOKKOS_FUNCTION std::int64_t operator()(std::int64_t row) const {
    return kept.offsets != nullptr ? kept(in_stack(row)) : in_stack(row);
  }
};

/// Stacks one `kind` of the parts' rows, and sets that range of `levels`. It returns, for each part and
/// level, the two numbers that `StackedRows` reads.
template <class MeshType>
std::vector<std::int64_t> stack_rows(std::vector<MeshType> const& parts, std::vector<LevelRange>& levels,
                                     Range LevelRange::*kind) {
  std::vector<std::int64_t> table(2 * parts.size() * levels.size());
  std::int64_t next = 0;
  for (std::size_t n = 0; n < levels.size(); ++n) {
    (levels[n].*kind).begin = next;
    for (std::size_t part = 0; part < parts.size(); ++part) {
      Range const rows = parts[part].levels[n].*kind;
      require(rows.size() >= 0 && rows.begin == (n == 0 ? 0 : (parts[part].levels[n - 1].*kind).end),
              "mesh.levels must cover the mesh");
      table[2 * (part * levels.size() + n)] = rows.begin;
      table[2 * (part * levels.size() + n) + 1] = next - rows.begin;
      next += rows.size();
    }
    (levels[n].*kind).end = next;
  }
  return table;
}

inline RowCounts rows_in(std::vector<LevelRange> const& levels) {
  if (levels.empty()) return {0, 0};
  return {levels.back().vertices.end, levels.back().simplices.end};
}

/// Several levels may cross one edge.
struct SameLevelAndEdge {
  std::int64_t const* edge_ids;
  Sections levels;

  [[nodiscard]] KOKKOS_FUNCTION std::uint64_t hash(std::int64_t row) const {
    return hash_pair(static_cast<std::uint64_t>(levels.of(row)), static_cast<std::uint64_t>(edge_ids[row]));
  }
  [[nodiscard]] KOKKOS_FUNCTION bool same(std::int64_t a, std::int64_t b) const {
    return edge_ids[a] == edge_ids[b] && levels.of(a) == levels.of(b);
  }
};

/// One mesh of `parts`, in which the vertices of one level and edge id are one, the first of them. Within
/// each level, rows keep the order of the parts and their order within a part.
///
/// - The parts have the same levels and arrays, edge ids among them, and simplices that are in range. Their
///   sizes are read from `levels`, so parts with nothing but edge ids will do to count the vertices.
/// - Each part is let go once it is copied: move them in, and not as the buffers of an extractor in use.
/// - Only the vertices for which `may_be_shared(edge_id)` is true are looked up. It runs on `exec`.
///
/// It takes 16 bytes of working memory a vertex, 8 more in the largest part, and up to 32 more for each
/// look-up. It waits for `exec`.
template <class ExecutionSpace, class MeshType, class MayBeShared = AnyEdge>
ISOBLOCK_LAUNCHER MeshType weld(ExecutionSpace const& exec, std::vector<MeshType> parts,
                                MayBeShared const& may_be_shared = {},
                                ResourceArgument<ExecutionSpace> const& resource = {}) {
  if (parts.empty()) return {};
  // Only a part with rows shows which arrays there are.
  MeshType const& model = *std::max_element(parts.begin(), parts.end(), [](auto const& a, auto const& b) {
    return std::pair(a.simplices.size(), a.edge_ids.size()) <
           std::pair(b.simplices.size(), b.edge_ids.size());
  });
  std::int64_t most_in_a_part = 0;
  for (MeshType const& part : parts) {
    RowCounts const rows = rows_in(part.levels);
    most_in_a_part = std::max(most_in_a_part, rows.vertices);
    require(part.levels.size() == model.levels.size(), "mesh must have the same levels in every part");
    require(static_cast<std::int64_t>(part.edge_ids.size()) == rows.vertices,
            "mesh needs edge ids (Options::edges) to be welded");
    require(part.simplex_count() == rows.simplices, "mesh.levels must cover the mesh");
    require_arrays_like(model, part, rows);
  }

  Scratch<ExecutionSpace> scratch(exec, resource);
  std::vector<LevelRange> levels = model.levels;
  auto const level_count = static_cast<std::int64_t>(levels.size());
  std::int64_t const* const vertex_table = scratch.copy_of(stack_rows(parts, levels, &LevelRange::vertices));
  std::int64_t const* const simplex_table =
      scratch.copy_of(stack_rows(parts, levels, &LevelRange::simplices));
  auto const stacked = [level_count](std::int64_t const* table, std::size_t part, Selection kept) {
    return StackedRows{{table + 2 * static_cast<std::int64_t>(part) * level_count, level_count, 2}, kept};
  };
  RowCounts const stack = rows_in(levels);

  // A vertex that is not looked up has -1 here.
  auto* const ids = scratch.template take<std::int64_t>(stack.vertices);
  for (std::size_t n = 0; n < parts.size(); ++n) {
    StackedRows const vertices = stacked(vertex_table, n, {});
    std::int64_t const* const own = parts[n].edge_ids.data();
    for_each(
        exec, "isoblock::weld::stack_ids", rows_in(parts[n].levels).vertices,
        KOKKOS_LAMBDA(std::int64_t row) {
          ids[vertices.in_stack(row)] = may_be_shared(own[row]) ? own[row] : -1;
        });
  }
  std::int64_t const look_ups = sum_of(
      exec, "isoblock::weld::count", stack.vertices,
      KOKKOS_LAMBDA(std::int64_t row) { return ids[row] != -1; });
  KeyTable<std::int64_t, SameLevelAndEdge> const firsts =
      make_key_table<std::int64_t>(scratch, SameLevelAndEdge{ids, level_sections(scratch, levels)}, look_ups);
  for_each(
      exec, "isoblock::weld::enter", stack.vertices, KOKKOS_LAMBDA(std::int64_t row) {
        if (ids[row] != -1) firsts.keep_least(row);
      });
  Selection const kept = select_rows(
      scratch, stack.vertices,
      KOKKOS_LAMBDA(std::int64_t row) { return ids[row] == -1 || *firsts.slot(row) == row; });
  constexpr auto most = static_cast<std::uint64_t>(std::numeric_limits<typename MeshType::index_type>::max());
  if (kept.kept > 0 && static_cast<std::uint64_t>(kept.kept - 1) > most)
    throw CapacityError("the welded mesh's index type", kept.kept, static_cast<std::int64_t>(most + 1),
                        "vertices");

  MeshType whole = allocate_like(scratch, model, {kept.kept, stack.simplices});
  auto* const corners = scratch.template take<std::int64_t>(most_in_a_part);
  for (std::size_t n = 0; n < parts.size(); ++n) {
    StackedRows const vertices = stacked(vertex_table, n, kept);
    RowCounts const rows = rows_in(parts[n].levels);
    for_each(
        exec, "isoblock::weld::corners", rows.vertices, KOKKOS_LAMBDA(std::int64_t row) {
          std::int64_t const copy = vertices.in_stack(row);
          corners[row] = kept.offsets[kept.keeps(copy) ? copy : *firsts.slot(copy)];
        });
    move_rows(exec, whole, parts[n], rows, vertices, stacked(simplex_table, n, {}),
              StoredTerm<std::int64_t>{corners});
    exec.fence("isoblock::weld");
    parts[n] = MeshType();
  }
  move_ranges(scratch, kept, levels, &LevelRange::vertices);
  whole.levels = levels;
  return whole;
}

}  // namespace isoblock::detail::analysis
