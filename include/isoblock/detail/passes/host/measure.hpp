#pragma once

#include <isoblock/detail/backend/launch.hpp>
#include <isoblock/detail/passes/host/triangle_terms.hpp>

namespace isoblock::detail::host {

/// The sums of `LaneSums`, in its order, with the lanes of each number side by side.
template <int Lanes, int Count>
struct LaneColumns {
  alignas(64) Kokkos::Array<double, std::size_t{Lanes} * Count> values{};

  /// Calls `add(the sums of a term's lane)`.
  template <class Add>
  KOKKOS_FORCEINLINE_FUNCTION void add_to(int term, Add const& add) {
    Kokkos::Array<double, Count> sums{};
    for (int n = 0; n < Count; ++n) sums[n] = values[Lanes * n + term % Lanes];
    add(sums);
    for (int n = 0; n < Count; ++n) values[Lanes * n + term % Lanes] = sums[n];
  }

  [[nodiscard]] ISOBLOCK_LOOP double total(int n) const {
    constexpr int parts = 16;
    Kokkos::Array<double, parts> partial{};
    for (int first = 0; first < Lanes; first += parts) {
      for (int part = 0; part < parts; ++part) partial[part] += values[Lanes * n + first + part];
    }
    double sum = 0;
    for (int part = 0; part < parts; ++part) sum += partial[part];
    return sum;
  }
};

/// Gives each listed tile a row of sums.
template <class SomeMeasurement>
struct Measure : TileMeasures<SomeMeasurement> {
  using Base = TileMeasures<SomeMeasurement>;
  using InTile = typename Base::InTile;
  using Sums = typename Base::Sums;
  using Base::measurement;
  using Base::round;
  static constexpr int Dim = Base::Dim;
  using S = Shape<Dim>;
  using Lanes = LaneColumns<SumOrder<Dim>::lanes, Base::count>;
  static constexpr bool is_in_vectors = Dim == 3 && !Base::is_mapped && !SomeMeasurement::has_integrals;

  struct Shared {
    TileMasks<Dim> masks;
    TileTable<typename Base::Sampled> table;
    typename Base::Columns columns;
    TileSurface<Dim> surface;
    std::conditional_t<is_in_vectors, TriangleTerms, NothingShared> triangles;
  };

  CellCases<Dim> cases;

  KOKKOS_FUNCTION void operator()(Solo group, Shared& shared, int item) const {
    Job<Dim> const& job = round.jobs[item];
    if (job.tile.id >= round.end) return;
    InTile const tile = this->tile_of(job, shared.table);
    shared.surface.coordinates.fill(tile);
    bool const has_all_cells = job.complete && !measurement.cells.is_given;
    if (!Base::is_mapped && has_all_cells && !job.cut) return this->store_full_tile(tile, this->row_of(job));

    TileMasks<Dim>& masks = shared.masks;
    masks.load(round, job);
    if (item + 1 < this->items()) prefetch_words(round.inside, round, round.jobs[item + 1]);
    if constexpr (SomeMeasurement::may_have_range) {
      if (measurement.cells.is_given) keep_range(tile, masks);
    }
    shared.columns.fill(group, has_all_cells, [&](int word) { return masks.cells[word]; });
    Lanes lanes;
    add_full_words(tile, shared, has_all_cells, lanes);
    if (job.cut) {
      TileSurface<Dim>& surface = shared.surface;
      surface.list(masks);
      if (SomeMeasurement::has_integrals) tile.fill_lines(group);
      while (surface.advance(tile, tile.level, cases)) {
        for (int begin = 0; begin < surface.batch.cell_count; begin += SumOrder<Dim>::batch) {
          add_cells(tile, shared, has_all_cells, begin,
                    least(begin + SumOrder<Dim>::batch, surface.batch.cell_count), lanes);
        }
      }
    }
    for (int n = 0; n < Base::count; ++n) this->row_of(job)[Base::column_of(tile, n)] = lanes.total(n);
  }

