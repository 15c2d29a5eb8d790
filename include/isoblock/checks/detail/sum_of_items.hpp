#pragma once

#include <isoblock/detail/backend/launch.hpp>
#include <isoblock/detail/support/ordered_sum.hpp>

namespace isoblock::detail {

/// The simplices of a kernel's item, which are two levels of an `ordered_sum`.
inline constexpr int simplices_per_item = sum_run * sum_run;

/// Runs a kernel that stores a sum for each item at `kernel.sums`, and adds those up. It waits for `exec`.
template <class ExecutionSpace, class Kernel>
auto sum_of_items(ExecutionSpace const& exec, char const* label, Kernel kernel) {
  using Space = typename ExecutionSpace::memory_space;
  using Value = std::remove_pointer_t<decltype(kernel.sums)>;
  Value sum{};
  std::int64_t const items = kernel.items();
  if (items == 0) return sum;
  auto const scratch = new_view<Kokkos::View<Value*, Space>>(
      exec, label, static_cast<std::size_t>(items + ordered_sum_scratch(items)));
  kernel.sums = scratch.data();
  launch(label, exec, kernel, items, 0);
  Value const* const total =
      ordered_sum_into(exec, label, items, StoredTerm<Value>{kernel.sums}, kernel.sums + items);
  copy_memory<Kokkos::HostSpace, Space>(exec, &sum, total, sizeof sum);
  exec.fence(label);
  return sum;
}

}  // namespace isoblock::detail
