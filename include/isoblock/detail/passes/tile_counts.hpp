#pragma once

#include <isoblock/detail/passes/anchor.hpp>
#include <isoblock/detail/passes/tile_bits.hpp>

namespace isoblock::detail {

/// A tile's numbers of vertices and simplices, and one thread's share of its vertices. These are the prefix
/// sums within a block of Liu et al. (2016), taken on bits.
template <int Dim, class Group>
class TileCounts {
 public:
  using S = Shape<Dim>;
  using Edges = typename TileBits<Dim>::Edges;
  static constexpr int words_each = divide_up(int{S::words}, int{Group::size});

  /// `used(edges, word)` gives those of a word's crossed edges that belong to a cell. It is asked only about
  /// words whose own cells leave that open. It synchronises.
  template <class Used>
  KOKKOS_FORCEINLINE_FUNCTION TileCounts(Group const& group, TileBits<Dim> const& bits,
                                         Round<Dim> const& round, int tile, bool complete, Used const& used)
      : first_word_(group.rank * words_each) {
    // Vertices in the low half and simplices in the high half: a tile has fewer than 65536 of either.
    Word counts = 0;
    ISOBLOCK_UNROLL
    for (int n = 0; n < words_each && has_words(); ++n) {
      int const word = first_word_ + n;
      if (words_each > 1 && bits.mixed(word) == 0) continue;
      Word const cells = bits.cells(round, tile, word, complete);
      edges_[n] = bits.crossed(word, complete);
      if ((any_bits(edges_[n]) & ~cells) != 0) edges_[n] = used(edges_[n], word);
      anchors_[n] = counts + Anchor::from_word_start<Dim>(edges_[n]);
      auto const digits = bits.simplices(word);
      for (int axis = 0; axis < Dim; ++axis) counts += count_bits(edges_[n][axis]);
      for (int digit = 0; digit < 3; ++digit)
        counts += static_cast<Word>(count_bits(digits[digit] & cells)) << (16 + digit);
    }
    before_ = static_cast<std::uint16_t>(group.sum_before(counts, total_));
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::uint16_t vertices() const {
    return static_cast<std::uint16_t>(total_);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::uint16_t simplices() const {
    return static_cast<std::uint16_t>(total_ >> 16);
  }

  /// `anchors` are the tile's.
  KOKKOS_FORCEINLINE_FUNCTION void store_anchors(std::uint16_t* anchors) const {
    ISOBLOCK_UNROLL
    for (int n = 0; n < words_each && has_words(); ++n)
      anchors[first_word_ + n] = static_cast<std::uint16_t>(before_ + anchors_[n]);
  }

  /// Calls `visit(word, axis, its edges, the number in the tile after their last)`.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_run(Visit const& visit) const {
    int end = before_;
    ISOBLOCK_UNROLL
    for (int n = 0; n < words_each && has_words(); ++n) {
      ISOBLOCK_UNROLL
      for (int axis = 0; axis < Dim; ++axis)
        visit(first_word_ + n, axis, edges_[n][axis], end += count_bits(edges_[n][axis]));
    }
  }

 private:
  static_assert(S::words % words_each == 0);

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool has_words() const {
    return Group::size * words_each == S::words || first_word_ < S::words;
  }

  int first_word_;
  Kokkos::Array<Edges, words_each> edges_{};
  Kokkos::Array<Word, words_each> anchors_{};  ///< From the thread's first vertex.
  int before_ = 0;
  Word total_ = 0;
};

}  // namespace isoblock::detail
