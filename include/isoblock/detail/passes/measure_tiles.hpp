#pragma once

#include <isoblock/detail/passes/cell_lists.hpp>
#include <isoblock/detail/passes/host/measure.hpp>
#include <isoblock/detail/passes/vertex_cache.hpp>

namespace isoblock::detail {

/// Gives each listed tile a row of sums, with a team of threads.
template <class SomeMeasurement>
struct MeasureTiles : TileMeasures<SomeMeasurement> {
  using Base = TileMeasures<SomeMeasurement>;
  using Sampled = typename Base::Sampled;
  using InTile = typename Base::InTile;
  using Base::measurement;
  using Base::round;
  static constexpr int Dim = Base::Dim;
  using S = Shape<Dim>;
  static constexpr int threads = SumOrder<Dim>::lanes;
  static constexpr int groups_per_core =
      (Base::is_mapped || SomeMeasurement::has_integrals ? sizes::integral_resident
                                                         : sizes::measure_resident) /
      threads;
  static_assert(VertexCache<Dim>::capacity >= threads * sums_at_once, "the lanes are added up in the cache");

  struct Shared : Base::Range {
    TileBits<Dim> bits;
    TileTable<Sampled> table;
    typename Base::Columns columns;
    CellLists<Dim, SumOrder<Dim>::batch> lists;
    VertexCache<Dim> vertices;  ///< Each one's coordinate along its edge.
  };

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, Shared& shared, int item) const {
    Job<Dim> const& job = round.jobs[item];
    InTile const tile = this->tile_of(job, shared.table);
    int const id = job.tile.id;
    bool const complete = job.complete;
    bool const has_range = measurement.cells.is_given;
    bool const has_all_cells = complete && !has_range;
    bool const cut = job.cut;
    if (id >= round.end) return;
    double* const totals = this->row_of(job);
    bool const is_one_box = !Base::is_mapped && has_all_cells && !cut;
    if (!is_one_box) shared.bits.load(group, round, job);
    tile.fill_table(group);
    if constexpr (SomeMeasurement::may_have_range) {
      if (has_range && group.rank == 0) shared.fill(measurement, tile);
    }
    group.sync();
    if (is_one_box) {
      if (group.rank == 0) this->store_full_tile(tile, totals);
      return;
    }

    auto const cells = [&](int word) {
      Word owned = shared.bits.cells(round, id, word, complete);
      if constexpr (SomeMeasurement::may_have_range) {
        if (has_range) owned &= shared.in(word);
      }
      return owned;
    };
    shared.columns.fill(group, has_all_cells, cells);
    shared.vertices.fill(group, shared.bits, complete,
                         [&](Local<Dim> const& at, int axis) { return place_on_edge(tile, at, axis); });
    LaneSums<threads, Base::count, Group> lanes;
    for (int word = group.rank; word < S::words; word += Group::size) {
      Word const tops = shared.columns.tops(word, has_all_cells);
      if (tops == 0) continue;
      this->add_full_cells(tile, word, shared.bits.full(word, cells(word) & tops),
                           shared.columns.members(word, has_all_cells), lanes[word]);
    }
    FoundCells<Dim, Group> const found(group,
                                       [&](int word) { return shared.bits.mixed(word) & cells(word); });
    double const handedness = Base::handedness_of(tile);
    for (int first = 0; first < found.total; first += shared.lists.batch) {
      int const simplices = shared.lists.fill(group, found, first, shared.bits, *measurement.cases);
      for (int n = group.rank; n < simplices; n += Group::size)
        this->add_simplex(tile, described(tile, shared.vertices, shared.lists.simplex(n)), shared.columns,
                          has_all_cells, handedness, lanes[n]);
    }
    lanes.add_up(group, shared.vertices.room(),
                 [&](int n, double total) { totals[Base::column_of(tile, n)] = total; });
  }

  KOKKOS_FORCEINLINE_FUNCTION static double place_on_edge(InTile const& tile, Local<Dim> const& at,
                                                          int axis) {
    TileEdge<Sampled> const edge{tile, at, axis};
    return edge.place_along(crossing_weight(edge.samples(), tile.level));
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION typename Base::Simplex described(InTile const& tile,
                                                                             VertexCache<Dim> const& cache,
                                                                             TileSimplex<Dim> simplex) const {
    CaseEntry const entry = measurement.cases->entries[simplex.entry()];
    return {simplex.cell(), static_cast<int>(simplex.entry() / S::most_simplices),
            simplex.entry() % S::most_simplices == 0, entry, places_on_edges(tile, cache, simplex, entry)};
  }

  /// Each vertex's coordinate along its edge.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Point<Dim> places_on_edges(InTile const& tile,
                                                                       VertexCache<Dim> const& cache,
                                                                       TileSimplex<Dim> simplex,
                                                                       CaseEntry const& entry) const {
    auto const slots = generate<Dim>([&](int v) { return cache.slot(simplex.place() + entry.steps[v]); });
    if (greatest(greatest(slots[0], slots[Dim / 2]), slots[Dim - 1]) < cache.capacity)
      return generate<Dim>([&](int v) { return cache.value(slots[v]); });
    Point<Dim> places{};
    ISOBLOCK_ROLLED
    for (int vertex = 0; vertex < Dim; ++vertex) {
      int const slot = pick(slots, vertex);
      double const place =
          slot < cache.capacity
              ? cache.value(slot)
              : place_on_edge(tile, entry.edge_start<Dim>(simplex.cell(), vertex), entry.axis(vertex));
      places = replaced(places, vertex, place);
    }
    return places;
  }
};

template <class ExecutionSpace, class SomeMeasurement, int Dim>
void measure_tiles(Queue<ExecutionSpace> const& queue, SomeMeasurement const& measurement,
                   Round<Dim> const& round) {
  if constexpr (may_run_teams<ExecutionSpace>) {
    if (runs_teams<ExecutionSpace>()) {
      return launch_on_teams("isoblock::measure", queue.exec,
                             MeasureTiles<SomeMeasurement>{{measurement, round}}, round.most_jobs(),
                             queue.shape.tile_waves);
    }
  }
  if constexpr (!is_device<ExecutionSpace>) host::measure_on_threads(queue, measurement, round);
}

}  // namespace isoblock::detail
