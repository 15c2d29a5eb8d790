#pragma once

#include <isoblock/ranges/interval.hpp>

namespace isoblock::detail::numbers {

/// For results whose sign is sure, so that the margin for rounding does not cross zero.
template <class Real>
KOKKOS_FUNCTION Interval<Real> non_negative(Interval<Real> x) {
  x.lower = greater(Real(0), x.lower);
  x.upper = greater(Real(0), x.upper);
  return x;
}

/// The range of a function that rises on the domain from `first` to `last` and is NaN outside it.
template <class Function, class Real>
KOKKOS_FUNCTION Interval<Real> rising(Function function, Interval<Real> x, Real first = -infinity<Real>,
                                      Real last = infinity<Real>) {
  return library_range(evaluate(function, lesser(greater(x.lower, first), last)),
                       evaluate(function, lesser(greater(x.upper, first), last)));
}

/// The range of a function of two numbers that is monotonic in each.
template <class Function, class Real>
KOKKOS_FUNCTION Interval<Real> at_corners(Function function, Interval<Real> x, Interval<Real> y) {
  Real const a = evaluate(function, x.lower, y.lower);
  Real const b = evaluate(function, x.lower, y.upper);
  Real const c = evaluate(function, x.upper, y.lower);
  Real const d = evaluate(function, x.upper, y.upper);
  return library_range(lesser(lesser(a, b), lesser(c, d)), greater(greater(a, b), greater(c, d)));
}

template <class Real>
KOKKOS_FUNCTION Interval<Real> around_pi() {
  return {below(pi<Real>), above(pi<Real>)};
}

/// `x / pi`. Its rounding is in the interval, so a huge angle is seen to reach every crest and pole.
template <class Real>
KOKKOS_FUNCTION Interval<Real> half_turns(Interval<Real> x) {
  return x * Interval<Real>(below(1 / pi<Real>, 2), above(1 / pi<Real>, 2));
}

/// The range of sin or cos, whose first crest comes after `crest` turns.
template <class Function, class Real>
KOKKOS_FUNCTION Interval<Real> wave(Function function, Interval<Real> x, Real crest) {
  Interval<Real> const turns = half_turns(x) * Real(0.5) - crest;
  bool const top = holds_integer(turns);
  bool const bottom = holds_integer(turns - Real(0.5));
  if (top && bottom) return library_range(Real(-1), Real(1));
  Real const a = evaluate(function, x.lower);
  Real const b = evaluate(function, x.upper);
  return library_range(bottom ? Real(-1) : lesser(a, b), top ? Real(1) : greater(a, b));
}

/// The range of lgamma or tgamma for `x >= 0`, where both fall to the value `minimum` and rise again.
template <class Function, class Real>
KOKKOS_FUNCTION Interval<Real> gamma_valley(Function function, Interval<Real> x, Real minimum) {
  Real const a = evaluate(function, x.lower);
  Real const b = evaluate(function, x.upper);
  auto const bottom = static_cast<Real>(1.4616321449683623);
  return library_range(x.lower <= bottom && bottom <= x.upper ? minimum : lesser(a, b), greater(a, b));
}

/// The range of each function of one number.
template <class Real>
struct Image {
  using I = Interval<Real>;

  /// cbrt, atan, sinh, tanh, asinh and erf.
  template <class Function>
  KOKKOS_FUNCTION static I of(Function function, I x) {
    return rising(function, x);
  }
  KOKKOS_FUNCTION static I of(Reciprocal, I x) { return 1 / x; }
  KOKKOS_FUNCTION static I of(Floor, I x) { return {math::floor(x.lower), math::floor(x.upper)}; }
  KOKKOS_FUNCTION static I of(Sqrt f, I x) { return non_negative(rising(f, x, Real(0))); }
  KOKKOS_FUNCTION static I of(Exp f, I x) { return non_negative(rising(f, x)); }
  KOKKOS_FUNCTION static I of(Log f, I x) { return rising(f, x, Real(0)); }
  KOKKOS_FUNCTION static I of(Sin f, I x) { return wave(f, x, Real(0.25)); }
  KOKKOS_FUNCTION static I of(Cos f, I x) { return wave(f, x, Real(0)); }
  KOKKOS_FUNCTION static I of(Asin f, I x) { return rising(f, x, Real(-1), Real(1)); }
  KOKKOS_FUNCTION static I of(Cosh f, I x) { return rising(f, of(Abs{}, x)); }
  KOKKOS_FUNCTION static I of(Acosh f, I x) { return non_negative(rising(f, x, Real(1))); }
  KOKKOS_FUNCTION static I of(Atanh f, I x) { return rising(f, x, Real(-1), Real(1)); }

  KOKKOS_FUNCTION static I of(Abs, I x) {
    I size;
    size.lower = greater(Real(0), greater(x.lower, -x.upper));
    size.upper = greater(Real(0), magnitude(x));
    return size;
  }

  KOKKOS_FUNCTION static I of(Square, I x) {
    x = of(Abs{}, x);
    x.lower = greater(Real(0), below(x.lower * x.lower));
    x.upper = above(x.upper * x.upper);
    return x;
  }

  KOKKOS_FUNCTION static I of(Tan f, I x) {
    return holds_integer(half_turns(x) - Real(0.5)) ? I::everything() : rising(f, x);
  }

