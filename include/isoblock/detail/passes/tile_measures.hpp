#pragma once

#include <isoblock/detail/field/pole.hpp>
#include <isoblock/detail/field/tile_edge.hpp>
#include <isoblock/detail/passes/cell_columns.hpp>
#include <isoblock/detail/passes/cell_moments.hpp>
#include <isoblock/detail/passes/measurement.hpp>

namespace isoblock::detail {

/// The order in which a tile's terms are added, which is the same on every back end. A word's full cells go
/// to the lane with its number. Then the cut cells come in batches, whose simplices go to the lanes in turn.
template <int Dim>
struct SumOrder {
  static constexpr int lanes = Dim == 3 ? 128 : 32;
  static constexpr int batch = 2 * lanes;
};

/// What a tile's boxes and simplices add to its row of sums, for a team and for a lone thread alike. It works
/// in storage axes, on coordinates before any map.
template <class SomeMeasurement>
struct TileMeasures {
  using Sampled = typename SomeMeasurement::sampled_type;
  static constexpr int Dim = Sampled::dimension;
  static constexpr int count = SomeMeasurement::count;
  static constexpr bool is_mapped = Sampled::geometry_type::is_mapped;
  using S = Shape<Dim>;
  using Sums = typename SomeMeasurement::Sums;
  using Vector = typename Moments<Dim>::Vector;
  using Columns = CellColumns<Dim, !is_mapped>;  ///< A map is taken as linear within a cell, and no further.

  struct InTile : SampledTile<Sampled> {
    double level;
  };

  /// The part of a tile that lies in the measurement's range of cells.
  struct CellsInRange {
    Local<Dim> begin;
    Local<Dim> end;

    KOKKOS_FORCEINLINE_FUNCTION void fill(SomeMeasurement const& of, InTile const& tile) {
      Index<Dim> const origin = of.sampled.locator.global(tile.frame, {});
      auto const in_tile = [&](Index<Dim> const& corner) {
        return tile.frame.order.to_storage(generate<Dim>([&](int a) {
          std::int64_t const first =
              of.cells.first_from(of.sampled.geometry.lattice, a, corner[a], tile.frame.tile.sheet);
          return static_cast<int>(
              greatest<std::int64_t>(0, least<std::int64_t>(first - origin[a], S::extent(0))));
        }));
      };
      begin = in_tile(of.cells.begin);
      end = in_tile(of.cells.end);
    }

    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Word in(int word) const {
      Local<Dim> const first = S::sample(word, 0);
      for (int s = 0; s < Dim; ++s) {
        if (s != S::bit_axis && (first[s] < begin[s] || first[s] >= end[s])) return 0;
      }
      return low_bits(end[S::bit_axis] - first[S::bit_axis]) &
             ~low_bits(begin[S::bit_axis] - first[S::bit_axis]);
    }
  };

  using Range = std::conditional_t<SomeMeasurement::may_have_range, CellsInRange, NothingShared>;

  struct Simplex {
    Local<Dim> cell;
    int case_number;
    bool is_first;  ///< Of its cell.
    CaseEntry entry;
    Point<Dim> on_edges;  ///< Each vertex's coordinate along its edge.
  };

  SomeMeasurement measurement;
  Round<Dim> round;

