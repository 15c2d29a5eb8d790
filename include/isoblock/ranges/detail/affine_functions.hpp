#pragma once

#include <isoblock/ranges/affine.hpp>

namespace isoblock::detail::numbers {

/// A function with the range `image`, whose values lie in `slope * (x - pivot) + offset`.
template <class Real, int N>
KOKKOS_FUNCTION Affine<Real, N> linearised(Affine<Real, N> const& x, Real slope, Real pivot,
                                           Interval<Real> offset, Interval<Real> image) {
  using Form = LinearForm<Real, N>;
  Form line = Form::spanning(offset);
  Real const shift = slope * (x.form().centre - pivot);
  line.centre += shift;
  for (int i = 0; i < N; ++i) line.slopes[i] = slope * x.form().slopes[i];
  line.error += math::abs(slope) * x.form().error + Form::rounding(math::abs(shift));
  // Across a pole or many waves, a line says less than the range does.
  return line.error < image.upper / 2 - image.lower / 2 ? Affine<Real, N>(line, image)
                                                        : Affine<Real, N>(image);
}

/// Bounds of the second derivative of each function on `x`, where its range is `y`.
template <class Real>
struct Curvature {
  using I = Interval<Real>;

  KOKKOS_FUNCTION static I of(Floor, I /*x*/, I /*y*/) { return I::everything(); }
  KOKKOS_FUNCTION static I of(Reciprocal, I /*x*/, I y) { return 2 * y * math::square(y); }
  KOKKOS_FUNCTION static I of(Sqrt, I x, I y) { return Real(-0.25) / (x * y); }
  KOKKOS_FUNCTION static I of(Cbrt, I x, I y) { return -2 / (9 * x * math::square(y)); }
  KOKKOS_FUNCTION static I of(Exp, I /*x*/, I y) { return y; }
  KOKKOS_FUNCTION static I of(Log, I x, I /*y*/) { return -1 / math::square(x); }
  KOKKOS_FUNCTION static I of(Sin, I /*x*/, I y) { return -y; }
  KOKKOS_FUNCTION static I of(Cos, I /*x*/, I y) { return -y; }
  KOKKOS_FUNCTION static I of(Tan, I /*x*/, I y) { return 2 * y * (1 + math::square(y)); }
  KOKKOS_FUNCTION static I of(Asin, I x, I /*y*/) { return x / three_halves(1 - math::square(x)); }
  KOKKOS_FUNCTION static I of(Acos, I x, I y) { return -of(Asin{}, x, y); }
  KOKKOS_FUNCTION static I of(Atan, I x, I /*y*/) { return -2 * x / math::square(1 + math::square(x)); }
  KOKKOS_FUNCTION static I of(Sinh, I /*x*/, I y) { return y; }
  KOKKOS_FUNCTION static I of(Cosh, I /*x*/, I y) { return y; }
  KOKKOS_FUNCTION static I of(Tanh, I /*x*/, I y) { return 2 * y * (math::square(y) - 1); }
  KOKKOS_FUNCTION static I of(Asinh, I x, I /*y*/) { return -x / three_halves(math::square(x) + 1); }
  KOKKOS_FUNCTION static I of(Acosh, I x, I /*y*/) { return -x / three_halves(math::square(x) - 1); }
  KOKKOS_FUNCTION static I of(Atanh, I x, I /*y*/) { return 2 * x / math::square(1 - math::square(x)); }

  KOKKOS_FUNCTION static I of(Erf, I x, I /*y*/) {
    return -4 / math::sqrt(around_pi<Real>()) * x * math::exp(-math::square(x));
  }

  /// For positive x, trigamma lies between 1/x and 1/x + 1/x^2.
  KOKKOS_FUNCTION static I of(Lgamma, I x, I /*y*/) {
    if (x.lower <= 0) return I::everything();
    I const inverse = 1 / x;
    return hull(inverse, inverse + math::square(inverse));
  }

  /// For positive x, digamma lies between log x - 1/x and log x.
  KOKKOS_FUNCTION static I of(Tgamma, I x, I y) {
    if (x.lower <= 0) return I::everything();
    return y * (math::square(math::log(x) - I(0, 1) / x) + of(Lgamma{}, x, y));
  }

