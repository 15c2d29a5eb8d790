#pragma once

#include <isoblock/bodies/detail/label_map.hpp>
#include <isoblock/bodies/detail/tallies.hpp>

// Leaves are added up for each piece, and pieces for each clump. So the threads that work on one giant body
// seldom wait for each other, and a host thread, which has a tile to itself, needs no atomics for leaves.
namespace isoblock::detail::census {

/// What the bits alone tell of a piece, in the storage axes of its tile.
struct PieceShape {
  std::uint64_t counts;   ///< Its leaves in 14 bits, and the sums of their indices in 17, 17 and 16.
  std::uint64_t spans;    ///< A bit for each index that it has along the first axis, and then the second.
  Word slices;            ///< The same along the third.
  Word first_complement;  ///< Of its first leaf's x, y and z within the tile, in 5 bits each.
  std::int64_t tile;
};

/// As an `ExactSum`, for at most a tile's terms.
struct PieceSum {
  std::uint64_t top;
  Kokkos::Array<std::uint64_t, bin_count> bins;
};

struct ShapePieces : Batch {
  LabelMap map;
  PieceShape* shapes;

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, Shared& /*unused*/, int item) const {
    constexpr bool alone = Group::size == 1;
    int const tile = tiles[item];
    PieceShape* const of_tile = shapes + map.first_piece(tile);
    Local<3> const shifts = generate<3>([&](int s) { return 5 * map.tiles.order.world[s]; });
    for (int n = map.first_piece(tile) + group.rank; n < map.first_piece(tile + 1); n += Group::size)
      shapes[n].tile = tile;
    deal_runs(group, item, [&](Run run) {
      PieceShape& shape = of_tile[run.piece()];
      Local<3> const at = run.start();
      auto const length = static_cast<std::uint64_t>(run.length());
      std::uint64_t const along = length * (2 * static_cast<std::uint64_t>(at[1]) + length - 1) / 2;
      add_to<alone>(shape.counts, length | (length * at[0]) << 14U | along << 31U | (length * at[2]) << 48U);
      set_bits_in<alone>(shape.spans, std::uint64_t{1} << at[0] | ((std::uint64_t{1} << length) - 1)
                                                                      << (32 + at[1]));
      set_bits_in<alone>(shape.slices, Word{1} << at[2]);
      raise_to<alone>(shape.first_complement,
                      ~static_cast<Word>(at[0] << shifts[0] | at[1] << shifts[1] | at[2] << shifts[2]));
    });
  }
};

/// Sums, for each piece, each leaf's mass times up to two factors. A leaf with no mass adds nothing, even if
/// a factor is NaN.
struct SumPieces : Batch {
  LabelMap map;
  double const* masses;  ///< If null, a leaf's is its level's entry in `volumes`, and there is one factor.
  double const* volumes;
  double const* factor;
  double const* second_factor;
  PieceSum* sums;

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, Shared& /*unused*/, int item) const {
    if (masses == nullptr) {
      double const volume = volumes[map.tiles.places[tiles[item]].level];
      double const* const factors = factor;
      return add_up(group, item, [=](std::int64_t at) { return product(volume, factors[at]); });
    }
    add_up(group, item, [&](std::int64_t at) {
      double term = masses[at];
      if (term == 0 || factor == nullptr) return term;
      term = product(term, factor[at]);
      return second_factor == nullptr ? term : product(term, second_factor[at]);
    });
  }

  template <class Group, class Term>
  KOKKOS_FORCEINLINE_FUNCTION void add_up(Group const& group, int item, Term const& term) const {
    constexpr bool alone = Group::size == 1;
    PieceSum* const of_tile = sums + map.first_piece(tiles[item]);
    std::int64_t const first = first_value(item);
    deal_runs(group, item, [&](Run run) {
      std::uint64_t largest = 0;
      std::int64_t at = first + run.first_value();
      for (int n = 0; n < run.length(); ++n, at += Run::value_step)
        largest = greatest(largest, magnitude_bits(term(at)));
      raise_to<alone>(of_tile[run.piece()].top, static_cast<std::uint64_t>(top_for(largest)));
    });
    group.sync();
    deal_runs(group, item, [&](Run run) {
      PieceSum& sum = of_tile[run.piece()];
      Slices slices(static_cast<int>(peek(&sum.top)));
      std::int64_t at = first + run.first_value();
      for (int n = 0; n < run.length(); ++n, at += Run::value_step) slices.add(term(at));
      for (int n = 0; n < bin_count; ++n)
        add_to<alone>(sum.bins[n], static_cast<std::uint64_t>(slices.units(n)));
    });
  }
};

