#pragma once

#include <isoblock/detail/passes/host/lists.hpp>
#include <isoblock/detail/passes/used_edges.hpp>

namespace isoblock::detail::host {

/// The planes of rows that a tile's cells touch.
template <int Dim>
inline constexpr int planes = Dim == 3 ? 9 : 1;

/// Calls `visit(word, its row)` for a tile's own words, in loops that vectorise.
template <int Dim, class Visit>
KOKKOS_FORCEINLINE_FUNCTION void for_each_word(Visit const& visit) {
  for (int slice = 0; slice < Shape<Dim>::slices; ++slice) {
    for (int x = 0; x < 32; ++x) visit(32 * slice + x, Shape<Dim>::plane_rows * slice + x);
  }
}

/// A bit for each sample that a tile's cells touch: each row's word, and the next along the bit axis.
template <int Dim>
struct RowBits {
  using S = Shape<Dim>;

  Kokkos::Array<Word, S::rows> lower;
  Kokkos::Array<Word, S::rows> upper;

  /// From `array`, which has the round's words. Where a tile is not there, they are 0.
  ISOBLOCK_LOOP void load(Word const* array, Round<Dim> const& round, Job<Dim> const& job, int level_index) {
    Kokkos::Array<Word const*, S::corners> tiles{};
    for (int axes = 0; axes < S::corners; ++axes) {
      if (job.upper[axes] != no_tile) tiles[axes] = array + round.word_slot(level_index, job.upper[axes], 0);
    }
    auto const word = [&](int axes, int n) { return tiles[axes] != nullptr ? tiles[axes][n] : 0; };
    if constexpr (Dim == 1) {
      for (int n = 0; n < S::words; ++n) lower[n] = tiles[0][n];
      for (int n = 1; n < S::words; ++n) upper[n - 1] = tiles[0][n];
      upper[S::words - 1] = word(1, 0);
    } else {
      auto const copy_plane = [&](Word* to, int axes, int first) {
        if (tiles[axes] != nullptr) {
          std::memcpy(to, tiles[axes] + first, 32 * sizeof(Word));
        } else {
          for (int x = 0; x < 32; ++x) to[x] = 0;
        }
        to[32] = word(axes | 1, first);
      };
      for (int plane = 0; plane < planes<Dim>; ++plane) {
        int const axes = plane < S::slices ? 0 : S::corners / 2;
        copy_plane(&lower[S::plane_rows * plane], axes, 32 * (plane % S::slices));
        copy_plane(&upper[S::plane_rows * plane], axes | 2, 32 * (plane % S::slices));
      }
    }
  }

  /// Sets the bits of the samples that lie in the grid.
  ISOBLOCK_LOOP void mark_within(Tile<Dim> const& tile) {
    for (int plane = 0; plane < planes<Dim>; ++plane) {
      WordPair const column = tile.within_reach(S::sample(32 * plane, 0));
      for (int x = 0; x < S::rows / planes<Dim>; ++x) {
        WordPair const bits = Dim == 1 ? tile.within_reach(S::sample(x, 0)) : x < tile.reach[0] ? column : 0;
        lower[S::plane_rows * plane + x] = static_cast<Word>(bits);
        upper[S::plane_rows * plane + x] = static_cast<Word>(bits >> word_bits);
      }
    }
  }

  /// At one corner of each of the 32 cells of `row`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Word at(int row, int corner) const {
    row += S::corner_rows(corner);
    return S::corner_shift(corner) == 0 ? lower[row] : lower[row] >> 1 | upper[row] << (word_bits - 1);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<Word, S::corners> corners(int row) const {
    return corners(row, std::make_integer_sequence<int, S::corners>());
  }

  /// The cells of `row` that have a bit at every corner, and at any.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Word all(int row) const {
    Word found = all_bits;
    for (Word const bits : corners(row)) found &= bits;
    return found;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Word any(int row) const {
    Word found = 0;
    for (Word const bits : corners(row)) found |= bits;
    return found;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION WordPair both(int row) const {
    return lower[row] | WordPair{upper[row]} << word_bits;
  }

  /// Bit x is that of the sample beyond the word of a plane's row x.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION WordPair face(int plane) const {
    Word const* const words = &upper[S::plane_rows * plane];
    Word bits = 0;
    for (int x = 0; x < 32; ++x) bits |= (words[x] & 1) << x;
    return bits | WordPair{words[32] & 1} << word_bits;
  }

 private:
  template <int... Corners>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<Word, S::corners> corners(
      int row, std::integer_sequence<int, Corners...> /*unused*/) const {
    return {at(row, Corners)...};
  }
};

/// What follows from a tile's bits, for 32 cells or edges at a time.
template <int Dim>
struct TileMasks {
  using S = Shape<Dim>;
  using Edges = Kokkos::Array<Word, Dim>;
  using Words = Kokkos::Array<Word, S::words>;

