#pragma once

#include <isoblock/bodies/detail/faces.hpp>
#include <isoblock/bodies/detail/label_map.hpp>
#include <isoblock/components/detail/join.hpp>
#include <isoblock/detail/mesh/forest.hpp>

// From bits to clumps. Runs are joined into pieces within each tile, and pieces into clumps across tiles and
// levels. A clump is a body, or what periodic seams and the borders of a part leave of one. Clump 0 is the
// rest.
namespace isoblock::detail::census {

using analysis::Forest;
using Link = analysis::Link<3>;

/// A thread's share of `count` things, which follow each other.
template <class Group>
KOKKOS_FORCEINLINE_FUNCTION Local<2> share_of(Group const& group, int count) {
  int const each = divide_up(count, int{Group::size});
  return {least(group.rank * each, count), least((group.rank + 1) * each, count)};
}

/// The bits of a part, as classification left them.
struct TileWords {
  Word const* inside;
  Word const* present;  ///< Null unless the rest is wanted.
  int words;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Word rest(std::int64_t word) const {
    return present[word] & ~inside[word];
  }

  /// The inside runs of some words of a tile, plus 2^16 times the runs of the rest.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int count_runs(int tile, Local<2> const& share) const {
    std::int64_t const first = std::int64_t{tile} * words;
    int count = 0;
    for (int word = share[0]; word < share[1]; ++word) count += count_bits(run_starts(inside[first + word]));
    for (int word = share[0]; present != nullptr && word < share[1]; ++word)
      count += count_bits(run_starts(rest(first + word))) << 16;
    return count;
  }
};

struct CountRuns {
  static constexpr int threads = 64;
  static constexpr int groups_per_core = 16;
  struct Shared {
    char unused;  // Not empty, so that the group synchronises between items.
  };

  TileWords bits;
  int tile_count;
  int* inside_runs;
  int* all_runs;
  int* piece_counts;

  [[nodiscard]] KOKKOS_FUNCTION int items() const { return tile_count; }

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, Shared& /*unused*/, int tile) const {
    int total = 0;
    group.sum_before(bits.count_runs(tile, share_of(group, bits.words)), total);
    if (group.rank != 0) return;
    inside_runs[tile] = total & 0xffff;
    all_runs[tile] = (total & 0xffff) + (total >> 16);
    piece_counts[tile] = 0;
  }
};

/// Lists a tile's runs, and numbers its pieces in the order of their first runs. The rest is one more piece.
struct FindPieces : Batch {
  static constexpr int threads = 256;
  static constexpr int groups_per_core = 4;
  static constexpr int most_runs = 16 * Shape<3>::words;
  struct Shared {
    Kokkos::Array<int, most_runs> parents;
    Kokkos::Array<std::uint16_t, most_runs> numbers;  ///< Of the roots.
  };

  TileWords bits;
  std::uint16_t* runs_before;
  int* piece_counts;

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, Shared& shared, int item) const {
    int const tile = tiles[item];
    std::int64_t const first_word = std::int64_t{tile} * words;
    Word const* const inside = bits.inside + first_word;
    std::uint16_t* const before = runs_before + first_word;
    Run* const runs = list.runs + list.first_runs[tile];
    int const inside_runs = list.inside_runs[tile];
    Local<2> const own_words = share_of(group, words);
    Forest<int> const forest{shared.parents.data()};

    int total = 0;
    int const earlier = Group::size == 1 ? 0 : group.sum_before(bits.count_runs(tile, own_words), total);
    for (int word = own_words[0], run = earlier & 0xffff; word < own_words[1]; ++word) {
      before[word] = static_cast<std::uint16_t>(run);
      for (Word left = inside[word]; left != 0; ++run) {
        shared.parents[run] = run;
        runs[run] = Run::take(left, word);
      }
    }
    group.sync();

    for (int n = group.rank; n < inside_runs; n += Group::size) {
      Run const run = runs[n];
      Word const own = run.bits();
      auto const meet = [&](int other) {
        for (Word both = run_starts(own & inside[other]); both != 0; both &= both - 1)
          unite<Group::size == 1>(forest, n, before[other] + run_holding(inside[other], lowest_bit(both)));
      };
      if ((run.word() & 31) != 0) meet(run.word() - 1);
      if (run.word() >= 32) meet(run.word() - 32);
    }
    group.sync();

    Local<2> const own_runs = share_of(group, inside_runs);
    int roots = 0;
    for (int n = own_runs[0]; n < own_runs[1]; ++n) roots += shared.parents[n] == n ? 1 : 0;
    int pieces = 0;
    for (int n = own_runs[0], number = group.sum_before(roots, pieces); n < own_runs[1]; ++n) {
      if (shared.parents[n] == n) shared.numbers[n] = static_cast<std::uint16_t>(number++);
    }
    group.sync();
    for (int n = group.rank; n < inside_runs; n += Group::size)
      runs[n] = runs[n].in_piece(shared.numbers[forest.root(n)]);

    if (group.rank == 0) piece_counts[tile] = pieces + (with_rest ? 1 : 0);
    for (int word = own_words[0], run = inside_runs + (earlier >> 16); with_rest && word < own_words[1];
         ++word) {
      for (Word left = bits.rest(first_word + word); left != 0; ++run)
        runs[run] = Run::take(left, word).in_piece(pieces);
    }
  }

  template <bool Alone>
  KOKKOS_FORCEINLINE_FUNCTION static void unite(Forest<int> const& forest, int a, int b) {
    if constexpr (Alone) {
      a = forest.root(a);
      b = forest.root(b);
      forest.parents[greatest(a, b)] = least(a, b);
    } else {
      forest.unite(a, b);
    }
  }
};

