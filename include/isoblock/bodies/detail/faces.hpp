#pragma once

#include <isoblock/bodies/detail/frame.hpp>
#include <isoblock/detail/domain/block_pieces.hpp>
#include <isoblock/detail/domain/box_cutter.hpp>
#include <isoblock/detail/domain/box_tree.hpp>

// Tiles join the leaves of one level. The faces of a part's boxes that need more are listed here.
namespace isoblock::detail::census {

/// A layer of a part's leaves, and which way it looks.
struct Face {
  CellBox leaves;
  int level = 0;
  int axis = 0;
  int side = 0;             ///< 0 towards lower indices, and 1 towards higher ones.
  int other_level = 0;      ///< Of the leaves that it touches, if those are the part's.
  std::int64_t offset = 0;  ///< How many leaves the faces before it in its list have.
};

/// Faces on the device, whose leaves are numbered through.
struct FaceRange {
  Face const* faces = nullptr;
  int count = 0;
  std::int64_t leaves = 0;

  /// Gives leaf `n`, and returns its face.
  KOKKOS_FUNCTION Face const& find(std::int64_t n, Cell& leaf) const {
    Face const& face =
        faces[partition_point(1, count, [&](int some) { return faces[some].offset <= n; }) - 1];
    n -= face.offset;
    for (int a = 0; a < 3; ++a) {
      std::int64_t const extent = face.leaves.end[a] - face.leaves.begin[a];
      std::int64_t const rest = extent == 1 ? n : n / extent;
      leaf[a] = face.leaves.begin[a] + n - rest * extent;
      n = rest;
    }
    return face;
  }
};

struct FaceList {
  std::vector<Face> faces;
  std::int64_t leaves = 0;

  void add(Face face) {
    face.offset = leaves;
    leaves += face.leaves.size();
    faces.push_back(face);
  }
};

class PartFaces {
 public:
  FaceList coarser;   ///< They touch coarser leaves of the part.
  FaceList periodic;  ///< They touch the part's leaves across a periodic seam. Each pair is there once.
  FaceList foreign;   ///< They may touch another part's leaves.
  FaceList walls;

  PartFaces() = default;

  /// If the part is not the whole domain, it leaves its periodic seams to the joining of parts. A leaf is so
  /// moved by its periods in one step, and rounds in the same way for any split.
  PartFaces(Frame const& frame, std::vector<Piece<3>> const& pieces, bool is_whole)
      : frame_(frame), is_whole_(is_whole) {
    std::vector<Entry> entries;
    entries.reserve(pieces.size());
    for (Piece<3> const& piece : pieces) {
      entries.push_back({frame.on_finest(piece.box, piece.level), piece.level, 0});
    }
    BoxTree<3> const tree(std::move(entries));
    Cell const finest_counts = frame.counts(frame.finest);
    std::vector<Entry> coarser_ones;
    for (Piece<3> const& piece : pieces) {
      Cell const counts = frame.counts(piece.level);
      // Within a whole domain only these matter, and one search finds them for all faces.
      coarser_ones.clear();
      CellBox const own = frame.on_finest(piece.box, piece.level);
      if (is_whole && piece.level > 0) {
        tree.for_each_overlap(own.grown(1, 1), {0, piece.level - 1},
                              [&](Entry const& other) { coarser_ones.push_back(other); });
      }
      for (int n = 0; n < 2 * frame.dimension; ++n) {
        int const axis = n / 2;
        int const side = n % 2;
        std::int64_t const index = side == 0 ? piece.box.begin[axis] : piece.box.end[axis] - 1;
        bool const at_end = index == (side == 0 ? 0 : counts[axis] - 1);
        if (is_whole && !at_end && coarser_ones.empty()) continue;
        Face const face{layer(piece.box, axis, index), piece.level, axis, side};
        std::int64_t const next = side == 0 ? own.begin[axis] - 1 : own.end[axis];
        CellBox const beyond = layer(own, axis, !at_end ? next : side == 0 ? finest_counts[axis] - 1 : 0);
        if (at_end && !frame.axes[axis].periodic) {
          if (frame.axes[axis].has_walls) walls.add(face);
        } else if (at_end && !is_whole) {
          foreign.add(face);
        } else if (at_end || !is_whole) {
          look_across(tree, face, beyond, at_end);
        } else {
          for (Entry const& other : coarser_ones) {
            if (other.box.overlaps(beyond)) coarser.add(contact(face, other, beyond));
          }
        }
      }
    }
  }

 private:
  using Entry = BoxTree<3>::Entry;

  static CellBox layer(CellBox box, int axis, std::int64_t index) {
    box.begin[axis] = index;
    box.end[axis] = index + 1;
    return box;
  }

  /// What of `face` looks at a part of the layer beyond it, which is given on the finest level.
  [[nodiscard]] Face facing(Face face, CellBox const& part) const {
    face.leaves = layer(frame_.cells_under(part, face.level), face.axis, face.leaves.begin[face.axis]);
    return face;
  }

  [[nodiscard]] Face contact(Face face, Entry const& other, CellBox const& beyond) const {
    face.other_level = other.level;
    return facing(face, common_part(other.box, beyond));
  }

  void look_across(BoxTree<3> const& tree, Face const& face, CellBox const& beyond, bool wraps) {
    tree.for_each_overlap(beyond, {0, is_whole_ ? face.level : frame_.finest}, [&](Entry const& other) {
      if (!is_whole_) cutter_.add_hole(other.box);
      if (other.level > face.level || (other.level == face.level && !(wraps && face.side == 1))) return;
      (wraps ? periodic : coarser).add(contact(face, other, beyond));
    });
    if (is_whole_) return;
    for (CellBox const& bare : cutter_.remains_of(beyond)) foreign.add(facing(face, bare));
  }

  Frame frame_;
  bool is_whole_ = true;
  BoxCutter<3> cutter_;
};

}  // namespace isoblock::detail::census
