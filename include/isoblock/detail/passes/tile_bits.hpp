#pragma once

#include <isoblock/detail/passes/round.hpp>
#include <isoblock/detail/passes/simplex_digits.hpp>

namespace isoblock::detail {

/// Where a word is stored: in which of a job's `upper` tiles, and where in it.
template <int Dim>
struct WordPlace {
  int axes;
  int word;

  /// The next word along the bit axis: the upper half of this one's row.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION WordPlace next() const {
    return Dim == 1 ? WordPlace{(word + 1) >> 5, (word + 1) & 31} : WordPlace{axes | 2, word};
  }

  /// The word's first sample, from the job's own tile.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Local<Dim> start() const {
    Local<Dim> at = Shape<Dim>::sample(word, 0);
    for (int s = 0; s < Dim; ++s) at[s] += (axes >> s & 1) * Shape<Dim>::extent(s);
    return at;
  }
};

/// A row, and where its lower half is stored.
template <int Dim>
struct RowPlace {
  using S = Shape<Dim>;
  static constexpr int outer_rows = S::rows - S::words;

  int row;
  WordPlace<Dim> place;

  KOKKOS_FORCEINLINE_FUNCTION static RowPlace own(int word) { return {S::row_of(word), {0, word}}; }

  /// The `n`th of those that lie in other tiles. In 3D the plane above comes first, and then the end of each
  /// plane.
  KOKKOS_FORCEINLINE_FUNCTION static RowPlace outer(int n) {
    bool const ends_plane = Dim < 3 || n >= 32;
    int const plane = Dim < 3 ? 0 : n < 32 ? 8 : n - 32;
    return {S::plane_rows * plane + (ends_plane ? 32 : n),
            {(ends_plane ? 1 : 0) | (plane & 8) >> 1, ends_plane ? 32 * (plane & 7) : n}};
  }
};

/// Deals out `store(row, load(place))` for all rows. A GPU thread starts all its loads before it waits for
/// one.
template <int Dim, class Group, class Load, class Store>
KOKKOS_FORCEINLINE_FUNCTION void copy_rows(Group const& group, Load const& load, Store const& store) {
  using Row = RowPlace<Dim>;
  constexpr int words_each = Shape<Dim>::words / Group::size;
  constexpr int at_once = least(words_each, 32);
  bool const has_outer = group.rank < Row::outer_rows;
  Row const outer = Row::outer(group.rank);
  decltype(load(outer.place)) outer_value{};
  if (has_outer) outer_value = load(outer.place);
  for (int first = 0; first < words_each; first += at_once) {
    auto const own = [&](int n) { return Row::own((first + n) * Group::size + group.rank); };
    Kokkos::Array<decltype(outer_value), at_once> values{};
    ISOBLOCK_UNROLL
    for (int n = 0; n < at_once; ++n) values[n] = load(own(n).place);
    ISOBLOCK_UNROLL
    for (int n = 0; n < at_once; ++n) store(own(n).row, values[n]);
  }
  if (has_outer) store(outer.row, outer_value);
  for (int n = Group::size + group.rank; n < Row::outer_rows; n += Group::size)
    store(Row::outer(n).row, load(Row::outer(n).place));
}

/// A row's two halves of `array`, which has a value for each word of the round. Where a tile is not there,
/// they are 0 with `Exactly`, and otherwise anything.
template <bool Exactly = false, int Dim, class T>
KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<Word, 2> load_row(T const* array, Round<Dim> const& round,
                                                            Job<Dim> const& job, int level_index,
                                                            WordPlace<Dim> lower) {
  auto const half = [&](WordPlace<Dim> place) -> Word {
    int const id = job.upper[place.axes];
    T const* const words =
        array + std::int64_t{round.slot(level_index, greatest(id, round.begin))} * Shape<Dim>::words;
    return words[place.word] & (Exactly && id == no_tile ? 0 : all_bits);
  };
  return {half(lower), half(lower.next())};
}

/// The bits of every sample that a tile's cells touch, and what follows from them for 32 cells at a time.
template <int Dim>
struct TileBits {
  using S = Shape<Dim>;
  using Edges = Kokkos::Array<Word, Dim>;

