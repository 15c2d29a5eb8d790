#pragma once

#include <isoblock/components/means.hpp>
#include <isoblock/detail/mesh/compact.hpp>

namespace isoblock {
namespace detail::analysis {

/// The components for which `test` gives `wanted`.
template <class ExecutionSpace, class MeshType, int Dim, class MemorySpace, class Test>
ISOBLOCK_LAUNCHER MeshType filter(ExecutionSpace const& exec, MeshType const& mesh,
                                  ComponentSet<Dim, MemorySpace> const& components, Test const& test,
                                  bool wanted, MemoryResource<ExecutionSpace> const& resource) {
  static_assert(std::is_invocable_r_v<bool, Test const&, Component<Dim> const&>,
                "isoblock: the test must be a SizeRange, or a functor from a Component to bool");
  GuestScope const scope(exec);
  auto const rows = rows_of<ExecutionSpace>(mesh);
  require_components_of(mesh, components);
  Scratch<ExecutionSpace> scratch(exec, resource);
  bool* const kept = scratch.template take<bool>(components.count());
  Row const* const labels = components.labels.data();
  Component<Dim> const* const table = components.table.data();
  for_each(
      exec, "isoblock::components::judge", components.count(),
      KOKKOS_LAMBDA(std::int64_t row) { kept[row] = static_cast<bool>(test(table[row])) == wanted; });
  Selection const vertices = select_rows(
      scratch, rows.vertex_count, KOKKOS_LAMBDA(std::int64_t vertex) { return kept[labels[vertex]]; });
  Selection const simplices = select_rows(
      scratch, rows.simplex_count,
      KOKKOS_LAMBDA(std::int64_t simplex) { return kept[labels[rows.corner(simplex, 0)]]; });
  return compact(scratch, mesh, vertices, simplices, nullptr);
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

/// A new mesh of the components that `test` accepts. Rows keep their order, normals, ids and attributes. It
/// waits for `exec`.
/// @param exec The instance that does the work.
/// @param mesh A mesh that `exec` can read.
/// @param components Those of `mesh`.
/// @param test A `SizeRange`, or any device callable from a `Component` to bool.
/// @param resource The allocator of working memory and of the result; by default, Kokkos'.
/// @throws std::invalid_argument if `components` or an array of the mesh has another size than the mesh, or a
///   `SizeRange` has a bound that is NaN or a minimum above its maximum.
template <class ExecutionSpace, class MeshType, class MemorySpace, class Test = SizeRange>
MeshType keep_components(ExecutionSpace const& exec, MeshType const& mesh,
                         ComponentSet<MeshType::dimension, MemorySpace> const& components, Test const& test,
                         detail::analysis::ResourceArgument<ExecutionSpace> const& resource = {}) {
  return detail::analysis::filter(exec, mesh, components, detail::analysis::checked(test), true, resource);
}

/// What `keep_components` leaves out. It throws as that does.
/// @param exec,mesh,components,resource As for `keep_components`.
/// @param test Accepts the components to drop.
template <class ExecutionSpace, class MeshType, class MemorySpace, class Test = SizeRange>
MeshType drop_components(ExecutionSpace const& exec, MeshType const& mesh,
                         ComponentSet<MeshType::dimension, MemorySpace> const& components, Test const& test,
                         detail::analysis::ResourceArgument<ExecutionSpace> const& resource = {}) {
  return detail::analysis::filter(exec, mesh, components, detail::analysis::checked(test), false, resource);
}

}  // namespace isoblock
