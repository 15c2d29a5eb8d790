#pragma once

#include <isoblock/detail/domain/block_pieces.hpp>
#include <isoblock/detail/domain/box_tree.hpp>
#include <isoblock/detail/domain/level_scale.hpp>
#include <isoblock/detail/domain/seam_plan.hpp>

#include <limits>

namespace isoblock::detail {

/// Lists the seam cells whose first corner on their finest level is one of the domain's own leaves.
///
/// A seam cell has one first fine corner and one first coarser corner. So each is found once, by going
/// through the pairs of an own box of leaves and a coarser one that touches it.
template <int Dim>
class SeamPlanner {
 public:
  SeamPlan<Dim> plan;
  /// The skins that are not the domain's own samples, as pieces that supply nothing.
  std::vector<Piece<Dim>> foreign_skins;

  /// `pieces` lie within the domain. All but the ghosts are disjoint boxes of leaves.
  SeamPlanner(LevelScale<Dim> const& scale, std::vector<Piece<Dim>> const& pieces) : scale_(scale) {
    known_.reserve(pieces.size());
    for (Piece<Dim> const& piece : pieces) {
      if (piece.provenance != Provenance::ghost) add_with_images(piece);
    }
    std::vector<Entry> entries;
    entries.reserve(known_.size());
    for (KnownBox const& known : known_)
      entries.push_back({scale.on_finest(known.cells, known.level), known.level, count(entries)});
    tree_ = BoxTree<Dim>(std::move(entries));

    for (Entry const& entry : tree_.entries()) {
      if (known_[entry.number].is_own) add_patches_round(entry.number);
    }
    for (KnownBox const& known : known_) {
      if (known.skin_faces != 0) add_skins(known);
    }
  }

 private:
  using Box = IndexBox<Dim>;
  using Entry = typename BoxTree<Dim>::Entry;
  static constexpr int corners = Shape<Dim>::corners;
  static constexpr int unlisted = -1;

  /// A box of leaves, or the image of its first layer at the upper end of periodic axes.
  struct KnownBox {
    Box cells;
    int level;
    bool is_own;
    bool is_image = false;
    int listed_as = unlisted;  ///< In `plan.boxes`.
    unsigned skin_faces = 0;
  };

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

  void add_with_images(Piece<Dim> const& piece) {
    std::size_t const first = known_.size();
    known_.push_back({piece.box, piece.level, piece.provenance == Provenance::owned});
    for (int a = 0; a < Dim; ++a) {
      if (!scale_.lattice().periodic[a] || piece.box.begin[a] != 0) continue;
      for (std::size_t n = first, last = known_.size(); n < last; ++n) {
        KnownBox image = known_[n];
        image.is_image = true;
        image.cells.begin[a] = scale_.domain(piece.level).end[a];
        image.cells.end[a] = image.cells.begin[a] + 1;
        known_.push_back(image);
      }
    }
  }

  /// A known box on `level`, with its copies on the walls. Those are one layer thick on every level.
  [[nodiscard]] Box with_walls(KnownBox const& known, int level) const {
    Box const& all = scale_.domain(known.level);
    std::int64_t const factor = scale_.factor(known.level, level);
    Box box;
    for (int a = 0; a < Dim; ++a) {
      int const layers = scale_.lattice().below[a];
      box.begin[a] = known.cells.begin[a] * factor - (known.cells.begin[a] == 0 ? layers : 0);
      box.end[a] = known.cells.end[a] * factor + (known.cells.end[a] == all.end[a] ? layers : 0);
    }
    return box;
  }

  void add_patches_round(int fine) {
    level_ = known_[fine].level;
    candidates_.assign(2, {with_walls(known_[fine], level_), fine, true});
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

  /// Appends the known boxes on `levels`, other than the pair, that hold a corner of `cells`.
  void search(Box const& cells, LevelSpan levels) {
    Box reach = cells.grown(0, 1);
    for (int a = 0; a < Dim; ++a) {
      // A copy on a wall is found through the leaf that it repeats.
      reach.end[a] = greatest<std::int64_t>(reach.end[a], 1);
      reach.begin[a] = least(reach.begin[a], scale_.domain(level_).end[a] - 1);
    }
    tree_.for_each_overlap(scale_.on_finest(reach, level_), levels, [&](Entry const& entry) {
      if (entry.number == candidates_[0].known || entry.number == candidates_[1].known) return;
      candidates_.push_back({with_walls(known_[entry.number], level_), entry.number, entry.level == level_});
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

  static Local<Dim> extents_of(Box const& box) {
    Local<Dim> extents{};
    for (int a = 0; a < Dim; ++a) extents[a] = static_cast<int>(box.end[a] - box.begin[a]);
    return extents;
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
    SeamPatch<Dim> patch{
        cells.begin, extents_of(cells), level_, take_words(cells.size(), plan.cell_words), {}};
    for (int corner = 0; corner < corners; ++corner) {
      KnownBox& known = known_[chosen_[corner]];
      if (known.listed_as == unlisted) {
        known.listed_as = count(plan.boxes);
        Box const box = with_walls(known, known.level);
        plan.boxes.push_back({box.begin, extents_of(box), known.level, {}});
      }
      patch.boxes[corner] = known.listed_as;
      for (int a = 0; a < Dim; ++a) {
        unsigned const leaves_box = chosen_[corner] != chosen_[corner ^ 1 << a] ? 1 : 0;
        known.skin_faces |= leaves_box << (2 * a + 1 - (corner >> a & 1));
      }
    }
    plan.patches.push_back(patch);
  }

  void add_skins(KnownBox const& known) {
    for (int face = 0; face < 2 * Dim; ++face) {
      int& first_word = plan.boxes[known.listed_as].skin_words[face];
      first_word = no_skin;
      if ((known.skin_faces >> face & 1) == 0) continue;
      Box layer = with_walls(known, known.level);
      int const axis = face / 2;
      if (face % 2 == 1) layer.begin[axis] = layer.end[axis] - 1;
      layer.end[axis] = layer.begin[axis] + 1;
      first_word = take_words(layer.size(), plan.skin_words);
      plan.skins.push_back({first_word, known.listed_as, face});
      if (!known.is_own || known.is_image)
        foreign_skins.push_back({layer, {}, 0, known.level, Provenance::none});
    }
  }

  LevelScale<Dim> const& scale_;
  std::vector<KnownBox> known_;
  BoxTree<Dim> tree_;
  int level_ = 0;                      ///< The finer level of the current pair.
  std::vector<Candidate> candidates_;  ///< The pair comes first, fine before coarse.
  Kokkos::Array<int, corners> chosen_{};
};

}  // namespace isoblock::detail
