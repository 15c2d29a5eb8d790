#pragma once

#include <isoblock/bodies/detail/piece_shapes.hpp>

// Leaves are added up for each piece, and pieces for each clump. So the threads that work on one giant body
// seldom wait for each other, and a host thread, which has a tile to itself, needs no atomics for leaves.
namespace isoblock::detail::census {

/// As an `ExactSum`, for at most a tile's terms.
struct PieceSum {
  std::uint64_t top;
  Kokkos::Array<std::uint64_t, bin_count> bins;
};

/// Calls `visit(first, wanted)` for stretches of `Count` bits that cover a run; `wanted` has the run's own.
/// The threads of a GPU go through their words in step, so that they read neighbouring values together.
template <int Count, class Visit>
KOKKOS_FORCEINLINE_FUNCTION void for_each_stretch(Run run, Visit const& visit) {
  if constexpr (Count == 1) {
    for (int bit = run.first_bit(), end = bit + run.length(); bit < end; ++bit) visit(bit, Word{1});
  } else {
    ISOBLOCK_ROLLED
    for (int first = 0; first < word_bits; first += Count) {
      if (Word const wanted = run.bits() >> first & low_bits(Count); wanted != 0) visit(first, wanted);
    }
  }
}

template <class T, int Count>
KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<double, Count> load_as(WordValues values, int first, Word wanted) {
  Kokkos::Array<double, Count> loaded{};
  values.first += first * values.stride;
  ISOBLOCK_UNROLL
  for (int n = 0; n < Count; ++n, values.first += values.stride)
    loaded[n] = (wanted >> n & 1) != 0 ? values.as<T>(0) : 0;
  return loaded;
}

/// Only those that are wanted are read. All are asked for before the first is waited for.
template <int Count>
KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<double, Count> load(WordValues const& values, int first,
                                                              Word wanted) {
  if (values.stride != 0)
    return values.are_floats ? load_as<float, Count>(values, first, wanted)
                             : load_as<double, Count>(values, first, wanted);
  Kokkos::Array<double, Count> same{wanted != 0 ? values[0] : 0};
  ISOBLOCK_UNROLL
  for (int n = 1; n < Count; ++n) same[n] = same[0];
  return same;
}

/// What gives each leaf its mass: its volume times its weight.
struct Masses {
  TileValues const* weights;  ///< May be null.
  TileValues const* volumes;  ///< If null, a leaf's is its level's entry in `even_volumes`.
  double const* even_volumes;
};

/// What `SumPieces` multiplies masses by. Each is the number of its sums.
enum Terms : int {
  one_factor = 1,
  first_moments = 4,   ///< 1, and each of three factors.
  second_moments = 6,  ///< Each product of two of the three factors, less the verdicts' centroids.
};

/// Asks for sums over each piece of a batch. A leaf with no mass adds nothing, even if a factor is NaN.
template <Terms Count>
struct SumPieces : Batch {
  static constexpr int factor_count = Count == one_factor ? 1 : 3;

  LabelMap map;
  Masses masses;
  Kokkos::Array<TileValues const*, 3> factors;  ///< One that is null counts as 0.
  Verdict const* verdicts;
  Kokkos::Array<PieceSum*, Count> sums;  ///< One that is null is not wanted.
};

struct BoundPieces : Batch {
  LabelMap map;
  TileValues const* values;
  Extremes* extremes;

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, Shared& /*unused*/, int item) const {
    constexpr int at_once = Group::size == 1 ? 1 : 8;
    deal_runs(group, item, [&](Run run) {
      Extremes found;
      WordValues const line = values[item].along(run.word());
      for_each_stretch<at_once>(run, [&](int first, Word wanted) {
        auto const loaded = load<at_once>(line, first, wanted);
        ISOBLOCK_UNROLL
        for (int n = 0; n < at_once; ++n) {
          if ((wanted >> n & 1) != 0) found.cover(loaded[n]);
        }
      });
      extremes[map.first_piece(tiles[item]) + run.piece()].template cover<Group::size == 1>(found);
    });
  }
};

/// The columns of a clump's tally that its pieces hold, one column after another. The others before them come
/// from the shapes.
struct PieceColumns {
  std::int64_t pieces = 0;
  int first_extremes = 0;
  int first_sum = 0;
  int sums_end = 0;
  Extremes* all_extremes = nullptr;
  PieceSum* all_sums = nullptr;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Extremes* extremes(int n) const {
    return all_extremes + (n - first_extremes) * pieces;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION PieceSum* sums(int n) const {
    return all_sums + (n - first_sum) * pieces;
  }
};

/// Adds each piece to its clump, in two launches.
struct MergePieces {
  int const* piece_clumps;
  PieceColumns columns;
  Tallies clumps;
  bool adds;  ///< Otherwise it raises the tops, and covers the extremes.

  KOKKOS_FUNCTION void operator()(std::int64_t piece) const {
    int const clump = piece_clumps[piece];
    for (int n = columns.first_sum; n < columns.sums_end; ++n) {
      PieceSum const& from = columns.sums(n)[piece];
      ExactSum& to = clumps.sums(clump)[n];
      if (!adds) raise_to<false>(to.top, from.top);
      for (int bin = 0; adds && bin < bin_count; ++bin) {
        to.add_bin<false>(static_cast<std::int64_t>(to.top - from.top) + bin,
                          FixedSum::of_units(static_cast<std::int64_t>(from.bins[bin])));
      }
    }
    for (int n = columns.first_extremes; !adds && n < clumps.extreme_count; ++n)
      clumps.extremes(clump)[n].cover<false>(columns.extremes(n)[piece]);
  }
};

}  // namespace isoblock::detail::census
