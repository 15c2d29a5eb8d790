#pragma once

// `//`, `%` and `log10` with Python's values, which their definitions by `/`, `floor` and `log` do not give:
// `1 / 0.1` rounds to 10, though 0.1 goes into 1 nine times. Each is for plain numbers, intervals and duals.

#include <isoblock/ranges/detail/interval_functions.hpp>
#include <isoblock/ranges/dual.hpp>

namespace isoblock::detail::formula {

/// It has the sign of `b`.
template <class Real>
KOKKOS_FUNCTION Real modulo(Real a, Real b) {
  Real const rest = Kokkos::fmod(a, b);
  if (rest == 0) return Kokkos::copysign(Real(0), b);
  return (rest < 0) != (b < 0) ? rest + b : rest;
}

template <class Real>
KOKKOS_FUNCTION Real floor_divide(Real a, Real b) {
  if (b == 0) return a / b;
  Real const rest = Kokkos::fmod(a, b);
  // A whole number but for rounding.
  Real const towards_zero = Kokkos::round((a - rest) / b);
  return rest != 0 && (rest < 0) != (b < 0) ? towards_zero - 1 : towards_zero;
}

template <class Real>
KOKKOS_FUNCTION Real common_log(Real x) {
  return Kokkos::log10(x);
}

template <class Real>
KOKKOS_FUNCTION Interval<Real> floor_divide(Interval<Real> a, Interval<Real> b) {
  Interval<Real> const quotient = a / b;
  return math::floor(numbers::library_range(quotient.lower, quotient.upper));
}

template <class Real>
KOKKOS_FUNCTION Interval<Real> modulo(Interval<Real> a, Interval<Real> b) {
  return numbers::intersection(a - b * floor_divide(a, b), numbers::hull(Interval<Real>(0), b));
}

template <class Real>
KOKKOS_FUNCTION Interval<Real> common_log(Interval<Real> x) {
  x = numbers::non_negative(x);
  return numbers::library_range(common_log(x.lower), common_log(x.upper));
}

template <class Real, int N>
KOKKOS_FUNCTION Dual<Real, N> floor_divide(Dual<Real, N> a, Dual<Real, N> b) {
  return floor_divide(a.value, b.value);
}

template <class Real, int N>
KOKKOS_FUNCTION Dual<Real, N> modulo(Dual<Real, N> a, Dual<Real, N> b) {
  Real const times = floor_divide(a.value, b.value);
  a.value = modulo(a.value, b.value);
  for (int n = 0; n < N; ++n) a.gradient[n] -= times * b.gradient[n];
  return a;
}

template <class Real, int N>
KOKKOS_FUNCTION Dual<Real, N> common_log(Dual<Real, N> x) {
  Dual<Real, N> result = math::log(x) * static_cast<Real>(0.43429448190325182765);
  result.value = common_log(x.value);
  return result;
}

}  // namespace isoblock::detail::formula
