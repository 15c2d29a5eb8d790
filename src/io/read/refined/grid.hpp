#pragma once

#include "stored_grid.hpp"

namespace isoblock::io::reading {

/// Refuses boxes that do not lie within the domain.
void check_boxes(StoredGrid const& stored_grid);

/// Refuses where that would leave holes.
void drop_levels_above(int max_level, StoredGrid& stored_grid);

/// Checks a grid, drops its flat axes, gives its levels one ratio, and places it in space.
PlacedGrid place_grid(StoredGrid const& stored_grid, ReadOptions const& options);

}  // namespace isoblock::io::reading
