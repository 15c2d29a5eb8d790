#pragma once

#include <isoblock/base/errors.hpp>
#include <isoblock/base/types.hpp>

#include <utility>
#include <vector>

namespace isoblock {

/// A box of cells. Indices count from the domain's lower corner, in cells of the block's own level.
template <int Dim>
struct Block {
  Index<Dim> lower{};
  Index<Dim> cells{};
  int level = 0;
};

namespace detail {

template <int Dim>
constexpr Kokkos::Array<Boundary, Dim> on_every_axis(Boundary boundary) {
  Kokkos::Array<Boundary, Dim> boundaries{};
  for (int a = 0; a < Dim; ++a) boundaries[a] = boundary;
  return boundaries;
}

}  // namespace detail

/// How all the blocks of a domain hold their samples.
template <int Dim>
struct BlockLayout {
  Centring centring = Centring::cell;
  /// Layers round each block that hold current values, edges and corners included. Others are never read.
  int valid_ghosts = 0;
  /// `Boundary::to_wall`, unless it is set.
  Kokkos::Array<Boundary, Dim> boundaries = detail::on_every_axis<Dim>(Boundary::to_wall);
  /// Each level has this many times the cells of the one before, along every axis.
  int refinement_ratio = 2;
  Seams seams = Seams::stitched;
};

/// A code's refinement levels, as `Blocks` counts them.
struct RefinementLevels {
  int ratio = 2;            ///< For `BlockLayout::refinement_ratio`.
  std::vector<int> levels;  ///< `Block::level` for each of the code's levels, from its coarsest.
};

/// Expresses levels whose ratios differ by one ratio, skipping levels: {2, 4} gives ratio 2 and levels 0, 1,
/// 3.
/// @param ratios Entry n is the ratio between the code's levels n and n + 1.
/// @throws std::invalid_argument unless all are at least 2, and powers of one number.
inline RefinementLevels refinement_levels(std::vector<int> const& ratios) {
  RefinementLevels found{ratios.empty() ? 2 : ratios.front(), {0}};
  for (int ratio : ratios) {
    detail::require(ratio >= 2, "ratios must be at least 2");
    // Euclid's algorithm, on the exponents.
    for (; ratio != found.ratio; ratio /= found.ratio) {
      if (ratio < found.ratio) std::swap(ratio, found.ratio);
      detail::require(ratio % found.ratio == 0, "ratios must all be powers of one number, as 2, 4 and 8 are");
    }
  }
  for (int ratio : ratios) {
    found.levels.push_back(found.levels.back());
    for (; ratio > 1; ratio /= found.ratio) ++found.levels.back();
  }
  return found;
}

}  // namespace isoblock
