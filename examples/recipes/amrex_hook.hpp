#pragma once

#include "amrex.hpp"

#include <isoblock/c/mpi.h>

namespace recipes {

/// Runs the plan in amrex.toml on component 0, and returns the analysis, for results and `isoblock_flush`.
inline isoblock_analysis* amrex_droplets(amrex::Vector<amrex::Geometry> const& geometry,
                                         AmrexLevels const& data, int step, double time) {
  static isoblock_analysis* analysis = nullptr;
  if (analysis == nullptr)
    check(isoblock_analysis_create_on("amrex.toml", amrex::ParallelDescriptor::Communicator(), &analysis));
  amrex::Gpu::streamSynchronize();  // AMReX writes on streams of its own
  amrex_publish_boxes(analysis, geometry, data);
  amrex_publish(analysis, "alpha", geometry, data, 0);
  check(isoblock_execute(analysis, step, time));
  return analysis;
}

}  // namespace recipes
