#pragma once

#include <isoblock/detail/backend/bit_list.hpp>
#include <isoblock/detail/field/tile_edge.hpp>
#include <isoblock/detail/passes/array_walk.hpp>
#include <isoblock/detail/passes/tile_counts.hpp>
#include <isoblock/detail/passes/tile_items.hpp>
#include <isoblock/detail/passes/word_reader.hpp>

namespace isoblock::detail {

/// Whether classification can count and park. It reads the samples above a tile as well as their own tile
/// does, and only samples in memory are sure to be the same both times.
template <class ExecutionSpace, class Sampled>
inline constexpr bool can_park =
    may_run_teams<ExecutionSpace>&& Sampled::dimension == 3 && is_in_memory<Sampled>;

/// A whole word where its samples fit the registers, and are likely to have one supplier.
template <class Sampled>
inline constexpr int park_batch = Sampled::is_one_block &&
                                          sizeof(typename Sampled::reader_type::value_type) <= 4
                                      ? 32
                                      : 16;

/// Classification for one level with a group for each tile, and a thread for each of the rows that its cells
/// touch. So the group can also count, and work out each vertex while its samples are at hand.
template <class Sampled>
struct ClassifyAndPark : WordReader<Sampled, 1, park_batch<Sampled>> {
  using S = Shape<3>;
  using Sample = typename Sampled::reader_type::value_type;
  static constexpr int threads = sizes::park_threads;
  static constexpr int groups_per_core = sizes::park_resident / threads;
  /// A tile of larger samples would not fit in 48 kB. They come from the cache instead.
  static constexpr bool keeps_samples = sizeof(Sample) <= 4;
  static constexpr int pitch = S::plane_rows;

  struct Shared {
    union {
      TileBits<3> bits;  ///< Until the tile has been counted.
      BitList<2048> edges;
    };
    TileTable<Sampled> table;
    ParkedRange range;
    Kokkos::Array<Sample, keeps_samples ? pitch * S::rows : 1> samples;
  };

  double level;
  ArrayWalk<Sample> walk;  ///< Only for a field in one array.

  [[nodiscard]] KOKKOS_FUNCTION int items() const {
    return Sampled::is_one_block ? walk.items : this->round.end;
  }

