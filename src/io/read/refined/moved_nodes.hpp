#pragma once

// Grids whose file moves their nodes off the lines of the axes, as over terrain.

#include "stored_grid.hpp"

namespace isoblock::io::reading {

/// Leaves `stored_grid.nodes` set only if they are to be applied, and move something. Refuses if they cannot
/// be.
void choose_nodes(ReadOptions const& options, StoredGrid& stored_grid);

/// One coordinate of the centres of some of the root grid's cells, with the file's first axis fastest.
std::vector<double> moved_centres(StoredGrid const& stored_grid, std::size_t coordinate,
                                  BoxPart const& cells);

}  // namespace isoblock::io::reading