  KOKKOS_FUNCTION static I three_halves(I x) { return x * math::sqrt(x); }
};

/// A function strays from its chord by its second derivative times at most an eighth of the squared width.
/// Outside its domain the chord is NaN, and only the range is kept.
template <class Function, class Real, int N>
KOKKOS_FUNCTION Affine<Real, N> evaluate(Function function, Affine<Real, N> const& x) {
  Interval<Real> const domain = x.range();
  Interval<Real> const image = evaluate(function, domain);
  Real const width = domain.upper - domain.lower;
  Real const first = evaluate(function, domain.lower);
  Real const slope = (evaluate(function, domain.upper) - first) / width;
  Real const size = magnitude(image) + (std::is_same_v<Function, Lgamma> ? Real(1) : Real(0));
  Real const margin = epsilon<Real> * library_ulps * size + tiny<Real> * (1 + width);
  Interval<Real> const sag(0, above(width * width / 8, 4));
  Interval<Real> const offset =
      first + (Interval<Real>(-margin, margin) - Curvature<Real>::of(function, domain, image) * sag);
  return linearised(x, slope, domain.lower, offset, image);
}

/// x^2 = m^2 + 2 m (x - m) + (x - m)^2 about the middle m.
template <class Real, int N>
KOKKOS_FUNCTION Affine<Real, N> evaluate(Square, Affine<Real, N> const& x) {
  auto const span = LinearForm<Real, N>::spanning(x.range());
  Real const base = span.centre * span.centre;
  Interval<Real> const offset(below(base), above(base + span.error * span.error, 2));
  return linearised(x, 2 * span.centre, span.centre, offset, math::square(x.range()));
}

template <class Real, int N>
KOKKOS_FUNCTION Affine<Real, N> evaluate(Abs, Affine<Real, N> const& x) {
  Interval<Real> const domain = x.range();
  if (domain.lower >= 0) return x;
  if (domain.upper <= 0) return -x;
  Real const slope = (domain.upper + domain.lower) / (domain.upper - domain.lower);
  Real const gap = greater(domain.upper * (1 - slope), -domain.lower * (1 + slope));
  return linearised(x, slope, Real(0), Interval<Real>(0, above(gap, 2)), math::abs(domain));
}

template <class Real, int N>
KOKKOS_FUNCTION Affine<Real, N> evaluate(Min, Affine<Real, N> const& a, Affine<Real, N> const& b) {
  Affine<Real, N> const difference = a - b;
  // A difference with infinite terms says nothing about their order.
  Interval<Real> const order =
      magnitude(difference.range()) < largest<Real> ? difference.range() : Interval<Real>::everything();
  if (order.upper <= 0 || a.range().upper <= b.range().lower) return a;
  if (order.lower >= 0 || b.range().upper <= a.range().lower) return b;
  return {((a + b - math::abs(difference)) * Real(0.5)).form(), math::min(a.range(), b.range())};
}

template <class Real, int N>
KOKKOS_FUNCTION Affine<Real, N> evaluate(Max, Affine<Real, N> const& a, Affine<Real, N> const& b) {
  return -math::min(-a, -b);
}

/// A function of the maths library with the range `image`, from a formula that equals it in exact arithmetic.
template <class Real, int N>
KOKKOS_FUNCTION Affine<Real, N> like(Affine<Real, N> const& formula, Interval<Real> image) {
  LinearForm<Real, N> form = formula.form();
  form.error += epsilon<Real> * library_ulps * magnitude(image);
  return {form, image};
}

template <class Real, int N>
KOKKOS_FUNCTION Affine<Real, N> evaluate(IntegerPow, Affine<Real, N> x, long long exponent) {
  return {multiplied_out(x, exponent).form(), math::pow(x.range(), exponent)};
}

template <class Real, int N>
KOKKOS_FUNCTION Affine<Real, N> evaluate(Pow, Affine<Real, N> const& x, Affine<Real, N> const& y) {
  Interval<Real> const exponent = y.range();
  Interval<Real> const image = math::pow(x.range(), exponent);
  if (exponent.lower == exponent.upper && holds_integer(exponent) && magnitude(exponent) <= 64) {
    return like(multiplied_out(x, static_cast<long long>(exponent.lower)), image);
  }
  bool const regular = x.range().lower > 0 && greater(x.range().upper, magnitude(exponent)) < largest<Real>;
  return regular ? like(math::exp(y * math::log(x)), image) : Affine<Real, N>(image);
}

template <class Real, int N>
KOKKOS_FUNCTION Affine<Real, N> evaluate(Hypot, Affine<Real, N> const& x, Affine<Real, N> const& y) {
  return like(math::sqrt(math::square(x) + math::square(y)), math::hypot(x.range(), y.range()));
}

template <class Real, int N>
KOKKOS_FUNCTION Affine<Real, N> evaluate(Atan2, Affine<Real, N> const& y, Affine<Real, N> const& x) {
  Interval<Real> const image = math::atan2(y.range(), x.range());
  Real const off_x_axis = math::abs(y.range()).lower;
  bool const bounded = greater(magnitude(x.range()), magnitude(y.range())) < largest<Real>;
  if (!bounded || greater(x.range().lower, off_x_axis) <= 0) return Affine<Real, N>(image);
  if (x.range().lower > off_x_axis) return like(math::atan(y / x), image);
  Affine<Real, N> const upright(around_pi<Real>() * (y.range().lower > 0 ? Real(0.5) : Real(-0.5)));
  return like(upright - math::atan(x / y), image);
}

template <class Real, int N, class Width>
KOKKOS_FUNCTION Affine<Real, N> evaluate(SmoothMin, Affine<Real, N> const& a, Affine<Real, N> const& b,
                                         Width width) {
  auto const size = static_cast<Real>(width);
  LinearForm<Real, N> form = blended(a, b, size).form();
  form.error += 8 * epsilon<Real> * size;  // a formula promoted to double keeps more digits of the width
  return {form, math::smooth_min(a.range(), b.range(), width)};
}

template <class Real, int N>
KOKKOS_FUNCTION Affine<Real, N> evaluate(IfLess, Affine<Real, N> const& a, Affine<Real, N> const& b,
                                         Affine<Real, N> const& then, Affine<Real, N> const& otherwise) {
  if (a.range().upper < b.range().lower) return then;
  return math::may_be_less(a, b) ? Affine<Real, N>(hull(then.range(), otherwise.range())) : otherwise;
}

template <class Real, int N>
KOKKOS_FUNCTION bool evaluate(MayBeLess, Affine<Real, N> const& a, Affine<Real, N> const& b) {
  return math::may_be_less(a.range(), b.range());
}

}  // namespace isoblock::detail::numbers