  [[nodiscard]] KOKKOS_FUNCTION int items() const { return round.report->jobs; }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION InTile tile_of(Job<Dim> const& job,
                                                           TileTable<Sampled>& table) const {
    return {{measurement.sampled, job.tile, table},
            pick(measurement.levels, SomeMeasurement::among_levels(job.level_index))};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double* row_of(Job<Dim> const& job) const {
    return measurement.rows.of_level(SomeMeasurement::among_levels(job.level_index)).tiles +
           std::int64_t{job.tile.id - round.begin} * count;
  }

  /// Without a map, the first moments stay in storage axes until they are stored.
  KOKKOS_FORCEINLINE_FUNCTION static int column_of(InTile const& tile, int n) {
    return is_mapped || n < 2 || n >= 2 + Dim ? n : 2 + pick(tile.frame.order.world, n - 2);
  }

  KOKKOS_FORCEINLINE_FUNCTION static Vector place_of(InTile const& tile, Local<Dim> const& at) {
    return generate<Dim>([&](int s) { return Strict(tile.coordinate(tile.frame.order.world[s], at[s])); });
  }

  KOKKOS_FORCEINLINE_FUNCTION static Local<Dim> tile_end() {
    return generate<Dim>([](int s) { return S::extent(s); });
  }

  /// -1 if the coordinates fall along an odd number of axes.
  KOKKOS_FORCEINLINE_FUNCTION static double handedness_of(InTile const& tile) {
    Vector const lower = place_of(tile, {});
    Vector const upper = place_of(tile, tile_end());
    bool odd = false;
    for (int s = 0; s < Dim; ++s) odd ^= upper[s].value < lower[s].value;
    return odd ? -1 : 1;
  }

  KOKKOS_FORCEINLINE_FUNCTION void store_full_tile(InTile const& tile, double* totals) const {
    Sums sums{};
    add_full_box(tile, {}, tile_end(), sums);
    for (int n = 0; n < count; ++n) totals[column_of(tile, n)] = sums[n];
  }

  /// A run of cells is one box, with the columns under it if it is `in_columns`, unless a map bends it.
  KOKKOS_FORCEINLINE_FUNCTION void add_full_cells(InTile const& tile, int word, Word full, Word in_columns,
                                                  Sums& sums) const {
    while (full != 0) {
      int const last = highest_bit(full);
      bool const from_floor = (in_columns >> last & 1) != 0;
      Word const gaps = ~(full & (from_floor ? in_columns : ~in_columns)) & low_bits(last);
      int const first = is_mapped ? last : gaps == 0 ? 0 : highest_bit(gaps) + 1;
      Local<Dim> begin = S::sample(word, first);
      if (from_floor) begin[Dim - 1] = 0;
      add_full_box(tile, begin, generate<Dim>([&](int s) { return S::sample(word, last)[s] + 1; }), sums);
      full &= low_bits(first);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_full_box(InTile const& tile, Local<Dim> const& begin,
                                                Local<Dim> const& end, Sums& sums) const {
    Vector const lower = place_of(tile, begin);
    Vector const upper = place_of(tile, end);
    Moments<Dim> moments;
    moments.add_box(lower, upper);
    add_volume(tile, lower, upper, moments, sums);
  }

  /// Carries the moments of a box to the world.
  KOKKOS_FORCEINLINE_FUNCTION void add_volume([[maybe_unused]] InTile const& tile,
                                              [[maybe_unused]] Vector const& lower,
                                              [[maybe_unused]] Vector const& upper,
                                              Moments<Dim> const& moments, Sums& sums) const {
    if constexpr (is_mapped) {
      Order<Dim> const& order = tile.frame.order;
      Region<Dim> region{{}, {}, 1.0, moments.volume, order.to_world(moments.first)};
      for (int a = 0; a < Dim; ++a) {
        region.widths[a] = (order.to_world(upper)[a] - order.to_world(lower)[a]).value;
        region.centre[a] = order.to_world(lower)[a].value + product(region.widths[a], 0.5);
        region.about_centre[a] = region.about_centre[a] - moments.volume * region.centre[a];
        if (region.widths[a] == 0) region.scale = 0.0;
      }
      measurement.add_region(region, sums);
    } else {
      sums[1] += moments.volume.value;
      for (int s = 0; s < Dim; ++s) sums[2 + s] += moments.first[s].value;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_simplex(InTile const& tile, Simplex const& simplex,
                                               Columns const& columns, bool has_all_cells, double handedness,
                                               Sums& sums) const {
    int const number = simplex.case_number;
    CaseEntry const entry = simplex.entry;
    Local<Dim> const cell = simplex.cell;
    Vector lower = place_of(tile, cell);
    Vector const upper = place_of(tile, generate<Dim>([&](int s) { return cell[s] + 1; }));
    Point<Dim> const widths = generate<Dim>([&](int s) { return (upper[s] - lower[s]).value; });
    auto const corners = generate<Dim>([&](int v) { return entry.corner(v); });
    auto const vertices = generate<Dim>([&](int v) {
      return generate<Dim>([&](int s) {
        return choose<Strict>(s == entry.axis(v), simplex.on_edges[v],
                              choose((corners[v] >> s & 1) != 0, upper[s], lower[s]));
      });
    });

    int const word = S::word_of(cell);
    auto const has_cell = [&](Word cells) { return (cells >> cell[S::bit_axis] % word_bits & 1) != 0; };
    if (has_cell(columns.members(word, has_all_cells))) lower[Dim - 1] = place_of(tile, {})[Dim - 1];
    double const sign = Dim > 1 ? measurement.orientation : number == 1 ? 1 : -1;
    Moments<Dim> moments = Moments<Dim>::of(vertices, lower[Dim - 1], sign * handedness);
    if (has_cell(columns.tops(word, has_all_cells))) {
      moments.add_top(vertices, corners, lower, upper, sign * handedness);
      if (simplex.is_first && number >> (S::corners - 1) != 0) moments.add_box(lower, upper);
    }
    add_volume(tile, lower, upper, moments, sums);

    if constexpr (may_have_poles<Sampled>) {
      if (is_pole(TileEdge<Sampled>{tile, cell, 0}, tile.level)) return;
    }
    Facet<Dim> const facet = facet_of(tile, vertices, measurement.mirrored ? -sign : sign);
    measurement.add_area(facet.size.value, widths, sums);
    if constexpr (SomeMeasurement::has_integrals) {
      ISOBLOCK_ROLLED
      for (int v = 0; v < Dim; ++v) {
        TileEdge<Sampled> const pair{tile, entry.edge_start<Dim>(cell, v), entry.axis(v)};
        bool const starts_inside = (number >> S::case_bit(entry.corner(v)) & 1) != 0;
        measurement.add_integrals(Crossing<TileEdge<Sampled>>::of(pair, starts_inside, tile.level), facet,
                                  sums);
      }
    }
  }

  /// `sign` is -1 where the storage axes are left-handed in the world, and in 1D the way that the root faces.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Facet<Dim> facet_of(
      InTile const& tile, typename Moments<Dim>::Simplex const& vertices, double sign) const {
    auto const positions = generate<Dim>([&](int v) {
      Point<Dim> const stored = generate<Dim>([&](int s) { return vertices[v][s].value; });
      return is_mapped ? measurement.sampled.geometry.to_world(tile.frame.order.to_world(stored)) : stored;
    });
    Facet<Dim> facet = Facet<Dim>::of(positions, sign);
    if constexpr (!is_mapped && Dim > 1) {
      // Only the normal needs the world's axes.
      facet.normal = tile.frame.order.to_world(facet.normal);
      for (int a = 0; a < Dim; ++a) facet.normal[a] = facet.normal[a] * sign;
    }
    return facet;
  }
};

}  // namespace isoblock::detail