  Kokkos::Array<WordPair, S::rows> inside;
  Kokkos::Array<WordPair, S::rows> present;  ///< Not filled for a complete job.

  /// `job` must be the one in the round's list, as its `upper` is indexed at run time. Other values of each
  /// row can be copied meanwhile, as by `copy_rows`.
  template <class Group, class Load, class Store>
  KOKKOS_FORCEINLINE_FUNCTION void load(Group const& group, Round<Dim> const& round, Job<Dim> const& job,
                                        Load const& load_other, Store const& store_other) {
    int const level_index = job.level_index;
    bool const complete = job.complete;
    copy_rows<Dim>(
        group,
        [&](WordPlace<Dim> place) {
          return Kokkos::make_pair(load_row(round.inside, round, job, level_index, place), load_other(place));
        },
        [&](int row, auto const& loaded) {
          inside[row] = joined(loaded.first);
          store_other(row, loaded.second);
        });
    if (complete) return;
    // With this branch inside it, a thread would wait for each row in turn.
    auto const store = [&](int row, WordPair bits) { present[row] = bits; };
    if (round.present != nullptr) {
      copy_rows<Dim>(
          group,
          [&](WordPlace<Dim> place) { return joined(load_row<true>(round.present, round, job, 0, place)); },
          store);
    } else {
      copy_rows<Dim>(
          group, [&](WordPlace<Dim> place) { return job.tile.within_reach(place.start()); }, store);
    }
  }

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void load(Group const& group, Round<Dim> const& round, Job<Dim> const& job) {
    load(
        group, round, job, [](WordPlace<Dim> /*unused*/) { return 0; }, [](int /*row*/, int /*unused*/) {});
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

  /// Those of a word's `edges` that no cell of this tile has.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Edges outside_cells(Edges edges, Round<Dim> const& round,
                                                                int tile, int word) const {
    Local<Dim> const first = S::sample(word, 0);
    ISOBLOCK_ROLLED
    for (int back = 0; back < S::corners; ++back) {
      Local<Dim> const at = generate<Dim>([&](int s) { return first[s] - (back >> s & 1); });
      if (S::corner_shift(back) != 0 || at[0] < 0 || at[Dim - 1] < 0) continue;
      Word const some = cells(round, tile, S::word_of(at), false);
      for (int axis = 0; axis < Dim; ++axis) {
        if ((back >> axis & 1) == 0) edges[axis] &= ~(axis == S::bit_axis ? some : some | some << 1);
      }
    }
    return edges;
  }

  /// Those of `some_cells` that have only inside corners.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Word full(int word, Word some_cells) const {
    for (int corner = 0; corner < S::corners; ++corner) some_cells &= at_corner(inside, word, corner);
    return some_cells;
  }

  /// The cells of `word` whose corners' bits differ, whether or not those are present.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Word mixed(int word) const {
    WordPair const first = inside[S::row_of(word)];
    WordPair across = 0;
    for (int corner = 1; corner < S::corners; ++corner) {
      if (S::corner_shift(corner) == 0) across |= first ^ inside[S::row_of(word) + S::corner_rows(corner)];
    }
    return static_cast<Word>(across | across >> 1 | (first ^ first >> 1));
  }

  /// For the cells of `word`, whether or not their corners are present.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Digits simplices(int word) const {
    Kokkos::Array<Word, S::corners> corners{};
    for (int corner = 0; corner < S::corners; ++corner) corners[corner] = at_corner(inside, word, corner);
    return simplex_digits<Dim>(corners);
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

  KOKKOS_FORCEINLINE_FUNCTION static Word at_corner(Plane const& plane, int word, int corner) {
    return static_cast<Word>(plane[S::row_of(word) + S::corner_rows(corner)] >> S::corner_shift(corner));
  }

  KOKKOS_FORCEINLINE_FUNCTION static WordPair joined(Kokkos::Array<Word, 2> const& halves) {
    return halves[0] | WordPair{halves[1]} << word_bits;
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
