#pragma once

#include <isoblock/components/detail/tally.hpp>
#include <isoblock/detail/support/bits.hpp>

// Sums of doubles of any size whose bits depend on no order. The exponents are cut into fixed bins of 40
// bits, and each term into its slices in those. A sum keeps the bin of its largest term, its top, and the two
// below, each as an integer. So each term is rounded by less than 2^-80 of the largest, and in a way that
// depends on nothing but the top.
namespace isoblock::detail::census {

using analysis::FixedSum;
using analysis::peek;

inline constexpr int bin_count = 3;
/// The top whose unit is 1.
inline constexpr int whole_top = 26;
/// Far above all others. Its first two bins count the terms that pull towards +∞ and -∞; a NaN does both.
inline constexpr int infinite_top = 60;

KOKKOS_FORCEINLINE_FUNCTION std::uint64_t magnitude_bits(double term) {
  return Kokkos::bit_cast<std::uint64_t>(term) & ~analysis::sign_bit;
}

/// The lowest top in whose units a term with these `magnitude_bits` is below 2^39.
KOKKOS_FORCEINLINE_FUNCTION int top_for(std::uint64_t magnitude) {
  auto const exponent = static_cast<int>(magnitude >> 52U);
  return exponent == 2047 ? infinite_top : greatest(1, (exponent + 18) / 40);
}

/// The same for a list of terms.
inline int top_of_all(double const* terms, int count) {
  std::int16_t exponent = 0;  // The widest type whose maximum every host's vectors have.
  for (int n = 0; n < count; ++n)
    exponent = greatest(exponent, static_cast<std::int16_t>(magnitude_bits(terms[n]) >> 52U));
  return top_for(static_cast<std::uint64_t>(exponent) << 52U);
}

/// 2 to the power of 40 times `bins`.
KOKKOS_FORCEINLINE_FUNCTION double bin_factor(int bins) {
  return Kokkos::bit_cast<double>(static_cast<std::uint64_t>(1023 + 40 * bins) << 52U);
}

/// With `Alone`, no other thread touches the word.
template <bool Alone, class T>
KOKKOS_FORCEINLINE_FUNCTION void add_to(T& total, T value) {
  if constexpr (Alone) {
    total += value;
  } else if (value != 0) {
    Kokkos::atomic_add(&total, value);
  }
}

template <bool Alone, class T>
KOKKOS_FORCEINLINE_FUNCTION void raise_to(T& most, T value) {
  if constexpr (Alone) {
    most = greatest(most, value);
  } else if (peek(&most) < value) {
    Kokkos::atomic_max(&most, value);
  }
}

template <bool Alone, class T>
KOKKOS_FORCEINLINE_FUNCTION void set_bits_in(T& word, T bits) {
  if constexpr (Alone) {
    word |= bits;
  } else if ((peek(&word) & bits) != bits) {
    Kokkos::atomic_or(&word, bits);
  }
}

/// One thread's sum of up to 2^13 terms, whose top is known.
class Slices {
 public:
  Slices() = default;
  KOKKOS_FORCEINLINE_FUNCTION explicit Slices(int top)
      : scale_(top == infinite_top ? 0 : bin_factor(whole_top - top)) {}

  KOKKOS_FORCEINLINE_FUNCTION void add(double term) {
    if (scale_ == 0) return add_infinite(term);
    slice(term, sums_[0], sums_[1], sums_[2]);
  }

  /// The same for a list. The sums are exact, so it may go in lanes that a host adds side by side.
  void add_all(double const* terms, int count) {
    int n = 0;
    if (scale_ != 0) {
      std::array<std::array<double, lanes>, bin_count> parts{};
      for (; n + lanes <= count; n += lanes) {
        for (int lane = 0; lane < lanes; ++lane)
          slice(terms[n + lane], parts[0][lane], parts[1][lane], parts[2][lane]);
      }
      for (int bin = 0; bin < bin_count; ++bin) {
        for (double const part : parts[bin]) sums_[bin] += part;
      }
    }
    for (; n < count; ++n) add(terms[n]);
  }

  /// In units of bin `n`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t units(int n) const {
    return static_cast<std::int64_t>(sums_[n] * (n == 0 ? 1 : n == 1 ? 0x1p40 : 0x1p80));
  }

 private:
  static constexpr int lanes = 2;

