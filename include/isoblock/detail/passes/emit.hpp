#pragma once

#include <isoblock/detail/backend/launch.hpp>
#include <isoblock/detail/passes/host/emit.hpp>
#include <isoblock/detail/passes/parked_coordinates.hpp>
#include <isoblock/detail/passes/tile_mesh.hpp>

namespace isoblock::detail {

/// Writes each tile's vertices and their attributes with a thread for each, and then its simplices.
/// A group of threads shares a tile and writes an indexed mesh, as in Liu et al. (2016).
template <class SomeEmission>
struct EmitTiles : TakesAllItsItems {
  using Sampled = typename SomeEmission::sampled_type;
  using Position = typename SomeEmission::Position;
  static constexpr int Dim = Sampled::dimension;
  using S = Shape<Dim>;
  static constexpr bool is_computed = Sampled::reader_type::is_computed;
  static constexpr bool may_be_parked = Dim == 3 && is_in_memory<Sampled>;
  static constexpr int threads = Dim == 3 ? sizes::emit_threads : 32;
  static constexpr int groups_per_core = sizes::emit_resident / threads;
  struct Shared {
    TileMesh<Dim, typename SomeEmission::index_type> mesh;
    TileTable<Sampled> table;
    TileEdgeIds<Dim> ids;
    PackedCases<Dim> cases;
    TileState state;
    Kokkos::Array<Job<Dim>, 2> jobs;  ///< This one and the next, in turns.
  };

  SomeEmission emission;
  Round<Dim> round;

  [[nodiscard]] KOKKOS_FUNCTION int items() const { return round.report->jobs; }

  /// While the mesh streams out, every load from memory is slow. So a tile's loads all start together, and
  /// bring the next job too.
  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void take_items(Group& group, Shared& shared, int item, int end) const {
    PartialCopy<Group, Job<Dim>> const first_job(group, round.jobs + item);
    PartialCopy<Group, PackedCases<Dim>>(group, &emission.cases->packed).store(group, shared.cases);
    first_job.store(group, shared.jobs[0]);
    for (int turn = 0; item < end; turn ^= 1) {
      group.sync();
      group.start_item();
      item += group.item_step();
      emit(group, shared, turn, item < end ? round.jobs + item : nullptr);
    }
  }

 private:
  static constexpr std::int64_t not_parked = -1;
  static constexpr bool may_park_coordinates =
      may_be_parked && std::is_same_v<Position, Kokkos::Array<float, Dim>>;

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void emit(Group const& group, Shared& shared, int turn,
                                        Job<Dim> const* next) const {
    Job<Dim> const& job = shared.jobs[turn];
    FromTheEnd<Group> const last(group);
    // These threads have no rows of other tiles to load.
    auto const next_job = PartialCopy<Group, Job<Dim>>(last, next);
    auto const own_state =
        PartialCopy<Group, TileState>(last, round.states + round.slot(job.level_index, job.tile.id));
    ParkedCoordinates<Group> parked(group, round.parking, may_park_coordinates ? job.parked : ParkedRange{});
    shared.mesh.load(group, round, job);
    next_job.store(last, shared.jobs[turn ^ 1]);
    own_state.store(last, shared.state);
    SampledTile<Sampled>(emission.sampled, job.tile, shared.table).fill_coordinates(last);
    group.sync();

    TileState const& state = shared.state;
    if (job.tile.id >= round.end || !emission.has_rows_for(state)) return;
    bool const is_parked = may_be_parked && state.parked.count != 0 && !state.has_unused_edges;
    bool const has_coordinates = may_park_coordinates && is_parked && round.parking.coordinates != nullptr;
    SampledTile<Sampled> const tile(emission.sampled, job.tile, shared.table);
    if constexpr (may_park_coordinates) {
      if (has_coordinates)
        parked.expand(group, tile, round.parking, state.parked,
                      emission.vertices.positions + state.first.vertices);
    }
    shared.mesh.number_vertices(group, round, job);
    if (!has_coordinates) {
      tile.fill_lines(group);
      if (emission.vertices.edge_ids != nullptr && last.rank == 0) shared.ids.fill(tile);
      int const window = is_parked ? state.vertices : shared.mesh.edge_window;
      ISOBLOCK_ROLLED
      for (int done = 0; done < state.vertices; done += window) {
        if (done > 0) group.sync();
        if (!is_parked) shared.mesh.list_edges(group, state.first.vertices + done);
        group.sync();
        store_vertices(group, shared, tile, pick(emission.levels, job.level_index),
                       is_parked ? state.parked.first() : not_parked, state.first.vertices + done,
                       least(window, state.vertices - done));
      }
    }
    shared.mesh.store_simplices(group, round, job, emission.simplices, shared.cases, state.first.simplices);
  }

