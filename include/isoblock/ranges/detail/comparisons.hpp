#pragma once

#include <isoblock/ranges/affine.hpp>

// Ranges have no order. These overloads exist to say what to write instead.

namespace isoblock::detail::numbers {

template <class T>
inline constexpr bool is_range = false;
template <class Real>
inline constexpr bool is_range<Interval<Real>> = true;
template <class Real, int N>
inline constexpr bool is_range<Affine<Real, N>> = true;

template <class A, class B>
using RangeComparison = std::enable_if_t<is_range<A> || is_range<B>, bool>;

template <class T>
KOKKOS_FUNCTION bool refuse_comparison() {
  static_assert(
      sizeof(T) == 0,
      "isoblock: ranges cannot be compared; write a piecewise field with math::if_less, min or max");
  return false;
}

}  // namespace isoblock::detail::numbers

namespace isoblock::math {

template <class A, class B>
KOKKOS_FUNCTION detail::numbers::RangeComparison<A, B> operator<(A /*a*/, B /*b*/) {
  return detail::numbers::refuse_comparison<A>();
}

template <class A, class B>
KOKKOS_FUNCTION detail::numbers::RangeComparison<A, B> operator>(A /*a*/, B /*b*/) {
  return detail::numbers::refuse_comparison<A>();
}

template <class A, class B>
KOKKOS_FUNCTION detail::numbers::RangeComparison<A, B> operator<=(A /*a*/, B /*b*/) {
  return detail::numbers::refuse_comparison<A>();
}

template <class A, class B>
KOKKOS_FUNCTION detail::numbers::RangeComparison<A, B> operator>=(A /*a*/, B /*b*/) {
  return detail::numbers::refuse_comparison<A>();
}

}  // namespace isoblock::math
