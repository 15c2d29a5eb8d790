#pragma once

#include <isoblock/detail/backend/launch.hpp>
#include <isoblock/detail/field/pole.hpp>
#include <isoblock/detail/passes/host/attributes.hpp>
#include <isoblock/detail/passes/host/tile_simplices.hpp>

namespace isoblock::detail::host {

/// Writes each listed tile's simplices, its vertices and their attributes:
///   masks of edges -> list of edges -> addresses -> samples -> weights -> vertices
///                                   -> a row for each edge's place
///   masks of cells -> list of cells -> the places of their simplices' corners -> simplices
template <class SomeEmission>
struct Emit {
  using Sampled = typename SomeEmission::sampled_type;
  static constexpr int Dim = Sampled::dimension;
  static constexpr bool is_mapped = Sampled::geometry_type::is_mapped;
  using Batch = VertexBatch<Dim>;

  struct Shared {
    TileSimplices<Dim, typename SomeEmission::index_type> mesh;
    TileTable<Sampled> table;
    TileCoordinates<Dim> coordinates;
    Batch vertices;
    Kokkos::Array<Point<Dim>, is_mapped ? Batch::most : 1> mapped;
  };

  SomeEmission emission;
  Round<Dim> round;
  CellCases<Dim> cases;

  [[nodiscard]] KOKKOS_FUNCTION int items() const { return round.report->jobs; }

  KOKKOS_FUNCTION void operator()(Solo /*unused*/, Shared& shared, int item) const {
    Job<Dim> const& job = round.jobs[item];
    if (job.tile.id >= round.end) return;
    TileState const& state = round.states[round.slot(job.level_index, job.tile.id)];
    if (!emission.has_rows_for(state)) return;
    auto& mesh = shared.mesh;
    mesh.list(round, item);
    SampledTile<Sampled> const tile(emission.sampled, job.tile, shared.table);
    shared.coordinates.fill(tile);
    if (emission.evaluators.size > 0) tile.fill_lines(Solo{});

    std::int64_t next_simplex = state.first.simplices;
    for (int first = 0; first < greatest(mesh.edges.own, mesh.cells.count); first += Batch::most) {
      int const done = least(first, mesh.edges.own);
      std::int64_t const next_vertex = state.first.vertices + done;
      shared.vertices.take(&mesh.edges.places[done], mesh.edges.own - done);
      shared.vertices.locate(tile, emission.sampled.reader);
      // The samples arrive while the simplices are written.
      if (first < mesh.cells.count) {
        auto const* const positions = emission.vertices.positions + next_vertex;
        int const count = mesh.store(first, cases, emission.simplices.rows + next_simplex, shared.vertices,
                                     positions, sizeof *positions);
        if (emission.simplices.cell_ids != nullptr)
          mesh.store_cell_ids(first, sample_ids(tile), emission.simplices.cell_ids + next_simplex);
        next_simplex += count;
      }
      store_vertices(tile, shared, emission.levels[job.level_index], next_vertex);
    }
  }

  ISOBLOCK_OUT_OF_LINE static LinearIds<Dim> sample_ids(SampledTile<Sampled> const& tile) {
    return LinearIds<Dim>::of([&](Local<Dim> const& at) {
      return tile.sampled.geometry.lattice.sample_id(tile.sampled.locator.global(tile.frame, at),
                                                     tile.frame.tile.sheet);
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void store_vertices(SampledTile<Sampled> const& tile, Shared& shared,
                                                  double level, std::int64_t first) const {
    auto const& targets = emission.vertices;
    Batch& batch = shared.vertices;
    batch.weigh(tile, level);
    if constexpr (Dim > 1 && !is_mapped) {
      batch.store_places(shared.coordinates, tile.frame.order.world, targets.positions + first);
    } else {
      for (int n = 0; n < batch.count; ++n) store_one(tile, shared, level, n, first + n);
    }
    if (targets.edge_ids != nullptr) {
      LinearIds<Dim> const ids = sample_ids(tile);
      for (int n = 0; n < batch.count; ++n) {
        targets.edge_ids[first + n] = Dim * ids.at(batch.start(n)) + tile.frame.order.world[batch.axes[n]];
        targets.weights[first + n] = batch.weights[n];
      }
    }
    emission.evaluators.for_each(StoreAttributes<Sampled>{tile, shared.coordinates, shared.mesh.masks, batch,
                                                          shared.mapped.data(), level,
                                                          targets.attributes.data(), first});
  }

  /// A root, or a vertex that goes through a map.
  KOKKOS_FORCEINLINE_FUNCTION void store_one(SampledTile<Sampled> const& tile, Shared& shared,
                                             [[maybe_unused]] double level, int n, std::int64_t row) const {
    auto const& targets = emission.vertices;
    TileEdge<Sampled> const edge = shared.vertices.edge(tile, n);
    Point<Dim> position = tile.sampled.geometry.to_world(edge.place(shared.vertices.weights[n]));
    if constexpr (is_mapped) shared.mapped[n] = position;
    using Real = std::decay_t<decltype(targets.positions[0][0])>;
    for (int a = 0; a < Dim; ++a) targets.positions[row][a] = static_cast<Real>(position[a]);
    if constexpr (Dim == 1) {
      targets.directions[row] = shared.mesh.masks.is_inside(edge.at) != emission.mirrored ? 1 : -1;
      if (!is_pole(edge, level)) return;
      targets.directions[row] = 0;
      Kokkos::atomic_store(&emission.report->has_poles, 1);
    }
  }
};

template <class ExecutionSpace, class SomeEmission, int Dim>
void emit_on_threads(Queue<ExecutionSpace> const& queue, SomeEmission const& emission,
                     Round<Dim> const& round) {
  launch_on_threads("isoblock::emit", queue.exec,
                    Emit<SomeEmission>{emission, round, CellCases<Dim>(*emission.cases)}, round.most_jobs(),
                    queue.shape.tile_waves);
}

}  // namespace isoblock::detail::host
