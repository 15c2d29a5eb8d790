#pragma once

#include "job.hpp"

#include <isoblock/io/mesh_data.hpp>
#include <isoblock/io/staged_files.hpp>

namespace isoblock::cli {

/// Refuses, before any work, an output that cannot be written or that is an input.
void check_outputs(Job const& job);

/// Warns where the vertices' type is too coarse for the grid, and refuses coordinates that it cannot hold.
void check_precision(Job const& job, Notes& notes);

/// Writes all outputs, or none. `table` is the components' CSV.
void write_outputs(Job const& job, std::vector<Surface> surfaces, std::string const& table, Notes& notes);

/// Draws `whole`, in which `levels` follow one another. Needs libpng.
void write_picture(io::StagedFiles& files, std::string const& path, Job const& job, Surface& whole,
                   std::vector<io::LevelData> const& levels);

}  // namespace isoblock::cli
