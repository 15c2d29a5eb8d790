#pragma once

#include <isoblock/detail/passes/classify_words.hpp>
#include <isoblock/detail/passes/host/compare_lines.hpp>

namespace isoblock::detail {

/// Classification for a host thread. It takes one slice of several tiles in a row, so that it streams through
/// memory, and its inner loops vectorise along the contiguous axis.
template <class Sampled, int MostLevels>
struct ClassifyRows : Classification<Sampled, MostLevels> {
  using Base = Classification<Sampled, MostLevels>;
  static constexpr int Dim = Base::Dim;
  using S = Shape<Dim>;

  using Shared = NothingShared;
  static constexpr int most_tiles = Dim == 1 ? 1 : 64;
  using Strip = Kokkos::Array<Word, std::size_t{32} * most_tiles>;

  struct Strips {
    Kokkos::Array<Strip, MostLevels> at_most;
    Strip missing;
    Strip cap;
  };

  /// Samples of one slice that lie in one block, and may span several tiles.
  struct Patch {
    Site<Dim> site;
    int x;
    int y;
    int length;
    int lines;
  };

  /// The patches of a row of tiles.
  struct Patches {
    Kokkos::Array<Patch, Sampled::is_one_block ? 1 : 64> list;
    int count;
    int end_slice;  ///< Up to which they go on in the same blocks.
  };

  /// A row of a grid, or an equal part of one. A short list goes in shorter pieces, so that all threads get
  /// some.
  [[nodiscard]] KOKKOS_FUNCTION int tiles_per_item() const {
    Round<Dim> const& current = this->round;
    if (Dim == 1 || current.tiling.records != nullptr)
      return least(64, 1 + (current.classified_end - current.classified_begin) / 128);
    return divide_up(current.tiling.tiles[0], divide_up(current.tiling.tiles[0], int{most_tiles}));
  }

  [[nodiscard]] KOKKOS_FUNCTION int items() const {
    return divide_up(this->round.classified_end - this->round.classified_begin, tiles_per_item());
  }

  KOKKOS_FUNCTION void operator()(Solo /*unused*/, NothingShared& /*unused*/, int item) const {
    if (item == 0) this->clear_report();
    int const begin = this->round.classified_begin + item * tiles_per_item();
    int const end = begin + least(tiles_per_item(), this->round.classified_end - begin);
    Strips strips;    // NOLINT(cppcoreguidelines-pro-type-member-init): only the part in use is cleared
    Patches patches;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    for (int id = begin, tiles = 0; id < end; id += tiles) {
      Tile<Dim> const tile = this->round.tiling.tile(id);
      tiles = Dim == 1 ? 1 : tiles_in_row(tile, end - id);
      patches.end_slice = 0;
      for (int slice = 0; slice < S::slices; ++slice) {
        clear(strips, 32 * tiles);
        if constexpr (Dim == 1) {
          read_line(tile, strips);
        } else if (Dim == 2 || slice < tile.reach[Dim - 1]) {
          read(tile, slice, least(32 * tiles, tile.reach[0]), patches, strips);
        }
        for (int n = 0; n < tiles; ++n) store(tile, n, slice, strips);
      }
    }
  }

  /// The frame of the `n`th tile in a row.
  [[nodiscard]] KOKKOS_FUNCTION TileFrame<Dim> frame_of(Tile<Dim> tile, int n) const {
    tile.id += n;
    tile.place[0] += n;
    tile.reach[0] -= n * S::extent(0);
    return {tile, this->sampled.reader.order()};
  }

  [[nodiscard]] ISOBLOCK_STAGE Site<Dim> locate(Tile<Dim> const& first, Local<Dim> at) const {
    int const n = at[0] / S::extent(0);
    at[0] %= S::extent(0);
    return this->sampled.locator.locate(frame_of(first, n), at);
  }