  RowBits<Dim> inside;
  RowBits<Dim> present;  ///< Not filled for a complete job.
  bool complete;
  Words cells;                      ///< Those that the domain owns and that have all their corners.
  Kokkos::Array<Words, Dim> edges;  ///< By axis: those whose ends are both there and differ.

  ISOBLOCK_LOOP void load(Round<Dim> const& round, Job<Dim> const& job) {
    complete = job.complete;
    inside.load(round.inside, round, job, job.level_index);
    for_each_word<Dim>([&](int word, int row) {
      for (int axis = 0; axis < Dim; ++axis)
        edges[axis][word] = inside.at(row, 0) ^ inside.at(row, 1 << axis);
      cells[word] = all_bits;
    });
    if (complete) return;
    if (round.present != nullptr) {
      present.load(round.present, round, job, 0);
    } else {
      present.mark_within(job.tile);
    }
    for_each_word<Dim>([&](int word, int row) {
      for (int axis = 0; axis < Dim; ++axis)
        edges[axis][word] &= present.at(row, 0) & present.at(row, 1 << axis);
      cells[word] = present.all(row);
    });
    Tiling<Dim> const tiling = round.tiling;
    if (tiling.owned_cells == nullptr) return;
    for (int word = 0; word < S::words; ++word) cells[word] &= tiling.owned(job.tile.id, word);
  }

  /// Drops the edges that belong to no cell, and says whether there were any.
  ISOBLOCK_LOOP bool drop_unused_edges(Round<Dim> const& round, int tile) {
    bool found = false;
    for (int word = 0; word < S::words; ++word) {
      if (((edges[0][word] | edges[Dim / 2][word] | edges[Dim - 1][word]) & ~cells[word]) == 0) continue;
      if (are_in_own_cells(word)) continue;
      Edges const used = UsedEdges<Dim>::among(edges_of(word), round, tile, word);
      for (int axis = 0; axis < Dim; ++axis) {
        found |= used[axis] != edges[axis][word];
        edges[axis][word] = used[axis];
      }
    }
    return found;
  }

  /// Whether cells of this tile use all the edges of `word`, so that the tiles all round need not be read.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool are_in_own_cells(int word) const {
    Edges left = edges_of(word);
    for (int back = 0; back < S::corners; ++back) {
      int const x = word % 32 - (back & 1);
      int const plane = word / 32 - (back >> 2);
      if (S::corner_shift(back) != 0 || x < 0 || plane < 0) continue;
      Word const some = cells[32 * plane + x];
      for (int axis = 0; axis < Dim; ++axis) {
        if ((back >> axis & 1) == 0) left[axis] &= ~(axis == S::bit_axis ? some : some | some << 1);
      }
    }
    return (left[0] | left[Dim / 2] | left[Dim - 1]) == 0;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Edges edges_of(int word) const {
    return generate<Dim>([&](int axis) { return edges[axis][word]; });
  }

  /// Like `edges`, for both words of any row from which `axis` does not leave the rows. The very last edge
  /// along the bit axis is unknown.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION WordPair crossed(int row, int axis) const {
    int const next = row + S::row_step(axis);
    int const shift = axis == S::bit_axis ? 1 : 0;
    WordPair const differing = inside.both(row) ^ inside.both(next) >> shift;
    return complete ? differing : differing & present.both(row) & present.both(next) >> shift;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_inside(Local<Dim> const& at) const {
    int const row = Dim == 1 ? at[0] / word_bits : Dim == 2 ? at[0] : at[0] + S::plane_rows * at[Dim - 1];
    return (inside.both(row) >> (Dim == 1 ? at[0] % word_bits : at[S::bit_axis]) & 1) != 0;
  }
};

/// Asks the cache for what a job will read of `array`, which has a value for each word of the round.
template <int Dim, class T>
KOKKOS_FORCEINLINE_FUNCTION void prefetch_words(T const* array, Round<Dim> const& round,
                                                Job<Dim> const& job) {
  constexpr int in_line = 64 / sizeof(T);
  for (int axes = 0; axes < Shape<Dim>::corners; ++axes) {
    if (job.upper[axes] == no_tile) continue;
    T const* const first = array + round.word_slot(job.level_index, job.upper[axes], 0);
    int const end = (axes & 4) != 0 ? 32 : Shape<Dim>::words;
    for (int word = 0; word < end; word += (axes & 1) != 0 ? 32 : in_line) prefetch_address(first + word);
  }
}

}  // namespace isoblock::detail::host
