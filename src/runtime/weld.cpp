#include "communicator.hpp"
#include "typed_domain.hpp"
#include "typed_mesh.hpp"

#include <isoblock/detail/mesh/rim.hpp>
#include <isoblock/detail/mesh/weld.hpp>
#include <isoblock/detail/support/ordered_sum.hpp>

#ifdef ISOBLOCK_HAS_MPI
#include <isoblock/mpi/gather.hpp>
#endif

namespace isoblock::runtime {
namespace {

/// Lists the edges that lie in some of a window's faces. Along each axis, the ids of
/// one layer of samples repeat with a period, so most vertices cost a comparison and no division.
template <int Dim>
struct ListFaceEdges {
  struct Faces {
    std::int64_t lower, upper;  ///< The first id in each, within a period. Negative if it is not wanted.
    std::int64_t layer;         ///< The ids in a layer.
    std::int64_t period;        ///< 0 for the last axis.
  };

  Kokkos::Array<Faces, Dim> faces;
  std::int64_t const* edge_ids;
  std::int64_t* list;  ///< Its length comes first.

  KOKKOS_FUNCTION void operator()(std::int64_t vertex) const {
    std::int64_t const id = edge_ids[vertex];
    for (int a = 0; a < Dim; ++a) {
      Faces const& along = faces[a];
      if (along.lower < 0 && along.upper < 0) continue;
      std::int64_t const place = along.period > 0 ? id % along.period : id;
      bool const in_face = (place >= along.lower && place < along.lower + along.layer) ||
                           (place >= along.upper && place < along.upper + along.layer);
      if (!in_face || id % Dim == a) continue;
      list[1 + Kokkos::atomic_fetch_add(list, std::int64_t{1})] = id;
      return;
    }
  }
};

struct CopySelected {
  detail::analysis::Selection rows;
  std::int64_t const* from;
  std::int64_t* to;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    if (rows.keeps(row)) to[rows(row)] = from[row];
  }
};

template <int Dim, class ExecutionSpace>
std::vector<std::int64_t> list_rim([[maybe_unused]] ExecutionSpace const& exec,
                                   [[maybe_unused]] Mesh const& mesh) {
  if constexpr (Dim == 1) {
    return {};  // A root is in one cell only.
  } else {
    detail::analysis::MeshRows<Dim, double, std::int32_t> const rows{
        nullptr, data_of<std::int32_t>(mesh.simplices), data_of<std::int64_t>(mesh.edge_ids),
        mesh.vertex_count(), mesh.simplex_count()};
    detail::analysis::Scratch<ExecutionSpace> scratch(exec, lender<ExecutionSpace>);
    auto const rim = detail::analysis::select_rim(scratch, rows);
    auto* const ids = scratch.template take<std::int64_t>(rim.kept);
    run_and_wait(exec, "isoblock::runtime::rim", rows.vertex_count, CopySelected{rim, rows.edge_ids, ids});
    return download(exec, ids, rim.kept);
  }
}

/// Those where the grid ends, or those towards the rest of it.
enum class WindowFaces { outer, inner };

template <class ExecutionSpace, int Dim>
std::vector<std::int64_t> list_in_faces(ExecutionSpace const& exec,
                                        TypedDomain<Dim, ExecutionSpace> const& domain, Mesh const& mesh,
                                        WindowFaces which) {
  bool const inner = which == WindowFaces::inner;
  Array const list = new_array<std::int64_t>(mesh.exec.space, 1 + mesh.vertex_count());
  ListFaceEdges<Dim> body{{}, data_of<std::int64_t>(mesh.edge_ids), data_of<std::int64_t>(list)};
  std::int64_t layer = Dim;
  for (int a = 0; a < Dim; ++a) {
    std::int64_t const extent = domain.grid.lattice().extent(a, 0);
    std::int64_t const first = domain.grid.start()[a];
    std::int64_t const last = first + domain.grid.extents()[a] - 1;
    body.faces[a] = {((first > 0) == inner ? first : -1) * layer,
                     ((last + 1 < extent) == inner ? last : -1) * layer, layer,
                     a + 1 < Dim ? extent * layer : 0};
    layer *= extent;
  }
  std::int64_t const none = 0;
  upload(exec, body.list, &none, sizeof none);
  run_and_wait(exec, "isoblock::runtime::shared_edges", mesh.vertex_count(), body);
  return download(exec, body.list + 1, download(exec, body.list, 1).front());
}

/// Marks the simplices whose cells start in a region, and their vertices.
template <int Dim>
struct MarkRegion {
  Lattice<Dim> lattice;
  detail::CellRange<Dim> region;
  std::int64_t const* cell_ids;
  std::int32_t const* simplices;
  bool* kept_simplices;
  bool* kept_vertices;

