#pragma once

#include <isoblock/components/detail/measure.hpp>
#include <isoblock/components/detail/rim.hpp>

#include <Kokkos_Profiling_ScopedRegion.hpp>

#include <utility>

namespace isoblock::detail::analysis {

template <class ExecutionSpace, int Dim>
void relabel(ExecutionSpace const& exec, Row* labels, std::int64_t count, Placement<Dim> const* placements) {
  for_each(
      exec, "isoblock::components::relabel", count,
      KOKKOS_LAMBDA(std::int64_t vertex) { labels[vertex] = placements[labels[vertex]].row; });
}

/// The steps from a mesh to its components, and their memory: `split`, `assemble`, `measure`. Between ranks
/// only the middle step differs.
template <int Dim, class ExecutionSpace>
struct Labeller {
  using Set = ComponentSet<Dim, typename ExecutionSpace::memory_space>;

  ExecutionSpace exec;
  Sections levels{};
  Pieces pieces{};
  Set storage{};
  Scratch<ExecutionSpace> level_starts{}, links{}, key_table{};
  PieceMemory<ExecutionSpace> piece_memory{};
  JoinMemory<ExecutionSpace> join_memory{};
  MeasureMemory<ExecutionSpace> measure_memory{};

  template <class Rows>
  void split(Rows const& mesh, std::vector<LevelRange> const& level_ranges) {
    levels = level_sections(exec, level_ranges, level_starts);
    Row* const labels = reserve(exec, "isoblock::components::labels", storage.labels, mesh.vertex_count);
    pieces = find_pieces(exec, mesh, labels, piece_memory);
  }

  template <class Rows>
  Assembly<Dim> assemble(Rows const& mesh, Seams<Dim> const& seams) {
    PieceCounts const counts = pieces.counts;
    if (counts.rim_vertices == 0) return separate_pieces<Dim>(exec, counts.pieces, join_memory);
    Assembly<Dim> assembly{};
    if (seams.periodic) {
      auto* const seam_links = links.template take<Link<Dim>>(exec, counts.rim_vertices);
      match_seams(exec, mesh, levels, seams, pieces, seam_links, key_table);
      assembly = join_pieces<Dim>(exec, counts.pieces, seam_links, counts.rim_vertices, join_memory);
    } else {
      assembly = separate_pieces<Dim>(exec, counts.pieces, join_memory);
    }
    KeyTable const facets =
        net_facets(exec, mesh, pieces, seams.periodic ? pieces.spare : nullptr, key_table);
    count_open_facets(exec, facets, pieces.of_vertex, assembly);
    return assembly;
  }

  /// `renumbered` says whether a piece's number may differ from its component's.
  template <class Rows, class Share>
  Set measure(Rows const& mesh, Point<Dim> const& period, Assembly<Dim> const& assembly, bool renumbered,
              Share const& share) {
    Component<Dim>* const table = reserve(exec, "isoblock::components::table", storage.table, assembly.count);
    measure_components(exec, ExtentTerms<Rows>{mesh, levels, period, pieces.of_vertex, assembly.placements},
                       assembly, share, table, measure_memory);
    if (renumbered) relabel(exec, pieces.of_vertex, mesh.vertex_count, assembly.placements);
    using Span = std::pair<std::int64_t, std::int64_t>;
    return {{storage.labels, Span(0, mesh.vertex_count)}, {storage.table, Span(0, assembly.count)}};
  }

  template <class MeshType>
  Set find(MeshType const& mesh, Seams<Dim> const& seams) {
    static_assert(MeshType::dimension == Dim, "isoblock: the mesh must have the dimension of the finder");
    Kokkos::Profiling::ScopedRegion const region("isoblock::components");
    auto const rows = rows_of<ExecutionSpace>(mesh);
    require(!seams.periodic || rows.edge_ids != nullptr || rows.vertex_count == 0,
            "mesh needs edge ids (Options::edges) to be joined across periodic seams");
    split(rows, mesh.levels);
    Assembly<Dim> const assembly = assemble(rows, seams);
    return measure(rows, seams.period, assembly, assembly.count != pieces.counts.pieces, ShareNothing{});
  }
};

}  // namespace isoblock::detail::analysis