  /// How many tiles from `first` on follow each other in memory. A small block is better read tile by tile.
  [[nodiscard]] KOKKOS_FUNCTION int tiles_in_row(Tile<Dim> const& first, int most) const {
    Tiling<Dim> const& tiling = this->round.tiling;
    if (tiling.records == nullptr) return least(most, tiling.tiles[0] - first.place[0]);
    auto const block_at = [&](int x) { return locate(first, {x}).block; };
    int tiles = 1;
    while (tiles < most &&
           tiling.records[first.id + tiles - 1].around[S::around_index({1})] == first.id + tiles &&
           block_at(32 * tiles - 1) == block_at(32 * tiles) &&
           (tiles == 1 || block_at(32 * tiles - 32) == block_at(32 * tiles)))
      ++tiles;
    return tiles;
  }

  KOKKOS_FUNCTION void clear(Strips& strips, int width) const {
    for (int level_index = 0; level_index < MostLevels && this->has_level(level_index); ++level_index) {
      for (int x = 0; x < width; ++x) strips.at_most[level_index][x] = 0;
    }
    for (int x = 0; x < width; ++x) strips.missing[x] = strips.cap[x] = 0;
  }

  KOKKOS_FUNCTION void read_line(Tile<Dim> const& tile, Strips& strips) const {
    int const length = least(tile.reach[0], S::extent(0));
    int const words = divide_up(length, word_bits);
    for (int level_index = 0; level_index < MostLevels && this->has_level(level_index); ++level_index) {
      host::SampleFlags flags;  // NOLINT(cppcoreguidelines-pro-type-member-init)
      for (int x = 0, run = 0; x < length; x += run) {
        Site<Dim> const site = locate(tile, {x});
        run = least(site.run[0], length - x);
        if (site.kind < SiteKind::sample) {
          flags.set(x, run, flags.missing);
        } else {
          flags.compare(this->sampled.reader.line(site, 0), this->thresholds[level_index].value, x, run,
                        site.kind == SiteKind::cap ? flags.cap : 0);
        }
      }
      flags.set(length, word_bits * words - length, 0);
      flags.pack(flags.at_most, words, strips.at_most[level_index].data());
      flags.pack(flags.missing, words, strips.missing.data());
      flags.pack(flags.cap, words, strips.cap.data());
    }
  }

  KOKKOS_FUNCTION void read(Tile<Dim> const& first, int slice, int width, Patches& patches,
                            Strips& strips) const {
    if (slice >= patches.end_slice) find_patches(first, slice, width, patches, strips);
    int const up = this->sampled.reader.order().world[Dim - 1];
    for (int n = 0; n < patches.count; ++n) {
      Patch& patch = patches.list[n];
      mark(patch, strips);
      ++patch.site.index[up];
      ++patch.site.global[up];
    }
  }

  /// Those that the list has no room for are marked at once.
  KOKKOS_FUNCTION void find_patches(Tile<Dim> const& first, int slice, int width, Patches& patches,
                                    [[maybe_unused]] Strips& strips) const {
    int const height = least(word_bits, first.reach[1]);
    Local<Dim> at = S::sample(32 * slice, 0);
    patches.count = 0;
    patches.end_slice = S::slices;
    if constexpr (Sampled::is_one_block) {
      patches.list[patches.count++] = {locate(first, at), 0, 0, width, height};
    } else {
      Kokkos::Array<std::uint8_t, word_bits>
          latest{};  // One more than the last patch that starts at each line.
      for (int start = 0; start < width; start += 32) {
        int const end = least(start + 32, width);
        Patch patch{};
        for (at[1] = 0; at[1] < height; at[1] += patch.lines) {
          for (at[0] = start; at[0] < end; at[0] += patch.length) {
            Site<Dim> const site = locate(first, at);
            patch = {site, at[0], at[1], least(site.run[0], end - at[0]), least(site.run[1], height - at[1])};
            patches.end_slice = least(patches.end_slice, slice + site.run[Dim - 1]);
            if (latest[at[1]] != 0 && extend(patches.list[latest[at[1]] - 1], patch)) continue;
            if (patches.count < static_cast<int>(patches.list.size())) {
              patches.list[patches.count++] = patch;
              latest[at[1]] = static_cast<std::uint8_t>(patches.count);
            } else {
              mark(patch, strips);
              patches.end_slice = 0;
            }
          }
        }
      }
    }
  }