/// Joins the pieces of each tile to those of the tiles above it, and its rest to piece 0.
struct JoinTiles : Batch {
  LabelMap map;
  Forest<int> forest;

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, Shared& /*unused*/, int item) const {
    int const tile = tiles[item];
    if (with_rest && group.rank == 0) forest.parents[map.first_piece(tile + 1) - 1] = 0;
    Local<3> const upper = map.tiles.places[tile].upper;
    // The bits of a word on the upper face along `axis` whose neighbours beyond it are inside too.
    auto const crossing = [&](int axis, int word) {
      Word const beyond = map.bits(pick(upper, axis), across(axis, word));
      return map.bits(tile, word) & (axis == 1 ? beyond << 31 : beyond);
    };
    auto const meet = [&](int axis, int word) {
      Word both = crossing(axis, word);
      if (both == 0) return;
      // A crossing that touches one of an earlier word joins the same two pieces.
      Word const earlier = (axis != 0 && (word & 31) != 0 ? crossing(axis, word - 1) : 0) |
                           (axis != 2 && word >= 32 ? crossing(axis, word - 32) : 0);
      while (both != 0) {
        Run const run = Run::take(both, word);
        if ((run.bits() & earlier) != 0) continue;
        forest.unite(map.piece_of(tile, word, run.first_bit()),
                     map.piece_of(pick(upper, axis), across(axis, word), axis == 1 ? 0 : run.first_bit()));
      }
    };
    for (int word = 31 + 32 * group.rank; upper[0] != no_tile && word < words; word += 32 * Group::size)
      meet(0, word);
    for (int word = group.rank; upper[1] != no_tile && word < words; word += Group::size) meet(1, word);
    for (int word = words - 1 - group.rank; upper[2] != no_tile && word >= words - 32; word -= Group::size)
      meet(2, word);
  }

  /// The word of the next tile along `axis` that lies against one on this tile's face.
  KOKKOS_FORCEINLINE_FUNCTION static int across(int axis, int word) {
    return axis == 0 ? word - 31 : axis == 1 ? word : word & 31;
  }
};

/// The pieces on the two sides of each leaf of some faces.
struct Contacts {
  Frame frame;
  LabelMap map;
  FaceRange faces;

  /// With no `copies` unless both are inside. Its step holds if the face is on a periodic seam.
  [[nodiscard]] KOKKOS_FUNCTION Link operator[](std::int64_t n) const {
    Cell cell{};
    Face const& face = faces.find(n, cell);
    Link link{map.piece_at(cell, face.level), no_piece, {}, 0};
    if (link.piece == no_piece) return link;
    Cell const counts = frame.counts(face.level);
    std::int64_t const factor = frame.fineness(face.level - face.other_level);
    for (int a = 0; a < 3; ++a) {
      link.step[a] = a == face.axis ? 1 - 2 * face.side : 0;
      cell[a] -= link.step[a];
      cell[a] = (cell[a] < 0 ? counts[a] - 1 : cell[a] == counts[a] ? 0 : cell[a]) / factor;
    }
    link.other = map.piece_at(cell, face.other_level);
    link.copies = link.other != no_piece ? 1 : 0;
    return link;
  }
};

struct JoinLevels {
  Contacts contacts;
  Forest<int> forest;

  KOKKOS_FUNCTION void operator()(std::int64_t n) const {
    if (Link const link = contacts[n]; link.copies != 0) forest.unite(link.piece, link.other);
  }
};

/// Lists the links between clumps across periodic seams. The map's labels must be clumps.
struct LinkSeams {
  Contacts contacts;
  Link* links;

  KOKKOS_FUNCTION void operator()(std::int64_t n) const {
    Link link = contacts[n];
    if (link.copies != 0 && n > 0) {
      // Most links repeat the one before, and would all wait to be counted for the same body.
      Link const before = contacts[n - 1];
      bool same = before.piece == link.piece && before.other == link.other;
      for (int a = 0; a < 3; ++a) same = same && before.step[a] == link.step[a];
      if (same) link.copies = 0;
    }
    if (link.copies != 0) {
      link.piece = contacts.map.labels[link.piece];
      link.other = contacts.map.labels[link.other];
    }
    links[n] = link;
  }
};

