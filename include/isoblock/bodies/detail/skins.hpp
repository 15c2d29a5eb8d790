#pragma once

#include <isoblock/bodies/detail/join_runs.hpp>
#include <isoblock/bodies/detail/peers.hpp>
#include <isoblock/detail/support/scramble.hpp>

#include <tuple>

// Joins clumps across parts and ranks. Each part tells of the inside leaves on those of its faces that may
// touch another's. The two sides of a face meet on a rank that is chosen by its place.
namespace isoblock::detail::census {

/// Inside leaves of one clump in a row on a face. `row` and `first` are their indices along the two other
/// axes, on their own level.
struct SkinRun {
  std::int32_t plane;  ///< On the finest level. A periodic seam is 0.
  std::uint8_t axis;
  std::uint8_t side;
  std::uint8_t level;
  std::uint8_t length;
  std::int32_t row;
  std::int32_t first;
  std::int32_t clump;

  /// Runs end at multiples of this, on every level, so each lies over one patch of level 0.
  static constexpr int patch = 64;

  [[nodiscard]] auto key() const { return std::tuple(axis, plane, side, level, row, first); }
};

/// Two ranks' clumps that are one body.
struct RankLink {
  std::int32_t rank;
  std::int32_t clump;
  std::int32_t other_rank;  ///< Or -1 for the first clump of all.
  std::int32_t other_clump;
  std::int32_t seam;  ///< If the first lies beyond a periodic seam from the other: the axis. Else -1.

  [[nodiscard]] auto key() const { return std::tie(rank, clump, other_rank, other_clump, seam); }
};

/// `labels` are the clumps of the faces' leaves. The rank numbers the part's clumps from `first_clump`.
inline void append_skins(Frame const& frame, FaceList const& foreign, std::vector<int> const& labels,
                         int first_clump, std::vector<SkinRun>& skins) {
  for (Face const& face : foreign.faces) {
    CellBox const& box = face.leaves;
    int const along = face.axis == 0 ? 1 : 0;
    int const across = face.axis == 2 ? 1 : 2;
    std::int64_t const plane = (box.begin[face.axis] + face.side) % frame.counts(face.level)[face.axis];
    SkinRun run{static_cast<std::int32_t>(plane * frame.fineness(frame.finest - face.level)),
                static_cast<std::uint8_t>(face.axis),
                static_cast<std::uint8_t>(face.side),
                static_cast<std::uint8_t>(face.level),
                1,
                0,
                0,
                0};
    int const* label = labels.data() + face.offset;
    for (run.row = static_cast<int>(box.begin[across]); run.row < box.end[across]; ++run.row) {
      for (run.first = static_cast<int>(box.begin[along]); run.first < box.end[along]; ++run.first, ++label) {
        if (*label == no_body) continue;
        run.clump = first_clump + *label;
        if (run.first > box.begin[along] && run.first % SkinRun::patch != 0 && label[-1] == *label) {
          ++skins.back().length;
        } else {
          skins.push_back(run);
        }
      }
    }
  }
}

/// Collective. The links that this rank finds are between any ranks' clumps.
inline std::vector<RankLink> link_skins(Peers& peers, Frame const& frame, std::vector<SkinRun> const& own) {
  Post<SkinRun> outgoing;
  for (SkinRun const& run : own) {
    std::int64_t const patch = SkinRun::patch * frame.fineness(run.level);
    std::uint64_t const place =
        hash_pair(hash_pair(3 * std::uint64_t{static_cast<Word>(run.plane)} + run.axis, run.row / patch),
                  run.first / patch);
    outgoing[static_cast<int>(place % static_cast<std::uint64_t>(peers.size()))].push_back(run);
  }
  struct Met : SkinRun {
    int rank;
  };
  std::vector<Met> met;
  Word levels = 0;
  for (auto const& [rank, runs] : peers.exchange(std::move(outgoing))) {
    for (SkinRun const& run : runs) {
      met.push_back({run, rank});
      levels |= Word{1} << run.level;
    }
  }
  // A leaf may be in two runs, if finer leaves cut its face. So all of a row that may reach far enough are
  // seen.
  auto const is_before = [](SkinRun const& a, SkinRun const& b) { return a.key() < b.key(); };
  std::sort(met.begin(), met.end(), is_before);

  std::vector<RankLink> links;
  for (Met const& run : met) {
    // A run looks for coarser ones, and on one side for those of its own level.
    for (Word rest = levels & low_bits(run.level + run.side); rest != 0; rest &= rest - 1) {
      auto const factor = static_cast<int>(frame.fineness(run.level - lowest_bit(rest)));
      int const first = run.first / factor;
      SkinRun last = run;
      last.side = run.side == 0 ? 1 : 0;
      last.level = static_cast<std::uint8_t>(lowest_bit(rest));
      last.row = run.row / factor;
      last.first = first - first % SkinRun::patch;
      auto other = std::lower_bound(met.begin(), met.end(), last, is_before);
      last.first = (run.first + run.length - 1) / factor;
      for (; other != met.end() && !is_before(last, *other); ++other) {
        if (other->first + other->length <= first) continue;
        Met const& upper = run.side == 0 ? run : *other;
        Met const& lower = run.side == 0 ? *other : run;
        RankLink const link{upper.rank, upper.clump, lower.rank, lower.clump, run.plane == 0 ? run.axis : -1};
        if (links.empty() || links.back().key() != link.key()) links.push_back(link);
      }
    }
  }
  std::sort(links.begin(), links.end(),
            [](RankLink const& a, RankLink const& b) { return a.key() < b.key(); });
  auto const is_same = [](RankLink const& a, RankLink const& b) { return a.key() == b.key(); };
  links.erase(std::unique(links.begin(), links.end(), is_same), links.end());
  return links;
}

/// `firsts` has the number of each rank's first clump.
inline std::vector<Link> numbered_links(std::vector<RankLink> const& links,
                                        std::vector<std::int64_t> const& firsts) {
  std::vector<Link> numbered;
  numbered.reserve(links.size());
  for (RankLink const& link : links) {
    numbered.push_back(
        {static_cast<int>(firsts[link.rank] + link.clump),
         link.other_rank < 0 ? 0 : static_cast<int>(firsts[link.other_rank] + link.other_clump),
         stepped(Local<3>{}, link.seam, 1), 1});
  }
  return numbered;
}

}  // namespace isoblock::detail::census
