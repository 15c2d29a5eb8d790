#pragma once

#include <isoblock/detail/backend/launch.hpp>
#include <isoblock/detail/passes/anchor.hpp>
#include <isoblock/detail/passes/host/tile_masks.hpp>
#include <isoblock/detail/passes/simplex_digits.hpp>

namespace isoblock::detail::host {

/// Counts each listed tile's vertices and simplices, and gives its words their anchors.
template <int Dim>
struct Count {
  using S = Shape<Dim>;
  using Shared = TileMasks<Dim>;

  Round<Dim> round;

  [[nodiscard]] KOKKOS_FUNCTION int items() const { return round.report->jobs; }

  ISOBLOCK_LOOP void operator()(Solo /*unused*/, Shared& masks, int item) const {
    Job<Dim> const& job = round.jobs[item];
    if (item + 1 < items()) prefetch_words(round.inside, round, round.jobs[item + 1]);
    masks.load(round, job);
    bool const has_unused =
        !job.complete && round.present != nullptr && masks.drop_unused_edges(round, job.tile.id);

    // Vertices in the low half and simplices in the high half: a tile has fewer than 65536 of either.
    typename Shared::Words counts;   // NOLINT(cppcoreguidelines-pro-type-member-init)
    typename Shared::Words anchors;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    for_each_word<Dim>([&](int word, int row) {
      auto const edges = [&](int axis) { return axis < Dim ? masks.edges[axis][word] : 0; };
      auto const digits = simplex_digits<Dim>(masks.inside.corners(row));
      Word const cells = masks.cells[word];
      counts[word] = weighted_bits<1, 1>(edges(0), edges(1), edges(2)) |
                     weighted_bits<2, 4>(digits[0] & cells, digits[1] & cells, digits[2] & cells) << 16;
      anchors[word] = (Dim == 1 ? 0 : weighted_bits<0, 0>(edges(0), 0, 0)) +
                      (edges(S::bit_axis) >> (word_bits - 1) << Anchor::last_edge_bit);
    });
    std::uint16_t* const stored = round.anchors + round.word_slot(job.level_index, job.tile.id, 0);
    Word total = 0;
    for (int word = 0; word < S::words; total += counts[word++])
      stored[word] = static_cast<std::uint16_t>(total + anchors[word]);

    TileState& state = round.states[round.slot(job.level_index, job.tile.id)];
    state.vertices = static_cast<std::uint16_t>(total);
    state.simplices = static_cast<std::uint16_t>(total >> 16);
    state.has_unused_edges = has_unused;
  }
};

template <class ExecutionSpace, int Dim>
void count_on_threads(Queue<ExecutionSpace> const& queue, Round<Dim> const& round) {
  launch_on_threads("isoblock::count", queue.exec, Count<Dim>{round}, round.most_jobs(),
                    divide_up(queue.shape.tile_waves, 4));
}

}  // namespace isoblock::detail::host
