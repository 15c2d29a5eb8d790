#pragma once

#include <isoblock/detail/domain/block_pieces.hpp>
#include <isoblock/detail/domain/box_tree.hpp>
#include <isoblock/detail/domain/level_scale.hpp>
#include <isoblock/detail/domain/seam_plan.hpp>

namespace isoblock::detail {

/// The boxes of leaves that a seam cell may have a corner in.
template <int Dim>
class KnownBoxes {
 public:
  using Box = IndexBox<Dim>;
  using Entry = typename BoxTree<Dim>::Entry;

  /// A box of leaves, or the image of its first layer at the upper end of periodic axes.
  struct KnownBox {
    Box cells;
    int level;
    bool is_own;
    bool is_image = false;
  };

  LevelScale<Dim> const& scale;
  std::vector<KnownBox> list;
  BoxTree<Dim> tree;

  /// `pieces` lie within the domain. All but the ghosts are disjoint boxes of leaves.
  KnownBoxes(LevelScale<Dim> const& levels, std::vector<Piece<Dim>> const& pieces) : scale(levels) {
    list.reserve(2 * pieces.size());
    for (Piece<Dim> const& piece : pieces) {
      if (piece.provenance != Provenance::ghost) add_with_images(piece);
    }
    std::vector<Entry> entries;
    entries.reserve(list.size());
    for (KnownBox const& known : list)
      entries.push_back(
          {scale.on_finest(known.cells, known.level), known.level, static_cast<int>(entries.size())});
    tree = BoxTree<Dim>(std::move(entries));
  }

  /// A known box on `level`, with its copies on the walls. Those are one layer thick on every level.
  [[nodiscard]] Box with_walls(KnownBox const& known, int level) const {
    Box const& all = scale.domain(known.level);
    std::int64_t const factor = scale.factor(known.level, level);
    Box box;
    for (int a = 0; a < Dim; ++a) {
      int const layers = scale.lattice().below[a];
      box.begin[a] = known.cells.begin[a] * factor - (known.cells.begin[a] == 0 ? layers : 0);
      box.end[a] = known.cells.end[a] * factor + (known.cells.end[a] == all.end[a] ? layers : 0);
    }
    return box;
  }

 private:
  void add_with_images(Piece<Dim> const& piece) {
    std::size_t const first = list.size();
    list.push_back({piece.box, piece.level, piece.provenance == Provenance::owned});
    for (int a = 0; a < Dim; ++a) {
      if (!scale.lattice().periodic[a] || piece.box.begin[a] != 0) continue;
      for (std::size_t n = first, last = list.size(); n < last; ++n) {
        KnownBox image = list[n];
        image.is_image = true;
        image.cells.begin[a] = scale.domain(piece.level).end[a];
        image.cells.end[a] = image.cells.begin[a] + 1;
        list.push_back(image);
      }
    }
  }
};

template <int Dim>
Local<Dim> local_extents(IndexBox<Dim> const& box) {
  Local<Dim> extents{};
  for (int a = 0; a < Dim; ++a) extents[a] = static_cast<int>(box.end[a] - box.begin[a]);
  return extents;
}

/// Finds the seam cells whose first corner on their finest level is in a given box.
///
/// A seam cell has one first fine corner and one first coarser corner. So each is found once, by going
/// through the pairs of that box and a coarser one that touches it.
template <int Dim>
class PatchFinder {
 public:
  /// They have no words yet, and their boxes are numbers in `KnownBoxes::list`.
  std::vector<SeamPatch<Dim>> patches;

  explicit PatchFinder(KnownBoxes<Dim> const& known) : known_(known), scale_(known.scale) {}

  void add_patches_round(int fine) {
    level_ = known_.list[fine].level;
    candidates_.assign(2, {known_.with_walls(known_.list[fine], level_), fine, true});
    Box cells = candidates_[0].cells.grown(1, 0);
    for (int a = 0; a < Dim; ++a) {
      int const layers = scale_.lattice().below[a];
      std::int64_t const end = scale_.domain(level_).end[a] + (scale_.lattice().periodic[a] ? 0 : layers - 1);
      cells.begin[a] = greatest<std::int64_t>(cells.begin[a], -layers);
      cells.end[a] = least(cells.end[a], end);
    }
    if (cells.is_empty()) return;
    // Most boxes have no coarser neighbour, which a search of the coarser levels alone soon shows.
    search(cells, {0, level_ - 1});
    int const coarse_end = count(candidates_);
    if (coarse_end == 2) return;
    Box coarse_reach = candidates_[2].cells;
    for (int n = 3; n < coarse_end; ++n) coarse_reach = hull(coarse_reach, candidates_[n].cells);
    search(common_part(cells, coarse_reach.grown(1, 0)), {level_, level_});
    Span const around{2, count(candidates_)};
    for (int n = around.first; n < coarse_end; ++n) {
      candidates_[1] = candidates_[n];
      Box const shared = common_part(cells, candidates_[1].cells.grown(1, 0));
      choose_corner(0, shared, narrowed(around, shared), {false, false});
    }
  }

