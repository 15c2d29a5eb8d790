#pragma once

#include <isoblock/detail/round.hpp>

namespace isoblock::detail {

/// Where a row's lower or upper word is stored: in which of a job's `upper` tiles, and where in it.
struct WordPlace {
  int axes;
  int word;
};

template <int Dim>
KOKKOS_FORCEINLINE_FUNCTION Local<Dim> row_start(int row) {
  if constexpr (Dim == 3) {
    auto const plane = static_cast<int>(static_cast<unsigned>(row) / 33U);
    return {row - 33 * plane, 0, plane};
  } else {
    return Shape<Dim>::sample(row, 0);
  }
}

template <int Dim>
KOKKOS_FORCEINLINE_FUNCTION WordPlace place_of(int row, int half) {
  Local<Dim> at = stepped(row_start<Dim>(row), Shape<Dim>::bit_axis, half * word_bits);
  int axes = 0;
  for (int s = 0; s < Dim; ++s) {
    axes |= at[s] >= Shape<Dim>::extent(s) ? 1 << s : 0;
    at[s] &= Shape<Dim>::extent(s) - 1;
  }
  return {axes, Shape<Dim>::word_of(at)};
}

/// The bits of every sample that a tile's cells touch, and what follows from them for 32 cells at a time.
template <int Dim>
struct TileBits {
  using S = Shape<Dim>;
  using Edges = Kokkos::Array<Word, Dim>;
  /// For each n, the cells that have more than n simplices.
  using Simplices = Kokkos::Array<Word, S::most_simplices>;

  Kokkos::Array<WordPair, S::rows> inside;
  Kokkos::Array<WordPair, S::rows> present;  ///< Not filled for a complete job.

  /// `job` must be the one in the round's list, as its `upper` is indexed at run time.
  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void load(Group const& group, Round<Dim> const& round, Job<Dim> const& job) {
    load_plane(group, round, job, round.inside, job.level, inside);
    if (job.complete) return;
    if (round.present != nullptr) return load_plane(group, round, job, round.present, 0, present);
    for (int row = group.rank; row < S::rows; row += Group::size) {
      present[row] = job.tile.within_reach(row_start<Dim>(row));
    }
  }

  /// The edges along `axis` from the samples of `row` whose ends are both there and differ.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION WordPair crossed(int row, int axis, bool complete) const {
    int const next = row + S::row_step(axis);
    int const shift = axis == S::bit_axis ? 1 : 0;
    WordPair const differing = (inside[row] ^ inside[next] >> shift) & ~WordPair{0} >> shift;
    return complete ? differing : differing & present[row] & present[next] >> shift;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Edges crossed(int word, bool complete) const {
    Edges edges{};
    for (int axis = 0; axis < Dim; ++axis)
      edges[axis] = static_cast<Word>(crossed(S::row_of(word), axis, complete));
    return edges;
  }

  /// The cells of `word` that the domain owns and that have all their corners.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Word cells(Round<Dim> const& round, int tile, int word,
                                                       bool complete) const {
    if (complete) return all_bits;
    Word whole = round.tiling.owned(tile, word);
    for (int corner = 0; corner < S::corners; ++corner) whole &= at_corner(present, word, corner);
    return whole;
  }

