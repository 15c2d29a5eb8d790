#pragma once

#include <isoblock/base/types.hpp>

#include <Kokkos_BitManipulation.hpp>

#include <cstdint>

namespace isoblock::detail {

/// One bit for each of 32 consecutive samples.
using Word = std::uint32_t;
/// A word and the word after it, so that shifts see past the word's end.
using WordPair = std::uint64_t;

inline constexpr int word_bits = 32;
inline constexpr Word all_bits = ~Word{0};

KOKKOS_FORCEINLINE_FUNCTION int count_bits(Word word) {
#if defined(__POPCNT__) || defined(__aarch64__)
  return Kokkos::Experimental::popcount_builtin(word);
#else
  KOKKOS_IF_ON_DEVICE((return Kokkos::Experimental::popcount_builtin(word);))
  // On a host without the instruction the builtin is a library call, which costs more than this.
  KOKKOS_IF_ON_HOST((word -= (word >> 1) & 0x55555555U;
                     word = (word & 0x33333333U) + ((word >> 2) & 0x33333333U);
                     return static_cast<int>((((word + (word >> 4)) & 0x0F0F0F0FU) * 0x01010101U) >> 24);))
#endif
}

/// The position of the highest set bit. `word` must not be 0.
KOKKOS_FORCEINLINE_FUNCTION int highest_bit(Word word) {
  return word_bits - 1 - Kokkos::Experimental::countl_zero_builtin(word);
}

/// The position of the lowest set bit. `word` must not be 0.
KOKKOS_FORCEINLINE_FUNCTION int lowest_bit(Word word) {
  return Kokkos::Experimental::countr_zero_builtin(word);
}

/// The lowest `count` bits, for any `count`.
template <class Bits = Word>
KOKKOS_FORCEINLINE_FUNCTION Bits low_bits(int count) {
  if (count <= 0) return 0;
  return count >= static_cast<int>(8 * sizeof(Bits)) ? ~Bits{0} : (Bits{1} << count) - 1;
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T least(T a, T b) {
  return b < a ? b : a;
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T greatest(T a, T b) {
  return a < b ? b : a;
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T divide_up(T count, T size) {
  return (count + size - 1) / size;
}

/// Division of any number below 2^31 by a fixed one, as a product. A GPU has no instruction for it.
struct Divisor {
  std::uint32_t factor;
  int shift;

  static Divisor of(int divisor) {
    int shift = 31;
    while (std::int64_t{1} << (shift - 31) < divisor) ++shift;
    return {static_cast<std::uint32_t>(divide_up<std::uint64_t>(std::uint64_t{1} << shift, divisor)), shift};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int divide(int number) const {
    return static_cast<int>(std::uint64_t{static_cast<std::uint32_t>(number)} * factor >> shift);
  }
};

/// `condition ? a : b` on values. On array elements, the operator would choose between addresses.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T choose(bool condition, T a, T b) {
  return condition ? a : b;
}

template <class T, std::size_t N>
KOKKOS_FORCEINLINE_FUNCTION T select_element(Kokkos::Array<T, N> const& array, int index) {
  T value = array[0];
  for (int n = 1; n < static_cast<int>(N); ++n) value = choose(index == n, array[n], value);
  return value;
}

/// `array[index]`. A GPU selects, as a run-time subscript would move the array out of its registers; on a
/// host, selecting would be a branch that is hard to predict.
template <class T, std::size_t N>
KOKKOS_FORCEINLINE_FUNCTION T pick(Kokkos::Array<T, N> const& array, int index) {
  KOKKOS_IF_ON_DEVICE((return select_element(array, index);))
  KOKKOS_IF_ON_HOST((return array[N == 1 ? 0 : index];))
}

/// The array of `element(0)` to `element(N - 1)`. Unlike one filled by a loop, GCC keeps it in registers.
template <std::size_t N, class Element>
KOKKOS_FORCEINLINE_FUNCTION auto generate(Element const& element) {
  using Array = Kokkos::Array<decltype(element(0)), N>;
  if constexpr (N == 1) {
    return Array{element(0)};
  } else if constexpr (N == 2) {
    return Array{element(0), element(1)};
  } else {
    return Array{element(0), element(1), element(2)};
  }
}

/// `array` with `value` at `index`. On a host, a store there would hold up a wider load of the whole array.
template <class T, std::size_t N>
KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<T, N> replaced(Kokkos::Array<T, N> const& array, int index,
                                                         T value) {
  return generate<N>([&](int n) { return pick(Kokkos::Array<T, 2>{array[n], value}, index == n ? 1 : 0); });
}

/// `array` with `step` added to the element at `index`.
template <class T, std::size_t N>
KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<T, N> stepped(Kokkos::Array<T, N> const& array, int index,
                                                        int step) {
  return generate<N>(
      [&](int n) { return static_cast<T>(array[n] + (step & -static_cast<int>(index == n))); });
}

}  // namespace isoblock::detail
