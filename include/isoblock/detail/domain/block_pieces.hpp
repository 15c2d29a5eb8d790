#pragma once

#include <isoblock/base/block_layout.hpp>
#include <isoblock/base/lattice.hpp>
#include <isoblock/detail/domain/index_box.hpp>

#include <vector>

namespace isoblock::detail {

template <int Dim>
IndexBox<Dim> cells_of(Block<Dim> const& block) {
  IndexBox<Dim> cells{block.lower, block.lower};
  for (int a = 0; a < Dim; ++a) cells.end[a] += block.cells[a];
  return cells;
}

[[noreturn]] inline void refuse_overlap(std::string const& block, std::string const& other, int level) {
  throw std::invalid_argument("isoblock: blocks " + block + " and " + other + " overlap on level " +
                              std::to_string(level));
}

/// Samples that another rank holds, stored here as a block of their own.
template <int Dim>
struct HaloBlock {
  IndexBox<Dim> samples;  ///< Within the domain: no periodic image.
  int level = 0;
  bool is_ghost = false;  ///< With stitched seams: these are ghosts in a gap, and not leaves.
};

/// A surface needs one layer of samples above a block's cells. Its gradients need one more on either side.
inline constexpr int gradient_layers_below = 1;
inline constexpr int gradient_layers_above = 2;

/// A block's samples, with those of its valid ghosts that a surface or its gradients can need.
template <int Dim>
IndexBox<Dim> with_useful_ghosts(IndexBox<Dim> const& cells, BlockLayout<Dim> const& layout) {
  int const ghosts = least(layout.valid_ghosts, gradient_layers_above);
  int const shared_nodes = layout.centring == Centring::node ? 1 : 0;
  return cells.grown(least(ghosts, gradient_layers_below),
                     least(ghosts + shared_nodes, gradient_layers_above));
}

/// Where two pieces hold the same sample, the earlier kind is used.
enum class Provenance {
  owned,     ///< It starts a cell of this domain.
  interior,  ///< A periodic image, or another rank's sample.
  ghost,
  none,  ///< The piece supplies nothing. It marks samples that seam cells need.
};

/// A box of the domain's samples that one block supplies.
template <int Dim>
struct Piece {
  IndexBox<Dim> box;
  Index<Dim> shift{};  ///< A sample's index in the block is its index in the domain minus this.
  int block = 0;
  int level = 0;
  Provenance provenance = Provenance::none;
  bool is_cap = false;
};

template <int Dim>
Piece<Dim> piece_of(HaloBlock<Dim> const& halo, int number) {
  return {halo.samples, halo.samples.begin, number, halo.level,
          halo.is_ghost ? Provenance::ghost : Provenance::interior};
}

/// Collects pieces, each with its periodic images and its copies on the walls.
template <int Dim>
class PieceList {
 public:
  std::vector<Piece<Dim>> pieces;

  PieceList(Lattice<Dim> const& lattice, BlockLayout<Dim> const& layout)
      : lattice_(lattice), layout_(layout) {}

  void add(Piece<Dim> const& piece) { add(piece, 0); }

  /// The samples that a whole block owns.
  void add_block(Block<Dim> const& block, int number) {
    IndexBox<Dim> owned = cells_of(block);
    // The last node starts no cell, unless a cap follows it.
    for (int a = 0; a < Dim && layout_.centring == Centring::node; ++a) {
      if (!lattice_.periodic[a] && owned.end[a] == cells(a, block.level)) ++owned.end[a];
    }
    add({owned, block.lower, number, block.level, Provenance::owned});
  }

  /// A block's valid ghosts, and the nodes that it shares with the next.
  void add_ghosts(Block<Dim> const& block, int number) {
    if (layout_.valid_ghosts == 0 && layout_.centring == Centring::cell) return;
    add({with_useful_ghosts(cells_of(block), layout_), block.lower, number, block.level, Provenance::ghost});
  }

 private:
  [[nodiscard]] std::int64_t cells(int axis, int level) const {
    return lattice_.cells[axis] * lattice_.refinement(level);
  }

  /// Adds `piece` and its images along the axes from `axis` on.
  void add(Piece<Dim> piece, int axis) {  // NOLINT(misc-no-recursion): as deep as there are axes
    if (piece.box.is_empty()) return;
    if (axis == Dim) return pieces.push_back(piece);
    std::int64_t const count = cells(axis, piece.level);
    if (piece.box.begin[axis] >= gradient_layers_above && piece.box.end[axis] < count)
      return add(piece, axis + 1);
    if (lattice_.periodic[axis]) {
      for (int turns = -2; turns <= 2; ++turns) {
        Piece<Dim> image =
            moved(piece, axis, turns * count, -gradient_layers_below, count + gradient_layers_above);
        if (turns != 0 && image.provenance == Provenance::owned) image.provenance = Provenance::interior;
        add(image, axis + 1);
      }
      return;
    }
    std::int64_t const samples = count + (layout_.centring == Centring::node ? 1 : 0);
    piece = moved(piece, axis, 0, 0, samples);
    add(piece, axis + 1);
    for (int layer = 1; layer <= lattice_.below[axis]; ++layer) {
      Piece<Dim> copy = piece;
      copy.is_cap |= layout_.boundaries[axis] == Boundary::closed && layer == lattice_.below[axis];
      add(moved(moved(copy, axis, 0, 0, 1), axis, -layer, -layer, 0), axis + 1);
      add(moved(moved(copy, axis, 0, samples - 1, samples), axis, layer, samples, samples + layer), axis + 1);
    }
  }

  /// `piece`, moved by `distance` along `axis` and then cut to `[begin, end)`.
  static Piece<Dim> moved(Piece<Dim> piece, int axis, std::int64_t distance, std::int64_t begin,
                          std::int64_t end) {
    piece.shift[axis] += distance;
    piece.box.begin[axis] = greatest(piece.box.begin[axis] + distance, begin);
    piece.box.end[axis] = least(piece.box.end[axis] + distance, end);
    return piece;
  }

  Lattice<Dim> lattice_;
  BlockLayout<Dim> layout_;
};

}  // namespace isoblock::detail
