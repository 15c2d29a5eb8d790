#pragma once

#include <isoblock/detail/backend/compiler.hpp>
#include <isoblock/detail/support/copy.hpp>
#include <isoblock/detail/support/lifetime.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

// The few shapes of kernel and of copy that work on a finished mesh is built from.
namespace isoblock::detail::analysis {

template <class ExecutionSpace>
using Items = Kokkos::RangePolicy<ExecutionSpace, Kokkos::IndexType<std::int64_t>>;

template <class ExecutionSpace, class Body>
void for_each(ExecutionSpace const& exec, char const* label, std::int64_t count, Body const& body) {
  if (count <= 0) return;
  GuestScope const scope(exec);
  Kokkos::parallel_for(label, Items<ExecutionSpace>(exec, 0, count), body);
}

template <class ExecutionSpace, class T>
ISOBLOCK_LAUNCHER void fill(ExecutionSpace const& exec, T* values, std::int64_t count, T const& value) {
  for_each(
      exec, "isoblock::analysis::fill", count, KOKKOS_LAMBDA(std::int64_t n) { values[n] = value; });
}

/// The sum of `term(n)` over the items. It waits for `exec`.
template <class ExecutionSpace, class Term>
ISOBLOCK_LAUNCHER std::int64_t sum_of(ExecutionSpace const& exec, char const* label, std::int64_t count,
                                      Term const& term) {
  GuestScope const scope(exec);
  std::int64_t total = 0;
  Kokkos::parallel_reduce(
      label, Items<ExecutionSpace>(exec, 0, count),
      KOKKOS_LAMBDA(std::int64_t n, std::int64_t & sum) { sum += static_cast<std::int64_t>(term(n)); },
      total);
  return total;
}

/// Sets `offsets[n]`, for `n` up to and including `count`, to the sum of `size` over the items before `n`.
template <class ExecutionSpace, class Offset, class Size>
ISOBLOCK_LAUNCHER void prefix_sums(ExecutionSpace const& exec, char const* label, std::int64_t count,
                                   Offset* offsets, Size const& size) {
  GuestScope const scope(exec);
  Kokkos::parallel_scan(
      label, Items<ExecutionSpace>(exec, 0, count + 1),
      KOKKOS_LAMBDA(std::int64_t n, Offset & sum, bool last) {
        if (last) offsets[n] = sum;
        if (n < count) sum += static_cast<Offset>(size(n));
      });
}

/// Gives `view` new memory of its own, for a result, and returns its first element.
template <class ExecutionSpace, class View>
typename View::value_type* allocate(ExecutionSpace const& exec, char const* label, View& view,
                                    std::int64_t rows) {
  view = new_view<View>(exec, label, static_cast<std::size_t>(rows));
  return view.data();
}

/// A host copy of `count` values. It waits for `exec`.
template <class ExecutionSpace, class T>
std::vector<T> download(ExecutionSpace const& exec, T const* values, std::int64_t count) {
  std::vector<T> copy(static_cast<std::size_t>(count));
  copy_memory<Kokkos::HostSpace, typename ExecutionSpace::memory_space>(exec, copy.data(), values,
                                                                        copy.size() * sizeof(T));
  exec.fence("isoblock::analysis::download");
  return copy;
}

/// It waits for `exec`.
template <class ExecutionSpace, class T>
T download_one(ExecutionSpace const& exec, T const* value) {
  return download(exec, value, 1)[0];
}

/// It waits for `exec`, so that `values` may go.
template <class ExecutionSpace, class T>
void upload(ExecutionSpace const& exec, T* to, std::vector<T> const& values) {
  copy_memory<typename ExecutionSpace::memory_space, Kokkos::HostSpace>(exec, to, values.data(),
                                                                        values.size() * sizeof(T));
  exec.fence("isoblock::analysis::upload");
}

/// Reads a word that other threads may be writing. `Kokkos::atomic_load` can cost a compare-and-swap.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T peek(T const* word) {
  return *static_cast<T const volatile*>(word);
}

/// Writes a word that other threads may be reading or writing.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void poke(T* word, T value) {
  *static_cast<T volatile*>(word) = value;
}

}  // namespace isoblock::detail::analysis
