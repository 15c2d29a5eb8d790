#pragma once

#include <isoblock/detail/field/leaf_pair.hpp>
#include <isoblock/detail/field/pole.hpp>
#include <isoblock/detail/passes/seam_cell.hpp>
#include <isoblock/detail/passes/seam_moments.hpp>

namespace isoblock::detail {

/// Gives each chunk of seam cells a row of sums, with a thread for each cell that is cut or inside.
template <class SomeMeasurement, int Dim = SomeMeasurement::Dim>
struct MeasureSeams : SeamKernel<Dim> {
  static constexpr int lanes = SeamKernel<Dim>::threads;
  static constexpr int groups_per_core = 3;
  using Pair = LeafPair<typename SomeMeasurement::sampled_type>;
  using Sums = typename SomeMeasurement::Sums;
  struct Shared {
    SeamChunk<Dim> chunk;
    LaneRoom<lanes> room;
  };

  SomeMeasurement measurement;

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, Shared& shared, int item) const {
    int const level_index = SomeMeasurement::among_levels(item / this->chunks);
    int const chunk = item - level_index * this->chunks;
    SeamScratch<Dim> const seams = this->all_levels.of_level(level_index);
    int const cells = shared.chunk.load(group, seams, chunk);
    double* const totals =
        measurement.rows.of_level(level_index).seams + std::int64_t{chunk} * SomeMeasurement::count;
    LaneSums<lanes, SomeMeasurement::count, Group> sums;
    for (int n = group.rank; n < cells; n += Group::size)
      add_cell({seams, shared.chunk, shared.chunk.listed(n)}, pick(measurement.levels, level_index), sums[n]);
    // These are far more and far quicker. Among the others, most of a warp would wait for a few threads.
    group.sync();
    int const whole_cells = shared.chunk.list(group, seams, chunk, /*of_interior=*/true);
    for (int n = group.rank; n < whole_cells; n += Group::size)
      add_whole_cell({seams, shared.chunk, shared.chunk.listed(n)}, sums[n]);
    sums.add_up(group, shared.room.data(), [&](int n, double total) { totals[n] = total; });
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_in_range(
      [[maybe_unused]] SeamCellLeaves<Dim> const& cell) const {
    if constexpr (SomeMeasurement::may_have_range) {
      return measurement.cells.holds(measurement.sampled.geometry.lattice, cell.lower(), cell.sheet());
    } else {
      return true;
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Point<Dim> place_of(SeamCellLeaves<Dim> const& cell,
                                                                int corner) const {
    Index<Dim> const index = cell.index_of(corner);
    return generate<Dim>(
        [&](int a) { return measurement.sampled.geometry.coordinate(a, index[a], cell.sheet_of(corner)); });
  }

  /// Those of a cell of its finest leaf's level.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Point<Dim> widths_of(SeamCellLeaves<Dim> const& cell) const {
    auto const& geometry = measurement.sampled.geometry;
    Index<Dim> const lower = cell.lower();
    return generate<Dim>([&](int a) {
      return geometry.coordinate(a, lower[a] + 1, cell.sheet()) -
             geometry.coordinate(a, lower[a], cell.sheet());
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_whole_cell(SeamCellLeaves<Dim> const& cell, Sums& sums) const {
    if (!is_in_range(cell)) return;
    typename Cones<Dim>::Corners places{};
    ISOBLOCK_ROLLED  // Unrolled, it would not fit a GPU's cache of instructions.
        for (int corner = 0; corner < cell.corners; ++corner) places[corner] = place_of(cell, corner);
    measurement.add_region(Cones<Dim>::of_whole_cell(places).region(widths_of(cell)), sums);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_cell(SeamCell<Dim> const& cell, double level, Sums& sums) const {
    auto const& geometry = measurement.sampled.geometry;
    if (!is_in_range(cell)) return;
    SeamMoments<Dim> moments;
    ISOBLOCK_ROLLED
    for (int corner = 0; corner < cell.corners; ++corner) moments.places[corner] = place_of(cell, corner);
    Word crossed = 0;
    for (int corner = 0; corner < cell.corners; ++corner) {
      for (int a = 0; a < Dim; ++a)
        crossed |= Word{cell.is_inside(corner) != cell.is_inside(corner | 1 << a)} << (3 * corner + a);
    }
    Word needed = 0;
    for (Word rest = crossed; rest != 0; rest &= rest - 1)
      needed |= Word{1} << cell.lower_end(lowest_bit(rest)) | Word{1} << cell.upper_end(lowest_bit(rest));
    Kokkos::Array<double, SeamCell<Dim>::corners> values{};
    for (; needed != 0; needed &= needed - 1) {
      int const corner = lowest_bit(needed);
      values[corner] =
          static_cast<double>(number_of(read(measurement.sampled.reader, site_of(cell, corner))));
    }
    for (; crossed != 0; crossed &= crossed - 1) {
      int const edge = lowest_bit(crossed);
      int const from = cell.lower_end(edge);
      int const to = cell.upper_end(edge);
      double const weight = crossing_weight(values[from], values[to], level);
      moments.vertices[edge] = generate<Dim>(
          [&](int a) { return place_between(moments.places[from][a], moments.places[to][a], weight); });
    }
    moments.add_faces(cell.inside_corners(), cell.joined_faces());

    Point<Dim> const widths = widths_of(cell);
    for (Word rest = cell.simplices(); rest != 0; rest &= rest - 1) {
      Local<Dim> const edges = generate<Dim>([&](int v) { return cell.edge(lowest_bit(rest), v); });
      if constexpr (Dim == 3) moments.add_triangle(edges);
      if constexpr (may_have_poles<typename SomeMeasurement::sampled_type>) {
        if (is_pole(pair_of(cell, edges[0]), level)) continue;
      }
      auto const positions = generate<Dim>([&](int v) {
        return geometry.to_world(
            moments.vertices[choose(measurement.mirrored, edges[Dim - 1 - v], edges[v])]);
      });
      auto const facet = Facet<Dim>::of(positions, cell.is_inside(0) != measurement.mirrored ? 1 : -1);
      measurement.add_area(facet.size.value, widths, sums);
      if constexpr (SomeMeasurement::has_integrals) {
        ISOBLOCK_ROLLED
        for (int v = 0; v < Dim; ++v) {
          Pair const pair = pair_of(cell, pick(edges, v));
          bool const starts_inside = cell.is_inside(cell.lower_end(pick(edges, v)));
          measurement.add_integrals(Crossing<Pair>::of(pair, starts_inside, level), facet, sums);
        }
      }
    }

    measurement.add_region(moments.cones.region(widths), sums);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Site<Dim> site_of(SeamCell<Dim> const& cell, int corner) const {
    return this->all_levels.locator->site(cell.sheet_of(corner), cell.index_of(corner));
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Pair pair_of(SeamCell<Dim> const& cell, int edge) const {
    return {measurement.sampled, *this->all_levels.locator, site_of(cell, cell.lower_end(edge)),
            site_of(cell, cell.upper_end(edge)), edge % 3};
  }
};

template <class ExecutionSpace, class SomeMeasurement, int Dim>
void measure_seams(Queue<ExecutionSpace> const& queue, SomeMeasurement const& measurement,
                   SeamScratch<Dim> const& seams, int level_count) {
  MeasureSeams<SomeMeasurement> const kernel{{seams, seams.cell_chunks(), level_count}, measurement};
  launch("isoblock::measure_seams", queue.exec, kernel, kernel.items(), 0);
}

}  // namespace isoblock::detail