struct BoundPieces : Batch {
  LabelMap map;
  double const* values;
  Extremes* extremes;

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, Shared& /*unused*/, int item) const {
    deal_runs(group, item, [&](Run run) {
      Extremes found;
      std::int64_t at = first_value(item) + run.first_value();
      for (int n = 0; n < run.length(); ++n, at += Run::value_step) found.cover(values[at]);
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
  Frame frame;
  TileSet tiles;
  int const* piece_clumps;
  PieceShape const* shapes;  ///< May be null.
  PieceColumns columns;
  Tallies clumps;
  bool adds;  ///< Otherwise it raises the tops, and does all else.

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
    if (adds || shapes == nullptr || shapes[piece].counts == 0) return;
    for (int n = columns.first_extremes; n < clumps.extreme_count; ++n)
      clumps.extremes(clump)[n].cover<false>(columns.extremes(n)[piece]);
    add_shape(shapes[piece], clump);
  }

  KOKKOS_FUNCTION void add_shape(PieceShape const& shape, int clump) const {
    TilePlace const& tile = tiles.places[shape.tile];
    Cell const origin = tiles.leaf(tile, {});
    auto const leaves = static_cast<std::int64_t>(shape.counts & 0x3fff);
    Word const first = ~shape.first_complement;
    TallyHead& head = clumps.head(clump);
    add_to<false>(head.leaves, static_cast<std::uint64_t>(leaves));
    raise_to<false>(
        head.first_complement,
        ~frame.leaf_id(generate<3>([&](int a) { return origin[a] + (first >> 5 * a & 31); }), tile.level));

    auto const spans = tiles.order.to_world(Kokkos::Array<Word, 3>{
        static_cast<Word>(shape.spans), static_cast<Word>(shape.spans >> 32U), shape.slices});
    auto const fineness = static_cast<double>(frame.fineness(tile.level));
    ISOBLOCK_UNROLL
    for (int a = 0; a < 3; ++a) {
      if (columns.first_extremes == 0 || a >= frame.dimension) break;
      Extremes box;
      box.cover(frame.axes[a].face(origin[a] + lowest_bit(spans[a]), fineness));
      box.cover(frame.axes[a].face(origin[a] + highest_bit(spans[a]) + 1, fineness));
      clumps.extremes(clump)[a].cover<false>(box);
    }
    if (columns.first_sum == 0) return;

    // Volumes count the finest level's cells, and positions its half cells.
    auto const indices = tiles.order.to_world(Kokkos::Array<std::uint64_t, 3>{
        shape.counts >> 14U & 0x1ffff, shape.counts >> 31U & 0x1ffff, shape.counts >> 48U});
    std::int64_t const width = frame.fineness(frame.finest - tile.level);
    std::int64_t const volume = width * width * (frame.dimension == 3 ? width : 1);
    auto const add_whole = [&](int n, std::int64_t units) {
      ExactSum& sum = clumps.sums(clump)[n];
      raise_to<false>(sum.top, std::uint64_t{whole_top});
      sum.add_bin<false>(0, FixedSum::of_units(units));
    };
    add_whole(0, leaves * volume);
    ISOBLOCK_UNROLL
    for (int a = 0; a < 3; ++a) {
      if (a < frame.dimension)
        add_whole(1 + a, (leaves * (2 * origin[a] + 1) + 2 * static_cast<std::int64_t>(indices[a])) * width *
                             volume);
    }
  }
};

}  // namespace isoblock::detail::census
