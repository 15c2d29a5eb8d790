#pragma once

#include "box_grid.hpp"

namespace isoblock::plan {

/// The centres of a curvilinear grid's cells, with one more layer beyond each end, so that a wall lies
/// midway. A wall repeats the last samples, so where it is a plane across its axis, as beside terrain, the
/// layer lies straight across it. Elsewhere the grid's lines go on.
BoxGrid::ReadNodes with_layer_beyond_walls(BoxGrid const& grid, BoxGrid::ReadNodes read_nodes);

}  // namespace isoblock::plan