  /// Its id may be beyond the last.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Tile<3> tile_of(int item) const {
    Tiling<3> const& tiling = this->round.tiling;
    return Sampled::is_one_block ? walk.tile(tiling, item) : tiling.tile(item);
  }

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, Shared& shared, int item) const {
    Round<3> const& current = this->round;
    if (item == 0 && group.rank == 0) this->clear_report();
    SampledTile<Sampled> const tile(this->sampled, tile_of(item), shared.table);
    int const id = tile.frame.tile.id;
    if (!Sampled::is_one_block || !keeps_samples) tile.fill_lines(group);
    if constexpr (Sampled::is_one_block) prefetch_tile(FromTheEnd<Group>(group), item + sizes::park_ahead);
    if (id >= current.end) return;
    if constexpr (!Sampled::is_one_block) group.sync();
    Word flags = 0;
    ISOBLOCK_ROLLED
    for (int n = group.rank; n < S::rows; n += Group::size) flags |= classify_row(tile, n, shared);
    flags = group.or_of_all(flags);

    TileState state{};
    if (Summary::sides(flags, 0) == (Summary::inside | Summary::outside)) {
      tile.fill_coordinates(FromTheEnd<Group>(group));  // Those threads have no word to count.
      // Beside missing data, some edges may belong to no cell. `Count` sees to those tiles.
      TileCounts<3, Group> const counts(group, shared.bits, current, id,
                                        (flags & has_gaps) == 0 && current.tiling.owns_all(id),
                                        [](auto const& edges, int /*word*/) { return edges; });
      if (group.rank == Group::size - 1) shared.range = current.parking.take(counts.vertices());
      counts.store_anchors(current.anchors + std::int64_t{id} * S::words);
      state.vertices = counts.vertices();
      state.simplices = counts.simplices();
      state.parked = park(group, tile, counts, shared);
    }
    if (group.rank != 0) return;
    current.states[id] = state;
    // The flags are of all its rows already, so the tiles below need none for its lower faces.
    current.summaries[id] = {{flags & ~has_gaps}};
  }

 private:
  using Words = typename WordReader<Sampled, 1, park_batch<Sampled>>::Words;
  /// Beside the flags of a `Summary`: some row lacks a sample, if only beyond the grid.
  static constexpr Word has_gaps = Summary::missing << 1;

  /// Keeps memory busy while groups compute. A thread asks for one cache line of each plane. Blocks lose by
  /// it, as finding the lines takes too long.
  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_tile(Group const& group, int item) const {
    constexpr int width = least<int>(S::extent(0), cache_line / sizeof(Sample));
    Local<3> const at{group.rank / 32 * width, group.rank % 32, 0};
    if (at[0] >= S::extent(0) || item >= items()) return;
    Tile<3> const tile = tile_of(item);
    if (tile.id >= this->round.end || at[0] >= tile.reach[0] || at[1] >= tile.reach[1]) return;
    StridedLine<Sample> const planes{walk.sample(tile, at), walk.strides[2]};
    ISOBLOCK_UNROLL
    for (int n = 0; n < S::slices; ++n) {
      if (n < tile.reach[2]) prefetch(planes, n);
    }
  }

  /// A word's samples and the one after them.
  struct Row {
    Words words;
    Sample last{};
    SiteKind last_kind = SiteKind::absent;
    Word expected = all_bits;  ///< The word's samples that lie within the grid.
  };

  template <class Keep>
  KOKKOS_FORCEINLINE_FUNCTION Row read_row(SampledTile<Sampled> const& tile, Local<3> const& first,
                                           Keep const& keep) const {
    TileFrame<3> const& frame = tile.frame;
    Row row;
    if constexpr (Sampled::is_one_block) {
      Local<3> const& reach = frame.tile.reach;
      auto const line = walk.line(frame.tile, first);
      if (first[0] >= reach[0] || first[2] >= reach[2]) {
        row.expected = 0;
      } else if (reach[1] > word_bits) {
        row.last = line(word_bits);
        row.last_kind = SiteKind::sample;
        this->template read_run<1>(line, 0, word_bits, all_bits, keep, row.words);
      } else {
        row.expected = low_bits(reach[1]);
        this->template read_run<1>(line, 0, reach[1], all_bits, keep, row.words);
      }
    } else {
      auto const run_from = [&](int bit) {
        return tile.table.lines.run(this->sampled, frame, stepped(first, S::bit_axis, bit), S::bit_axis);
      };
      auto const after = run_from(word_bits);
      row.last_kind = after.kind;
      if (after.kind >= SiteKind::sample) row.last = after.line(0);
      ISOBLOCK_ROLLED
      for (int begin = 0; begin < word_bits;) {
        auto const run = run_from(begin);
        if (run.kind == SiteKind::cap) row.words.cap |= low_bits(run.length) << begin;
        if (run.kind >= SiteKind::sample)
          this->template read_run<1>(run.line, begin, run.length, all_bits, keep, row.words);
        begin += run.length;
      }
    }
    keep(word_bits, row.last);
    return row;
  }

  /// Keeps the bits of the `n`th row, and gives their flags.
  KOKKOS_FORCEINLINE_FUNCTION Word classify_row(SampledTile<Sampled> const& tile, int n,
                                                Shared& shared) const {
    Round<3> const& current = this->round;
    // The tile's own words and the plane above, and then the end of each plane.
    constexpr int in_planes = S::words + 32;
    Local<3> const first = n < in_planes ? S::sample(n, 0) : Local<3>{32, 0, n - in_planes};
    Row const row = read_row(tile, first, [&](int bit, Sample sample) {
      if (keeps_samples) shared.samples[place_of(first) + bit * pitch] = sample;
    });

    auto const& threshold = this->thresholds[0];
    Word const inside = threshold.inside(row.words.at_most[0]) & row.words.present & ~row.words.cap;
    Word const has_last = row.last_kind >= SiteKind::sample ? 1 : 0;
    Word const last_is_there = is_missing(row.last) ? 0 : has_last;
    Word const last_inside = row.last_kind == SiteKind::cap
                                 ? 0
                                 : threshold.inside(row.last <= threshold.value ? 1 : 0) & last_is_there;
    // With no room to note a NaN, emission takes it as outside, and the counts must agree. The call is
    // repeated.
    Word const present = current.present != nullptr ? row.words.present : row.expected;
    Word const last_present = current.present != nullptr ? last_is_there : has_last;
    shared.bits.inside[first[0] + pitch * first[2]] = inside | WordPair{last_inside} << word_bits;
    shared.bits.present[first[0] + pitch * first[2]] = present | WordPair{last_present} << word_bits;
    Word const flags = ((inside | last_inside) != 0 ? Summary::inside : 0) |
                       (((present ^ inside) | (last_present ^ last_inside)) != 0 ? Summary::outside : 0) |
                       (present != all_bits || last_present == 0 ? has_gaps : 0);
    if (n >= S::words) return flags;
    std::int64_t const slot = std::int64_t{tile.frame.tile.id} * S::words + n;
    current.inside[slot] = inside;
    if (current.present != nullptr) current.present[slot] = present;
    return flags | (row.words.present != row.expected ? Summary::missing : 0);
  }

  KOKKOS_FORCEINLINE_FUNCTION static int place_of(Local<3> const& at) {
    return at[0] + pitch * (at[1] + pitch * at[2]);
  }

  /// Lists the crossed edges, and works out their vertices with a thread for each.
  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION ParkedRange park(Group const& group, SampledTile<Sampled> const& tile,
                                               TileCounts<3, Group> const& counts, Shared& shared) const {
    Parking const& parking = this->round.parking;
    if (parking.capacity == 0) return {0, 0};
    for (int done = 0;; done += shared.edges.window) {
      counts.for_each_run([&](int word, int axis, Word edges, int end) {
        shared.edges.put(edges, TileItem::of(word, axis).code, end - done);
      });
      group.sync();
      ParkedRange const range = shared.range;
      std::int64_t const first = range.first() + done;
      int const count = least(range.count - done, int{shared.edges.window});
      ISOBLOCK_ROLLED
      for (int n = group.rank; n < count; n += Group::size) {
        TileItem const item{shared.edges[n]};
        TileEdge<Sampled> const edge{tile, S::sample(item.word(), item.bit()), item.axis()};
        double const weight = crossing_weight(samples_of(edge, shared), level);
        parking.edges[first + n] = static_cast<std::uint16_t>(item.code);
        if (parking.weights != nullptr) {
          parking.weights[first + n] = weight;
        } else {
          parking.coordinates[first + n] = static_cast<float>(edge.place_along(weight));
        }
      }
      if (done + shared.edges.window >= range.count) return range;
      group.sync();
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static Kokkos::Array<Sample, 2> samples_of(TileEdge<Sampled> const& edge,
                                                                         Shared const& shared) {
    if constexpr (keeps_samples) {
      Sample const* const lower = shared.samples.data() + place_of(edge.at);
      return {lower[0], lower[edge.storage_axis == 0 ? 1 : edge.storage_axis == 1 ? pitch : pitch * pitch]};
    } else {
      return edge.samples();
    }
  }
};

/// The round must be the call's only one, and have one level.
template <class ExecutionSpace, class Sampled>
void classify_and_park(Queue<ExecutionSpace> const& queue, Classification<Sampled, 1> const& common,
                       double level) {
  ClassifyAndPark<Sampled> kernel{{common}, level, {}};
  if constexpr (Sampled::is_one_block) kernel.walk = decltype(kernel.walk)::of(common.sampled, common.round);
  launch_on_teams("isoblock::classify", queue.exec, kernel, kernel.items(), queue.shape.classify_waves);
}

}  // namespace isoblock::detail
