#pragma once

#include <isoblock/detail/backend/launch.hpp>
#include <isoblock/detail/passes/tile_bits.hpp>
#include <isoblock/detail/passes/used_edges.hpp>

namespace isoblock::detail {

/// A tile's vertices go word by word, and within a word axis by axis. A word's anchor is the number of its
/// first vertex along the bit axis; its top bit tells whether the word's last edge along that axis has one.
/// From that, a neighbouring tile can number each vertex that it shares by the bits it already holds.
struct Anchor {
  static constexpr int last_edge_bit = 15;

  template <int Dim>
  KOKKOS_FORCEINLINE_FUNCTION static Word from_word_start(Kokkos::Array<Word, Dim> const& edges) {
    Word const last_edge = edges[Shape<Dim>::bit_axis] >> (word_bits - 1);
    return (Dim == 1 ? 0 : count_bits(edges[0])) + (last_edge << last_edge_bit);
  }

  /// The number in its tile of the word's first vertex along `axis`.
  template <int Dim>
  KOKKOS_FORCEINLINE_FUNCTION static int first_vertex(Word anchor, Kokkos::Array<Word, Dim> const& edges,
                                                      int axis) {
    constexpr int bit_axis = Shape<Dim>::bit_axis;
    auto const number = static_cast<int>(anchor & low_bits(last_edge_bit));
    if (axis == bit_axis) return number;
    if (axis < bit_axis) return number - count_bits(edges[0]);
    return number + count_bits(edges[bit_axis] << 1) + static_cast<int>(anchor >> last_edge_bit);
  }
};

/// Counts each listed tile's vertices and simplices, and numbers the vertices within the tile.
/// These are the prefix sums within a block of Liu et al. (2016), taken on bits.
template <int Dim>
struct Count {
  using S = Shape<Dim>;
  static constexpr int threads = Dim == 3 ? sizes::count_threads : 32;
  static constexpr int groups_per_core = Dim == 3 ? sizes::count_resident / threads : 32;
  using Shared = TileBits<Dim>;

  Round<Dim> round;

  [[nodiscard]] KOKKOS_FUNCTION int items() const { return round.report->jobs; }

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, Shared& bits, int item) const {
    constexpr int words_each = S::words / Group::size;
    Job<Dim> const& job = round.jobs[item];
    int const id = job.tile.id;
    bool const complete = job.complete;
    bits.load(group, round, job);
    group.sync();

    // Vertices in the low half and simplices in the high half: a tile has fewer than 65536 of either.
    Word counts = 0;
    Kokkos::Array<Word, words_each> anchors;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    bool has_unused = false;
    // A run of words lies in one plane, so its rows follow each other.
    constexpr int run = least(words_each, 32);
    for (int first = 0; first < words_each; first += run) {
      int const first_word = group.rank * words_each + first;
      Kokkos::Array<Kokkos::Array<Word, run>, 3> digits;  // NOLINT(cppcoreguidelines-pro-type-member-init)
      ISOBLOCK_UNROLL
      for (int n = 0; n < run; ++n) {
        auto const found = bits.simplices(S::row_of(first_word) + n);
        for (int digit = 0; digit < 3; ++digit) digits[digit][n] = found[digit];
      }
      ISOBLOCK_UNROLL
      for (int n = 0; n < run; ++n) {
        anchors[first + n] = counts;
        if ((digits[0][n] | digits[1][n] | digits[2][n]) == 0) continue;
        auto edges = bits.crossed(first_word + n, complete);
        Word const cells = bits.cells(round, id, first_word + n, complete);
        if (round.present != nullptr && (any_bits(edges) & ~cells) != 0) {
          int const crossed = count_bits(edges);
          edges = UsedEdges<Dim>::among(edges, round, id, first_word + n);
          has_unused |= count_bits(edges) != crossed;
        }
        anchors[first + n] += Anchor::from_word_start<Dim>(edges);
        counts += count_bits(edges);
        for (int digit = 0; digit < 3; ++digit)
          counts += static_cast<Word>(count_bits(digits[digit][n] & cells)) << (16 + digit);
      }
    }
    Word total = 0;
    Word const before = group.sum_before(counts, total);
    std::uint16_t* const stored =
        round.anchors + round.word_slot(job.level_index, id, group.rank * words_each);
    ISOBLOCK_UNROLL
    for (int n = 0; n < words_each; ++n) stored[n] = static_cast<std::uint16_t>(before + anchors[n]);

    if (round.present != nullptr) has_unused = on_any_thread(group, has_unused);
    if (group.rank != 0) return;
    TileState& state = round.states[round.slot(job.level_index, id)];
    state.vertices = static_cast<std::uint16_t>(total);
    state.simplices = static_cast<std::uint16_t>(total >> 16);
    state.has_unused_edges = has_unused;
  }
};

template <class ExecutionSpace, int Dim>
void count_tiles(Queue<ExecutionSpace> const& queue, Round<Dim> const& round) {
  // Its groups are small and quick, so as many waves as the other passes have would mostly start idle ones.
  launch("isoblock::count", queue.exec, Count<Dim>{round}, round.most_jobs(),
         divide_up(queue.shape.tile_waves, 4));
}

}  // namespace isoblock::detail
