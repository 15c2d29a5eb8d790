#pragma once

#include <isoblock/detail/backend/device.hpp>
#include <isoblock/detail/support/bits.hpp>

#include <cstring>

// A lone host thread works through a tile as a chain of short loops over flat lists. Each loop either
// vectorises, or has no branch that depends on the data. Most know nothing of the field, and are compiled
// once for all fields.

// Marks a link of that chain, which has the registers to itself. Its callers must not rely on what GCC infers
// about it: GCC 12 can take a loop over several lists for one that writes nothing, and drop the call.
#if __has_attribute(noipa) && !ISOBLOCK_ON_DEVICE
#define ISOBLOCK_STAGE __attribute__((noipa)) KOKKOS_FUNCTION
#else
#define ISOBLOCK_STAGE ISOBLOCK_OUT_OF_LINE
#endif
// The same for one in which no call may be left.
#define ISOBLOCK_LOOP __attribute__((flatten)) ISOBLOCK_STAGE

namespace isoblock::detail::host {

/// Loops that should vectorise run on to a multiple of this, which spares them a second loop for the rest.
inline constexpr int vector_step = 16;

KOKKOS_FORCEINLINE_FUNCTION constexpr int padded(int count) {
  return (count + vector_step - 1) & -vector_step;
}

/// Room for `Most` entries, and for what a loop writes beyond the last.
template <class T, int Most>
using List = Kokkos::Array<T, padded(Most) + vector_step>;

/// Unlike a pointer, it may lie outside any array.
using Address = std::intptr_t;

KOKKOS_FORCEINLINE_FUNCTION void prefetch_at(Address address) {
  prefetch_address(reinterpret_cast<void const*>(address));
}

/// Keeps a loop from being vectorised with gather instructions, which are slower than single loads.
KOKKOS_FORCEINLINE_FUNCTION void load_one_by_one() {
#if !ISOBLOCK_ON_DEVICE
  asm volatile("");
#endif
}

/// Two words in one load, with the first in the lower half.
KOKKOS_FORCEINLINE_FUNCTION WordPair pair_at(Word const* words) {
  WordPair pair = 0;
  std::memcpy(&pair, words, sizeof pair);
  return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? pair << word_bits | pair >> word_bits : pair;
}

/// Lists `32 * word + bit` for the set bits of `words`, and gives their number. It pads the list with zeros.
template <std::size_t Words>
ISOBLOCK_LOOP int list_bits(Kokkos::Array<Word, Words> const& words, std::uint16_t* list) {
  static_assert(Words % 2 == 0);
  Kokkos::Array<Word, Words / 2 + 1> busy;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  std::size_t busy_count = 0;
  auto const note = [&](std::size_t word) {
    busy[busy_count] = static_cast<Word>(word);
    busy_count += pair_at(&words[word]) != 0 ? 1 : 0;
  };
  for (std::size_t word = 0; word != Words / 8 * 8; word += 8) {
    for (std::size_t next = 0; next < 8; next += 2) note(word + next);
  }
  for (std::size_t word = Words / 8 * 8; word != Words; word += 2) note(word);
  // A pair of words writes this many entries whatever it holds, and the next overwrites the excess.
  constexpr int at_once = 6;
  constexpr WordPair last_bit = WordPair{1} << 63;
  std::uint16_t* end = list;
  for (std::size_t n = 0; n < busy_count; ++n) {
    std::size_t const word = busy[n];
    WordPair bits = pair_at(&words[word]);
    std::uint16_t volatile* next = end;  // Keeps a compiler from packing the stores, which is slower.
    end += count_bits(static_cast<Word>(bits)) + count_bits(static_cast<Word>(bits >> word_bits));
    do {
      for (int entry = 0; entry < at_once; ++entry, ++next, bits &= bits - 1) {
        *next = static_cast<std::uint16_t>(word_bits * word +
                                           Kokkos::Experimental::countr_zero_builtin(bits | last_bit));
      }
    } while (bits != 0);
  }
  for (int n = 0; n < vector_step; ++n) end[n] = 0;
  return static_cast<int>(end - list);
}

/// The set bits of `ones`, plus `Second` times those of `twos`, plus `Third` times those of `fours`. Few
/// processors can count the bits in a vector; the others add them up by halves.
template <Word Second, Word Third>
KOKKOS_FORCEINLINE_FUNCTION Word weighted_bits(Word ones, Word twos, Word fours) {
#if defined(__AVX512VPOPCNTDQ__)
  return count_bits(ones) + Second * count_bits(twos) + Third * count_bits(fours);
#else
  static_assert(Second <= 2 && Third <= 4, "or a sum would overflow its nibble or byte");
  auto const by_nibble = [](Word word) {
    word -= word >> 1 & 0x55555555U;
    return (word & 0x33333333U) + (word >> 2 & 0x33333333U);
  };
  auto const by_byte = [](Word nibbles) { return (nibbles & 0x0F0F0F0FU) + (nibbles >> 4 & 0x0F0F0F0FU); };
  Word sum = by_byte(by_nibble(ones) + Second * by_nibble(twos)) + Third * by_byte(by_nibble(fours));
  sum += sum >> 16;
  return (sum + (sum >> 8)) & 255;
#endif
}

/// `condition ? a : b` on the bits. GCC would move the arithmetic for `a` or `b` into a branch, and then not
/// vectorise it for fear of a trap.
KOKKOS_FORCEINLINE_FUNCTION double choose_bits(bool condition, double a, double b) {
  std::int64_t const mask = condition ? -1 : 0;
  auto const bits = [](double number) { return Kokkos::bit_cast<std::int64_t>(number); };
  return Kokkos::bit_cast<double>((bits(a) & mask) | (bits(b) & ~mask));
}

}  // namespace isoblock::detail::host
