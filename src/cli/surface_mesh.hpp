#pragma once

// Between a `Surface` and the library's `Mesh`.

#include "surface.hpp"

#include <isoblock/mesh_copy.hpp>

namespace isoblock::cli {

using HostExecution = Kokkos::DefaultHostExecutionSpace;

template <int Dim, class Real = double>
using HostMesh = Mesh<Dim, Kokkos::HostSpace, Real>;

/// A mesh that points into `surface`, with `positions` in place of its own.
template <int Dim, class Real>
HostMesh<Dim, Real> mesh_of(Surface& surface, std::vector<Real>& positions) {
  HostMesh<Dim, Real> mesh;
  mesh.vertices = decltype(mesh.vertices)(positions.data(), positions.size() / Dim);
  mesh.simplices = decltype(mesh.simplices)(surface.simplices.data(), surface.simplices.size() / Dim);
  mesh.edge_ids = decltype(mesh.edge_ids)(surface.edge_ids.data(), surface.edge_ids.size());
  mesh.directions = decltype(mesh.directions)(surface.directions.data(), surface.directions.size());
  mesh.levels = {{surface.level, {0, mesh.vertex_count()}, {0, mesh.simplex_count()}}};
  return mesh;
}

template <int Dim>
HostMesh<Dim> mesh_of(Surface& surface) {
  HostMesh<Dim> mesh = mesh_of<Dim>(surface, surface.positions);
  mesh.normals = decltype(mesh.normals)(surface.normals.data(), surface.normals.size() / Dim);
  return mesh;
}

template <class ExecutionSpace, class View, class T>
void copy_out(ExecutionSpace const& exec, View const& view, std::vector<T>& values) {
  static_assert(std::is_same_v<typename View::non_const_value_type, T>,
                "isoblock: the types must be the same");
  values.resize(view.size());
  detail::copy_bytes(exec, Kokkos::View<T*, Kokkos::HostSpace>(values.data(), values.size()), view);
  exec.fence("isoblock::cli::copy_out");
}

template <class ExecutionSpace, int Dim, class MemorySpace>
void copy_out(ExecutionSpace const& exec, Mesh<Dim, MemorySpace, double> const& mesh, Surface& surface) {
  copy_out(exec, mesh.vertices, surface.positions);
  copy_out(exec, mesh.normals, surface.normals);
  copy_out(exec, mesh.edge_ids, surface.edge_ids);
  copy_out(exec, mesh.directions, surface.directions);
  copy_out(exec, mesh.simplices, surface.simplices);
}

}  // namespace isoblock::cli
