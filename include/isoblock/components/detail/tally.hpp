#pragma once

#include <isoblock/detail/backend/strict.hpp>
#include <isoblock/detail/mesh/rows.hpp>

// Sums and minima for each component, in integers: their result depends on no order, so atomics, thread
// counts and ranks cannot change a bit of it. Words are unsigned because GPUs add only those natively.
namespace isoblock::detail::analysis {

inline constexpr std::uint64_t sign_bit = std::uint64_t{1} << 63U;

/// An integer that is ordered as `value` is.
KOKKOS_FORCEINLINE_FUNCTION std::uint64_t order_key(double value) {
  auto const bits = Kokkos::bit_cast<std::uint64_t>(value);
  return (bits & sign_bit) != 0 ? ~bits : bits | sign_bit;
}

KOKKOS_FORCEINLINE_FUNCTION double from_order_key(std::uint64_t key) {
  return Kokkos::bit_cast<double>((key & sign_bit) != 0 ? key ^ sign_bit : ~key);
}

/// A fixed-point sum of terms below 128 in magnitude, in units of 2^-56. The low limb holds 32 bits and its
/// own carries, so that the limbs can be added separately.
struct FixedSum {
  static constexpr std::uint64_t low_bits = 0xffffffffU;

  std::uint64_t high = 0;
  std::uint64_t low = 0;

  KOKKOS_FUNCTION static FixedSum of_units(std::int64_t units) {
    // NOLINTNEXTLINE(hicpp-signed-bitwise): keeps the sign
    return {static_cast<std::uint64_t>(units >> 32), static_cast<std::uint64_t>(units) & low_bits};
  }

  KOKKOS_FUNCTION void operator+=(FixedSum const& other) {
    high += other.high;
    low += other.low;
  }

  KOKKOS_FUNCTION void add(Strict term) { *this += of_units(static_cast<std::int64_t>(term.value * 0x1p56)); }

  [[nodiscard]] KOKKOS_FUNCTION FixedSum carried() const { return {high + (low >> 32U), low & low_bits}; }

  [[nodiscard]] KOKKOS_FUNCTION Strict value() const {
    FixedSum const sum = carried();
    return Strict(static_cast<double>(static_cast<std::int64_t>(sum.high))) * 0x1p-24 +
           Strict(static_cast<double>(sum.low)) * 0x1p-56;
  }
};

/// `Size` minima, and how many items they are of.
template <int Size>
struct Minima {
  Kokkos::Array<std::uint64_t, Size> complements{};  ///< So that a zeroed tally is an empty one.
  std::uint64_t count = 0;

  KOKKOS_FUNCTION void offer(int n, std::uint64_t word) {
    complements[n] = Kokkos::max(complements[n], ~word);
  }
  [[nodiscard]] KOKKOS_FUNCTION std::uint64_t least(int n) const { return ~complements[n]; }

  /// Minima `2 n` and `2 n + 1` hold the two ends of interval `n`.
  KOKKOS_FUNCTION void cover(int n, double value) {
    offer(2 * n, order_key(value));
    offer(2 * n + 1, ~order_key(value));
  }
  [[nodiscard]] KOKKOS_FUNCTION double lower(int n) const { return from_order_key(least(2 * n)); }
  [[nodiscard]] KOKKOS_FUNCTION double upper(int n) const { return from_order_key(~least(2 * n + 1)); }

  KOKKOS_FUNCTION void add_to(Minima& total) const {
    for (int n = 0; n < Size; ++n) {
      if (complements[n] != 0) Kokkos::atomic_max(&total.complements[n], complements[n]);
    }
    Kokkos::atomic_add(&total.count, count);
  }
};

/// `Size` sums, and how many items they are of.
template <int Size>
struct Sums {
  Kokkos::Array<FixedSum, Size> sums{};
  std::uint64_t count = 0;

  KOKKOS_FUNCTION void add_to(Sums& total) const {
    for (int n = 0; n < Size; ++n) {
      FixedSum const sum = sums[n].carried();
      Kokkos::atomic_add(&total.sums[n].high, sum.high);
      Kokkos::atomic_add(&total.sums[n].low, sum.low);
    }
    Kokkos::atomic_add(&total.count, count);
  }
};

/// Stands in for one component's total among a group of neighbouring items.
template <class Tally>
struct Deputy {
  Tally tally;
  Row row = no_row;
};

/// Neighbours in a mesh mostly share a component. So a thread adds up a run of items by itself, and hands
/// the result to a deputy of its group of runs. A component with millions of items then gets a few thousand
/// atomic updates, however many small ones lie around it.
template <class Terms>
struct TallyRuns {
  using Tally = typename Terms::Tally;
  static constexpr std::int64_t run_length = 16;
  static constexpr std::int64_t runs_per_group = 256;
  static constexpr std::int64_t deputies_per_group = 32;

  Terms terms;
  std::int64_t item_count;
  Deputy<Tally>* deputies;
  Tally* totals;

  KOKKOS_FUNCTION void hand_in(std::int64_t run, Row row, Tally const& tally) const {
    Deputy<Tally>& deputy = deputies[run / runs_per_group * deputies_per_group + row % deputies_per_group];
    Row served = peek(&deputy.row);
    if (served == no_row) served = Kokkos::atomic_compare_exchange(&deputy.row, Row{no_row}, row);
    tally.add_to(served == no_row || served == row ? deputy.tally : totals[row]);
  }

  KOKKOS_FUNCTION void operator()(std::int64_t run) const {
    std::int64_t const first = run * run_length;
    std::int64_t const past = Kokkos::min(first + run_length, item_count);
    Row key = terms.key(first);
    auto context = terms.context(key);
    Tally tally;
    for (std::int64_t item = first; item < past; ++item) {
      if (Row const next = terms.key(item); next != key) {
        hand_in(run, context.row, tally);
        tally = Tally{};
        key = next;
        context = terms.context(key);
      }
      terms.add(tally, context, item);
      ++tally.count;
    }
    hand_in(run, context.row, tally);
  }
};

/// Fills `totals`. `terms.key(item)` names the item's group, `terms.context(key)` loads what the group
/// shares, with its `row` in `totals`, and `terms.add(tally, context, item)` adds the item.
template <class ExecutionSpace, class Terms, class Tally>
ISOBLOCK_LAUNCHER void tally_items(Scratch<ExecutionSpace>& scratch, char const* label, Terms const& terms,
                                   std::int64_t item_count, Tally* totals, std::int64_t row_count) {
  ExecutionSpace const& exec = scratch.exec();
  using Runs = TallyRuns<Terms>;
  std::int64_t const runs = (item_count + Runs::run_length - 1) / Runs::run_length;
  std::int64_t const deputy_count =
      (runs + Runs::runs_per_group - 1) / Runs::runs_per_group * Runs::deputies_per_group;
  Deputy<Tally>* const deputies = scratch.template take<Deputy<Tally>>(deputy_count);
  for_each(
      exec, "isoblock::components::clear_tallies", Kokkos::max(deputy_count, row_count),
      KOKKOS_LAMBDA(std::int64_t n) {
        if (n < deputy_count) deputies[n] = Deputy<Tally>{};
        if (n < row_count) totals[n] = Tally{};
      });
  for_each(exec, label, runs, Runs{terms, item_count, deputies, totals});
  for_each(
      exec, "isoblock::components::collect_tallies", deputy_count, KOKKOS_LAMBDA(std::int64_t n) {
        if (deputies[n].row != no_row) deputies[n].tally.add_to(totals[deputies[n].row]);
      });
}

}  // namespace isoblock::detail::analysis
