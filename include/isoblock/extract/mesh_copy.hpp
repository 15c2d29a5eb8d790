#pragma once

#include <isoblock/detail/backend/fresh_pages.hpp>
#include <isoblock/detail/support/copy.hpp>
#include <isoblock/detail/support/lifetime.hpp>
#include <isoblock/mesh/mesh.hpp>

namespace isoblock {
namespace detail {

/// Calls `visit(to.view, from.view)` for each View of two meshes, attributes too.
template <class To, class From, class Visit>
void for_each_view(To& to, From const& from, Visit visit) {
  for_each_array(to, from, [&](auto& first, auto& second, bool /*of_vertices*/) { visit(first, second); });
  visit(to.problem_offsets, from.problem_offsets);
  to.attributes.resize(from.attributes.size());
  for (std::size_t n = 0; n < from.attributes.size(); ++n) {
    to.attributes[n].name = from.attributes[n].name;
    to.attributes[n].format = from.attributes[n].format;
    visit(to.attributes[n].bytes, from.attributes[n].bytes);
  }
}

}  // namespace detail

/// A copy of `mesh` in `ToSpace` that owns its memory. It waits for `exec`.
/// @param exec The instance that copies.
/// @param mesh In any memory space.
template <class ToSpace, class ExecutionSpace, int Dim, class FromSpace, class Real, class Int>
Mesh<Dim, ToSpace, Real, Int> copy_to(ExecutionSpace const& exec,
                                      Mesh<Dim, FromSpace, Real, Int> const& mesh) {
  detail::GuestScope const scope(exec);
  Mesh<Dim, ToSpace, Real, Int> copy;
  copy.levels = mesh.levels;
  detail::for_each_view(copy, mesh, [&](auto& to, auto const& from) {
    if (from.size() == 0) return;
    using To = std::decay_t<decltype(to)>;
    std::string const label = "isoblock::mesh_copy";
    if constexpr (Kokkos::SpaceAccessibility<ExecutionSpace, ToSpace>::accessible) {
      to = detail::new_view<To>(exec, label, from.extent(0));
    } else {
      to = detail::or_bad_alloc(
          [&] { return To(Kokkos::view_alloc(Kokkos::WithoutInitializing, label), from.extent(0)); });
    }
    copy.owners.push_back(detail::make_guarded<To>(to));
    if constexpr (std::is_same_v<ToSpace, Kokkos::HostSpace>) {
      std::size_t const bytes = to.size() * sizeof(typename To::value_type);
      detail::prefer_huge_pages(to.data(), bytes);
      if constexpr (!std::is_same_v<FromSpace, ToSpace>)
        detail::map_fresh_pages(reinterpret_cast<char*>(to.data()), bytes);
    }
    detail::copy_bytes(exec, to, from);
  });
  exec.fence("isoblock::copy_to");
  return copy;
}

/// A copy of `mesh` in host memory. It waits for `exec`.
/// @param exec The instance that copies.
/// @param mesh In any memory space.
template <class ExecutionSpace, int Dim, class FromSpace, class Real, class Int>
Mesh<Dim, Kokkos::HostSpace, Real, Int> to_host(ExecutionSpace const& exec,
                                                Mesh<Dim, FromSpace, Real, Int> const& mesh) {
  return copy_to<Kokkos::HostSpace>(exec, mesh);
}

}  // namespace isoblock
