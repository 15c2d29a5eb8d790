#pragma once

#include <isoblock/bodies/detail/label_map.hpp>
#include <isoblock/bodies/detail/tallies.hpp>
#include <isoblock/detail/support/scramble.hpp>

// Looks up the old body at each leaf's departure point. Volumes are added up in a hash table for each piece
// and old body, and then in a second one for each new body and old body.
namespace isoblock::detail::census {

/// A sum for a pair of numbers that are not negative.
struct PairSum {
  std::uint64_t key = 0;  ///< 0 in a free slot.
  ExactSum sum;

  KOKKOS_FORCEINLINE_FUNCTION static std::uint64_t key_of(int first, int second) {
    return static_cast<std::uint64_t>(first) << 32U | (static_cast<std::uint64_t>(second) + 1);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int first() const { return static_cast<int>(key >> 32U); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int second() const {
    return static_cast<int>((key & 0xffffffffU) - 1);
  }
};

/// Sorts by key, and leaves one sum for each.
inline void merge_pairs(std::vector<PairSum>& pairs) {
  std::sort(pairs.begin(), pairs.end(), [](PairSum const& a, PairSum const& b) { return a.key < b.key; });
  std::size_t kept = 0;
  for (std::size_t n = 0; n < pairs.size(); ++n) {
    if (kept > 0 && pairs[kept - 1].key == pairs[n].key) {
      pairs[kept - 1].sum.merge(pairs[n].sum);
    } else {
      pairs[kept++] = pairs[n];
    }
  }
  pairs.resize(kept);
}

/// All its sums have one top, which they do not store.
struct PairTable {
  PairSum* slots;
  std::uint64_t size;      ///< A power of two.
  std::uint64_t* is_full;  ///< It is set if a pair found no room nearby.

  /// Or null.
  [[nodiscard]] KOKKOS_FUNCTION ExactSum* find(std::uint64_t key) const {
    constexpr std::uint64_t most_probes = 256;
    for (std::uint64_t first = scramble(key), n = 0; n < most_probes; ++n) {
      PairSum& slot = slots[(first + n) & (size - 1)];
      std::uint64_t held = peek(&slot.key);
      if (held == 0) held = Kokkos::atomic_compare_exchange(&slot.key, std::uint64_t{0}, key);
      if (held == 0 || held == key) return &slot.sum;
    }
    analysis::poke(is_full, std::uint64_t{1});
    return nullptr;
  }
};

/// Where a batch's leaves were at the time of the census before.
struct Departures : Batch {
  Frame frame;
  LabelMap map;
  Kokkos::Array<double*, 3> vectors;  ///< Null if nothing moves.
  double factor;                      ///< From a vector to the step along the axes.

  /// Counted in the leaves of its own level, and not wrapped. It is false if the leaf came from no place in
  /// the domain. Nothing comes through a wall.
  KOKKOS_FORCEINLINE_FUNCTION bool find(Cell const& leaf, std::int64_t fineness, std::int64_t at,
                                        Point<3>& place) const {
    bool found = true;
    place = {};
    ISOBLOCK_UNROLL
    for (int a = 0; a < 3; ++a) {
      if (a >= frame.dimension) break;
      LeafAxis const& axis = frame.axes[a];
      auto const end = static_cast<double>(axis.count(fineness));
      place[a] = axis.moved(leaf[a], static_cast<double>(fineness),
                            vectors[a] == nullptr ? 0 : product(factor, vectors[a][at]));
      found = found && Kokkos::fabs(place[a]) < 0x1p40;
      if (axis.periodic || (place[a] >= 0 && place[a] < end)) continue;
      found = found && axis.has_walls;
      place[a] = place[a] < 0 ? 0 : end - 0x1p-20;
    }
    return found;
  }
};

/// Bounds each tile's departure points.
struct BoundDepartures : Departures {
  Extremes* bounds;  ///< Three for each tile.

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, Shared& /*unused*/, int item) const {
    TilePlace const tile = map.tiles.places[tiles[item]];
    std::int64_t const fineness = frame.fineness(tile.level);
    Kokkos::Array<Extremes, 3> own{};
    deal_runs(group, item, [&](Run run) {
      Cell leaf = map.tiles.leaf(tile, run.start());
      std::int64_t at = first_value(item) + run.first_value();
      for (int n = 0; n < run.length();
           ++n, at += Run::value_step, leaf = stepped(leaf, map.tiles.order.world[1], 1)) {
        Point<3> place{};
        if (!find(leaf, fineness, at, place)) continue;
        for (int a = 0; a < 3; ++a) own[a].cover(place[a]);
      }
    });
    for (int a = 0; a < 3; ++a)
      bounds[3 * std::int64_t{tiles[item]} + a].template cover<Group::size == 1>(own[a]);
  }
};

struct SumOverlaps : Departures {
  static constexpr int groups_per_core = 4;

