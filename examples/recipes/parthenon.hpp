#pragma once

#include <isoblock/blocks.hpp>
#include <isoblock/isoblock.hpp>

namespace recipes {

namespace iso = isoblock;

/// One variable of a pack that is read as `pack(block, variable, k, j, i)`.
template <class Pack>
struct ParthenonField {
  Pack pack;
  int variable;
  int padding;

  KOKKOS_FUNCTION double operator()(int block, std::int64_t i, std::int64_t j, std::int64_t k) const {
    auto const padded = [this](std::int64_t index) { return static_cast<int>(index) + padding; };
    return pack(block, variable, padded(k), padded(j), padded(i));
  }
};

/// `blocks` are in the pack's order.
inline iso::Blocks<3> parthenon_domain(iso::Grid<3> const& nodes, std::vector<iso::Block<3>> const& blocks,
                                       int padding, bool ghosts_are_filled) {
  iso::BlockLayout<3> layout;
  layout.valid_ghosts = ghosts_are_filled ? padding : 0;
  return {nodes, blocks, layout};
}

}  // namespace recipes
