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
    std::vector<BoxTree<3>::Entry> entries;
    int coarsest = frame.finest;
    for (Piece<3> const& piece : pieces) {
      entries.push_back({frame.on_finest(piece.box, piece.level), piece.level, 0});
      coarsest = least(coarsest, piece.level);
    }
    BoxTree<3> const tree(std::move(entries));
    for (Piece<3> const& piece : pieces) {
      Cell const counts = frame.counts(piece.level);
      for (int n = 0; n < 2 * frame.dimension; ++n) {
        Face face{piece.box, piece.level, n / 2, n % 2};
        int const axis = face.axis;
        face.leaves =
            layer(piece.box, axis, face.side == 0 ? piece.box.begin[axis] : piece.box.end[axis] - 1);
        bool const at_end = face.leaves.begin[axis] == (face.side == 0 ? 0 : counts[axis] - 1);
        if (at_end && !frame.axes[axis].periodic) {
          if (frame.axes[axis].has_walls) walls.add(face);
        } else if (at_end && !is_whole) {
          foreign.add(face);
        } else if (at_end || !is_whole || piece.level > coarsest) {
          look_across(tree, face, at_end);
        }
      }
    }
  }

 private:
  static CellBox layer(CellBox box, int axis, std::int64_t index) {
    box.begin[axis] = index;
    box.end[axis] = index + 1;
    return box;
  }

  void look_across(BoxTree<3> const& tree, Face const& face, bool wraps) {
    int const axis = face.axis;
    CellBox const own = frame_.on_finest(face.leaves, face.level);
    std::int64_t const count = frame_.counts(frame_.finest)[axis];
    CellBox const beyond =
        layer(own, axis, ((face.side == 0 ? own.begin[axis] - 1 : own.end[axis]) + count) % count);
    auto const facing = [&](CellBox const& part) {
      Face some = face;
      some.leaves = layer(frame_.cells_under(part, face.level), axis, face.leaves.begin[axis]);
      return some;
    };
    tree.for_each_overlap(beyond, {0, is_whole_ ? face.level : frame_.finest}, [&](auto const& other) {
      if (!is_whole_) cutter_.add_hole(other.box);
      if (other.level > face.level || (other.level == face.level && !(wraps && face.side == 1))) return;
      Face contact = facing(common_part(other.box, beyond));
      contact.other_level = other.level;
      (wraps ? periodic : coarser).add(contact);
    });
    if (is_whole_) return;
    for (CellBox const& bare : cutter_.remains_of(beyond)) foreign.add(facing(bare));
  }

  Frame frame_;
  bool is_whole_ = true;
  BoxCutter<3> cutter_;
};

}  // namespace isoblock::detail::census