  KOKKOS_FUNCTION void operator()(std::int64_t simplex) const {
    bool const kept = region.holds(lattice, cell_ids[simplex]);
    kept_simplices[simplex] = kept;
    for (int n = 0; kept && n < Dim; ++n)
      detail::analysis::poke(kept_vertices + simplices[Dim * simplex + n], true);
  }
};

template <class ExecutionSpace, int Dim>
Mesh cut_to(ExecutionSpace const& exec, TypedDomain<Dim, ExecutionSpace> const& domain, Mesh const& mesh,
            Block const& region) {
  namespace analysis = detail::analysis;
  require(domain.blocks.has_value(), "domain must be of blocks; a grid has windows");
  auto const views = typed<double>(with_precision(mesh, io::Number::float64), exec, Dimension<Dim>());
  analysis::Scratch<ExecutionSpace> scratch(exec, lender<ExecutionSpace>);
  MarkRegion<Dim> const mark{domain.lattice(),
                             domain.cells_in(region),
                             views.cell_ids.data(),
                             views.simplices.data(),
                             scratch.template take<bool>(views.simplex_count()),
                             scratch.filled(views.vertex_count(), false)};
  run_and_wait(exec, "isoblock::runtime::mark_region", views.simplex_count(), mark);
  auto const vertices =
      analysis::select_rows(scratch, views.vertex_count(), detail::StoredTerm<bool>{mark.kept_vertices});
  auto const simplices =
      analysis::select_rows(scratch, views.simplex_count(), detail::StoredTerm<bool>{mark.kept_simplices});
  return with_precision(erased(mesh.exec, analysis::compact(scratch, views, vertices, simplices, nullptr)),
                        mesh.vertices.type);
}

/// A bit for each of some ids, which other ids seldom hit. It spares the welder most of its look-ups.
struct IdFilter {
  std::uint8_t const* bytes;
  std::uint64_t mask;

  [[nodiscard]] KOKKOS_FUNCTION std::uint64_t bit(std::int64_t id) const {
    return detail::scramble(static_cast<std::uint64_t>(id)) & mask;
  }
  KOKKOS_FUNCTION bool operator()(std::int64_t id) const {
    return (bytes[bit(id) / 8] >> bit(id) % 8 & 1) != 0;
  }
};

template <class Real, class ExecutionSpace, int Dim>
Mesh weld_as(ExecutionSpace const& exec, Dimension<Dim> dim, std::vector<Mesh>& pieces,
             IdFilter const& filter) {
  Execution const execution = pieces.front().exec;
  std::vector<isoblock::Mesh<Dim, typename ExecutionSpace::memory_space, Real>> parts;
  parts.reserve(pieces.size());
  for (Mesh const& piece : pieces) parts.push_back(typed<Real>(piece, exec, dim));
  pieces.clear();
  return erased(execution, detail::analysis::weld(exec, std::move(parts), filter, lender<ExecutionSpace>));
}

}  // namespace

Mesh within(Mesh const& mesh, Domain const& domain, Block const& region) {
  if (mesh.vertex_count() == 0) return mesh;
  require(mesh.cell_ids.data != nullptr, "mesh needs cell ids (Options::cells) to be cut to a region");
  require_fits(domain, mesh);
  return with_space(domain.execution(), mesh.dimension, [&](auto const& space, auto dim) {
    return cut_to(space, Parts::of(domain, space, dim), mesh, region);
  });
}

std::vector<std::int64_t> shared_edge_ids(Mesh const& mesh, Domain const& window) {
  if (mesh.vertex_count() == 0) return {};
  require(mesh.edge_ids.data != nullptr, "mesh needs edge ids (Options::edges) to be welded");
  require_fits(window, mesh);
  return with_space(window.execution(), mesh.dimension, [&](auto const& space, auto dim) {
    auto const& domain = Parts::of(window, space, dim);
    return domain.blocks ? list_rim<decltype(dim)::value>(space, mesh)
                         : list_in_faces(space, domain, mesh, WindowFaces::inner);
  });
}

bool reaches_grid_end(Mesh const& mesh, Domain const& window) {
  if (mesh.vertex_count() == 0) return false;
  require(mesh.edge_ids.data != nullptr, "mesh needs edge ids (Options::edges) to tell where it ends");
  require_fits(window, mesh);
  return with_space(window.execution(), mesh.dimension, [&](auto const& space, auto dim) {
    auto const& domain = Parts::of(window, space, dim);
    require(!domain.blocks, "window must be a grid or a window of one, not blocks");
    return !list_in_faces(space, domain, mesh, WindowFaces::outer).empty();
  });
}

Mesh weld(std::vector<Mesh> pieces, std::vector<std::int64_t> const& shared) {
  require(!pieces.empty(), "pieces must not be empty");
  if (pieces.size() == 1) return pieces.front();
  Execution const exec = pieces.front().exec;
  int const dimension = pieces.front().dimension;
  for (Mesh const& piece : pieces) {
    require(piece.dimension == dimension && on_host(piece.exec.space) == on_host(exec.space),
            "pieces must have the same dimension and space");
  }
  std::vector<std::uint8_t> bytes(Kokkos::bit_ceil(4 * shared.size() + 1));
  auto const reachable = allocate(exec.space, bytes.size());
  IdFilter const filter{static_cast<std::uint8_t const*>(reachable.get()), 8 * bytes.size() - 1};
  for (std::int64_t const id : shared) bytes[filter.bit(id) / 8] |= 1U << filter.bit(id) % 8;
  return with_space(exec, dimension, [&](auto const& space, auto dim) {
    upload(space, reachable.get(), bytes.data(), bytes.size());
    return pieces.front().vertices.type == io::Number::float32 ? weld_as<float>(space, dim, pieces, filter)
                                                               : weld_as<double>(space, dim, pieces, filter);
  });
}

Mesh gather([[maybe_unused]] Communicator ranks, [[maybe_unused]] Mesh const& mesh) {
#ifdef ISOBLOCK_HAS_MPI
  MPI_Comm comm = communicator_of(ranks);
  Mesh wide;
  detail::Collective(comm).together(
      [&] { wide = moved_to({Space::host}, with_precision(mesh, io::Number::float64)); });
  Mesh const whole = with_dimension(mesh.dimension, [&](auto dim) {
    return erased(wide.exec, mpi::gather(Host(), comm, typed<double>(wide, Host(), dim)));
  });
  return with_precision(whole, mesh.vertices.type);
#else
  refuse_ranks();
#endif
}

}  // namespace isoblock::runtime