  KOKKOS_FORCEINLINE_FUNCTION static TileEdge<Sampled> pair_of(SampledTile<Sampled> const& tile,
                                                               TileItem edge) {
    return {tile, S::sample(edge.word(), edge.bit()), edge.axis()};
  }

  /// Writes `count` vertices, from their parked weights or else from the listed edges' samples.
  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void store_vertices(Group const& group, Shared const& shared,
                                                  SampledTile<Sampled> const& tile, double level,
                                                  std::int64_t first_parked, std::int64_t first_row,
                                                  int count) const {
    constexpr int ahead = is_computed || Dim < 3 ? 1 : Sampled::is_one_block ? sizes::vertices_ahead : 2;
    int const skipped = static_cast<int>(first_row) & (aligned_rows - 1);
    ISOBLOCK_ROLLED
    for (int done = -skipped; done < count;) {
      auto const number = [&](int turn) { return done + group.rank + turn * Group::size; };
      auto const has = [&](int turn) { return static_cast<Word>(number(turn)) < static_cast<Word>(count); };
      Kokkos::Array<Word, ahead> edges{};
      Kokkos::Array<double, ahead> weights{};
      if (first_parked != not_parked) {
        ISOBLOCK_UNROLL
        for (int turn = 0; turn < ahead; ++turn) {
          if (!has(turn)) continue;
          edges[turn] = round.parking.edges[first_parked + number(turn)];
          weights[turn] = round.parking.weights[first_parked + number(turn)];
        }
      } else {
        Kokkos::Array<Kokkos::Array<typename Sampled::reader_type::value_type, 2>, ahead> samples{};
        ISOBLOCK_UNROLL
        for (int turn = 0; turn < ahead; ++turn) {
          if (!has(turn)) continue;
          edges[turn] = shared.mesh.edge(number(turn)).code;
          samples[turn] = pair_of(tile, {edges[turn]}).samples();
        }
        ISOBLOCK_UNROLL
        for (int turn = 0; turn < ahead; ++turn) {
          if (has(turn)) weights[turn] = crossing_weight(samples[turn], level);
        }
      }
      ISOBLOCK_ROLLED
      for (int turn = 0; turn < ahead; ++turn, done += Group::size) {
        if (done + lane_zero(group) >= count) return;
        Position position{};
        if (has(0)) {
          TileItem const edge{pick(edges, turn)};
          auto const pair = pair_of(tile, edge);
          position = emission.store_attributes(
              pair, [&] { return shared.ids.of(pair); }, pick(weights, turn), shared.mesh.starts_inside(edge),
              level, static_cast<std::size_t>(first_row + number(0)));
        }
        group.store_rows(emission.vertices.positions + (first_row + done), done, count, position);
      }
    }
  }
};

template <class ExecutionSpace, class SomeEmission, int Dim>
void emit_tiles(Queue<ExecutionSpace> const& queue, SomeEmission const& emission, Round<Dim> const& round) {
  if constexpr (may_run_teams<ExecutionSpace>) {
    if (runs_teams<ExecutionSpace>())
      return launch_on_teams("isoblock::emit", queue.exec, EmitTiles<SomeEmission>{{}, emission, round},
                             round.most_jobs(), queue.shape.tile_waves);
  }
  if constexpr (!is_device<ExecutionSpace>) host::emit_on_threads(queue, emission, round);
}

}  // namespace isoblock::detail