  KOKKOS_FUNCTION static I of(Acos, I x) {
    return non_negative(
        library_range(math::acos(math::clamp(x.upper, -1, 1)), math::acos(math::clamp(x.lower, -1, 1))));
  }

  /// Negative arguments go through gamma(x) gamma(1 - x) = pi / sin(pi x).
  KOKKOS_FUNCTION static I of(Lgamma f, I x) {
    auto const minimum = static_cast<Real>(-0.12148629053584961);
    I range = gamma_valley(f, non_negative(x), minimum);
    if (x.lower < 0) {
      I const negative(x.lower, lesser(x.upper, Real(0)));
      I const sine = of(Abs{}, of(Sin{}, around_pi<Real>() * negative));
      I const reflected =
          of(Log{}, around_pi<Real>()) - of(Log{}, sine) - gamma_valley(f, 1 - negative, minimum);
      range = x.upper < 0 ? reflected : hull(range, reflected);
    }
    // Near its zeros, the error of lgamma is not small beside its value.
    Real const margin = epsilon<Real> * library_ulps;
    return range + I(-margin, margin);
  }

  KOKKOS_FUNCTION static I of(Tgamma f, I x) {
    auto const minimum = static_cast<Real>(0.88560319441088870);
    if (x.lower > 0) return gamma_valley(f, x, minimum);
    if (holds_integer(x)) return I::everything();
    I const reflected =
        around_pi<Real>() / of(Sin{}, around_pi<Real>() * x) / gamma_valley(f, 1 - x, minimum);
    return library_range(reflected.lower, reflected.upper);
  }
};

template <class Function, class Real>
KOKKOS_FUNCTION Interval<Real> evaluate(Function function, Interval<Real> x) {
  return Image<Real>::of(function, x);
}

template <class Real>
KOKKOS_FUNCTION Interval<Real> evaluate(Min, Interval<Real> a, Interval<Real> b) {
  return {lesser(a.lower, b.lower), lesser(a.upper, b.upper)};
}

template <class Real>
KOKKOS_FUNCTION Interval<Real> evaluate(Max, Interval<Real> a, Interval<Real> b) {
  return {greater(a.lower, b.lower), greater(a.upper, b.upper)};
}

template <class Real>
KOKKOS_FUNCTION Interval<Real> evaluate(IntegerPow, Interval<Real> x, long long exponent) {
  if (exponent % 2 == 0 || exponent < 0) return multiplied_out(x, exponent);
  // An odd power rises, which the products cannot know when `x` spans zero.
  return {multiplied_out(Interval<Real>(x.lower), exponent).lower,
          multiplied_out(Interval<Real>(x.upper), exponent).upper};
}

template <class Real>
KOKKOS_FUNCTION Interval<Real> evaluate(Pow function, Interval<Real> x, Interval<Real> y) {
  auto const of_sizes = [function, y](Real from, Real to) {
    // abs, because the power of -0 has a sign.
    return non_negative(at_corners(function, Interval<Real>(math::abs(from), math::abs(to)), y));
  };
  if (x.lower > 0) return of_sizes(x.lower, x.upper);
  // A negative base has powers for whole exponents only, but for -infinity.
  if (!holds_integer(y)) return of_sizes(0, x.lower < -largest<Real> ? x.lower : greater(x.upper, Real(0)));
  Interval<Real> negative = of_sizes(lesser(x.upper, Real(0)), x.lower);
  if (y.lower < y.upper) {
    negative = hull(negative, -negative);
  } else if (math::floor(y.lower / 2) * 2 != y.lower) {
    negative = -negative;
  }
  return x.upper < 0 ? negative : hull(negative, of_sizes(0, x.upper));
}

template <class Real>
KOKKOS_FUNCTION Interval<Real> evaluate(Hypot, Interval<Real> x, Interval<Real> y) {
  x = math::abs(x);
  y = math::abs(y);
  return non_negative(library_range(math::hypot(x.lower, y.lower), math::hypot(x.upper, y.upper)));
}

template <class Real>
KOKKOS_FUNCTION Interval<Real> evaluate(Atan2 function, Interval<Real> y, Interval<Real> x) {
  bool const meets_cut = x.lower <= 0 && y.lower <= 0 && y.upper >= 0;
  return meets_cut ? library_range(-pi<Real>, pi<Real>) : at_corners(function, y, x);
}

/// smooth_min rises with both arguments. Its rounding grows with the result and with the width.
template <class Real, class Width>
KOKKOS_FUNCTION Interval<Real> evaluate(SmoothMin, Interval<Real> a, Interval<Real> b, Width width) {
  auto const size = static_cast<Real>(width);
  Real const margin = 8 * epsilon<Real> * size;
  return {below(blended(a.lower, b.lower, size) - margin, 4),
          above(blended(a.upper, b.upper, size) + margin, 4)};
}

template <class Real>
KOKKOS_FUNCTION Interval<Real> evaluate(IfLess, Interval<Real> a, Interval<Real> b, Interval<Real> then,
                                        Interval<Real> otherwise) {
  if (a.upper < b.lower) return then;
  return a.lower >= b.upper ? otherwise : hull(then, otherwise);
}

template <class Real>
KOKKOS_FUNCTION bool evaluate(MayBeLess, Interval<Real> a, Interval<Real> b) {
  return a.lower < b.upper;
}

}  // namespace isoblock::detail::numbers
