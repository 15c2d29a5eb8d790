#pragma once

#include <isoblock/detail/domain/tile.hpp>

namespace isoblock::detail {

/// A tile's vertices go word by word, and within a word axis by axis. A word's anchor is the number of its
/// first vertex along the bit axis; its top bit tells whether the word's last edge along that axis has one.
/// From that, a neighbouring tile can number each vertex that it shares by the bits it already holds.
struct Anchor {
  static constexpr int last_edge_bit = 15;

  template <int Dim>
  KOKKOS_FORCEINLINE_FUNCTION static Word from_word_start(Kokkos::Array<Word, Dim> const& edges) {
    Word const last_edge = edges[Shape<Dim>::bit_axis] >> (word_bits - 1);
    return (Dim == 1 ? 0 : count_bits(edges[0])) + (last_edge << last_edge_bit);
  }

  /// The number in its tile of the word's first vertex along `axis`.
  template <int Dim>
  KOKKOS_FORCEINLINE_FUNCTION static int first_vertex(Word anchor, Kokkos::Array<Word, Dim> const& edges,
                                                      int axis) {
    constexpr int bit_axis = Shape<Dim>::bit_axis;
    auto const number = static_cast<int>(anchor & low_bits(last_edge_bit));
    if (axis == bit_axis) return number;
    if (axis < bit_axis) return number - count_bits(edges[0]);
    return number + count_bits(edges[bit_axis] << 1) + static_cast<int>(anchor >> last_edge_bit);
  }
};

}  // namespace isoblock::detail
