#pragma once

#include <isoblock/mesh_copy.hpp>
#include <isoblock/mpi/detail/agreement.hpp>

#include <Kokkos_Profiling_ScopedRegion.hpp>

#include <limits>

namespace isoblock {
namespace detail {

/// Collects the ranks' meshes on one, an array at a time, and welds them there.
template <class HostMesh>
class Welder {
 public:
  Welder(Collective& ranks, int root, HostMesh const& own) : ranks_(ranks), root_(root), own_(own) {}

  HostMesh weld() {
    levels_ = ranks_.exchange(Mail<LevelRange>{{root_, own_.levels}});
    whole_.levels = own_.levels;
    order_vertices();
    order_simplices();
    collect(whole_.vertices, own_.vertices, vertices_);
    collect(whole_.normals, own_.normals, vertices_);
    collect(whole_.edge_ids, own_.edge_ids, vertices_);
    collect(whole_.weights, own_.weights, vertices_);
    collect(whole_.directions, own_.directions, vertices_);
    collect(whole_.cell_ids, own_.cell_ids, simplices_);
    for (auto const& attribute : own_.attributes) {
      whole_.attributes.push_back({attribute.name, attribute.format, {}});
      collect(whole_.attributes.back().bytes, attribute.bytes, vertices_, attribute.format.bytes);
    }
    return whole_;
  }

 private:
  static constexpr int Dim = HostMesh::dimension;
  using Int = typename HostMesh::index_type;

  /// Rows are counted through all the ranks' meshes in turn.
  struct Choice {
    std::vector<std::size_t> rows;  ///< Those of the welded mesh.
    std::size_t among = 0;
  };

  template <class View>
  std::vector<typename View::value_type> concatenated(View const& own) {
    using T = typename View::value_type;
    return joined(ranks_.exchange(Mail<T>{{root_, std::vector<T>(own.data(), own.data() + own.size())}}));
  }

  template <class View>
  static View allocate(std::size_t rows) {
    return View(Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string("isoblock::mpi::gather")), rows);
  }

  /// Calls `visit(row, first_vertex)` for one level's vertices or simplices, with the first vertex of their
  /// mesh.
  template <class Visit>
  void for_each_row(std::size_t level, Range LevelRange::*kind, Visit const& visit) const {
    std::int64_t first = 0;
    std::int64_t first_vertex = 0;
    for (auto const& [rank, levels] : levels_) {
      for (std::int64_t row = (levels[level].*kind).begin; row < (levels[level].*kind).end; ++row)
        visit(static_cast<std::size_t>(first + row), static_cast<std::size_t>(first_vertex));
      first += (levels.back().*kind).end;
      first_vertex += levels.back().vertices.end;
    }
  }

  void order_vertices() {
    std::vector<std::int64_t> const ids = concatenated(own_.edge_ids);
    vertices_.among = ids.size();
    welded_.resize(ids.size());
    auto const count = [&] { return static_cast<std::int64_t>(vertices_.rows.size()); };
    for (std::size_t level = 0; level < whole_.levels.size(); ++level) {
      std::vector<std::pair<std::int64_t, std::size_t>> sorted;
      for_each_row(level, &LevelRange::vertices,
                   [&](std::size_t row, std::size_t /*unused*/) { sorted.emplace_back(ids[row], row); });
      std::sort(sorted.begin(), sorted.end());
      whole_.levels[level].vertices.begin = count();
      for (std::size_t n = 0; n < sorted.size(); ++n) {
        if (n == 0 || sorted[n].first != sorted[n - 1].first) vertices_.rows.push_back(sorted[n].second);
        welded_[sorted[n].second] = static_cast<Int>(count() - 1);
      }
      whole_.levels[level].vertices.end = count();
    }
    constexpr auto most = static_cast<std::uint64_t>(std::numeric_limits<Int>::max());
    if (count() > 0 && vertices_.rows.size() - 1 > most)
      throw CapacityError("the gathered mesh's index type", count(), static_cast<std::int64_t>(most + 1),
                          "vertices");
  }

  void order_simplices() {
    std::vector<Int> const corners = concatenated(own_.simplices);
    simplices_.among = corners.size() / Dim;
    std::vector<std::pair<std::array<Int, Dim>, std::size_t>> sorted;
    for (std::size_t level = 0; level < whole_.levels.size(); ++level) {
      auto const begin = static_cast<std::int64_t>(sorted.size());
      for_each_row(level, &LevelRange::simplices, [&](std::size_t row, std::size_t first_vertex) {
        std::array<Int, Dim> simplex{};
        for (int v = 0; v < Dim; ++v) simplex[v] = welded_.at(first_vertex + corners[row * Dim + v]);
        sorted.emplace_back(simplex, row);
      });
      whole_.levels[level].simplices = {begin, static_cast<std::int64_t>(sorted.size())};
    }
    std::sort(sorted.begin(), sorted.end());
    if (!sorted.empty()) whole_.simplices = allocate<decltype(whole_.simplices)>(sorted.size());
    for (auto const& [simplex, row] : sorted) {
      std::copy(simplex.begin(), simplex.end(), whole_.simplices.data() + simplices_.rows.size() * Dim);
      simplices_.rows.push_back(row);
    }
  }

  /// `extent` of the View's rows make one of the mesh's.
  template <class View>
  void collect(View& to, View const& own, Choice const& choice, std::size_t extent = 1) {
    std::size_t const row_bytes = extent * (View::rank == 2 ? Dim : 1) * sizeof(typename View::value_type);
    std::vector<char> const all = concatenated(Kokkos::View<char*, Kokkos::HostSpace>(
        reinterpret_cast<char*>(own.data()), own.size() * sizeof(typename View::value_type)));
    if (all.empty()) return;
    require(all.size() == choice.among * row_bytes, "mesh must have the same arrays on every rank");
    to = allocate<View>(choice.rows.size() * extent);
    auto* next = reinterpret_cast<char*>(to.data());
    for (std::size_t const row : choice.rows) next = std::copy_n(&all[row * row_bytes], row_bytes, next);
  }

  Collective& ranks_;
  int root_;
  HostMesh const& own_;
  HostMesh whole_;
  Mail<LevelRange> levels_;
  Choice vertices_;
  Choice simplices_;
  std::vector<Int> welded_;  ///< For each of the ranks' vertices, its row in the welded mesh.
};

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

/// On `root`, the whole surface as one welded mesh in host memory; elsewhere, an empty mesh. `mesh` is this
/// rank's part, made with `Options::edges`. Vertices come in the order of level and edge id, and simplices in
/// the order of their vertices, so the bytes are the same for any rank count. It is collective, and waits for
/// `exec`.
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
    whole = detail::Welder<decltype(whole)>(ranks, root, to_host(exec, mesh)).weld();
  });
  return whole;
}

}  // namespace mpi
}  // namespace isoblock
