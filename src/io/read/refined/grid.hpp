#pragma once

#include "stored_grid.hpp"

namespace isoblock::io::reading {

/// A file's grid in the library's terms.
struct PlacedGrid {
  RefinedGrid grid;
  std::vector<std::size_t> file_axes;  ///< For each of the grid's axes, which of the file's it is.
  bool has_gaps = false;
};

void drop_levels_above(int max_level, StoredGrid& stored_grid);

/// Checks a grid, drops its flat axes, gives its levels one ratio, and places it in space.
PlacedGrid place_grid(StoredGrid const& stored_grid, ReadOptions const& options);

}  // namespace isoblock::io::reading
