#pragma once

#include <isoblock/detail/domain/subtiles.hpp>
#include <isoblock/detail/passes/word_reader.hpp>

namespace isoblock::detail {

/// The samples that a thread fetches at once.
template <class Sampled, bool BySubtiles, class Reader = typename Sampled::reader_type>
inline constexpr int word_batch = BySubtiles ? least(Reader::batch, Subtiles<Sampled::dimension>::bits)
                                             : Reader::batch;

/// Classification with one thread for each word. Threads next to each other read samples next to each other.
template <class Sampled, int MostLevels, bool BySubtiles>
struct ClassifyWords : WordReader<Sampled, MostLevels, word_batch<Sampled, BySubtiles>, BySubtiles> {
  using Reader = typename Sampled::reader_type;
  static constexpr int Dim = Sampled::dimension;
  using S = Shape<Dim>;
  using Words = typename WordReader<Sampled, MostLevels, word_batch<Sampled, BySubtiles>, BySubtiles>::Words;

  static constexpr int words_per_item = 256;
  static constexpr int threads = BySubtiles            ? (Dim == 3 ? sizes::subtile_threads : words_per_item)
                                 : Reader::is_computed ? sizes::computed_threads
                                                       : sizes::stored_threads;
  static constexpr int groups_per_core =
      (Reader::is_computed ? sizes::computed_resident : sizes::stored_resident) / threads;

  static constexpr int slices_per_item = words_per_item / word_bits;
  /// A bundle's items go through the first slice of all its tiles, then through the second, and so on.
  static constexpr int bundle_tiles = Dim < 3                             ? slices_per_item
                                      : Reader::is_computed || BySubtiles ? 1
                                                                          : sizes::stored_bundle;
  static constexpr int bundle_items = bundle_tiles * S::slices / slices_per_item;
  /// The summaries of an item's slices, for a group that must combine them in memory.
  using Shared = Kokkos::Array<Kokkos::Array<Word, slices_per_item>, MostLevels>;

  std::uint8_t const* subtiles = nullptr;

  [[nodiscard]] KOKKOS_FUNCTION int items_for(int end) const {
    return greatest(1, divide_up(end - this->round.classified_begin, int{bundle_tiles}) * bundle_items);
  }
  [[nodiscard]] KOKKOS_FUNCTION int items() const {
    return items_for(this->round.actual(this->round.classified_end));
  }

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, Shared& flags, int item) const {
    Round<Dim> const& current = this->round;
    if (item == 0 && group.rank == 0) this->clear_report();
    int const end = current.actual(current.classified_end);
    // Of the item's `n`th slice: the tile, and which of the tile's slices it is.
    auto const in_bundle = [&](int n) {
      return static_cast<Word>(item) % bundle_items * slices_per_item + n;
    };
    auto const tile_of = [&](int n) {
      return current.classified_begin + item / bundle_items * bundle_tiles +
             static_cast<int>(in_bundle(n) % bundle_tiles);
    };
    auto const slice_of = [&](int n) { return Dim < 3 ? 0 : static_cast<int>(in_bundle(n) / bundle_tiles); };
    auto const summary = [&](int level_index, int n) -> Word& {
      return current.summaries[current.slot(level_index, tile_of(n))].slices[slice_of(n)];
    };
    if constexpr (!Group::has_lane_operations) {
      for (int n = group.rank; n < MostLevels * slices_per_item; n += Group::size)
        flags[n / slices_per_item][n % slices_per_item] = 0;
      group.sync();
    }
    ISOBLOCK_ROLLED
    for (int word = group.rank; word < words_per_item && tile_of(word >> 5) < end; word += Group::size) {
      int const slice = word >> 5;
      int const lane = (Group::size < word_bits ? word : group.rank) & 31;
      classify(group, current.tiling.tile(tile_of(slice)), slice_of(slice), lane,
               [&](int level_index, Word found) {
                 if constexpr (Group::has_lane_operations) {
                   found = group.or_of_lanes(found);
                   if (lane == 0) summary(level_index, slice) = found;
                 } else if constexpr (Group::size == 1) {
                   flags[level_index][slice] |= found;
                 } else {
                   Kokkos::atomic_or(&flags[level_index][slice], found);
                 }
               });
    }
    if constexpr (!Group::has_lane_operations) {
      group.sync();
      for (int n = group.rank; n < current.level_count * slices_per_item; n += Group::size) {
        int const slice = n % slices_per_item;
        if (tile_of(slice) < end) summary(n / slices_per_item, slice) = flags[n / slices_per_item][slice];
      }
    }
  }

  /// Stores one word's bits, and calls `summarise(level_index, its Summary)`.
  template <class Group, class Summarise>
  KOKKOS_FORCEINLINE_FUNCTION void classify([[maybe_unused]] Group const& group, Tile<Dim> const& tile,
                                            int slice, int lane, Summarise const& summarise) const {
    // In 1D a word is contiguous. So 32 threads read across the words where they can transpose their bits.
    constexpr bool across = Dim == 1 && Group::has_lane_operations;
    Round<Dim> const& current = this->round;
    int const word = BySubtiles ? Subtiles<Dim>::word(slice, lane) : 32 * slice + lane;
    Word const expected = static_cast<Word>(tile.within_reach(S::sample(word, 0)));
    Word wanted = across ? low_bits(divide_up(tile.reach[0] - lane, 32)) : expected;
    if constexpr (BySubtiles)
      wanted &= Subtiles<Dim>::kept_bits(subtiles, tile.id, slice, Dim == 1 && !across ? lane : -1);

    constexpr int step = across ? 32 : 1;
    Words const words = read<step>(tile, across ? S::sample(0, lane) : S::sample(word, 0), wanted);
    Word present = words.present;
    if constexpr (across) present = group.transpose(present);
    if (current.present != nullptr) current.present[current.word_slot(0, tile.id, word)] = present;
    ISOBLOCK_UNROLL
    for (int level_index = 0; level_index < MostLevels; ++level_index) {
      if (!this->has_level(level_index)) break;
      Word inside =
          this->thresholds[level_index].inside(words.at_most[level_index]) & words.present & ~words.cap;
      if constexpr (across) inside = group.transpose(inside);
      current.inside[current.word_slot(level_index, tile.id, word)] = inside;
      summarise(level_index, Summary::of<Dim>(word, inside, present, expected));
    }
  }

  /// Reads the `wanted` ones of 32 samples, `Step` apart, from `first` on.
  template <int Step>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Words read(Tile<Dim> const& tile, Local<Dim> const& first,
                                                       Word wanted) const {
    Words words;
    if (wanted == 0) return words;
    Reader const& reader = this->sampled.reader;
    TileFrame<Dim> const frame(tile, reader.order());
    int const end = highest_bit(wanted) + 1;
    for (int begin = 0; begin < end;) {
      Site<Dim> const site = this->sampled.locator.locate(frame, stepped(first, S::bit_axis, begin * Step));
      int const length =
          Sampled::is_one_block ? end - begin : least(divide_up(site.run[S::bit_axis], Step), end - begin);
      if (site.kind >= SiteKind::sample) {
        if (site.kind == SiteKind::cap) words.cap |= low_bits(length) << begin;
        this->template read_run<Step>(
            reader.line(site, frame.order.world[S::bit_axis]), begin, length, wanted,
            [](int /*bit*/, auto /*sample*/) {}, words);
      }
      begin += length;
    }
    return words;
  }
};

}  // namespace isoblock::detail
