#pragma once

#include <isoblock/math.hpp>

namespace isoblock::math {

/// A value and its derivatives along `N` axes, for forward automatic differentiation.
template <class Real, int N>
struct Dual {
  static_assert(std::is_floating_point_v<Real>, "isoblock: a Dual is made of float or double");
  using real_type = Real;

  Real value = 0;
  Kokkos::Array<Real, N> gradient = {};

  Dual() = default;
  /// @param constant The value, whose derivatives are 0.
  template <class Scalar, detail::numbers::IfPlain<Scalar> = 0>
  // NOLINTNEXTLINE(google-explicit-constructor): formulas mix it with plain numbers
  KOKKOS_FORCEINLINE_FUNCTION Dual(Scalar constant) : value(static_cast<Real>(constant)) {}

  /// A coordinate, as the variable to differentiate by.
  /// @param coordinate Its value.
  /// @param axis The entry of the gradient that is 1.
  KOKKOS_FORCEINLINE_FUNCTION static Dual variable(Real coordinate, int axis) {
    Dual x(coordinate);
    for (int i = 0; i < N; ++i) x.gradient[i] = i == axis ? Real(1) : Real(0);
    return x;
  }

  KOKKOS_FORCEINLINE_FUNCTION friend Dual operator-(Dual a) { return a * Real(-1); }

  KOKKOS_FORCEINLINE_FUNCTION friend Dual operator+(Dual a, Dual b) {
    for (int i = 0; i < N; ++i) a.gradient[i] += b.gradient[i];
    a.value += b.value;
    return a;
  }

  KOKKOS_FORCEINLINE_FUNCTION friend Dual operator-(Dual a, Dual b) { return a + -b; }

  KOKKOS_FORCEINLINE_FUNCTION friend Dual operator*(Dual a, Dual b) {
    for (int i = 0; i < N; ++i) a.gradient[i] = a.gradient[i] * b.value + a.value * b.gradient[i];
    a.value *= b.value;
    return a;
  }

  template <class Scalar, detail::numbers::IfPlain<Scalar> = 0>
  KOKKOS_FORCEINLINE_FUNCTION friend Dual operator*(Dual a, Scalar factor) {
    for (int i = 0; i < N; ++i) a.gradient[i] *= static_cast<Real>(factor);
    a.value *= static_cast<Real>(factor);
    return a;
  }

  template <class Scalar, detail::numbers::IfPlain<Scalar> = 0>
  KOKKOS_FORCEINLINE_FUNCTION friend Dual operator*(Scalar factor, Dual a) {
    return a * factor;
  }

  KOKKOS_FORCEINLINE_FUNCTION friend Dual operator/(Dual a, Dual b) {
    Real const inverse = 1 / b.value;
    a.value /= b.value;
    for (int i = 0; i < N; ++i) a.gradient[i] = (a.gradient[i] - a.value * b.gradient[i]) * inverse;
    return a;
  }

  KOKKOS_FORCEINLINE_FUNCTION friend bool operator<(Dual a, Dual b) { return a.value < b.value; }
  KOKKOS_FORCEINLINE_FUNCTION friend bool operator>(Dual a, Dual b) { return a.value > b.value; }
  KOKKOS_FORCEINLINE_FUNCTION friend bool operator<=(Dual a, Dual b) { return a.value <= b.value; }
  KOKKOS_FORCEINLINE_FUNCTION friend bool operator>=(Dual a, Dual b) { return a.value >= b.value; }
  KOKKOS_FORCEINLINE_FUNCTION friend bool operator==(Dual a, Dual b) { return a.value == b.value; }
  KOKKOS_FORCEINLINE_FUNCTION friend bool operator!=(Dual a, Dual b) { return a.value != b.value; }
};

}  // namespace isoblock::math

namespace isoblock {
using math::Dual;
}

