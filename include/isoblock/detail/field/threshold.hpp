#pragma once

#include <isoblock/base/types.hpp>
#include <isoblock/detail/support/bits.hpp>

#include <cfloat>
#include <cmath>
#include <limits>
#include <type_traits>

namespace isoblock::detail {

/// A sample that a mask may have taken out.
template <class T>
struct Maybe {
  T value;
  bool missing;
};

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T number_of(T sample) {
  return sample;
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T number_of(Maybe<T> sample) {
  return sample.value;
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION bool is_missing([[maybe_unused]] T sample) {
  if constexpr (std::is_floating_point_v<T>) {
    return sample != sample;  // NOLINT(misc-redundant-expression): unlike `isnan`, this always vectorises
  } else {
    return false;
  }
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION bool is_missing(Maybe<T> sample) {
  return sample.missing || is_missing(sample.value);
}

template <class Sample>
using NumberOf = decltype(number_of(std::declval<Sample>()));

template <class T>
inline constexpr bool is_sample_type =
    std::is_integral_v<T> || std::is_same_v<T, float> || std::is_same_v<T, double>;

KOKKOS_FORCEINLINE_FUNCTION bool is_finite(double value) { return Kokkos::fabs(value) <= DBL_MAX; }

/// The sample as a double, or NaN.
template <class Sample>
KOKKOS_FORCEINLINE_FUNCTION double to_double(Sample sample) {
  return is_missing(sample) ? static_cast<double>(NAN) : static_cast<double>(number_of(sample));
}

/// The exact comparison with a level, as one `<=` in the sample's own type.
template <class T>
struct Threshold {
  T value;
  Word keep;  ///< 0 where no `T` is low enough.
  Word flip;  ///< For `Inside::above`: `f >= level` is `!(f <= the greatest T under the level)`.

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Word inside(Word at_most_value) const {
    return (at_most_value & keep) ^ flip;
  }
};

template <class T>
Threshold<T> make_threshold(double level, Inside inside) {
  using Limits = std::numeric_limits<T>;
  bool const strictly = inside == Inside::above;
  Threshold<T> threshold{Limits::max(), all_bits, strictly ? all_bits : 0};
  if constexpr (std::is_floating_point_v<T>) {
    if (level > Limits::max()) return threshold;
    T const near = level < Limits::lowest() ? Limits::lowest() : static_cast<T>(level);
    threshold.value =
        near > level || (strictly && near == level) ? std::nextafter(near, -Limits::infinity()) : near;
  } else {
    // The limits are compared as powers of two, which a double holds exactly.
    double const whole = std::floor(level);
    auto const lowest = static_cast<double>(Limits::lowest());
    if (whole >= std::ldexp(1.0, Limits::digits)) return threshold;
    bool const step_down = strictly && whole == level;
    if (whole < lowest || (step_down && whole == lowest)) {
      threshold.keep = 0;
    } else {
      threshold.value = static_cast<T>(static_cast<T>(whole) - (step_down ? 1 : 0));
    }
  }
  return threshold;
}

/// Where `level` lies between the samples at an edge's lower and upper end. The result is in [0, 1] even when
/// they are not on its two sides, as a computed field need not round the same way twice.
KOKKOS_FORCEINLINE_FUNCTION double crossing_weight(double lower, double upper, double level) {
  double span = upper - lower;
  double rise = level - lower;
  if (!is_finite(span)) {
    if (!is_finite(lower) || !is_finite(upper)) return is_finite(lower) ? 0.0 : is_finite(upper) ? 1.0 : 0.5;
    span = upper / 2 - lower / 2;
    rise = level / 2 - lower / 2;
  }
  double const weight = rise / span;
  return weight > 0 ? least(weight, 1.0) : weight <= 0 ? 0.0 : 0.5;
}

}  // namespace isoblock::detail
