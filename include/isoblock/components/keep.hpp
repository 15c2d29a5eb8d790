#pragma once

#include <isoblock/components/detail/compact.hpp>
#include <isoblock/components/means.hpp>

namespace isoblock {
namespace detail::analysis {

/// The components for which `test` gives `wanted`.
template <class ExecutionSpace, class MeshType, int Dim, class MemorySpace, class Test>
MeshType filter(ExecutionSpace const& exec, MeshType const& mesh,
                ComponentSet<Dim, MemorySpace> const& components, Test const& test, bool wanted) {
  static_assert(std::is_invocable_r_v<bool, Test const&, Component<Dim> const&>,
                "isoblock: the test must be a SizeRange, or a functor from a Component to bool");
  auto const rows = rows_of<ExecutionSpace>(mesh);
  require_components_of(mesh, components);
  Scratch<ExecutionSpace> verdicts;
  Scratch<ExecutionSpace> vertex_offsets;
  Scratch<ExecutionSpace> simplex_offsets;
  bool* const kept = verdicts.template take<bool>(exec, components.count());
  Row const* const labels = components.labels.data();
  Component<Dim> const* const table = components.table.data();
  for_each(
      exec, "isoblock::components::judge", components.count(),
      KOKKOS_LAMBDA(std::int64_t row) { kept[row] = static_cast<bool>(test(table[row])) == wanted; });
  Selection const vertices = select_rows(
      exec, rows.vertex_count, KOKKOS_LAMBDA(std::int64_t vertex) { return kept[labels[vertex]]; },
      vertex_offsets);
  Selection const simplices = select_rows(
      exec, rows.simplex_count,
      KOKKOS_LAMBDA(std::int64_t simplex) { return kept[labels[rows.corner(simplex, 0)]]; }, simplex_offsets);
  return compact(exec, mesh, vertices, simplices, nullptr);
}

template <class Test>
Test const& checked(Test const& test) {
  if constexpr (std::is_same_v<Test, SizeRange>) {
    require(test.min_volume <= test.max_volume, "min_volume must be a number no greater than max_volume");
    require(test.min_area <= test.max_area, "min_area must be a number no greater than max_area");
  }
  return test;
}

}  // namespace detail::analysis

/// A new mesh of the components that `test` accepts: a `SizeRange`, or any functor from a `Component` to
/// bool. Rows keep their order, normals, ids and attributes. It waits for `exec`.
template <class ExecutionSpace, class MeshType, class MemorySpace, class Test = SizeRange>
MeshType keep_components(ExecutionSpace const& exec, MeshType const& mesh,
                         ComponentSet<MeshType::dimension, MemorySpace> const& components, Test const& test) {
  return detail::analysis::filter(exec, mesh, components, detail::analysis::checked(test), true);
}

/// What `keep_components` leaves out.
template <class ExecutionSpace, class MeshType, class MemorySpace, class Test = SizeRange>
MeshType drop_components(ExecutionSpace const& exec, MeshType const& mesh,
                         ComponentSet<MeshType::dimension, MemorySpace> const& components, Test const& test) {
  return detail::analysis::filter(exec, mesh, components, detail::analysis::checked(test), false);
}

}  // namespace isoblock