  KOKKOS_FORCEINLINE_FUNCTION void keep_range(InTile const& tile, TileMasks<Dim>& masks) const {
    typename Base::Range range{};
    range.fill(measurement, tile);
    for (int word = 0; word < S::words; ++word) masks.cells[word] &= range.in(word);
  }

  ISOBLOCK_STAGE void add_full_words(InTile const& tile, Shared const& shared, bool has_all_cells,
                                     Lanes& lanes) const {
    // With all cells there, columns reach the last plane.
    for (int word = Base::Columns::exist && has_all_cells ? S::words - 32 : 0; word < S::words; ++word) {
      Word const tops = shared.columns.tops(word, has_all_cells) & shared.masks.cells[word];
      Word const full = tops == 0 ? 0 : tops & shared.masks.inside.all(S::row_of(word));
      if (full == 0) continue;
      lanes.add_to(word, [&](Sums& sums) {
        this->add_full_cells(tile, word, full, shared.columns.members(word, has_all_cells), sums);
      });
    }
  }

  /// Adds the simplices of the cells from `begin` to `end` in the surface's batch.
  ISOBLOCK_STAGE void add_cells(InTile const& tile, Shared& shared, bool has_all_cells, int begin, int end,
                                Lanes& lanes) const {
    TileSurface<Dim> const& surface = shared.surface;
    auto const& batch = surface.batch;
    double const handedness = Base::handedness_of(tile);
    if constexpr (is_in_vectors) {
      shared.triangles.add(surface, begin, end, cases, *measurement.cases, shared.columns, has_all_cells,
                           measurement.orientation * handedness, lanes.values.data());
      if constexpr (SomeMeasurement::counts_walls) add_walls(shared, begin, end, lanes);
    } else {
      for (int cell = begin; cell < end; ++cell) {
        for (int n = batch.firsts[cell]; n < batch.firsts[cell + 1]; ++n) {
          CaseEntry const entry =
              measurement.cases->entries[batch.cases[cell] * S::most_simplices + n - batch.firsts[cell]];
          typename Base::Simplex const simplex{
              surface.cells.cell(surface.first_cell + cell), batch.cases[cell], n == batch.firsts[cell],
              entry,
              generate<Dim>([&](int v) { return surface.vertex(n, v)[Dim == 1 ? 0 : entry.axis(v)]; })};
          lanes.add_to(n - batch.firsts[begin], [&](Sums& sums) {
            this->add_simplex(tile, simplex, shared.columns, has_all_cells, handedness, sums);
          });
        }
      }
    }
  }

  /// The last sum of `Measurement::add_area`, for triangles that went through the vectors.
  KOKKOS_FORCEINLINE_FUNCTION static void add_walls(Shared const& shared, int begin, int end, Lanes& lanes) {
    TileSurface<Dim> const& surface = shared.surface;
    auto const is_flat = [&](int s, int step) {
      return surface.coordinates.at(s, step) == surface.coordinates.at(s, step + 1);
    };
    bool has_walls = false;
    for (int s = 0; s < Dim; ++s) {
      for (int step = 0; step < S::extent(s); ++step) has_walls |= is_flat(s, step);
    }
    for (int cell = begin; has_walls && cell < end; ++cell) {
      Local<Dim> const at = surface.cells.cell(surface.first_cell + cell);
      if (!is_flat(0, at[0]) && !is_flat(1, at[1]) && !is_flat(2, at[2])) continue;
      for (int n = surface.batch.firsts[cell]; n < surface.batch.firsts[cell + 1]; ++n) {
        lanes.add_to(n - surface.batch.firsts[begin],
                     [&](Sums& sums) { sums[Base::count - 1] += shared.triangles.area(n); });
      }
    }
  }
};

template <class ExecutionSpace, class SomeMeasurement, int Dim>
void measure_on_threads(Queue<ExecutionSpace> const& queue, SomeMeasurement const& measurement,
                        Round<Dim> const& round) {
  launch_on_threads("isoblock::measure", queue.exec,
                    Measure<SomeMeasurement>{{measurement, round}, CellCases<Dim>(*measurement.cases)},
                    round.most_jobs(), queue.shape.tile_waves);
}

}  // namespace isoblock::detail::host
