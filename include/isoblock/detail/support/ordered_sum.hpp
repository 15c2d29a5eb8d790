#pragma once

#include <isoblock/detail/support/copy.hpp>
#include <isoblock/detail/support/lifetime.hpp>

#include <cstdint>

namespace isoblock::detail {

/// Terms are added in runs of this many, then the runs' sums in runs again, and so on. The order depends on
/// the count alone, so every back end and thread count gives the same bits.
inline constexpr std::int64_t sum_run = 64;

inline std::int64_t sum_runs(std::int64_t count) {
  return count <= sum_run ? 1 : (count + sum_run - 1) / sum_run;
}

/// How many values of scratch memory a sum of `count` terms needs.
inline std::int64_t ordered_sum_scratch(std::int64_t count) {
  std::int64_t values = 0;
  do {
    count = sum_runs(count);
    values += count;
  } while (count > 1);
  return values;
}

template <class Value, class Term>
struct SumRuns {
  Term term;
  std::int64_t count;
  Value* sums;

  KOKKOS_FUNCTION void operator()(std::int64_t run) const {
    std::int64_t const begin = run * sum_run;
    std::int64_t const end = count - begin < sum_run ? count : begin + sum_run;
    Value sum{};
    for (std::int64_t n = begin; n < end; ++n) sum += term(n);
    sums[run] = sum;
  }
};

template <class Value>
struct StoredTerm {
  Value const* values;

  KOKKOS_FUNCTION Value operator()(std::int64_t n) const { return values[n]; }
};

/// Sums `term(0)` to `term(count - 1)` without allocating or waiting, and returns where in `scratch` the sum
/// will be. `Value{}` is zero and has `+=`. A term must not end in a product that could fuse with that.
template <class Value, class ExecutionSpace, class Term>
Value* ordered_sum_into(ExecutionSpace const& exec, char const* label, std::int64_t count, Term const& term,
                        Value* scratch) {
  GuestScope const scope(exec);
  using Policy = Kokkos::RangePolicy<ExecutionSpace, Kokkos::IndexType<std::int64_t>>;
  Kokkos::parallel_for(label, Policy(exec, 0, sum_runs(count)), SumRuns<Value, Term>{term, count, scratch});
  for (count = sum_runs(count); count > 1; count = sum_runs(count)) {
    Kokkos::parallel_for(label, Policy(exec, 0, sum_runs(count)),
                         SumRuns<Value, StoredTerm<Value>>{{scratch}, count, scratch + count});
    scratch += count;
  }
  return scratch;
}

/// The same with its own scratch memory. It waits for `exec`.
template <class Value, class ExecutionSpace, class Term>
Value ordered_sum(ExecutionSpace const& exec, char const* label, std::int64_t count, Term const& term) {
  using Space = typename ExecutionSpace::memory_space;
  Value sum{};
  if (count == 0) return sum;
  auto const scratch = new_view<Kokkos::View<char*, Space>>(
      exec, label, static_cast<std::size_t>(ordered_sum_scratch(count)) * sizeof(Value));
  Value const* const result =
      ordered_sum_into(exec, label, count, term, reinterpret_cast<Value*>(scratch.data()));
  copy_memory<Kokkos::HostSpace, Space>(exec, &sum, result, sizeof sum);
  exec.fence(label);
  return sum;
}

}  // namespace isoblock::detail
