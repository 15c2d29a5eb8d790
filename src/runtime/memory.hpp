#pragma once

#include "dispatch.hpp"

#include <isoblock/detail/mesh/kernels.hpp>
#include <isoblock/extract/mesh_copy.hpp>

#include <algorithm>
#include <vector>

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

/// Memory that is kept from call to call. Growing loses its contents.
class KeptMemory {
 public:
  char* take(Space space, std::size_t bytes) {
    if (bytes > bytes_) {
      bytes_ = 0;
      memory_.reset();
      memory_ = allocate(space, bytes);
      bytes_ = bytes;
    }
    return static_cast<char*>(memory_.get());
  }

 private:
  std::shared_ptr<void> memory_;
  std::size_t bytes_ = 0;
};

/// A table for kernels, which is sent to them only when it has changed.
class KeptTable {
 public:
  template <class ExecutionSpace, class T>
  T const* holding(ExecutionSpace const& exec, std::vector<T> const& rows) {
    auto const* const first = reinterpret_cast<char const*>(rows.data());
    std::size_t const bytes = rows.size() * sizeof(T);
    bool const is_there = std::equal(first, first + bytes, sent_.begin(), sent_.end());
    if (!is_there) sent_.clear();
    char* const table = memory_.take(space_of<ExecutionSpace>, bytes);
    if (!is_there) {
      sent_.assign(first, first + bytes);
      upload(exec, table, sent_.data(), bytes);
    }
    return reinterpret_cast<T const*>(table);
  }

 private:
  KeptMemory memory_;
  std::vector<char> sent_;
};

/// As `upload`, at the bus's full speed also from a large array that is not pinned.
void copy_to_device(Device const& exec, void* to, void const* from, std::size_t bytes);
/// The other way, into fresh memory. It waits for `exec`.
void copy_to_host(Device const& exec, void* to, void const* from, std::size_t bytes);

/// Runs `body` on each number below `count`, and waits.
template <class ExecutionSpace, class Body>
void run_and_wait(ExecutionSpace const& exec, char const* label, std::int64_t count, Body const& body) {
  detail::analysis::for_each(exec, label, count, body);
  exec.fence(label);
}

}  // namespace isoblock::runtime
