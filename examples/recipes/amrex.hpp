#pragma once

#include <isoblock/blocks.hpp>
#include <isoblock/isoblock.hpp>

namespace recipes {

namespace iso = isoblock;

/// One box, in the code's own indices, which may be negative.
struct AmrexBox {
  int level;
  iso::Index<3> lo;                   ///< The first valid cell.
  iso::Index<3> hi;                   ///< The last.
  iso::BlockArray<double, 3> values;  ///< Pointer, strides and lower corner, ghosts included.
  iso::BlockArray<int, 3> covered;    ///< Not 0 under a finer level.
};

/// The domain and the field. `domain_lo` is the first cell of level 0, and each level has twice the cells.
inline auto amrex_inputs(iso::Grid<3> const& nodes, iso::Index<3> const& domain_lo,
                         std::vector<AmrexBox> const& boxes) {
  std::vector<iso::Block<3>> blocks;
  std::vector<iso::BlockArray<double, 3>> values;
  std::vector<iso::BlockArray<int, 3>> covered;
  for (AmrexBox box : boxes) {
    iso::Block<3> block{{}, {}, box.level};
    for (int a = 0; a < 3; ++a) {
      std::int64_t const first = domain_lo[a] * (std::int64_t{1} << box.level);
      block.lower[a] = box.lo[a] - first;
      block.cells[a] = box.hi[a] - box.lo[a] + 1;
      box.values.lower[a] -= first;
      box.covered.lower[a] -= first;
    }
    blocks.push_back(block);
    values.push_back(box.values);
    covered.push_back(box.covered);
  }
  Kokkos::DefaultExecutionSpace const exec;
  iso::Blocks<3> const domain(nodes, blocks);
  return std::pair(
      domain, iso::masked(iso::block_arrays(exec, domain, values), iso::block_arrays(exec, domain, covered)));
}

}  // namespace recipes
