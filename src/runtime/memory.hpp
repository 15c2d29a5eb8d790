#pragma once

#include "dispatch.hpp"

#include <isoblock/detail/mesh/kernels.hpp>
#include <isoblock/extract/mesh_copy.hpp>

namespace isoblock::runtime {

void* allocate_raw(Space space, std::size_t bytes);
/// It may be called after Kokkos has ended.
void free_raw(Space space, void* memory);

/// Null for no bytes.
std::shared_ptr<void> allocate(Space space, std::size_t bytes);

template <class ExecutionSpace>
inline constexpr Space space_of = is_host<ExecutionSpace> ? Space::host : Space::device;

/// The runtime's memory, as a `MemoryResource`.
template <class ExecutionSpace>
struct Lender {
  void* allocate(std::size_t bytes) { return allocate_raw(space_of<ExecutionSpace>, bytes); }
  void deallocate(void* memory, std::size_t /*bytes*/) { free_raw(space_of<ExecutionSpace>, memory); }
};

template <class ExecutionSpace>
inline Lender<ExecutionSpace> lender;

template <class ExecutionSpace>
void upload(ExecutionSpace const& exec, void* to, void const* from, std::size_t bytes) {
  detail::copy_memory<typename ExecutionSpace::memory_space, Kokkos::HostSpace>(exec, to, from, bytes);
}

using detail::analysis::download;

/// Runs `body` on each number below `count`, and waits.
template <class ExecutionSpace, class Body>
void run_and_wait(ExecutionSpace const& exec, char const* label, std::int64_t count, Body const& body) {
  detail::analysis::for_each(exec, label, count, body);
  exec.fence(label);
}

}  // namespace isoblock::runtime
