#pragma once

#include <isoblock/detail/passes/seam_chunk.hpp>

namespace isoblock::detail {

/// Where the skins keep an edge of a seam cell. Every cell that has the edge finds the same place.
struct SkinEdge {
  int word;
  int bit;
  int axis;
  bool joins_levels;
};

/// The leaves of one seam cell. Corners and edges are numbered as in the case table.
template <int Dim>
class SeamCellLeaves {
 public:
  static constexpr int corners = Shape<Dim>::corners;
  using Place = typename SeamChunk<Dim>::Place;

  KOKKOS_FORCEINLINE_FUNCTION SeamCellLeaves(SeamScratch<Dim> const& seams, SeamChunk<Dim> const& chunk,
                                             Place place)
      : locator_(seams.locator),
        word_(&chunk.word(place.word)),
        at_(word_->cells.after(word_->start, place.bit)) {}

  KOKKOS_FORCEINLINE_FUNCTION static int lower_end(int edge) { return edge / 3; }
  KOKKOS_FORCEINLINE_FUNCTION static int upper_end(int edge) { return edge / 3 | 1 << edge % 3; }

  /// The cell's lowest corner, on the sheet of its finest leaves.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index<Dim> lower() const {
    return generate<Dim>([&](int a) { return word_->patch->begin[a] + at_[a]; });
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int sheet() const { return word_->patch->sheet; }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int sheet_of(int corner) const {
    return word_->leaves[corner].sheet;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index<Dim> index_of(int corner) const {
    return locator_->index_of(word_->leaves[corner].leaf(at_));
  }

  /// An edge between two boxes is kept by the finer leaf, or on one level and in 1D by the lower.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION SkinEdge in_skin(int some_edge) const {
    int const axis = some_edge % 3;
    PatchCorner<Dim> const& from = word_->leaves[lower_end(some_edge)];
    PatchCorner<Dim> const& to = word_->leaves[upper_end(some_edge)];
    bool const by_upper = Dim > 1 && to.sheet > from.sheet;
    Leaf<Dim> const leaf = (by_upper ? to : from).leaf(at_);
    int const face =
        from.first.box == to.first.box ? locator_->face_with(leaf, axis) : 2 * axis + (by_upper ? 0 : 1);
    std::int64_t const bit = locator_->skin_bit(leaf, face);
    return {static_cast<int>(bit >> 5), static_cast<int>(bit & 31), axis, from.sheet != to.sheet};
  }

 protected:
  SeamLocator<Dim> const* locator_;
  typename SeamChunk<Dim>::CellWord const* word_;
  Local<Dim> at_;
};

/// A seam cell with its simplices, in right-handed world axes.
/// It is a cube whose corners may coincide, and takes the regular case table, as in Wald (2020).
template <int Dim>
class SeamCell : public SeamCellLeaves<Dim> {
 public:
  using Leaves = SeamCellLeaves<Dim>;

  KOKKOS_FORCEINLINE_FUNCTION SeamCell(SeamScratch<Dim> const& seams, SeamChunk<Dim> const& chunk,
                                       typename Leaves::Place place)
      : Leaves(seams, chunk, place) {
    ISOBLOCK_UNROLL
    for (int corner = 0; corner < Leaves::corners; ++corner) {
      inside_ |= static_cast<int>(this->word_->inside[corner] >> place.bit & 1) << corner;
      ISOBLOCK_UNROLL
      for (int a = 0; a < Dim; ++a) {
        if ((corner >> a & 1) == 0 && this->word_->leaves[corner].cells_left(this->at_, a) > 1)
          within_leaves_ |= Word{1} << (3 * corner + a);
      }
    }
    case_ = seams.cases + (Dim == 3 && count_bits(within_leaves_) == 3 ? apply_stack_rule() : inside_);
    for (int n = 0; n < case_->count; ++n) {
      auto const collapses = case_->simplices[n].collapses;
      if ((collapses[0] & ~within_leaves_) != 0 && (collapses[1] & ~within_leaves_) != 0)
        simplices_ |= Word{1} << n;
    }
  }

  /// A bit for each simplex that `edge` knows.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Word simplices() const { return simplices_; }