  KnownLabels old;
  double const* leaf_volumes;  ///< If null, a leaf's is its level's entry in `volumes`.
  double const* volumes;
  int top;
  PairTable table;

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, Shared& /*unused*/, int item) const {
    TilePlace const tile = map.tiles.places[tiles[item]];
    std::int64_t const fineness = frame.fineness(tile.level);
    KnownLabels::Cursor cursor;
    std::uint64_t key = 0;
    Slices slices(top);
    auto const hand_in = [&] {
      if (ExactSum* const sum = key != 0 ? table.find(key) : nullptr)
        sum->add_slices<Group::size == 1>(slices);
      slices = Slices(top);
    };
    deal_runs(group, item, [&](Run run) {
      Cell leaf = map.tiles.leaf(tile, run.start());
      std::int64_t at = first_value(item) + run.first_value();
      ISOBLOCK_ROLLED
      for (int n = 0; n < run.length();
           ++n, at += Run::value_step, leaf = stepped(leaf, map.tiles.order.world[1], 1)) {
        Point<3> place{};
        int const body =
            find(leaf, fineness, at, place) ? body_at(place, tile.level, fineness, cursor) : no_body;
        double const volume = leaf_volumes != nullptr ? leaf_volumes[at] : volumes[tile.level];
        if (body == no_body || !Kokkos::isfinite(volume)) continue;
        if (std::uint64_t const next = PairSum::key_of(map.first_piece(tiles[item]) + run.piece(), body);
            next != key) {
          hand_in();
          key = next;
        }
        slices.add(volume);
      }
    });
    hand_in();
  }

  /// Leaves do not overlap, so the levels may be asked in any order. The likeliest is the leaf's own.
  KOKKOS_FORCEINLINE_FUNCTION int body_at(Point<3> const& place, int own_level, std::int64_t fineness,
                                          KnownLabels::Cursor& cursor) const {
    ISOBLOCK_ROLLED
    for (auto levels = static_cast<Word>(old.levels()); levels != 0;) {
      int const level = (levels >> own_level & 1) != 0 ? own_level : highest_bit(levels);
      levels &= ~(Word{1} << level);
      std::int64_t const finer = frame.fineness(level - own_level);
      auto const coarser = static_cast<int>(frame.fineness(own_level - level));
      Cell cell{};
      ISOBLOCK_UNROLL
      for (int a = 0; a < 3; ++a) {
        cell[a] = static_cast<std::int64_t>(Kokkos::floor(product(place[a], static_cast<double>(finer))));
        std::int64_t const end = frame.axes[a].count(fineness * finer);
        if (cell[a] < 0 || cell[a] >= end)
          cell[a] = frame.axes[a].periodic ? (cell[a] % end + end) % end : end - 1;
        if (coarser != 1) cell[a] = static_cast<int>(cell[a]) / coarser;
      }
      if (int const body = old.label_at(cell, level, cursor); body != no_body) return body;
    }
    return no_body;
  }
};

/// The sums of `by_piece` for each new body, in no order. It waits, and is false if a table was too small.
template <class ExecutionSpace>
ISOBLOCK_LAUNCHER bool collect_overlaps(Scratch<ExecutionSpace>& scratch, PairTable const& by_piece,
                                        int const* piece_bodies, int top, std::vector<PairSum>& found) {
  ExecutionSpace const& exec = scratch.exec();
  auto const size = static_cast<std::int64_t>(by_piece.size);
  PairTable const by_body{zeroed<PairSum>(scratch, size), by_piece.size, by_piece.is_full};
  std::uint64_t* const count = by_piece.is_full + 1;
  analysis::for_each(
      exec, "isoblock::bodies::merge_overlaps", size, KOKKOS_LAMBDA(std::int64_t n) {
        PairSum const& pair = by_piece.slots[n];
        if (pair.key == 0) return;
        if (ExactSum* const sum = by_body.find(PairSum::key_of(piece_bodies[pair.first()], pair.second())))
          sum->add_sum<false>(pair.sum);
      });
  analysis::for_each(
      exec, "isoblock::bodies::list_overlaps", size, KOKKOS_LAMBDA(std::int64_t n) {
        PairSum pair = by_body.slots[n];
        pair.sum.top = static_cast<std::uint64_t>(top);
        if (pair.key != 0) by_piece.slots[Kokkos::atomic_fetch_add(count, std::uint64_t{1})] = pair;
      });
  std::vector<std::uint64_t> const report = analysis::download(exec, by_piece.is_full, 2);
  if (report[0] != 0) return false;
  std::vector<PairSum> const pairs =
      analysis::download(exec, by_piece.slots, static_cast<std::int64_t>(report[1]));
  found.insert(found.end(), pairs.begin(), pairs.end());
  return true;
}

}  // namespace isoblock::detail::census
