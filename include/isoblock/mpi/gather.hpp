#pragma once

#include <isoblock/detail/mesh/weld.hpp>
#include <isoblock/extract/mesh_copy.hpp>
#include <isoblock/mpi/detail/agreement.hpp>

#include <Kokkos_Profiling_ScopedRegion.hpp>

namespace isoblock {
namespace detail {

/// On `root`, the meshes of all ranks, an array at a time. They follow one without rows, which is all that
/// the other ranks get.
template <class HostMesh>
std::vector<HostMesh> collect_meshes(Collective& ranks, int root, HostMesh const& own) {
  HostMesh blank;
  for (LevelRange const& level : own.levels) blank.levels.push_back({level.level, {}, {}});
  for (auto const& attribute : own.attributes)
    blank.attributes.push_back({attribute.name, attribute.format, {}});
  std::vector<HostMesh> meshes(ranks.rank() == root ? ranks.size() + 1 : 1, blank);
  for (auto const& [rank, levels] : ranks.exchange(Mail<LevelRange>{{root, own.levels}}))
    meshes[rank + 1].levels = levels;
  std::vector<Mail<char>> arrays;
  analysis::for_each_row_array(own, own,
                               [&](auto const& array, auto const& /*same*/, auto /*kind*/, int /*extent*/) {
                                 auto const* const bytes = reinterpret_cast<char const*>(array.data());
                                 Mail<char> sent;
                                 sent[root].assign(bytes, bytes + array.size() * sizeof(*array.data()));
                                 arrays.push_back(ranks.exchange(sent));
                               });
  for (int rank = 0; rank + 1 < static_cast<int>(meshes.size()); ++rank) {
    HostMesh& mesh = meshes[rank + 1];
    auto mail = arrays.begin();
    analysis::for_each_row_array(
        mesh, own, [&](auto& array, auto const& /*own*/, auto /*kind*/, int /*extent*/) {
          using View = std::decay_t<decltype(array)>;
          auto const bytes = std::make_shared<std::vector<char>>(std::move((*mail++)[rank]));
          array = View(reinterpret_cast<typename View::value_type*>(bytes->data()),
                       bytes->size() / row_bytes<View>());
          mesh.owners.push_back(bytes);
        });
  }
  return meshes;
}

struct NewRows {
  std::int64_t const* rows;

  KOKKOS_FUNCTION std::int64_t operator()(std::int64_t row) const { return rows[row]; }
};

/// Where each row goes if the rows of one `kind` in each level are sorted by `key(row)`.
template <class Key>
std::vector<std::int64_t> sorted_rows(std::vector<LevelRange> const& levels, Range LevelRange::*kind,
                                      Key const& key) {
  std::vector<std::int64_t> new_rows;
  for (LevelRange const& level : levels) {
    Range const rows = level.*kind;
    std::vector<std::pair<decltype(key(0)), std::int64_t>> sorted;
    for (std::int64_t row = rows.begin; row < rows.end; ++row) sorted.emplace_back(key(row), row);
    std::sort(sorted.begin(), sorted.end());
    new_rows.resize(static_cast<std::size_t>(rows.end));
    for (std::int64_t n = 0; n < rows.size(); ++n) new_rows[sorted[n].second] = rows.begin + n;
  }
  return new_rows;
}

/// A welded mesh in the order that `gather` promises.
template <class HostExecution, class HostMesh>
HostMesh in_order_of_ids(HostExecution const& host, HostMesh const& mesh) {
  using Int = typename HostMesh::index_type;
  auto const vertices =
      sorted_rows(mesh.levels, &LevelRange::vertices, [&](std::int64_t row) { return mesh.edge_ids(row); });
  auto const simplices = sorted_rows(mesh.levels, &LevelRange::simplices, [&](std::int64_t row) {
    std::array<Int, HostMesh::dimension> corners{};
    for (int n = 0; n < HostMesh::dimension; ++n)
      corners[n] = static_cast<Int>(vertices[mesh.simplices(row, n)]);
    return corners;
  });
  analysis::Scratch<HostExecution> scratch(host);
  analysis::RowCounts const rows = analysis::rows_in(mesh.levels);
  HostMesh sorted = analysis::allocate_like(scratch, mesh, rows);
  analysis::move_rows(host, sorted, mesh, rows, NewRows{vertices.data()}, NewRows{simplices.data()},
                      NewRows{vertices.data()});
  host.fence("isoblock::mpi::gather");
  return sorted;
}

template <class MeshType>
Digest mesh_digest(MeshType const& mesh) {
  Digest digest(MeshType::dimension, sizeof(typename MeshType::real_type),
                sizeof(typename MeshType::index_type));
  for (LevelRange const& level : mesh.levels) digest.add(level.level);
  for (auto const& [name, format, bytes] : mesh.attributes)
    digest.add(Digest(name, format.kind, format.bytes).hash());
  return digest;
}

}  // namespace detail

namespace mpi {

/// The whole surface as one welded mesh in host memory. Vertices come in the order of level and edge id, and
/// simplices in the order of their vertices, so the bytes are the same for any rank count. It waits for
/// `exec`.
/// @param exec The instance that copies the mesh to the host.
/// @param comm The ranks, which all make this call.
/// @param mesh This rank's part, extracted with `Options::edges`.
/// @param root The rank that gets the mesh. The others get an empty one.
/// @throws std::invalid_argument on every rank, if `root` is no rank, a mesh has no edge ids or is
///   inconsistent, or ranks disagree on the root or on the mesh's type, levels or attributes.
/// @throws CapacityError if `Int` cannot index the whole.
template <class ExecutionSpace, int Dim, class MemorySpace, class Real, class Int>
Mesh<Dim, Kokkos::HostSpace, Real, Int> gather(ExecutionSpace const& exec, MPI_Comm comm,
                                               Mesh<Dim, MemorySpace, Real, Int> const& mesh, int root = 0) {
  Kokkos::Profiling::ScopedRegion const region("isoblock::mpi::gather");
  detail::Collective ranks(comm);
  Mesh<Dim, Kokkos::HostSpace, Real, Int> whole;
  ranks.together([&] {
    detail::require(root >= 0 && root < ranks.size(), "root must be a rank of comm");
    detail::require(mesh.edge_ids.size() == mesh.vertices.extent(0),
                    "mesh needs edge ids (Options::edges) to be welded across ranks");
    LevelRange const last = mesh.levels.empty() ? LevelRange{} : mesh.levels.back();
    detail::require(last.vertices.end == mesh.vertex_count() && last.simplices.end == mesh.simplex_count(),
                    "mesh.levels must cover the mesh");
    detail::require_same(ranks, {{detail::Digest(root), "root must be the same on every rank"},
                                 {detail::mesh_digest(mesh),
                                  "mesh must have the same type, levels and attributes on every rank"}});
    using HostExecution = Kokkos::DefaultHostExecutionSpace;
    HostExecution const host;
    detail::GuestScope const scope(host);
    auto const own = to_host(exec, mesh);
    detail::analysis::check_simplices(host, detail::analysis::level_rows<HostExecution>(own));
    whole =
        detail::in_order_of_ids(host, detail::analysis::weld(host, detail::collect_meshes(ranks, root, own)));
  });
  return whole;
}

}  // namespace mpi
}  // namespace isoblock
