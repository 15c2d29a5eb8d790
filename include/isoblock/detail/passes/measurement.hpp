#pragma once

#include <isoblock/detail/domain/cell_range.hpp>
#include <isoblock/detail/domain/jacobian.hpp>
#include <isoblock/detail/field/evaluators.hpp>
#include <isoblock/detail/passes/case_table.hpp>
#include <isoblock/detail/passes/sum_measures.hpp>

namespace isoblock::detail {

/// A simplex's size, and its outward normal times that.
template <int Dim>
struct Facet {
  Strict size;
  Kokkos::Array<Strict, Dim> normal;

  /// `root_faces` is the normal of a 1D simplex, which its position does not tell.
  KOKKOS_FORCEINLINE_FUNCTION static Facet of([[maybe_unused]] Kokkos::Array<Point<Dim>, Dim> const& p,
                                              [[maybe_unused]] double root_faces) {
    Facet facet{0.0, {}};
    if constexpr (Dim == 1) {
      facet.normal = {root_faces};
    } else {
      facet.normal = simplex_normal(p);
      for (int a = 0; Dim == 3 && a < Dim; ++a) facet.normal[a] = facet.normal[a] * 0.5;
    }
    for (int a = 0; a < Dim; ++a) facet.size += facet.normal[a] * facet.normal[a];
    facet.size = Kokkos::sqrt(facet.size.value);
    return facet;
  }
};

/// The inside part of a cell or of a box of cells, before any map.
template <int Dim>
struct Region {
  Point<Dim> centre;
  Point<Dim> widths;
  Strict scale;  ///< The unit of the next two.
  Strict volume;
  Kokkos::Array<Strict, Dim> about_centre;  ///< First moments.
};

/// Adds one vertex's share of each integral: of a number over the surface, or of a vector through it.
template <int Dim, class Pair, class Sums>
struct AddIntegrals {
  Crossing<Pair> const& crossing;
  Facet<Dim> const& facet;
  Sums& sums;

  template <class Evaluator>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Evaluator const& evaluator, int n) const {
    auto const value = evaluator(crossing);
    Strict term = 0.0;
    if constexpr (std::is_arithmetic_v<decltype(value)>) {
      term = facet.size * static_cast<double>(value);
    } else {
      for (int a = 0; a < Dim; ++a) term += facet.normal[a] * static_cast<double>(value[a]);
    }
    sums[2 + Dim + n] += (term * (1.0 / Dim)).value;
  }
};

/// Area, volume, the volume's first moments, the integrals, and in the runtime's kernels the area on walls.
template <int Dim, class Evaluators, class Cells>
inline constexpr int sums_in_a_row = 2 + Dim + Evaluators::size + (std::is_same_v<Cells, AllCells> ? 0 : 1);

/// What the kernels that measure have in common.
template <class Sampled, class Evaluators, std::size_t MostLevels, class Cells>
struct Measurement {
  using sampled_type = Sampled;
  static constexpr int Dim = Sampled::dimension;
  static constexpr bool has_integrals = Evaluators::size > 0;
  static constexpr bool may_have_range = !std::is_same_v<Cells, AllCells>;
  /// Only blocks have closed walls.
  static constexpr bool counts_walls = may_have_range && !Sampled::is_one_block;
  static constexpr int count = sums_in_a_row<Dim, Evaluators, Cells>;
  using Sums = Kokkos::Array<double, count>;

  Sampled sampled;
  Evaluators evaluators;
  CaseTable<Dim> const* cases;
  Kokkos::Array<double, MostLevels> levels;  ///< The round's.
  Cells cells;                               ///< Those that count.
  bool mirrored;
  double orientation;  ///< Of the case table's simplices, in storage axes.
  SumScratch rows;

  /// Which of the round's levels a job is for. With one level that is known to the compiler.
  KOKKOS_FORCEINLINE_FUNCTION static int among_levels(int level_index) {
    return MostLevels == 1 ? 0 : level_index;
  }

  /// The cells that close the surface at a wall are those that have no width along some axis.
  KOKKOS_FORCEINLINE_FUNCTION static void add_area(double size, Point<Dim> const& cell_widths, Sums& sums) {
    sums[0] += size;
    bool is_on_wall = false;
    for (int a = 0; counts_walls && a < Dim; ++a) is_on_wall |= cell_widths[a] == 0;
    if (is_on_wall) sums[count - 1] += size;
  }

  /// A map is taken as linear over the region.
  KOKKOS_FORCEINLINE_FUNCTION void add_region(Region<Dim> region, Sums& sums) const {
    if constexpr (Sampled::geometry_type::is_mapped) {
      if (region.scale.value == 0) return;
      auto const jacobian = Jacobian<Dim>::at(sampled.geometry, region.centre, region.widths);
      Kokkos::Array<Strict, Dim> bent{};
      for (int a = 0; a < Dim; ++a) {
        for (int w = 0; w < Dim; ++w) bent[w] += jacobian.columns[a][w] * region.about_centre[a];
      }
      region.about_centre = bent;
      region.centre = sampled.geometry.to_world(region.centre);
      region.scale = region.scale * Kokkos::fabs(jacobian.determinant());
    }
    sums[1] += (region.scale * region.volume).value;
    for (int a = 0; a < Dim; ++a)
      sums[2 + a] += (region.scale * (region.volume * region.centre[a] + region.about_centre[a])).value;
  }

  template <class Pair>
  KOKKOS_FORCEINLINE_FUNCTION void add_integrals(Crossing<Pair> const& crossing, Facet<Dim> const& facet,
                                                 Sums& sums) const {
    evaluators.for_each(AddIntegrals<Dim, Pair, Sums>{crossing, facet, sums});
  }
};

}  // namespace isoblock::detail