namespace isoblock::detail::numbers {

template <class Real, int N>
inline constexpr bool is_number<Dual<Real, N>> = true;

/// The derivative of lgamma: reflected to positive `x`, stepped up to where the asymptotic series holds.
template <class Real>
KOKKOS_FUNCTION Real digamma(Real x) {
  Real sum = 0;
  if (x < 0) {
    sum = -pi<Real> / math::tan(pi<Real> * (x - Kokkos::round(x)));
    x = 1 - x;
  }
  while (x < 16) {
    sum -= 1 / x;
    x += 1;
  }
  Real const t = 1 / (x * x);
  Real const series =
      t * (Real(1) / 12 - t * (Real(1) / 120 - t * (Real(1) / 252 - t * (Real(1) / 240 - t / 132))));
  return sum + math::log(x) - 1 / (2 * x) - series;
}

/// The derivative of each function at `x`, where its value is `y`.
template <class R>
struct Slope {
  KOKKOS_FUNCTION static R of(Square, R x, R /*y*/) { return 2 * x; }
  KOKKOS_FUNCTION static R of(Abs, R x, R /*y*/) { return x < 0 ? R(-1) : R(1); }
  KOKKOS_FUNCTION static R of(Floor, R /*x*/, R /*y*/) { return 0; }
  KOKKOS_FUNCTION static R of(Sqrt, R /*x*/, R y) { return 1 / (2 * y); }
  KOKKOS_FUNCTION static R of(Cbrt, R /*x*/, R y) { return 1 / (3 * y * y); }
  KOKKOS_FUNCTION static R of(Exp, R /*x*/, R y) { return y; }
  KOKKOS_FUNCTION static R of(Log, R x, R /*y*/) { return 1 / x; }
  KOKKOS_FUNCTION static R of(Sin, R x, R /*y*/) { return math::cos(x); }
  KOKKOS_FUNCTION static R of(Cos, R x, R /*y*/) { return -math::sin(x); }
  KOKKOS_FUNCTION static R of(Tan, R /*x*/, R y) { return 1 + y * y; }
  KOKKOS_FUNCTION static R of(Asin, R x, R /*y*/) { return 1 / math::sqrt((1 - x) * (1 + x)); }
  KOKKOS_FUNCTION static R of(Acos, R x, R y) { return -of(Asin{}, x, y); }
  KOKKOS_FUNCTION static R of(Atan, R x, R /*y*/) { return 1 / (1 + x * x); }
  KOKKOS_FUNCTION static R of(Sinh, R x, R /*y*/) { return math::cosh(x); }
  KOKKOS_FUNCTION static R of(Cosh, R x, R /*y*/) { return math::sinh(x); }
  KOKKOS_FUNCTION static R of(Tanh, R x, R /*y*/) { return 1 / math::square(math::cosh(x)); }
  KOKKOS_FUNCTION static R of(Asinh, R x, R /*y*/) { return 1 / math::hypot(x, 1); }
  KOKKOS_FUNCTION static R of(Acosh, R x, R /*y*/) { return 1 / math::sqrt((x - 1) * (x + 1)); }
  KOKKOS_FUNCTION static R of(Atanh, R x, R /*y*/) { return 1 / ((1 - x) * (1 + x)); }
  KOKKOS_FUNCTION static R of(Erf, R x, R /*y*/) { return 2 / math::sqrt(pi<R>) * math::exp(-x * x); }
  KOKKOS_FUNCTION static R of(Lgamma, R x, R /*y*/) { return digamma(x); }
  KOKKOS_FUNCTION static R of(Tgamma, R x, R y) { return y * digamma(x); }
};

/// The chain rule. What does not vary stays so under an infinite slope, as in `sqrt(max(x, 0))`.
template <class Real, int N>
KOKKOS_FORCEINLINE_FUNCTION Dual<Real, N> chained(Dual<Real, N> x, Real value, Real slope) {
  for (int i = 0; i < N; ++i) x.gradient[i] = x.gradient[i] == 0 ? Real(0) : x.gradient[i] * slope;
  x.value = value;
  return x;
}

template <class Function, class Real, int N>
KOKKOS_FORCEINLINE_FUNCTION Dual<Real, N> evaluate(Function function, Dual<Real, N> x) {
  Real const y = evaluate(function, x.value);
  return chained(x, y, Slope<Real>::of(function, x.value, y));
}

template <class Real, int N>
KOKKOS_FORCEINLINE_FUNCTION Dual<Real, N> evaluate(Min, Dual<Real, N> a, Dual<Real, N> b) {
  return b < a || Kokkos::isnan(b.value) ? b : a;
}

template <class Real, int N>
KOKKOS_FORCEINLINE_FUNCTION Dual<Real, N> evaluate(Max, Dual<Real, N> a, Dual<Real, N> b) {
  return b > a || Kokkos::isnan(b.value) ? b : a;
}

template <class Real, int N>
KOKKOS_FUNCTION Dual<Real, N> evaluate(Pow, Dual<Real, N> x, Dual<Real, N> y) {
  Real const power = math::pow(x.value, y.value);
  Real const along_x = y.value == 0 ? Real(0) : y.value * math::pow(x.value, y.value - 1);
  Real const along_y = power == 0 ? Real(0) : power * math::log(x.value);
  return chained(x, power, along_x) + chained(y, Real(0), along_y);
}

template <class Real, int N>
KOKKOS_FUNCTION Dual<Real, N> evaluate(Hypot, Dual<Real, N> x, Dual<Real, N> y) {
  Real const length = math::hypot(x.value, y.value);
  if (length == 0) return length;
  return chained(x, length, x.value / length) + chained(y, Real(0), y.value / length);
}

template <class Real, int N>
KOKKOS_FUNCTION Dual<Real, N> evaluate(Atan2, Dual<Real, N> y, Dual<Real, N> x) {
  Real const length = math::hypot(x.value, y.value);
  return chained(y, math::atan2(y.value, x.value), x.value / length / length) +
         chained(x, Real(0), -y.value / length / length);
}

template <class Real, int N, class Width>
KOKKOS_FUNCTION Dual<Real, N> evaluate(SmoothMin, Dual<Real, N> a, Dual<Real, N> b, Width width) {
  return blended(a, b, static_cast<Real>(width));
}

template <class Real, int N>
KOKKOS_FORCEINLINE_FUNCTION Dual<Real, N> evaluate(IfLess, Dual<Real, N> a, Dual<Real, N> b,
                                                   Dual<Real, N> then, Dual<Real, N> otherwise) {
  if (a < b) return then;
  return a >= b ? otherwise : Dual<Real, N>(not_a_number<Real>);
}

template <class Real, int N>
KOKKOS_FORCEINLINE_FUNCTION bool evaluate(MayBeLess, Dual<Real, N> a, Dual<Real, N> b) {
  return a < b;
}

}  // namespace isoblock::detail::numbers
