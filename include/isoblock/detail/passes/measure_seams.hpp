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
  static constexpr int groups_per_core = 4;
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
    int const cells = shared.chunk.load(group, seams, chunk, /*with_interior=*/true);
    double* const totals =
        measurement.rows.of_level(level_index).seams + std::int64_t{chunk} * SomeMeasurement::count;
    LaneSums<lanes, SomeMeasurement::count, Group> sums;
    for (int n = group.rank; n < cells; n += Group::size)
      add_cell({seams, shared.chunk, shared.chunk.listed(n)}, pick(measurement.levels, level_index), sums[n]);
    sums.add_up(group, shared.room.data(), [&](int n, double total) { totals[n] = total; });
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_cell(SeamCell<Dim> const& cell, double level, Sums& sums) const {
    auto const& geometry = measurement.sampled.geometry;
    if constexpr (SomeMeasurement::may_have_range) {
      if (!measurement.cells.holds(geometry.lattice, cell.lower(), cell.sheet())) return;
    }
    SeamMoments<Dim> moments;
    ISOBLOCK_ROLLED
    for (int corner = 0; corner < cell.corners; ++corner) {
      Index<Dim> const index = cell.index_of(corner);
      for (int a = 0; a < Dim; ++a)
        moments.places[corner][a] = geometry.coordinate(a, index[a], cell.sheet_of(corner));
    }
    Word crossed = 0;
    for (int corner = 0; corner < cell.corners; ++corner) {
      for (int a = 0; a < Dim; ++a)
        crossed |= Word{cell.is_inside(corner) != cell.is_inside(corner | 1 << a)} << (3 * corner + a);
    }
    for (; crossed != 0; crossed &= crossed - 1) {
      Pair const pair = pair_of(cell, lowest_bit(crossed));
      moments.vertices[lowest_bit(crossed)] = pair.place(crossing_weight(pair.samples(), level));
    }
    moments.add_faces(cell.inside_corners(), cell.joined_faces());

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
      sums[0] += facet.size.value;
      if constexpr (SomeMeasurement::has_integrals) {
        ISOBLOCK_ROLLED
        for (int v = 0; v < Dim; ++v) {
          Pair const pair = pair_of(cell, pick(edges, v));
          bool const starts_inside = cell.is_inside(cell.lower_end(pick(edges, v)));
          measurement.add_integrals(Crossing<Pair>::of(pair, starts_inside, level), facet, sums);
        }
      }
    }

    Index<Dim> const lower = cell.lower();
    Point<Dim> const widths = generate<Dim>([&](int a) {
      return geometry.coordinate(a, lower[a] + 1, cell.sheet()) -
             geometry.coordinate(a, lower[a], cell.sheet());
    });
    measurement.add_region(moments.region(widths), sums);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Pair pair_of(SeamCell<Dim> const& cell, int edge) const {
    SeamLocator<Dim> const& locator = *this->all_levels.locator;
    auto const site = [&](int corner) { return locator.site(cell.sheet_of(corner), cell.index_of(corner)); };
    return {measurement.sampled, locator, site(cell.lower_end(edge)), site(cell.upper_end(edge)), edge % 3};
  }
};

template <class ExecutionSpace, class SomeMeasurement, int Dim>
void measure_seams(Queue<ExecutionSpace> const& queue, SomeMeasurement const& measurement,
                   SeamScratch<Dim> const& seams, int level_count) {
  MeasureSeams<SomeMeasurement> const kernel{{seams, seams.cell_chunks(), level_count}, measurement};
  launch("isoblock::measure_seams", queue.exec, kernel, kernel.items(), 0);
}

}  // namespace isoblock::detail
