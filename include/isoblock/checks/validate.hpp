#pragma once

#include <isoblock/base/lattice.hpp>
#include <isoblock/checks/detail/topology.hpp>
#include <isoblock/checks/validity.hpp>
#include <isoblock/io/describe.hpp>

namespace isoblock {

/// Looks for faults in a mesh, on the host. It waits for `exec`.
/// @param exec The instance that copies the mesh to the host.
/// @param mesh Any mesh. Its faults are counted, not thrown.
/// @throws std::invalid_argument if its levels or arrays do not fit its size.
template <class ExecutionSpace, int Dim, class MemorySpace, class Real, class Int>
Validity validate(ExecutionSpace const& exec, Mesh<Dim, MemorySpace, Real, Int> const& mesh) {
  return detail::validate_data(io::describe(exec, mesh), {});
}

/// The same, with the two sides of each periodic seam joined.
/// @param exec The instance that copies the mesh to the host.
/// @param mesh Extracted with `Options::edges`.
/// @param lattice Its domain's `lattice()`.
/// @throws std::invalid_argument also if edge ids are missing or negative, or `lattice` is empty.
template <class ExecutionSpace, int Dim, class MemorySpace, class Real, class Int>
Validity validate(ExecutionSpace const& exec, Mesh<Dim, MemorySpace, Real, Int> const& mesh,
                  Lattice<Dim> const& lattice) {
  io::MeshData const data = io::describe(exec, mesh);
  detail::require(data.vertex_count == 0 || data.edge_ids.data != nullptr,
                  "mesh needs edge ids to be joined on a lattice: extract it with Options::edges");
  detail::require(data.vertex_count == 0 || (lattice.sample_count(0) > 0 && lattice.ratio >= 1),
                  "lattice is empty");
  std::vector<detail::Folded> folded(static_cast<std::size_t>(data.vertex_count));
  for (std::int64_t vertex = 0; vertex < data.vertex_count; ++vertex) {
    auto const id = data.edge_ids.at<std::int64_t>(vertex);
    detail::require(id >= 0, "mesh has a negative edge id");
    Edge<Dim> const edge = lattice.edge(id);
    int image = 0;
    for (int axis = 0; axis < Dim; ++axis) image = 3 * image + (lattice.is_image(edge, axis) ? 1 : 0);
    folded[vertex] = {lattice.fold(id), image};
  }
  return detail::validate_data(data, folded);
}

}  // namespace isoblock
