#pragma once

#include <isoblock/detail/field/evaluators.hpp>
#include <isoblock/detail/field/pole.hpp>
#include <isoblock/detail/field/samples_ahead.hpp>
#include <isoblock/detail/passes/tile_mesh.hpp>

namespace isoblock::detail {

/// Where the vertices go. What is null is not wanted.
template <int Dim, class Real, int Attributes>
struct VertexTargets {
  std::int64_t capacity = 0;
  Kokkos::Array<Real, Dim>* positions = nullptr;
  std::int64_t* edge_ids = nullptr;
  double* weights = nullptr;
  std::int8_t* directions = nullptr;
  Kokkos::Array<void*, Attributes + 1> attributes{};
  bool has_attributes = false;  ///< Some of those is not null.
};

template <class Pair>
struct StoreAttribute {
  Crossing<Pair> const& crossing;
  void* const* targets;
  std::size_t row;

  template <class Evaluator>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Evaluator const& evaluator, int n) const {
    auto* const rows = static_cast<typename Evaluator::value_type*>(targets[n]);
    if (rows != nullptr) rows[row] = evaluator(crossing);
  }
};

/// What the kernels that write a mesh have in common.
template <class Sampled, class Real, class Int, class Evaluators>
struct Emission {
  using sampled_type = Sampled;
  using index_type = Int;
  static constexpr int Dim = Sampled::dimension;

  Sampled sampled;
  Evaluators evaluators;
  CaseTable<Dim> const* cases;
  Kokkos::Array<double, most_levels_per_round> levels;
  VertexTargets<Dim, Real, Evaluators::size> vertices;
  SimplexTargets<Dim, Int> simplices;
  bool mirrored;
  Report* report;

  /// `id_of()` gives the pair's edge id.
  template <class Pair, class IdOf>
  KOKKOS_FORCEINLINE_FUNCTION void store(Pair const& pair, IdOf const& id_of, double weight,
                                         bool starts_inside, double level, std::size_t row) const {
    // GCC 12 would keep these in memory if they were const, and wait for their copies.
    Point<Dim> logical = pair.place(weight);
    Point<Dim> position = sampled.geometry.to_world(logical);
    vertices.positions[row] = generate<Dim>([&](int a) { return static_cast<Real>(position[a]); });
    if (vertices.edge_ids != nullptr) {
      vertices.edge_ids[row] = id_of();
      vertices.weights[row] = weight;
    }
    if (Dim == 1) vertices.directions[row] = starts_inside != mirrored ? 1 : -1;
    if (is_pole(pair, level)) {
      vertices.directions[row] = 0;
      Kokkos::atomic_store(&report->has_poles, 1);
    }
    if (!vertices.has_attributes) return;
    Crossing<Pair> crossing{pair, starts_inside, {position, pair.edge(), weight, level}, logical};
    evaluators.for_each(StoreAttribute<Pair>{crossing, vertices.attributes.data(), row});
  }

  /// Whether the rows that `state` was given lie within the buffers.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool has_rows_for(TileState const& state) const {
    return state.vertices + state.simplices != 0 &&
           state.first.vertices + state.vertices <= vertices.capacity &&
           state.first.simplices + state.simplices <= simplices.capacity;
  }
};

/// The ids of a tile's edges, as steps from that of its first.
template <int Dim>
class TileEdgeIds {
 public:
  template <class Sampled>
  KOKKOS_FORCEINLINE_FUNCTION void fill(SampledTile<Sampled> const& tile) {
    Lattice<Dim> const& lattice = tile.sampled.geometry.lattice;
    int const sheet = tile.frame.tile.sheet;
    first_ = lattice.edge_id({tile.sampled.locator.global(tile.frame, {}), 0, sheet});
    std::int64_t step = Dim;
    for (int a = 0; a < Dim; step *= lattice.extent(a++, sheet))
      steps_[tile.frame.order.storage_axis(a)] = step;
  }

  template <class Sampled>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t of(TileEdge<Sampled> const& edge) const {
    std::int64_t id = first_ + edge.world_axis();
    for (int s = 0; s < Dim; ++s) id += edge.at[s] * steps_[s];
    return id;
  }

 private:
  std::int64_t first_;
  Index<Dim> steps_;  ///< By storage axis.
};

/// Writes each tile's simplices, its vertices and their attributes, with a thread for each vertex or simplex.
/// A group of threads shares a tile and writes an indexed mesh, as in Liu et al. (2016).
template <class SomeEmission>
struct EmitTiles {
  using Sampled = typename SomeEmission::sampled_type;
  static constexpr int Dim = Sampled::dimension;
  using S = Shape<Dim>;
  static constexpr int threads = Dim == 3 ? sizes::emit_threads : 32;
  static constexpr int groups_per_core = sizes::emit_resident / threads;
  struct Shared {
    TileMesh<Dim, typename SomeEmission::index_type> mesh;
    TileTable<Sampled> table;
    TileEdgeIds<Dim> ids;
  };

  SomeEmission emission;
  Round<Dim> round;

  [[nodiscard]] KOKKOS_FUNCTION int items() const { return round.report->jobs; }

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, Shared& shared, int item) const {
    Job<Dim> const& job = round.jobs[item];
    SampledTile<Sampled> const tile(emission.sampled, job.tile, shared.table);
    bool const complete = job.complete;
    if (job.tile.id >= round.end) return;
    TileState const state = round.states[round.slot(job.level_index, job.tile.id)];
    double const level = pick(emission.levels, job.level_index);
    shared.mesh.load(group, round, job);
    if (!emission.has_rows_for(state)) return;
    tile.fill_table(group);
    if (emission.vertices.edge_ids != nullptr && group.rank == 0) shared.ids.fill(tile);
    group.sync();

    auto const pair = [&](int n) {
      TileItem const edge = shared.mesh.vertex(n);
      return TileEdge<Sampled>{tile, S::sample(edge.word(), edge.bit()), edge.axis()};
    };
    auto const found = shared.mesh.find_cells(group, round, job);
    std::int64_t next_simplex = state.first.simplices;
    for (int first = 0; first < found.total; first += shared.mesh.batch) {
      Contents const batch = shared.mesh.list(group, found, first, *emission.cases, complete);
      // The samples arrive while the simplices are written.
      SamplesAhead<Sampled, Group> samples(group, batch.vertices(), pair);
      shared.mesh.store_simplices(group, emission.simplices, *emission.cases, job.tile, next_simplex,
                                  batch.simplices());
      next_simplex += batch.simplices();
      for (int n = group.rank; n < batch.vertices(); n += Group::size) {
        TileItem const edge = shared.mesh.vertex(n);
        emission.store(
            pair(n), [&] { return shared.ids.of(pair(n)); }, crossing_weight(samples.take(n, pair), level),
            edge.starts_inside(), level, shared.mesh.row_of(edge));
      }
    }
  }
};

template <class ExecutionSpace, class SomeEmission, int Dim>
void emit_tiles(Queue<ExecutionSpace> const& queue, SomeEmission const& emission, Round<Dim> const& round) {
  launch("isoblock::emit", queue.exec, EmitTiles<SomeEmission>{emission, round}, round.most_jobs(),
         queue.shape.tile_waves);
}

}  // namespace isoblock::detail
