#pragma once

#include <isoblock/isoblock.h>

#include <AMReX_MultiFab.H>

#include <cstdint>
#include <stdexcept>
#include <vector>

namespace recipes {

using AmrexLevels = amrex::Vector<amrex::MultiFab const*>;  ///< From level 0 to the finest in use.

inline void check(isoblock_status status) {
  if (status != ISOBLOCK_OK) throw std::runtime_error(isoblock_message());
}

/// This rank's boxes. `walls` is for the axes that are not periodic.
inline void amrex_publish_boxes(isoblock_analysis* analysis, amrex::Vector<amrex::Geometry> const& geometry,
                                AmrexLevels const& data, isoblock_boundary walls = ISOBLOCK_BOUNDARY_CLOSED) {
  amrex::Geometry const& root = geometry[0];
  isoblock_block_layout layout = isoblock_default_block_layout();
  if (geometry.size() > 1 && geometry[1].Domain().length(0) == 3 * root.Domain().length(0))
    layout.refinement_ratio = 3;
  isoblock_axis nodes[AMREX_SPACEDIM];
  for (int a = 0; a < AMREX_SPACEDIM; ++a) {
    nodes[a] = {root.Domain().length(a) + 1, root.ProbLo(a), root.CellSize(a), nullptr};
    layout.boundaries[a] = root.isPeriodic(a) ? ISOBLOCK_BOUNDARY_PERIODIC : walls;
  }
  std::vector<isoblock_block> blocks;
  int level = 0;  // a ratio of 4 skips one
  std::int64_t refinement = 1;
  for (int l = 0; l < static_cast<int>(data.size()); ++l) {
    if (!data[l]->is_cell_centered()) throw std::invalid_argument("the data must be cell-centred");
    amrex::Box const& whole = geometry[l].Domain();
    for (; refinement * root.Domain().length(0) < whole.length(0); ++level)
      refinement *= layout.refinement_ratio;
    for (int a = 0; a < AMREX_SPACEDIM; ++a) {
      if (whole.length(a) != refinement * root.Domain().length(a))
        throw std::invalid_argument("ratios must be all 3 or all powers of 2, the same along every axis");
    }
    for (amrex::MFIter box(*data[l]); box.isValid(); ++box) {
      blocks.push_back({{}, {}, level});
      for (int a = 0; a < AMREX_SPACEDIM; ++a) {
        blocks.back().lower[a] = box.validbox().smallEnd(a) - whole.smallEnd(a);
        blocks.back().cells[a] = box.validbox().length(a);
      }
    }
  }
  check(isoblock_publish_blocks(analysis, AMREX_SPACEDIM, nodes, blocks.data(),
                                static_cast<std::int64_t>(blocks.size()), &layout, ISOBLOCK_MAP_NONE));
}

/// One component of data that has the boxes and the owners of the domain.
inline void amrex_publish(isoblock_analysis* analysis, char const* name,
                          amrex::Vector<amrex::Geometry> const& geometry, AmrexLevels const& data,
                          int component) {
  std::vector<isoblock_samples> arrays;
  for (int l = 0; l < static_cast<int>(data.size()); ++l) {
    for (amrex::MFIter box(*data[l]); box.isValid(); ++box) {
      amrex::FArrayBox const& fab = (*data[l])[box];
      isoblock_samples array{fab.dataPtr(component), {}, {}, {}};
      for (int a = 0; a < AMREX_SPACEDIM; ++a) {
        array.extents[a] = fab.box().length(a);
        array.strides[a] = a == 0 ? 1 : array.strides[a - 1] * array.extents[a - 1];
        array.lower[a] = fab.box().smallEnd(a) - geometry[l].Domain().smallEnd(a);
      }
      arrays.push_back(array);
    }
  }
  isoblock_number const type = sizeof(amrex::Real) == 4 ? ISOBLOCK_FLOAT32 : ISOBLOCK_FLOAT64;
  isoblock_space const memory = data[0]->arena()->isDeviceAccessible() ? ISOBLOCK_DEVICE : ISOBLOCK_HOST;
  if (memory == ISOBLOCK_DEVICE && !isoblock_has_device())
    throw std::invalid_argument("the data are on a GPU, and isoblock was built for none");
  check(isoblock_publish_arrays(analysis, name, type, memory, arrays.data(),
                                static_cast<std::int64_t>(arrays.size())));
}

}  // namespace recipes
