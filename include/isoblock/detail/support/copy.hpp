#pragma once

#include <isoblock/detail/support/guest_scope.hpp>

#include <Kokkos_Core.hpp>

namespace isoblock::detail {

/// Copies go as bytes, so that one `deep_copy` is compiled for all element types.
template <class ToSpace, class FromSpace, class ExecutionSpace>
void copy_memory(ExecutionSpace const& exec, void* to, void const* from, std::size_t bytes) {
  if (bytes == 0) return;
  GuestScope const scope(exec);
  Kokkos::deep_copy(exec, Kokkos::View<char*, ToSpace>(static_cast<char*>(to), bytes),
                    Kokkos::View<char const*, FromSpace>(static_cast<char const*>(from), bytes));
}

/// The same for contiguous Views.
template <class ExecutionSpace, class To, class From>
void copy_bytes(ExecutionSpace const& exec, To const& to, From const& from) {
  copy_memory<typename To::memory_space, typename From::memory_space>(
      exec, to.data(), from.data(), from.size() * sizeof(typename From::value_type));
}

}  // namespace isoblock::detail
