#pragma once

#include <isoblock/isoblock.h>

#include <AMReX_MultiFab.H>

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <vector>

namespace recipes {

using AmrexLevels = amrex::Vector<amrex::MultiFab const*>;  ///< From level 0 to the finest in use.

template <class Handle>
using Owned = std::unique_ptr<Handle, void (*)(Handle*)>;

inline void check(isoblock_status status) {
  if (status != ISOBLOCK_OK) throw std::runtime_error(isoblock_message());
}

/// Calls `create(arguments..., &handle)`, and owns the handle.
template <class Handle, class Create, class... Arguments>
Owned<Handle> make(void (*destroy)(Handle*), Create create, Arguments... arguments) {
  Handle* handle = nullptr;
  check(create(arguments..., &handle));
  return {handle, destroy};
}

/// This rank's boxes. `walls` is for the axes that are not periodic.
inline Owned<isoblock_domain> amrex_domain(isoblock_context const* context,
                                           amrex::Vector<amrex::Geometry> const& geometry,
                                           AmrexLevels const& data,
                                           isoblock_boundary walls = ISOBLOCK_BOUNDARY_CLOSED) {
  amrex::Geometry const& root = geometry[0];
  isoblock_block_layout layout = isoblock_default_block_layout();
  layout.seams = ISOBLOCK_SEAMS_STITCHED;
  if (data.size() > 1 && geometry[1].Domain().length(0) == 3 * root.Domain().length(0))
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
  return make(isoblock_domain_destroy, isoblock_blocks_create, context, AMREX_SPACEDIM, nodes, blocks.data(),
              blocks.size(), &layout);
}

/// One component of data that has the boxes and the owners of the domain.
inline Owned<isoblock_field> amrex_field(amrex::Vector<amrex::Geometry> const& geometry,
                                         AmrexLevels const& data, int component) {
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
  return make(isoblock_field_destroy, isoblock_field_create, type, memory, arrays.data(), arrays.size());
}

}  // namespace recipes
