#pragma once

#include <isoblock/bodies/detail/sum_pieces.hpp>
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
  Kokkos::Array<TileValues const*, 3> vectors;  ///< Null if nothing moves.
  double factor;                                ///< From a vector to the step along the axes.

  /// What is the same for all leaves of a level.
  struct Scales {
    double fineness;
    Point<3> ends;     ///< How many leaves each axis has.
    Point<3> factors;  ///< Of an even axis: from a vector to a step in leaves.
  };

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Scales scales_of(int level) const {
    auto const fineness = static_cast<double>(frame.fineness(level));
    Cell const ends = frame.counts(level);
    return {fineness, generate<3>([&](int a) { return static_cast<double>(ends[a]); }),
            generate<3>([&](int a) { return product(factor, fineness) / frame.axes[a].spacing; })};
  }

  /// Calls `visit(place, bit)` for each leaf of a run that came from a place in the domain. That is counted
  /// in the leaves of its own level, and not wrapped. Nothing comes through a wall.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_place(int item, TilePlace const& tile, Scales const& scales,
                                                  Run run, Visit const& visit) const {
    Cell const first = map.tiles.leaf(tile, run.start());
    auto const lines = generate<3>(
        [&](int a) { return vectors[a] != nullptr ? vectors[a][item].along(run.word()) : WordValues{}; });
    auto const vector_at = [&](int bit) {
      return generate<3>([&](int a) { return vectors[a] != nullptr ? lines[a][bit] : 0; });
    };
    Point<3> centre = generate<3>([&](int a) { return static_cast<double>(first[a]) + 0.5; });
    int const last = run.first_bit() + run.length() - 1;
    Point<3> next = vector_at(run.first_bit());
    ISOBLOCK_ROLLED
    for (int bit = run.first_bit(); bit <= last; ++bit) {
      Point<3> place = next;
      next = vector_at(least(bit + 1, last));  // It arrives while this leaf is looked up.
      bool is_found = true;
      ISOBLOCK_UNROLL
      for (int a = 0; a < 3; ++a) {
        LeafAxis const& axis = frame.axes[a];
        place[a] = axis.listed_step == 0 || place[a] == 0
                       ? centre[a] + product(place[a], scales.factors[a])
                       : LeafAxis::moved(axis, centre[a], scales.fineness, product(factor, place[a]));
        centre[a] += a == map.tiles.order.world[1] ? 1 : 0;
        if (place[a] >= 0 && place[a] < scales.ends[a]) continue;
        is_found = is_found && Kokkos::fabs(place[a]) < 0x1p31 && (axis.periodic || axis.has_walls);
        if (!axis.periodic) place[a] = place[a] < 0 ? 0 : scales.ends[a] - 0x1p-20;
      }
      if (is_found) visit(place, bit);
    }
  }
};

/// Bounds each tile's departure points.
struct BoundDepartures : Departures {
  Extremes* bounds;  ///< Three for each tile.

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, Shared& /*unused*/, int item) const {
    TilePlace const tile = map.tiles.places[tiles[item]];
    Scales const scales = scales_of(tile.level);
    Kokkos::Array<Extremes, 3> own{};
    deal_runs(group, item, [&](Run run) {
      for_each_place(item, tile, scales, run, [&](Point<3> const& place, int /*bit*/) {
        for (int a = 0; a < 3; ++a) own[a].cover(place[a]);
      });
    });
    for (int a = 0; a < 3; ++a)
      bounds[3 * std::int64_t{tiles[item]} + a].template cover<Group::size == 1>(own[a]);
  }
};

struct SumOverlaps : Departures {
  static constexpr int groups_per_core = 4;

  KnownLabels old;
  Masses masses;  ///< With no weights.
  int top;
  PairTable table;

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, Shared& /*unused*/, int item) const {
    TilePlace const tile = map.tiles.places[tiles[item]];
    Scales const scales = scales_of(tile.level);
    int const first_piece = map.first_piece(tiles[item]);
    double const even_volume = masses.volumes == nullptr ? masses.even_volumes[tile.level] : 0;
    KnownLabels::Cursor cursor;
    std::uint64_t key = 0;
    Slices slices(top);
    auto const hand_in = [&] {
      if (ExactSum* const sum = key != 0 ? table.find(key) : nullptr)
        sum->add_slices<Group::size == 1>(slices);
      slices = Slices(top);
    };
    deal_runs(group, item, [&](Run run) {
      for_each_place(item, tile, scales, run, [&](Point<3> const& place, int bit) {
        int const body = body_at(place, tile.level, scales, cursor);
        double const volume =
            masses.volumes != nullptr ? masses.volumes[item].along(run.word())[bit] : even_volume;
        if (body == no_body || !is_finite(volume)) return;
        if (std::uint64_t const next = PairSum::key_of(first_piece + run.piece(), body); next != key) {
          hand_in();
          key = next;
        }
        slices.add(volume);
      });
    });
    hand_in();
  }

  /// Leaves do not overlap, so the levels may be asked in any order. The likeliest is the leaf's own.
  KOKKOS_FORCEINLINE_FUNCTION int body_at(Point<3> const& place, int own_level, Scales const& scales,
                                          KnownLabels::Cursor& cursor) const {
    Cell const own = generate<3>([&](int a) {
      if (place[a] >= 0 && place[a] < scales.ends[a])
        return static_cast<std::int64_t>(static_cast<int>(place[a]));
      auto const end = static_cast<std::int64_t>(scales.ends[a]);
      return (static_cast<std::int64_t>(Kokkos::floor(place[a])) % end + end) % end;
    });
    Cell cell = own;
    int level = own_level;
    ISOBLOCK_ROLLED
    for (auto others = static_cast<Word>(old.levels()) & ~(Word{1} << level);; others ^= Word{1} << level) {
      int const body = old.label_at(cell, level, cursor);
      if (body != no_body || cursor.own.is_full || others == 0) return body;
      level = highest_bit(others);
      auto const ratio = static_cast<int>(frame.fineness(Kokkos::abs(level - own_level)));
      cell = generate<3>([&](int a) -> std::int64_t {
        if (level < own_level || a >= frame.dimension) return static_cast<int>(own[a]) / ratio;
        auto const within =
            static_cast<int>(product(place[a] - Kokkos::floor(place[a]), static_cast<double>(ratio)));
        return own[a] * ratio + least(within, ratio - 1);
      });
    }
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