  KOKKOS_FUNCTION bool extend(Patch& patch, Patch const& next) const {
    bool follows = next.x == patch.x + patch.length && next.lines == patch.lines &&
                   next.site.kind == patch.site.kind && next.site.block == patch.site.block;
    Index<Dim> const index = stepped(patch.site.index, this->sampled.reader.order().world[0], patch.length);
    for (int a = 0; a < Dim; ++a) follows = follows && next.site.index[a] == index[a];
    if (follows) patch.length += next.length;
    return follows;
  }

  /// Sets the bits of a patch.
  ISOBLOCK_STAGE void mark(Patch const& patch, Strips& strips) const {
    if (patch.site.kind != SiteKind::sample) {
      Word* const marks = &(patch.site.kind == SiteKind::cap ? strips.cap : strips.missing)[patch.x];
      Word const bits = low_bits(patch.lines) << patch.y;
      for (int x = 0, length = patch.length; x < length; ++x) marks[x] |= bits;
    }
    if (patch.site.kind < SiteKind::sample) return;
    // A few lines stay in the cache for the next level.
    int const at_once = MostLevels > 1 && this->has_level(1) ? 8 : word_bits;
    for (int line = 0; line < patch.lines; line += at_once) {
      for (int level_index = 0; level_index < MostLevels && this->has_level(level_index); ++level_index) {
        compare(patch, line, this->thresholds[level_index].value,
                {&strips.at_most[level_index][patch.x], &strips.missing[patch.x], patch.y + line,
                 least(at_once, patch.lines - line), patch.length});
      }
    }
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void compare(Patch const& patch, int first, T threshold,
                                           host::LineBits to) const {
    auto const& reader = this->sampled.reader;
    Local<Dim> const axes = reader.order().world;
    auto const line = [&](int n) {
      Site<Dim> site = patch.site;
      site.index = stepped(site.index, axes[1], n);
      site.global = stepped(site.global, axes[1], n);
      return reader.line(site, axes[0]);
    };
    int const end = first + to.lines;
    Word left = low_bits(to.lines);
    if constexpr (std::is_same_v<decltype(line(0)), StridedLine<T>>) {
      StridedLine<T> const across = reader.line(patch.site, axes[1]);
      // After a slice's last lines come the first of the next.
      std::int64_t const next = Dim == 3 && end == patch.lines
                                    ? reader.line(patch.site, axes[Dim - 1]).stride - first * across.stride
                                    : to.lines * across.stride;
      if (reader.line(patch.site, axes[0]).stride == 1)
        left = host::compare_contiguous(across.first + first * across.stride, across.stride, next, threshold,
                                        to);
    }
    for (; left != 0; left >>= 4, first += 4, to.first_bit += 4) {
      if ((left & 1) == 0) continue;
      to.lines = least(4, end - first);
      Kokkos::Array<decltype(line(0)), 4> const lines{line(first), line(least(first + 1, end - 1)),
                                                      line(least(first + 2, end - 1)),
                                                      line(least(first + 3, end - 1))};
      host::compare_lines(lines, threshold, to);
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
      Word const in_grid = Dim == 1 ? low_bits(width - word_bits * x) : x < width ? column : 0;
      present[x] = in_grid & ~strips.missing[32 * n + x];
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

template <class ExecutionSpace, class Sampled, int MostLevels>
void classify_on_threads(Queue<ExecutionSpace> const& queue,
                         Classification<Sampled, MostLevels> const& common) {
  ClassifyRows<Sampled, MostLevels> const kernel{common};
  launch_on_threads("isoblock::classify", queue.exec, kernel, kernel.items(), queue.shape.classify_waves);
}

}  // namespace isoblock::detail
