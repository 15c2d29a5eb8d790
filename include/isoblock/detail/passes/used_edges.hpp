#pragma once

#include <isoblock/detail/backend/device.hpp>
#include <isoblock/detail/passes/round.hpp>

namespace isoblock::detail {

/// Finds the edges of one word that belong to a cell. It reads the tiles all round, which is slow, but it is
/// needed only where the surface meets missing data or a neighbouring rank.
template <int Dim>
class UsedEdges {
 public:
  using S = Shape<Dim>;
  using Edges = Kokkos::Array<Word, Dim>;

  /// Those of `crossed`, the edges of `word` in the tile `id`, that some cell uses.
  KOKKOS_FORCEINLINE_FUNCTION static Edges among(Edges crossed, Round<Dim> const& round, int id, int word) {
    return find(crossed, round.tiling, round.present, round.classified_begin, id, word);
  }

 private:
  /// It takes values, since an address would move the kernel's arguments out of their registers.
  ISOBLOCK_OUT_OF_LINE static Edges find(Edges crossed, Tiling<Dim> tiling, Word const* present,
                                         int first_tile, int id, int word) {
    UsedEdges const finder(tiling, present, first_tile, id);
    Local<Dim> const first = S::sample(word, 0);
    // All loads come first, since a GPU would wait for each in turn. A bit says that two samples are there.
    Kokkos::Array<WordPair, rows_around> pairs{};
    ISOBLOCK_UNROLL
    for (int row = 0; row < rows_around; ++row) {
      WordPair const samples = finder.row_of(
          beside(first, row), [&](int tile, int some_word) { return finder.present(tile, some_word); });
      pairs[row] = samples & samples >> 1;
    }
    Edges used{};
    ISOBLOCK_UNROLL
    for (int back = 0; back < S::corners; ++back) {
      if (S::corner_shift(back) != 0) continue;
      int const row = rows_around / 2 - rows_to(back);
      WordPair cells = finder.row_of(beside(first, row),
                                     [&](int tile, int some_word) { return tiling.owned(tile, some_word); });
      ISOBLOCK_UNROLL
      for (int corner = 0; corner < S::corners; ++corner) cells &= pairs[row + rows_to(corner)];
      for (int axis = 0; axis < Dim; ++axis) {
        if ((back >> axis & 1) != 0) continue;
        used[axis] |= static_cast<Word>(axis == S::bit_axis ? cells >> 1 : cells >> 1 | cells);
      }
    }
    for (int axis = 0; axis < Dim; ++axis) crossed[axis] &= used[axis];
    return crossed;
  }

  KOKKOS_FORCEINLINE_FUNCTION UsedEdges(Tiling<Dim> const& tiling, Word const* present, int first_tile,
                                        int id)
      : tiling_(tiling), present_(present), first_tile_(first_tile), tile_(tiling.tile(id)) {}

  /// The words round one, across the bit axis, which is in their middle.
  static constexpr int rows_around = S::tiles_around / 3;

  KOKKOS_FORCEINLINE_FUNCTION static constexpr int rows_to(int corner) {
    return Dim == 1 ? 0 : (corner & 1) + 3 * (corner >> 2);
  }

  KOKKOS_FORCEINLINE_FUNCTION static Local<Dim> beside(Local<Dim> const& first, int row) {
    return generate<Dim>([&](int s) {
      return first[s] + (s == S::bit_axis ? 0 : s == 0 ? row % 3 - 1 : row / 3 - 1);
    });
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Word present(int id, int word) const {
    return present_[std::int64_t{id - first_tile_} * S::words + word];
  }

  /// The bits of `word_of(tile, word)` from one before `first` on, from bit 0 up.
  template <class WordOf>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION WordPair row_of(Local<Dim> const& first,
                                                            WordOf const& word_of) const {
    WordPair bits = 0;
    ISOBLOCK_UNROLL
    for (int step = -1; step <= 1; ++step) {
      Local<Dim> at = stepped(first, S::bit_axis, step * word_bits);
      int const id = tiling_.neighbour(tile_, S::wrap(at));
      Word const found = word_of(choose(id == no_tile, tile_.id, id), S::word_of(at));
      bits |= placed(choose<Word>(id == no_tile, 0, found), step);
    }
    return bits;
  }

  KOKKOS_FORCEINLINE_FUNCTION static WordPair placed(Word word, int step) {
    return step < 0 ? word >> (word_bits - 1) : WordPair{word} << (1 + step * word_bits);
  }

  Tiling<Dim> const& tiling_;
  Word const* present_;
  int first_tile_;
  Tile<Dim> tile_;
};

}  // namespace isoblock::detail
