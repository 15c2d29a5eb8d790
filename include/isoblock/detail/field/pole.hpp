#pragma once

#include <isoblock/detail/field/crossing.hpp>
#include <isoblock/detail/field/field.hpp>

namespace isoblock::detail {

/// Whether a sampled field's changes of sign may be poles: those of a formula of position in one dimension.
template <class Sampled>
inline constexpr bool may_have_poles = Sampled::dimension == 1 && is_formula<typename Sampled::reader_type>;

/// Narrows the edge round the change of sign: first at the secant's root, which mostly settles it, and then
/// by halves. Towards a root the values at its ends shrink, across a jump they stay, and towards a pole they
/// grow.
template <class Sampled>
ISOBLOCK_OUT_OF_LINE bool grows_without_bound(Sampled const* sampled, Kokkos::Array<double, 2> ends,
                                              Kokkos::Array<double, 2> offsets, double level) {
  double const least_at_first = least(Kokkos::fabs(offsets[0]), Kokkos::fabs(offsets[1]));
  if (least_at_first == 0) return false;
  ISOBLOCK_ROLLED
  for (int step = 0; step < 64; ++step) {
    double const secant = ends[0] + (ends[1] - ends[0]) * (offsets[0] / (offsets[0] - offsets[1]));
    bool const tries_secant = step == 0 && (secant - ends[0]) * (secant - ends[1]) < 0;
    double const middle = tries_secant ? secant : 0.5 * (ends[0] + ends[1]);
    if (middle == ends[0] || middle == ends[1]) break;
    double const offset = sampled->reader.value(sampled->geometry.to_world(Point<1>{middle})) - level;
    if (!(Kokkos::fabs(offset) > least_at_first / 1024)) return false;
    int const end = (offset < 0) == (offsets[0] < 0) ? 0 : 1;
    ends[end] = middle;
    offsets[end] = offset;
  }
  return least(Kokkos::fabs(offsets[0]), Kokkos::fabs(offsets[1])) > 32 * least_at_first;
}

/// Whether the change of sign between a `Crossing`'s pair of samples is a pole, as that of `1/x` is, and so
/// no root.
template <class Pair>
KOKKOS_FORCEINLINE_FUNCTION bool is_pole([[maybe_unused]] Pair const& pair, [[maybe_unused]] double level) {
  if constexpr (may_have_poles<typename Pair::sampled_type>) {
    auto const& sampled = pair.sampled();
    if (!sampled.reader.may_have_poles() || sampled.geometry.is_cap(pair.edge())) return false;
    auto const samples = pair.samples();
    return grows_without_bound(&sampled, {pair.coordinate(0, 0), pair.coordinate(1, 0)},
                               {samples[0] - level, samples[1] - level}, level);
  } else {
    return false;
  }
}

}  // namespace isoblock::detail
