#pragma once

// The grid that Athena++, AthenaK and Parthenon share: equal leaf blocks, each with a level and a logical
// location, which counts blocks on that level.

#include "hdf5_tables.hpp"

namespace isoblock::io::reading {

struct MeshBlockAxis {
  double lower = 0;
  double upper = 1;
  double growth = 1;  ///< Each cell's width over the last one's; negative for a spacing of the user's own.
  std::string faces;  ///< The dataset with the faces of each block's stored cells.
  std::optional<std::int64_t> ghosts;  ///< If the file does not say, the faces tell.
  bool blocks_have_one_cell = false;   ///< If not, one stored cell is a slice.
};

/// How each block's cells are stored.
struct MeshBlockShape {
  Triple stored{};  ///< Ghosts included.
  Triple ghosts{};

  /// Whether `shape` has these cells, slowest first, from axis `z_axis` on.
  [[nodiscard]] bool lies_in(std::vector<std::int64_t> const& shape, std::size_t z_axis) const {
    return z_axis + 3 <= shape.size() && std::equal(stored.rbegin(), stored.rend(), &shape[z_axis]);
  }
};

/// Fills the axes, levels and boxes. `info` has the attributes `RootGridSize` and `MeshBlockSize`.
MeshBlockShape read_mesh_blocks(hid_t file, hid_t info, std::array<MeshBlockAxis, 3> const& axes,
                                StoredGrid& stored_grid);

}  // namespace isoblock::io::reading
