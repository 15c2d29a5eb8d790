#pragma once

#include <isoblock/detail/backend/launch.hpp>
#include <isoblock/detail/passes/round.hpp>

namespace isoblock::detail {

/// Lists the tiles that the surface passes through, so that the later passes cost what the surface does.
/// The list's order varies from run to run; no result depends on it.
/// Liu et al. (2016) skip empty blocks likewise, by their least and greatest value.
template <int Dim>
struct Select {
  using S = Shape<Dim>;
  static constexpr int threads = 64;
  static constexpr int groups_per_core = 8;
  using Shared = NothingShared;

  Round<Dim> round;
  bool with_interior;  ///< List the tiles that are inside, too.

  [[nodiscard]] KOKKOS_FUNCTION int tiles() const { return round.actual(round.counted_end) - round.begin; }
  [[nodiscard]] KOKKOS_FUNCTION int items() const { return divide_up(round.level_count * tiles(), threads); }

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, Shared& /*unused*/, int item) const {
    int const end = least((item + 1) * threads, round.level_count * tiles());
    for (int n = item * threads + group.rank; n < end; n += Group::size)
      list(n / tiles(), round.begin + n % tiles());
  }

  KOKKOS_FORCEINLINE_FUNCTION void list(int level_index, int id) const {
    Job<Dim> job{};
    if (examine(level_index, id, job)) round.jobs[Kokkos::atomic_fetch_add(&round.report->jobs, 1)] = job;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool examine(int level_index, int id, Job<Dim>& job) const {
    job.tile = round.tiling.tile(id);
    job.level_index = static_cast<std::int16_t>(level_index);
    job.complete = round.tiling.owns_all(id);
    Word sides = 0;
    Word all_flags = 0;
    ISOBLOCK_UNROLL
    for (int axes = 0; axes < S::corners; ++axes) {
      Local<Dim> way{};
      for (int s = 0; s < Dim; ++s) way[s] = axes >> s & 1;
      job.upper[axes] = round.tiling.neighbour(job.tile, way);
      job.complete = job.complete && job.upper[axes] != no_tile;
      Word const flags = flags_of(level_index, job.upper[axes]);
      sides |= Summary::sides(flags, axes);
      all_flags |= flags;
    }
    bool const any_missing = (all_flags & Summary::missing) != 0;
    if (any_missing && round.present == nullptr) Kokkos::atomic_store(&round.report->lacked_presence, 1);
    job.complete =
        job.complete && !any_missing && job.tile.reach[S::bit_axis] >= S::extent(S::bit_axis) + word_bits;
    job.cut = sides == (Summary::inside | Summary::outside);
    bool const wanted = job.cut || (with_interior && sides == Summary::inside);
    TileState& state = round.states[round.slot(level_index, id)];
    if (round.parks) {
      job.parked = state.parked;
    } else {
      state = {};
    }
    state.has_job = wanted;
    return wanted;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Word flags_of(int level_index, int id) const {
    if (id == no_tile) return 0;
    TileSummary<Dim> const summary = round.summaries[round.slot(level_index, id)];
    Word flags = 0;
    for (int slice = 0; slice < S::slices; ++slice) flags |= summary.slices[slice];
    return flags;
  }
};

template <class ExecutionSpace, int Dim>
void select_tiles(Queue<ExecutionSpace> const& queue, Round<Dim> const& round, bool with_interior) {
  launch("isoblock::select", queue.exec, Select<Dim>{round, with_interior},
         divide_up<std::int64_t>(round.most_jobs(), Select<Dim>::threads), 0);
}

}  // namespace isoblock::detail