/// What a prefix sum adds up. One type, so that one scan is compiled.
struct Counted {
  enum class What { values, nonzero, roots };
  int const* values;
  What what;

  KOKKOS_FUNCTION int operator()(std::int64_t n) const {
    return what == What::values                                        ? values[n]
           : (what == What::nonzero ? values[n] != 0 : values[n] == n) ? 1
                                                                       : 0;
  }
};

template <class ExecutionSpace>
std::int64_t const* sums_before(Scratch<ExecutionSpace>& scratch, Counted const& counted,
                                std::int64_t count) {
  auto* const sums = scratch.template take<std::int64_t>(count + 1);
  analysis::prefix_sums(scratch.exec(), "isoblock::bodies::scan", count, sums, counted);
  return sums;
}

/// A part's runs, pieces and clumps.
struct Clumps {
  LabelMap map;  ///< Its labels are clumps.
  Batch active;  ///< All the tiles that have runs.
  int piece_count = 1;
  int count = 1;
};

/// What `map` points to comes from `kept`. It waits for the instance.
template <class ExecutionSpace>
ISOBLOCK_LAUNCHER Clumps find_clumps(Scratch<ExecutionSpace>& kept, Scratch<ExecutionSpace>& scratch,
                                     Frame const& frame, TileSet const& tiles, TileWords const& bits,
                                     FaceRange const& coarser) {
  using analysis::for_each;
  using What = Counted::What;
  ExecutionSpace const& exec = scratch.exec();
  int* const inside_runs = kept.template take<int>(tiles.count);
  int* const all_runs = scratch.template take<int>(tiles.count);
  int* const piece_counts = scratch.template take<int>(tiles.count);
  launch_on_tiles("isoblock::bodies::count_runs", exec,
                  CountRuns{bits, tiles.count, inside_runs, all_runs, piece_counts});
  std::int64_t const* const first_runs = sums_before(kept, {all_runs, What::values}, tiles.count);
  std::int64_t const* const active_before = sums_before(scratch, {all_runs, What::nonzero}, tiles.count);
  int* const active = scratch.template take<int>(tiles.count);
  auto* const totals = scratch.template take<std::int64_t>(2);
  int const tile_count = tiles.count;
  for_each(
      exec, "isoblock::bodies::list_tiles", tile_count + 1, KOKKOS_LAMBDA(std::int64_t tile) {
        if (tile < tile_count && all_runs[tile] != 0) active[active_before[tile]] = static_cast<int>(tile);
        if (tile < tile_count) return;
        totals[0] = first_runs[tile];
        totals[1] = active_before[tile];
      });
  std::vector<std::int64_t> const found = analysis::download(exec, totals, 2);

  Clumps clumps;
  LabelMap& map = clumps.map;
  map = {tiles,
         {kept.template take<Run>(found[0]), first_runs, inside_runs},
         bits.inside,
         kept.template take<std::uint16_t>(std::int64_t{tiles.count} * tiles.words)};
  clumps.active = {map.list, active, static_cast<int>(found[1]), tiles.words, bits.present != nullptr};
  launch_on_tiles("isoblock::bodies::find_pieces", exec,
                  FindPieces{clumps.active, bits, map.runs_before, piece_counts});
  map.pieces_before = sums_before(kept, {piece_counts, What::values}, tiles.count);
  std::int64_t const pieces = 1 + analysis::download_one(exec, map.pieces_before + tiles.count);
  if (pieces > std::numeric_limits<int>::max())
    throw CapacityError("the census of bodies", pieces, std::numeric_limits<int>::max(), "pieces");
  clumps.piece_count = static_cast<int>(pieces);

  Forest<int> const forest{scratch.template take<int>(pieces)};
  for_each(
      exec, "isoblock::bodies::plant", pieces,
      KOKKOS_LAMBDA(std::int64_t piece) { forest.parents[piece] = static_cast<int>(piece); });
  launch_on_tiles("isoblock::bodies::join_tiles", exec, JoinTiles{clumps.active, map, forest});
  for_each(exec, "isoblock::bodies::join_levels", coarser.leaves, JoinLevels{{frame, map, coarser}, forest});
  std::int64_t const* const roots_before = sums_before(scratch, {forest.parents, What::roots}, pieces);
  int* const labels = scratch.template take<int>(pieces);
  for_each(
      exec, "isoblock::bodies::number_clumps", pieces, KOKKOS_LAMBDA(std::int64_t piece) {
        labels[piece] = static_cast<int>(roots_before[forest.root(static_cast<int>(piece))]);
      });
  map.labels = labels;
  clumps.count = static_cast<int>(analysis::download_one(exec, roots_before + pieces));
  return clumps;
}

}  // namespace isoblock::detail::census
