#include "communicator.hpp"
#include "typed_mesh.hpp"

#include <isoblock/checks/fingerprint.hpp>
#include <isoblock/checks/mesh_measure.hpp>

#ifdef ISOBLOCK_HAS_MPI
#include <isoblock/mpi/detail/agreement.hpp>
#endif

namespace isoblock::runtime {
namespace {

/// `work(instance, the core's mesh)`, on the vertices as they are stored.
template <class Work>
auto on_surface(Mesh mesh, Work const& work) {
  mesh.normals = {};
  return with_space(mesh.exec, mesh.dimension, [&](auto const& space, auto dim) {
    return mesh.vertices.type == io::Number::float32 ? work(space, typed<float>(mesh, space, dim))
                                                     : work(space, typed<double>(mesh, space, dim));
  });
}

}  // namespace

std::uint64_t fingerprint(Mesh const& mesh) {
  return on_surface(mesh,
                    [](auto const& space, auto const& views) { return isoblock::fingerprint(space, views); });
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
  return on_surface(
      mesh, [](auto const& space, auto const& views) { return isoblock::mesh_measure(space, views); });
}

}  // namespace isoblock::runtime
