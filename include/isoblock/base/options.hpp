#pragma once

// The choices of a call and of a domain. They need no Kokkos, so that the runtime offers the same names.

namespace isoblock {

/// Which samples are inside: `f <= level` or `f >= level`.
enum class Inside { below, above };

/// What one extraction computes besides vertices and simplices.
struct Options {
  Inside inside = Inside::below;
  bool edges = false;  ///< Fill `Mesh::edge_ids` and `Mesh::weights`.
  bool cells = false;  ///< Fill `Mesh::cell_ids`.
};

enum class Centring {
  cell,  ///< A block of n cells holds n samples along an axis, at the centres.
  node,  ///< It holds n + 1, and shares the last with the next block.
};

/// What happens at the two ends of an axis.
enum class Boundary {
  /// The surface ends at the last samples. For cell-centred data that is half a cell short of the wall.
  open,
  /// The last samples are repeated on the wall, so the surface goes straight on to it. Node-centred samples
  /// are on the wall already, and for them this is `open`.
  to_wall,
  /// The same, and the inside part of the wall is added to the surface, which closes it.
  closed,
  /// The axis wraps round.
  periodic,
};

/// What happens where two refinement levels meet.
enum class Seams {
  /// Each level is contoured by itself, and the surface is open between them.
  open,
  /// Cells under a finer block are left out, and the rest give one surface. Several levels need
  /// `Centring::cell` for it.
  stitched,
};

}  // namespace isoblock
