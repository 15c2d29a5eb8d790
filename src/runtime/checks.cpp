#include "communicator.hpp"
#include "typed_mesh.hpp"

#include <isoblock/checks/fingerprint.hpp>
#include <isoblock/checks/mesh_measure.hpp>

#ifdef ISOBLOCK_HAS_MPI
#include <isoblock/mpi/detail/agreement.hpp>
#endif

namespace isoblock::runtime {
namespace {

template <int Dim, class Real>
struct StoreHashes {
  detail::PositionHash<Dim, Real> hash;
  detail::VertexHash* hashes;

  KOKKOS_FUNCTION void operator()(std::int64_t vertex) const { hashes[vertex] = hash(vertex); }
};

/// A vertex is in about six triangles, so its hash is worked out once and stored.
template <class ExecutionSpace, int Dim>
std::uint64_t hash_mesh(ExecutionSpace const& exec, Dimension<Dim> /*dimension*/, Mesh const& mesh) {
  auto const table = allocate(mesh.exec.space, mesh.vertex_count() * sizeof(detail::VertexHash));
  auto* const hashes = static_cast<detail::VertexHash*>(table.get());
  char const* const label = "isoblock::fingerprint";
  if (mesh.vertices.type == io::Number::float32) {
    run_and_wait(exec, label, mesh.vertex_count(),
                 StoreHashes<Dim, float>{{data_of<float>(mesh.vertices)}, hashes});
  } else {
    run_and_wait(exec, label, mesh.vertex_count(),
                 StoreHashes<Dim, double>{{data_of<double>(mesh.vertices)}, hashes});
  }
  detail::SimplexHash<Dim, double, std::int32_t, detail::StoredTerm<detail::VertexHash>> const simplex_hash{
      {nullptr, data_of<std::int32_t>(mesh.simplices), nullptr, mesh.vertex_count(), mesh.simplex_count()},
      {hashes},
      data_of<std::int8_t>(mesh.directions)};
  return detail::ordered_sum<std::uint64_t>(exec, label, mesh.simplex_count(), simplex_hash);
}

}  // namespace

std::uint64_t fingerprint(Mesh const& mesh) {
  return with_space(mesh.exec, mesh.dimension,
                    [&](auto const& space, auto dim) { return hash_mesh(space, dim, mesh); });
}

std::uint64_t fingerprint([[maybe_unused]] Communicator ranks, [[maybe_unused]] Mesh const& mesh) {
#ifdef ISOBLOCK_HAS_MPI
  detail::Collective all(communicator_of(ranks));
  std::array<std::uint64_t, 1> sum{};
  all.together([&] {
    sum[0] = fingerprint(mesh);
    detail::sum_in_order(all, sum);
  });
  return sum[0];
#else
  refuse_ranks();
#endif
}

double mesh_measure(Mesh const& mesh) {
  Mesh wide = mesh;
  wide.normals = {};
  wide = with_precision(wide, io::Number::float64);
  return with_space(mesh.exec, mesh.dimension, [&](auto const& space, auto dim) {
    return isoblock::mesh_measure(space, typed<double>(wide, space, dim));
  });
}

}  // namespace isoblock::runtime
