#pragma once

#include <isoblock/detail/domain/patch_finder.hpp>
#include <isoblock/detail/support/share_out.hpp>

namespace isoblock::detail {

/// Lists the seam cells whose first corner on their finest level is one of the domain's own leaves, and gives
/// them and their skins their bits. The plan is the same however the search is shared out.
template <int Dim>
class SeamPlanner {
 public:
  SeamPlan<Dim> plan;
  /// The skins that are not the domain's own samples, as pieces that supply nothing.
  std::vector<Piece<Dim>> foreign_skins;

  /// `pieces` are as for `KnownBoxes`.
  SeamPlanner(LevelScale<Dim> const& scale, std::vector<Piece<Dim>> const& pieces,
              ShareOut const& share_out = one_by_one)
      : known_(scale, pieces), uses_(known_.list.size()) {
    constexpr std::size_t boxes_at_once = 64;
    auto const& entries = known_.tree.entries();
    std::vector<std::vector<SeamPatch<Dim>>> found(divide_up(entries.size(), boxes_at_once));
    share_out(found.size(), [&](std::size_t share) {
      PatchFinder<Dim> finder(known_);
      for (std::size_t n = share * boxes_at_once; n < least((share + 1) * boxes_at_once, entries.size());
           ++n) {
        if (known_.list[entries[n].number].is_own) finder.add_patches_round(entries[n].number);
      }
      found[share] = std::move(finder.patches);
    });
    std::size_t count = 0;
    for (auto const& some : found) count += some.size();
    plan.patches.reserve(count);
    plan.boxes.reserve(uses_.size());
    for (auto const& some : found) {
      for (SeamPatch<Dim> const& patch : some) add_patch(patch);
    }
    plan.skins.reserve(2 * Dim * plan.boxes.size());
    for (std::size_t n = 0; n < uses_.size(); ++n) {
      if (uses_[n].skin_faces != 0) add_skins(known_.list[n], uses_[n]);
    }
  }

 private:
  using Box = IndexBox<Dim>;
  using KnownBox = typename KnownBoxes<Dim>::KnownBox;
  static constexpr int unlisted = -1;

  /// What the seam cells need of a known box.
  struct Use {
    int listed_as = unlisted;  ///< In `plan.boxes`.
    unsigned skin_faces = 0;
  };

  void add_patch(SeamPatch<Dim> const& found) {
    SeamPatch<Dim>& patch = plan.patches.emplace_back(found);
    std::int64_t cells = 1;
    for (int a = 0; a < Dim; ++a) cells *= patch.extents[a];
    patch.first_word = take_words(cells, plan.cell_words);
    for (int corner = 0; corner < Shape<Dim>::corners; ++corner) {
      int const number = found.boxes[corner];
      Use& use = uses_[number];
      if (use.listed_as == unlisted) {
        use.listed_as = static_cast<int>(plan.boxes.size());
        KnownBox const& known = known_.list[number];
        Box const box = known_.with_walls(known, known.level);
        plan.boxes.push_back({box.begin, local_extents(box), known.level, {}});
      }
      patch.boxes[corner] = use.listed_as;
      unsigned faces = 0;
      for (int a = 0; a < Dim; ++a) {
        unsigned const leaves_box = number != found.boxes[corner ^ 1 << a] ? 1 : 0;
        faces |= leaves_box << (2 * a + 1 - (corner >> a & 1));
      }
      use.skin_faces |= faces;
    }
  }

  void add_skins(KnownBox const& known, Use const& use) {
    for (int face = 0; face < 2 * Dim; ++face) {
      int& first_word = plan.boxes[use.listed_as].skin_words[face];
      first_word = no_skin;
      if ((use.skin_faces >> face & 1) == 0) continue;
      Box layer = known_.with_walls(known, known.level);
      int const axis = face / 2;
      if (face % 2 == 1) layer.begin[axis] = layer.end[axis] - 1;
      layer.end[axis] = layer.begin[axis] + 1;
      first_word = take_words(layer.size(), plan.skin_words);
      plan.skins.push_back({first_word, use.listed_as, face});
      if (!known.is_own || known.is_image)
        foreign_skins.push_back({layer, {}, 0, known.level, Provenance::none});
    }
  }

  KnownBoxes<Dim> known_;
  std::vector<Use> uses_;
};

}  // namespace isoblock::detail
