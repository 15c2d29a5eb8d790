#pragma once

#include <isoblock/components/detail/measure.hpp>
#include <isoblock/components/detail/rim.hpp>

#include <Kokkos_Profiling_ScopedRegion.hpp>

namespace isoblock::detail::analysis {

template <class ExecutionSpace, int Dim>
ISOBLOCK_LAUNCHER void relabel(ExecutionSpace const& exec, Row* labels, std::int64_t count,
                               Membership<Dim> const* memberships) {
  for_each(
      exec, "isoblock::components::relabel", count,
      KOKKOS_LAMBDA(std::int64_t vertex) { labels[vertex] = memberships[labels[vertex]].row; });
}

/// The steps from a mesh to its components, and their memory: `split`, `assemble`, `measure`. Between ranks
/// only the middle step differs.
template <int Dim, class ExecutionSpace>
class Labeller {
 public:
  using Set = ComponentSet<Dim, typename ExecutionSpace::memory_space>;

  Scratch<ExecutionSpace> scratch;

  Labeller(ExecutionSpace const& exec, MemoryResource<ExecutionSpace> const& resource)
      : scratch(exec, resource) {}

  /// `has_copies` says whether vertices with one edge id, or with ids that fold to one, are to be joined.
  template <class Rows>
  Rim<Dim> split(Rows const& mesh, std::vector<LevelRange> const& levels, Periodicity<Dim> const& periodicity,
                 bool has_copies) {
    static_assert(Rows::dimension == Dim, "isoblock: the mesh must have the dimension of the finder");
    require(!has_copies || mesh.edge_ids != nullptr || mesh.vertex_count == 0,
            "mesh needs edge ids (Options::edges) to be joined across periodic seams or ranks");
    scratch.start_over();
    found_ = {};
    Pieces const pieces =
        find_pieces(scratch, mesh, scratch.place_in(labels_, found_.labels, mesh.vertex_count));
    return {pieces, level_sections(scratch, levels), periodicity, has_copies ? mesh.edge_ids : nullptr};
  }

  template <class Rows>
  Assembly<Dim> assemble(Rows const& mesh, Rim<Dim> const& rim) {
    PieceCounts const counts = rim.pieces.counts;
    if (counts.rim_vertices == 0) return separate_pieces<Dim>(scratch, counts.pieces);
    Assembly<Dim> const assembly =
        rim.periodicity.any
            ? join_pieces<Dim>(scratch, counts.pieces, link_images(scratch, rim), counts.rim_vertices)
            : separate_pieces<Dim>(scratch, counts.pieces);
    count_open_facets(scratch.exec(), rim_facets(scratch, rim, facet_ends(scratch, mesh, rim.pieces)),
                      assembly);
    return assembly;
  }

  /// `renumbered` says whether a piece's number may differ from its component's.
  template <class Rows, class Share>
  Set measure(Rows const& mesh, Rim<Dim> const& rim, Assembly<Dim> const& assembly, bool renumbered,
              Share const& share) {
    Row* const labels = rim.pieces.of_vertex;
    measure_components(
        scratch, ExtentTerms<Rows>{mesh, rim.levels, rim.periodicity.period, labels, assembly.memberships},
        assembly, share, scratch.place_in(table_, found_.table, assembly.count));
    if (renumbered) relabel(scratch.exec(), labels, mesh.vertex_count, assembly.memberships);
    return found_;
  }

  template <class MeshType>
  Set find(MeshType const& mesh, Periodicity<Dim> const& periodicity) {
    Kokkos::Profiling::ScopedRegion const region("isoblock::components");
    GuestScope const scope(scratch.exec());
    auto const rows = rows_of<ExecutionSpace>(mesh);
    Rim<Dim> const rim = split(rows, mesh.levels, periodicity, periodicity.any);
    Assembly<Dim> const assembly = assemble(rows, rim);
    return measure(rows, rim, assembly, assembly.count != rim.pieces.counts.pieces, ShareNothing{});
  }

 private:
  Storage<ExecutionSpace> labels_{"components::labels"};
  Storage<ExecutionSpace> table_{"components::table"};
  Set found_;
};

}  // namespace isoblock::detail::analysis