  /// The edge that a simplex has its vertex `v` on.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int edge(int simplex, int v) const {
    if (Dim < 3 || simplex < first_of_band) return case_->simplices[simplex].edges[v];
    int const step =
        (is_inside(corner_round(band_face_, 0)) ? 1 : 0) + (v == 0 ? 0 : v + simplex - first_of_band);
    return edge_between(corner_round(band_face_, step), corner_round(band_face_, step + 1));
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_inside(int corner) const {
    return (inside_ >> corner & 1) != 0;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int inside_corners() const { return inside_; }

  /// The saddle faces whose inside corners are joined, against the usual rule.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int joined_faces() const { return joined_faces_; }

 private:
  /// The two triangles that close a band are numbered after those of any case.
  static constexpr int first_of_band = 5;

  /// Where three coarse leaves run along a stack of fine ones, the cells of the stack all share the two
  /// vertices beside the middle coarse leaf. If that leaf and a fine one are outside, and the other two
  /// inside, the table would join those vertices to the surface in every cell. So within the stack the middle
  /// leaf counts as inside, and only a face at the stack's end closes the band. This gives the case to look
  /// up.
  KOKKOS_FORCEINLINE_FUNCTION int apply_stack_rule() {
    int const axis = lowest_bit(within_leaves_) % 3;
    int step = 0;
    while ((within_leaves_ >> (3 * corner_round(2 * axis, step) + axis) & 1) != 0) ++step;
    int const fine = corner_round(2 * axis, step);
    int const before = corner_round(2 * axis, step + 1);
    int const middle = corner_round(2 * axis, step + 2);
    int const after = corner_round(2 * axis, step + 3);
    if (!is_inside(before) || !is_inside(after) || is_inside(middle)) return inside_;

    int const coarse_sheet =
        greatest(this->sheet_of(middle), greatest(this->sheet_of(before), this->sheet_of(after)));
    ISOBLOCK_ROLLED
    for (int side = 0; side < 2; ++side) {
      int const corner = fine | side << axis;
      if (is_inside(corner)) continue;
      std::int64_t const far_end = pick(this->index_of(corner), axis) + side;
      if (far_end % this->locator_->widths[this->sheet_of(corner) - coarse_sheet].cells == 0) {
        band_face_ = 2 * axis + side;
      } else {
        joined_faces_ |= 1 << (2 * axis + side);
      }
    }
    if (joined_faces_ == 0) return inside_;
    if (band_face_ >= 0) simplices_ = Word{3} << first_of_band;
    return inside_ | 1 << middle | 1 << (middle | 1 << axis);
  }

  SeamCase const* case_;
  int inside_ = 0;
  Word within_leaves_ = 0;  ///< The edges whose two ends are one leaf.
  Word simplices_ = 0;
  int joined_faces_ = 0;
  int band_face_ = -1;
};

/// Deals out the simplices of a chunk's cut cells, with a thread for each vertex of each, since each needs a
/// long chain of loads.
template <int Dim>
class SeamSimplices {
 public:
  /// Calls `visit(cell's leaves, simplex, v, edge)`, where the simplices count from the chunk's first, and
  /// gives their number. It synchronises.
  template <class Group, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION int for_each_vertex(Group const& group, SeamScratch<Dim> const& seams,
                                                  int chunk, Visit const& visit) {
    int const cells = chunk_.load(group, seams, chunk);
    int done = 0;
    for (int first = 0; first < cells; first += Group::size) {
      int const listed = list(group, seams, first + group.rank, cells);
      for (int n = group.rank; n < Dim * listed; n += Group::size) {
        int const code = vertices_[n];
        visit(SeamCellLeaves<Dim>(seams, chunk_, {code >> 10, code >> 5 & 31}), done + n / Dim, n % Dim,
              code & 31);
      }
      done += listed;
      group.sync();
    }
    return done;
  }

 private:
  /// Lists the simplices of a cell for each thread, and gives their number.
  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION int list(Group const& group, SeamScratch<Dim> const& seams, int n, int cells) {
    Kokkos::Array<Word, Dim> edges{};  // Five bits for each simplex.
    int count = 0;
    int code = 0;
    if (n < cells) {
      auto const place = chunk_.listed(n);
      SeamCell<Dim> const cell(seams, chunk_, place);
      code = place.word << 10 | place.bit << 5;
      for (Word rest = cell.simplices(); rest != 0; rest &= rest - 1, ++count) {
        for (int v = 0; v < Dim; ++v)
          edges[v] |= static_cast<Word>(cell.edge(lowest_bit(rest), v)) << (5 * count);
      }
    }
    int total = 0;
    int const before = group.sum_before(count, total);
    for (int simplex = 0; simplex < count; ++simplex) {
      for (int v = 0; v < Dim; ++v)
        vertices_[Dim * (before + simplex) + v] =
            static_cast<std::uint16_t>(code | (edges[v] >> (5 * simplex) & 31));
    }
    group.sync();
    return total;
  }

  SeamChunk<Dim> chunk_;
  /// Five bits each for the cell's word, its bit, and the edge.
  Kokkos::Array<std::uint16_t, std::size_t{Dim} * Shape<Dim>::most_simplices * SeamKernel<Dim>::threads>
      vertices_;
};

}  // namespace isoblock::detail
