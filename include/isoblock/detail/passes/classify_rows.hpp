#pragma once

#include <isoblock/detail/passes/classify_words.hpp>

namespace isoblock::detail {

/// Classification for a host thread, in 2D and 3D. It takes one slice of several tiles in a row, so that it
/// streams through memory, and its inner loops vectorise along the contiguous axis.
template <class Sampled, int MostLevels>
struct ClassifyRows : Classification<Sampled, MostLevels> {
  using Base = Classification<Sampled, MostLevels>;
  static constexpr int Dim = Base::Dim;
  using S = Shape<Dim>;

  using Shared = NothingShared;
  static constexpr int most_tiles = 64;
  /// Lines read side by side: more streams for the prefetcher, and fewer updates of each word.
  static constexpr int lines_at_once = 4;
  using Strip = Kokkos::Array<Word, std::size_t{32} * most_tiles>;

  /// Tiles in a row of the grid, or 1 for a list.
  int row_tiles = 1;

  struct Strips {
    Kokkos::Array<Strip, MostLevels> at_most;
    Strip missing;
    Strip cap;
  };

  [[nodiscard]] KOKKOS_FUNCTION int parts_per_row() const { return divide_up(row_tiles, most_tiles); }

  [[nodiscard]] KOKKOS_FUNCTION int items() const {
    return (this->round.classified_end - this->round.classified_begin) / row_tiles * parts_per_row();
  }

  KOKKOS_FUNCTION void operator()(Solo /*unused*/, NothingShared& /*unused*/, int item) const {
    if (item == 0) this->clear_report();
    int const skipped = item % parts_per_row() * most_tiles;
    Tile<Dim> const tile =
        this->round.tiling.tile(this->round.classified_begin + item / parts_per_row() * row_tiles + skipped);
    int const tiles = least(most_tiles, row_tiles - skipped);
    TileFrame<Dim> const frame(tile, this->sampled.reader.order());
    Strips strips;  // NOLINT(cppcoreguidelines-pro-type-member-init): only the part in use is cleared
    for (int slice = 0; slice < S::slices; ++slice) {
      clear(strips, 32 * tiles);
      if (Dim == 2 || slice < tile.reach[Dim - 1])
        read(frame, slice, least(32 * tiles, tile.reach[0]), strips);
      for (int n = 0; n < tiles; ++n) store(tile, n, slice, strips);
    }
  }

  KOKKOS_FUNCTION void clear(Strips& strips, int width) const {
    for (int level_index = 0; level_index < MostLevels && this->has_level(level_index); ++level_index) {
      for (int x = 0; x < width; ++x) strips.at_most[level_index][x] = 0;
    }
    for (int x = 0; x < width; ++x) strips.missing[x] = strips.cap[x] = 0;
  }

  KOKKOS_FUNCTION void read(TileFrame<Dim> const& frame, int slice, int width, Strips& strips) const {
    int const height = least(word_bits, frame.tile.reach[1]);
    Local<Dim> at = S::sample(32 * slice, 0);
    for (int rows = 0; at[1] < height; at[1] += rows) {
      for (at[0] = 0; at[0] < width;) {
        Site<Dim> const site = this->sampled.locator.locate(frame, at);
        int const length = least(site.run[0], width - at[0]);
        rows = least(least(site.run[1], height - at[1]), lines_at_once);
        Word const bits = low_bits(rows) << at[1];
        if (site.kind >= SiteKind::sample) compare(frame, at, length, rows, strips);
        if (site.kind != SiteKind::sample) {
          Strip& marks = site.kind == SiteKind::cap ? strips.cap : strips.missing;
          for (int x = 0; x < length; ++x) marks[at[0] + x] |= bits;
        }
        at[0] += length;
      }
    }
  }

  KOKKOS_FUNCTION void compare(TileFrame<Dim> const& frame, Local<Dim> const& at, int length, int rows,
                               Strips& strips) const {
    // Where fewer lines are left, the last is read again and gets no bit.
    auto const line = [&](int row) {
      return this->sampled.reader.line(
          this->sampled.locator.locate(frame, stepped(at, 1, least(row, rows - 1))), frame.order.world[0]);
    };
    Kokkos::Array<decltype(line(0)), lines_at_once> const lines{line(0), line(1), line(2), line(3)};
    Kokkos::Array<Word, lines_at_once> bits{};
    for (int row = 0; row < rows; ++row) bits[row] = Word{1} << (at[1] + row);
    for (int level_index = 0; level_index < MostLevels && this->has_level(level_index); ++level_index) {
      compare_lines(lines, bits, this->thresholds[level_index].value, length,
                    &strips.at_most[level_index][at[0]], &strips.missing[at[0]]);
    }
  }

  template <class Lines, class T>
  KOKKOS_FUNCTION static void compare_lines(Lines const lines, Kokkos::Array<Word, lines_at_once> const bits,
                                            T threshold, int length, Word* __restrict__ at_most,
                                            Word* __restrict__ missing) {
    for (int x = 0; x < length; ++x) {
      Word low = 0;
      Word gone = 0;
      for (int row = 0; row < lines_at_once; ++row) {
        auto const sample = lines[row](x);
        Word const bit = bits[row];
        low |= number_of(sample) <= threshold ? bit : 0;
        gone |= is_missing(sample) ? bit : 0;
      }
      at_most[x] |= low;
      missing[x] |= gone;
    }
  }

  /// Stores the words of the `n`th tile from `first`.
  KOKKOS_FUNCTION void store(Tile<Dim> const& first, int n, int slice, Strips const& strips) const {
    Round<Dim> const& current = this->round;
    int const id = first.id + n;
    int const width = first.reach[0] - 32 * n;
    auto const column = static_cast<Word>(first.within_reach(S::sample(32 * slice, 0)));
    Kokkos::Array<Word, 32> present{};
    Word lost = 0;
    for (int x = 0; x < 32; ++x) {
      present[x] = (x < width ? column : 0) & ~strips.missing[32 * n + x];
      lost |= strips.missing[32 * n + x];
    }
    if (current.present != nullptr) {
      Word* const stored = current.present + current.word_slot(0, id, 32 * slice);
      for (int x = 0; x < 32; ++x) stored[x] = present[x];
    }
    for (int level_index = 0; level_index < MostLevels && this->has_level(level_index); ++level_index) {
      auto const threshold = this->thresholds[level_index];
      Word* const inside = current.inside + current.word_slot(level_index, id, 32 * slice);
      Word any_inside = 0;
      Word any_outside = 0;
      for (int x = 0; x < 32; ++x) {
        inside[x] =
            threshold.inside(strips.at_most[level_index][32 * n + x]) & present[x] & ~strips.cap[32 * n + x];
        any_inside |= inside[x];
        any_outside |= present[x] & ~inside[x];
      }
      // Only the first word lies on the tile's lower face along axis 0; the others can be summarised as one.
      int const word = 32 * slice;
      current.summaries[current.slot(level_index, id)].slices[slice] =
          Summary::of<Dim>(word, inside[0], present[0], present[0]) |
          Summary::of<Dim>(word + 1, any_inside, any_inside, any_inside) |
          Summary::of<Dim>(word + 1, 0, any_outside, any_outside) | (lost != 0 ? Summary::missing : 0);
    }
  }
};

}  // namespace isoblock::detail