  /// Those of `some_cells` that have only inside corners.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Word full(int word, Word some_cells) const {
    for (int corner = 0; corner < S::corners; ++corner) some_cells &= at_corner(inside, word, corner);
    return some_cells;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Simplices simplices(int word, Word some_cells) const {
    Kokkos::Array<Word, S::corners> c{};
    Word any = 0;
    for (int corner = 0; corner < S::corners; ++corner) {
      c[corner] = at_corner(inside, word, corner);
      any |= c[corner];
    }
    Word const cut = some_cells & any & ~full(word, all_bits);
    if constexpr (Dim == 1) {
      return {cut};
    } else if constexpr (Dim == 2) {
      return {cut, cut & (c[0] ^ c[1]) & (c[0] ^ c[2]) & ~(c[0] ^ c[3])};
    } else {
      return cut == 0 ? Simplices{} : triangles(c, cut);
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int case_number(int row, int bit) const {
    Word number = 0;
    for (int corner = 0; corner < S::corners; ++corner) {
      if (S::corner_shift(corner) != 0) continue;
      number |= (static_cast<Word>(inside[row + S::corner_rows(corner)] >> bit) & 3) << S::case_bit(corner);
    }
    return static_cast<int>(number);
  }

 private:
  using Plane = Kokkos::Array<WordPair, S::rows>;

  struct Sum {
    Word ones;
    Word twos;
  };

  KOKKOS_FORCEINLINE_FUNCTION static Sum add(Word a, Word b, Word c) {
    return {a ^ b ^ c, (a & b) | (c & (a | b))};
  }

  /// By Euler's formula a cut cube has (inside corners) - 2 (inside faces) triangles, unless only two
  /// opposite corners are outside: that gives 6 for 2. The sum is done on all 32 cells at once, a bit plane
  /// at a time.
  KOKKOS_FORCEINLINE_FUNCTION static Simplices triangles(Kokkos::Array<Word, S::corners> const& c, Word cut) {
    Sum const first = add(c[0], c[1], c[2]);
    Sum const second = add(c[3], c[4], c[5]);
    Sum const third = add(first.ones, second.ones, c[6]);
    Sum const pairs = add(first.twos, second.twos, third.twos);
    Word const carry = third.ones & c[7];
    Word const corner_twos = pairs.ones ^ carry;
    Word const corner_fours = pairs.twos ^ (pairs.ones & carry);
    // A cut cube has at most one of two opposite faces inside.
    Sum const faces = add((c[0] & c[2] & c[4] & c[6]) | (c[1] & c[3] & c[5] & c[7]),
                          (c[0] & c[1] & c[4] & c[5]) | (c[2] & c[3] & c[6] & c[7]),
                          (c[0] & c[1] & c[2] & c[3]) | (c[4] & c[5] & c[6] & c[7]));
    Word const ones = third.ones ^ c[7];
    Word const twos = cut & (corner_twos ^ faces.ones);
    Word const fours = cut & (corner_fours ^ faces.twos ^ (~corner_twos & faces.ones)) & ~twos;
    return {cut, twos | fours, fours | (twos & ones), fours, fours & ones};
  }

  KOKKOS_FORCEINLINE_FUNCTION static Word at_corner(Plane const& plane, int word, int corner) {
    return static_cast<Word>(plane[S::row_of(word) + S::corner_rows(corner)] >> S::corner_shift(corner));
  }

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION static void load_plane(Group const& group, Round<Dim> const& round,
                                                     Job<Dim> const& job, Word const* words, int level,
                                                     Plane& plane) {
    constexpr int turns = divide_up(S::rows, Group::size);
    words += round.word_slot(level, round.classified_begin, 0);
    auto const fetch = [&](int row, int half) {
      WordPlace const place = place_of<Dim>(row, half);
      int const id = job.upper[place.axes];
      return id == no_tile ? Word{0} : words[round.word_slot(0, id, place.word)];
    };
    // All loads are issued before the first store waits for one.
    Kokkos::Array<WordPair, turns> loaded;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    ISOBLOCK_UNROLL
    for (int turn = 0; turn < turns; ++turn) {
      int const row = turn * Group::size + group.rank;
      loaded[turn] = row < S::rows ? fetch(row, 0) | WordPair{fetch(row, 1)} << word_bits : 0;
    }
    ISOBLOCK_UNROLL
    for (int turn = 0; turn < turns; ++turn) {
      int const row = turn * Group::size + group.rank;
      if (row < S::rows) plane[row] = loaded[turn];
    }
  }
};

template <std::size_t N>
KOKKOS_FORCEINLINE_FUNCTION Word any_bits(Kokkos::Array<Word, N> const& words) {
  Word any = 0;
  for (std::size_t n = 0; n < N; ++n) any |= words[n];
  return any;
}

template <std::size_t N>
KOKKOS_FORCEINLINE_FUNCTION int count_bits(Kokkos::Array<Word, N> const& words) {
  int count = 0;
  if (any_bits(words) == 0) return count;
  for (std::size_t n = 0; n < N; ++n) count += count_bits(words[n]);
  return count;
}

}  // namespace isoblock::detail
