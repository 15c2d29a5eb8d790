#pragma once

#include <isoblock/detail/domain/tile.hpp>

namespace isoblock::detail {

/// The binary digits of a number for each of 32 cells, from the lowest.
using Digits = Kokkos::Array<Word, 3>;

struct BitSum {
  Word ones;
  Word twos;
};

KOKKOS_FORCEINLINE_FUNCTION BitSum add_bits(Word a, Word b, Word c) {
  return {a ^ b ^ c, (a & b) | (c & (a | b))};
}

/// By Euler's formula a cut cube has (inside corners) - 2 (inside faces) triangles. The exception is a cube
/// with only two opposite corners outside, which has 2 where the formula says 6. The sum is done on all 32
/// cells at once, with a word for each binary digit.
KOKKOS_FORCEINLINE_FUNCTION Digits triangle_digits(Kokkos::Array<Word, 8> const& c, Word cut) {
  BitSum const first = add_bits(c[0], c[1], c[2]);
  BitSum const second = add_bits(c[3], c[4], c[5]);
  BitSum const third = add_bits(first.ones, second.ones, c[6]);
  BitSum const pairs = add_bits(first.twos, second.twos, third.twos);
  Word const carry = third.ones & c[7];
  Word const corner_twos = pairs.ones ^ carry;
  Word const corner_fours = pairs.twos ^ (pairs.ones & carry);
  // A cut cube has at most one of two opposite faces inside.
  BitSum const faces = add_bits((c[0] & c[2] & c[4] & c[6]) | (c[1] & c[3] & c[5] & c[7]),
                                (c[0] & c[1] & c[4] & c[5]) | (c[2] & c[3] & c[6] & c[7]),
                                (c[0] & c[1] & c[2] & c[3]) | (c[4] & c[5] & c[6] & c[7]));
  Word const ones = cut & (third.ones ^ c[7]);
  Word const twos = cut & (corner_twos ^ faces.ones);
  Word const fours = cut & (corner_fours ^ faces.twos ^ (~corner_twos & faces.ones)) & ~twos;
  return {ones, twos, fours};
}

/// The simplices of 32 cells, from a word for each corner. It has no branch, so that a host can take several
/// words at once.
template <int Dim>
KOKKOS_FORCEINLINE_FUNCTION Digits simplex_digits(Kokkos::Array<Word, Shape<Dim>::corners> const& c) {
  Word any = 0;
  Word all = all_bits;
  for (int corner = 0; corner < Shape<Dim>::corners; ++corner) {
    any |= c[corner];
    all &= c[corner];
  }
  Word const cut = any & ~all;
  if constexpr (Dim == 1) {
    return {cut, 0, 0};
  } else if constexpr (Dim == 2) {
    Word const saddles = (c[0] ^ c[1]) & (c[0] ^ c[2]) & ~(c[0] ^ c[3]);
    return {cut & ~saddles, saddles, 0};
  } else {
    return triangle_digits(c, cut);
  }
}

}  // namespace isoblock::detail