  KOKKOS_FORCEINLINE_FUNCTION void slice(double term, double& high, double& middle, double& low) const {
    // Adding and subtracting these rounds to a multiple of a bin's unit.
    constexpr double first = 0x1.8p52;
    constexpr double second = 0x1.8p12;
    constexpr double third = 0x1.8p-28;
    double rest = product(term, scale_);
    double part = (rest + first) - first;
    high += part;
    rest -= part;
    part = (rest + second) - second;
    middle += part;
    low += ((rest - part) + third) - third;
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_infinite(double term) {
    if (!(term <= DBL_MAX)) sums_[0] += 1;
    if (!(term >= -DBL_MAX)) sums_[1] += 0x1p-40;
  }

  double scale_ = 1;
  Kokkos::Array<double, bin_count> sums_{};
};

/// `times` must be below 2^31.
KOKKOS_FORCEINLINE_FUNCTION FixedSum multiple(FixedSum sum, std::uint64_t times) {
  sum = sum.carried();
  return FixedSum{sum.high * times, sum.low * times}.carried();
}

/// A sum of any number of terms. All zero bits are an empty one. Threads first raise its top, and then add.
struct ExactSum {
  std::uint64_t top = 0;
  Kokkos::Array<FixedSum, bin_count> bins{};

  /// Adds `sum` in units of the bin `below` the top, unless that is not kept.
  template <bool Alone>
  KOKKOS_FORCEINLINE_FUNCTION void add_bin(std::int64_t below, FixedSum const& sum) {
    if (below >= bin_count) return;
    add_to<Alone>(bins[below].high, sum.high);
    add_to<Alone>(bins[below].low, sum.low);
  }

  /// `slices` must have this sum's top.
  template <bool Alone>
  KOKKOS_FORCEINLINE_FUNCTION void add_slices(Slices const& slices) {
    for (int n = 0; n < bin_count; ++n) add_bin<Alone>(n, FixedSum::of_units(slices.units(n)));
  }

  /// `other` must not have a higher top.
  template <bool Alone>
  KOKKOS_FORCEINLINE_FUNCTION void add_sum(ExactSum const& other, std::uint64_t times = 1) {
    for (int n = 0; n < bin_count; ++n) {
      add_bin<Alone>(static_cast<std::int64_t>(top - other.top) + n, multiple(other.bins[n], times));
    }
  }

  /// For a sum of whole numbers alone, whose top is known.
  KOKKOS_FORCEINLINE_FUNCTION void add_whole(FixedSum const& number) {
    raise_to<false>(top, std::uint64_t{whole_top});
    add_bin<false>(0, number);
  }

  /// Both steps at once, for a sum that one thread has to itself.
  void merge(ExactSum other) {
    if (other.top > top) std::swap(*this, other);
    add_sum<true>(other);
  }

  void merge(double term) {
    if (auto const needed = static_cast<std::uint64_t>(top_for(magnitude_bits(term))); needed > top)
      merge(ExactSum{needed});
    Slices slices(static_cast<int>(top));
    slices.add(term);
    add_slices<true>(slices);
  }

  [[nodiscard]] KOKKOS_FUNCTION double value() const {
    if (top == 0) return 0;
    if (top == infinite_top) {
      auto const infinity = static_cast<double>(INFINITY);
      return (bins[0].value().value != 0 ? infinity : 0) - (bins[1].value().value != 0 ? infinity : 0);
    }
    Strict const in_units =
        ((bins[2].value() * 0x1p-40 + bins[1].value()) * 0x1p-40 + bins[0].value()) * 0x1p56;
    return (in_units * bin_factor(static_cast<int>(top) - whole_top)).value;
  }
};

/// The least and the greatest of some values: NaN if one of them is, or there are none. All zero bits are an
/// empty one.
struct Extremes {
  std::uint64_t below = 0;
  std::uint64_t above = 0;

  KOKKOS_FORCEINLINE_FUNCTION void cover(double value) {
    bool const is_nan = magnitude_bits(value) > magnitude_bits(static_cast<double>(INFINITY));
    std::uint64_t const key = analysis::order_key(value);
    below = greatest(below, is_nan ? ~std::uint64_t{0} : ~key);
    above = greatest(above, is_nan ? ~std::uint64_t{0} : key);
  }

  template <bool Alone>
  KOKKOS_FORCEINLINE_FUNCTION void cover(Extremes const& other) {
    raise_to<Alone>(below, other.below);
    raise_to<Alone>(above, other.above);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double lower() const { return analysis::from_order_key(~below); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double upper() const { return analysis::from_order_key(above); }
};

}  // namespace isoblock::detail::census
