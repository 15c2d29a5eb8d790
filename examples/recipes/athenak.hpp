#pragma once

#include <isoblock/blocks.hpp>
#include <isoblock/isoblock.hpp>

namespace recipes {

namespace iso = isoblock;

/// `places` counts in blocks of `cells` from the domain's corner, with an entry for each block in use.
/// `valid_ghosts` is the padding for evolved variables, and 0 for derived ones.
inline iso::Blocks<3> athenak_domain(iso::Grid<3> const& nodes, std::vector<iso::Index<3>> const& places,
                                     iso::Index<3> const& cells, int valid_ghosts) {
  std::vector<iso::Block<3>> blocks;
  for (iso::Index<3> const& place : places) {
    blocks.push_back({{place[0] * cells[0], place[1] * cells[1], place[2] * cells[2]}, cells});
  }
  iso::BlockLayout<3> layout;
  layout.valid_ghosts = valid_ghosts;
  return {nodes, blocks, layout};
}

/// `u` is indexed (block, variable, k, j, i).
inline auto athenak_field(Kokkos::View<double*****, Kokkos::LayoutRight> const& u, int variable,
                          int padding) {
  return iso::block_samples(u, variable, iso::axes::zyx, padding);
}

}  // namespace recipes
