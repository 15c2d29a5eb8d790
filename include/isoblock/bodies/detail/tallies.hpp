#pragma once

#include <isoblock/bodies/detail/exact_sum.hpp>
#include <isoblock/bodies/detail/frame.hpp>
#include <isoblock/components/detail/join.hpp>

namespace isoblock::detail::census {

using analysis::Scratch;
using Membership = analysis::Membership<3>;

struct TallyHead {
  std::uint64_t leaves;
  std::uint64_t first_complement;  ///< Of the first leaf's id, so that the greatest is wanted.
  std::uint64_t shifted_axes;      ///< A bit for each along which some clump of a body is moved.
};

/// What is known of each of some clumps or bodies. A row is a head, some `Extremes` and some `ExactSum`s.
struct Tallies {
  /// The first extremes are the box. The first sums are the volume and, for each axis, the integral of
  /// position.
  static constexpr int box_extremes = 3;
  static constexpr int geometric_sums = 4;

  int extreme_count = 0;
  int sum_count = 0;
  std::uint64_t* words = nullptr;
  int rows = 0;

  /// In words.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t width() const {
    return static_cast<std::int64_t>(
        (sizeof(TallyHead) + extreme_count * sizeof(Extremes) + sum_count * sizeof(ExactSum)) /
        sizeof(*words));
  }
  [[nodiscard]] std::int64_t size() const { return rows * width(); }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION TallyHead& head(std::int64_t row) const {
    return *reinterpret_cast<TallyHead*>(words + row * width());
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Extremes* extremes(std::int64_t row) const {
    return reinterpret_cast<Extremes*>(&head(row) + 1);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION ExactSum* sums(std::int64_t row) const {
    return reinterpret_cast<ExactSum*>(extremes(row) + extreme_count);
  }
};

/// `count` values of a type that is made of 64-bit words, which are all 0.
template <class T, class ExecutionSpace>
T* zeroed(Scratch<ExecutionSpace>& scratch, std::int64_t count) {
  constexpr auto words = static_cast<std::int64_t>(sizeof(T)) / 8;
  return reinterpret_cast<T*>(scratch.filled(count * words, std::uint64_t{0}));
}

template <class ExecutionSpace>
Tallies empty_tallies(Scratch<ExecutionSpace>& scratch, int rows, int extreme_count, int sum_count) {
  Tallies tallies{extreme_count, sum_count, nullptr, rows};
  tallies.words = zeroed<std::uint64_t>(scratch, tallies.size());
  return tallies;
}

/// Adds each clump to its body, in two launches. If bodies have three more sums than clumps, those get each
/// clump's volume times its shift along each axis.
struct MergeClumps {
  Tallies clumps, bodies;
  Membership const* memberships;
  Point<3> periods;
  bool adds;  ///< Otherwise it raises the tops, and does all that is no sum.

  KOKKOS_FUNCTION void operator()(std::int64_t clump) const {
    Membership const member = memberships[clump];
    ExactSum const* const from = clumps.sums(clump);
    ExactSum* const to = bodies.sums(member.row);
    for (int n = 0; n < bodies.sum_count; ++n) {
      bool const is_shift = n >= clumps.sum_count;
      ExactSum const& sum = from[is_shift ? 0 : n];
      int const times = is_shift ? pick(member.shift, n - clumps.sum_count) : 1;
      if (!adds) raise_to<false>(to[n].top, sum.top);
      if (adds && times != 0) to[n].add_sum<false>(sum, static_cast<std::uint64_t>(times));
    }
    TallyHead const own = clumps.head(clump);
    if (adds || own.leaves == 0) return;
    TallyHead& head = bodies.head(member.row);
    add_to<false>(head.leaves, own.leaves);
    raise_to<false>(head.first_complement, own.first_complement);
    for (int n = 0; n < clumps.extreme_count; ++n) {
      Extremes extremes = clumps.extremes(clump)[n];
      if (n < Tallies::box_extremes && pick(member.shift, n) != 0) {
        set_bits_in<false>(head.shifted_axes, std::uint64_t{1} << n);
        extremes = moved(extremes, product(static_cast<double>(pick(member.shift, n)), pick(periods, n)));
      }
      bodies.extremes(member.row)[n].cover<false>(extremes);
    }
  }

  KOKKOS_FUNCTION static Extremes moved(Extremes const& extremes, double step) {
    if (Kokkos::isnan(step)) return extremes;
    Extremes both;
    both.cover(extremes.lower() + step);
    both.cover(extremes.upper() + step);
    return both;
  }
};

template <class ExecutionSpace>
void merge_clumps(ExecutionSpace const& exec, Frame const& frame, Tallies const& clumps,
                  Membership const* memberships, Tallies const& bodies) {
  for (bool const adds : {false, true}) {
    analysis::for_each(exec, "isoblock::bodies::merge_clumps", clumps.rows,
                       MergeClumps{clumps, bodies, memberships, frame.periods(), adds});
  }
}

}  // namespace isoblock::detail::census
