#pragma once

#include <isoblock/detail/backend/launch.hpp>
#include <isoblock/detail/passes/host/count.hpp>
#include <isoblock/detail/passes/tile_counts.hpp>
#include <isoblock/detail/passes/used_edges.hpp>

namespace isoblock::detail {

/// Counts each listed tile's vertices and simplices, and numbers the vertices within the tile.
template <int Dim>
struct Count {
  static constexpr int threads = Dim == 3 ? sizes::count_threads : 32;
  static constexpr int groups_per_core = Dim == 3 ? sizes::count_resident / threads : 32;
  using Shared = TileBits<Dim>;

  Round<Dim> round;

  [[nodiscard]] KOKKOS_FUNCTION int items() const { return round.report->jobs; }

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, Shared& bits, int item) const {
    Job<Dim> const& job = round.jobs[item];
    int const id = job.tile.id;
    bool const complete = job.complete;
    if (round.parks && complete) return;
    bits.load(group, round, job);
    group.sync();

    bool has_unused = false;
    TileCounts<Dim, Group> const counts(group, bits, round, id, complete, [&](auto const& edges, int word) {
      if (round.present == nullptr || any_bits(bits.outside_cells(edges, round, id, word)) == 0) return edges;
      auto const used = UsedEdges<Dim>::among(edges, round, id, word);
      has_unused |= count_bits(used) != count_bits(edges);
      return used;
    });
    counts.store_anchors(round.anchors + round.word_slot(job.level_index, id, 0));
    if (round.present != nullptr) has_unused = on_any_thread(group, has_unused);
    if (group.rank != 0) return;
    TileState& state = round.states[round.slot(job.level_index, id)];
    state.vertices = counts.vertices();
    state.simplices = counts.simplices();
    state.has_unused_edges = has_unused;
  }
};

template <class ExecutionSpace, int Dim>
void count_tiles(Queue<ExecutionSpace> const& queue, Round<Dim> const& round) {
  if constexpr (may_run_teams<ExecutionSpace>) {
    // Its groups are small and quick, so as many waves as the other passes have would mostly start idle ones.
    if (runs_teams<ExecutionSpace>())
      return launch_on_teams("isoblock::count", queue.exec, Count<Dim>{round}, round.most_jobs(),
                             divide_up(queue.shape.tile_waves, 4));
  }
  if constexpr (!is_device<ExecutionSpace>) host::count_on_threads(queue, round);
}

}  // namespace isoblock::detail