 private:
  using Box = IndexBox<Dim>;
  using Entry = typename BoxTree<Dim>::Entry;
  static constexpr int corners = Shape<Dim>::corners;

  /// A known box near the current pair, with its copies on the walls, on the pair's finer level.
  struct Candidate {
    Box cells;
    int known;
    bool is_fine;
  };

  /// The candidates `[first, last)`.
  struct Span {
    int first;
    int last;

    /// Then a search of the tree is quicker than a look at each.
    [[nodiscard]] bool is_long() const { return last - first > 48; }
  };

  /// Which of the pair hold an earlier corner of a cell.
  struct Met {
    bool fine;
    bool coarse;
  };

  template <class List>
  static int count(List const& list) {
    return static_cast<int>(list.size());
  }

  /// Appends the known boxes on `levels`, other than the pair, that hold a corner of `cells`.
  void search(Box const& cells, LevelSpan levels) {
    Box reach = cells.grown(0, 1);
    for (int a = 0; a < Dim; ++a) {
      // A copy on a wall is found through the leaf that it repeats.
      reach.end[a] = greatest<std::int64_t>(reach.end[a], 1);
      reach.begin[a] = least(reach.begin[a], scale_.domain(level_).end[a] - 1);
    }
    known_.tree.for_each_overlap(scale_.on_finest(reach, level_), levels, [&](Entry const& entry) {
      if (entry.number == candidates_[0].known || entry.number == candidates_[1].known) return;
      candidates_.push_back(
          {known_.with_walls(known_.list[entry.number], level_), entry.number, entry.level == level_});
    });
  }

  /// Those of `span` that hold a corner of `cells`, listed after it.
  Span narrowed(Span span, Box const& cells) {
    candidates_.resize(span.last);
    if (span.is_long()) {
      search(cells, {0, level_});
    } else {
      Box const reach = cells.grown(0, 1);
      for (int n = span.first; n < span.last; ++n) {
        if (candidates_[n].cells.overlaps(reach) && candidates_[n].known != candidates_[1].known)
          candidates_.push_back(candidates_[n]);
      }
    }
    return {span.last, count(candidates_)};
  }

  /// Divides `cells` by the known box that holds `corner`, which is one of the pair or of `others`, and goes
  /// on to the next corner with each part.
  // NOLINTNEXTLINE(misc-no-recursion): as deep as there are corners
  void choose_corner(int corner, Box const& cells, Span others, Met met) {
    if (corner == corners) return add_patch(cells);
    Box const places = at_corner(cells, corner, 1);
    int const last = met.fine || met.coarse ? others.last : 0;
    for (int n = 0; n < 2 || n < last; n = n == 1 ? others.first : n + 1) {
      Candidate const& candidate = candidates_[n];
      if (!candidate.cells.overlaps(places)) continue;
      bool const holds_all = candidate.cells.contains(places);
      if (n < 2 || (candidate.is_fine ? met.fine : met.coarse)) {
        chosen_[corner] = candidate.known;
        Met const now{met.fine || n == 0, met.coarse || n == 1};
        if (holds_all) return choose_corner(corner + 1, cells, others, now);
        Box const part = at_corner(common_part(places, candidate.cells), corner, -1);
        choose_corner(corner + 1, part, others.is_long() ? narrowed(others, part) : others, now);
      }
      if (holds_all) return;
    }
  }

  static Box at_corner(Box box, int corner, int step) {
    for (int a = 0; a < Dim; ++a) {
      box.begin[a] += (corner >> a & 1) * step;
      box.end[a] += (corner >> a & 1) * step;
    }
    return box;
  }

  // NOLINTNEXTLINE(misc-no-recursion): twice for each axis at most
  void add_patch(Box const& cells) {
    // A cap's cells go apart, so that within a patch every coarse leaf but the first and last is equally
    // wide.
    for (int a = 0; a < Dim; ++a) {
      if (scale_.lattice().below[a] < 2) continue;
      for (std::int64_t const cut : {std::int64_t{-1}, scale_.domain(level_).end[a]}) {
        if (cut <= cells.begin[a] || cut >= cells.end[a]) continue;
        Box before = cells;
        Box after = cells;
        before.end[a] = after.begin[a] = cut;
        add_patch(before);
        return add_patch(after);
      }
    }
    patches.push_back({cells.begin, local_extents(cells), level_, 0, chosen_});
  }

  KnownBoxes<Dim> const& known_;
  LevelScale<Dim> const& scale_;
  int level_ = 0;                      ///< The finer level of the current pair.
  std::vector<Candidate> candidates_;  ///< The pair comes first, fine before coarse.
  Kokkos::Array<int, corners> chosen_{};
};

}  // namespace isoblock::detail
