#pragma once

#include "../typed_domain.hpp"
#include "tiler.hpp"

#include <isoblock/detail/domain/box_cutter.hpp>

namespace isoblock::runtime::derived {

/// What a level's values may come from. A coarser level's own come from `no_coarser`, or they would go in a
/// circle.
enum class Sources { all, no_coarser };

/// A box that a rank asks of another, and where it lies in the answer.
struct Wanted {
  Holding holding;
  Place place;
};

/// Lists the jobs that fill boxes of the scratch, from whichever block, level or rank has their samples.
// NOLINTBEGIN(misc-no-recursion): as deep as there are levels
class Gatherer {
 public:
  explicit Gatherer(Tiler const& tiler)
      : tree(tiler.layout.tree_of(tiler.layout.sources)), layout_(tiler.layout), tiler_(tiler) {}

  /// Gives the part `box` of a buffer the values of `level`. It returns how many stages of resampling that
  /// takes.
  int fill(Buffer const& buffer, Box const& box, int level, Sources sources) {
    Box const inside = layout_.within_walls(box, level);
    int stages = 0;
    if (!inside.is_empty()) cutter_.add_hole(inside);
    for (Box const& outside : cutter_.remains_of(box))
      stages = resample(Resampling::Kind::missing, buffer, outside, level);
    if (inside.is_empty()) return stages;
    for (auto const& [part, moved] : layout_.wrapped(inside, level))
      stages = std::max(stages, fill_part({moved_by(buffer.box, moved), buffer.place}, part, level, sources));
    return stages;
  }

  /// Moves the jobs so far into a round, and frees the scratch.
  void end_round(Schedule& schedule, Round& round) {
    round.gathers = append(schedule.jobs, std::exchange(gathers_, {}));
    round.stages.clear();
    for (auto const& stage : std::exchange(stages_, {}))
      round.stages.push_back(append(schedule.resamplings, stage));
    used = 0;
  }

  /// Asks other ranks for their samples, after the last round. It is collective.
  void arrange_messages([[maybe_unused]] Schedule& schedule) {
#ifdef ISOBLOCK_HAS_MPI
    detail::Collective* const ranks = ranks_of(layout_.domain);
    if (ranks == nullptr) return;
    // The answers will lie rank after rank. Those that read them are all of stage 0, and so still in order.
    for (auto& entry : received_) {
      std::int64_t const count = std::exchange(entry.second, schedule.received_total);
      schedule.received_total += count;
    }
    auto sender = senders_.begin();
    for (Resampling& job : schedule.resamplings) {
      if (job.kind == Resampling::Kind::received) job.source.offset += received_[*sender++];
    }
    std::vector<Job> outgoing;
    for (auto const& [other, boxes] : ranks->exchange(wanted_)) {
      for (Wanted const& wanted : boxes) {
        Place const place{schedule.sent_total + wanted.place.offset, wanted.place.strides};
        outgoing.push_back(tiler_.job_for(wanted.holding, wanted.holding.box, place));
        schedule.sent[other] += wanted.holding.box.size();
      }
      schedule.sent_total += schedule.sent[other];
    }
    schedule.outgoing = append(schedule.jobs, outgoing);
#endif
  }

  detail::BoxTree<3> const tree;  ///< Of the layout's sources.
  std::int64_t used = 0;          ///< Elements of each plane, in this round.

 private:
  static Box moved_by(Box box, Index3 const& distance) {
    for (int a = 0; a < 3; ++a) {
      box.begin[a] += distance[a];
      box.end[a] += distance[a];
    }
    return box;
  }

  /// The level's own samples come first, then coarser leaves, then ghosts, and then finer leaves.
  int fill_part(Buffer const& buffer, Box const& box, int level, Sources sources) {
    int stages = 0;
    std::map<int, std::vector<Box>> under_coarser;
    std::vector<Holding const*> ghosts;
    std::vector<Box> under_finer;
    Box const on_finest = layout_.refined(box, level, layout_.finest);
    detail::LevelSpan levels{level, level};
    if (layout_.is_stitched) levels = {sources == Sources::all ? 0 : level, layout_.finest};
    tree.for_each_overlap(on_finest, levels, [&](auto const& entry) {
      Holding const& source = layout_.sources[entry.number];
      Box const part = layout_.coarsened(common_part(entry.box, on_finest), layout_.finest, level);
      if (source.is_ghost) {
        if (sources == Sources::all && source.level == level) ghosts.push_back(&source);
      } else if (source.level > level) {
        under_finer.push_back(part);
      } else {
        cutter_.add_hole(part);
        if (source.level < level) under_coarser[source.level].push_back(part);
        if (source.level == level) stages = std::max(stages, take(source, buffer, part));
      }
    });
    std::vector<Box> lacking = cutter_.remains_of(box);
    for (Holding const* const ghost : ghosts) {
      for (Box const& gap : std::exchange(lacking, {})) {
        if (gap.overlaps(ghost->box)) {
          stages = std::max(stages, take(*ghost, buffer, common_part(gap, ghost->box)));
          cutter_.add_hole(ghost->box);
        }
        for (Box const& rest : cutter_.remains_of(gap)) lacking.push_back(rest);
      }
    }
    for (auto const& [coarser, parts] : under_coarser) {
      Box all = parts.front();
      for (Box const& part : parts) all = hull(all, part);
      Box const cells = layout_.grown(layout_.coarsened(all, level, coarser), derivative_reach);
      Buffer const source = packed(cells, tiler_.order_for(cells), used);
      int const before = fill(source, cells, coarser, Sources::all);
      for (Box const& part : parts)
        stages = std::max(
            stages, resample(Resampling::Kind::from_coarser, buffer, part, level, source, coarser, before));
    }
    for (Box const& gap : lacking) stages = std::max(stages, fill_gap(buffer, gap, level, under_finer));
    return stages;
  }

  /// Finer leaves are coarsened one level at a time, so that the sums do not depend on the blocks.
  int fill_gap(Buffer const& buffer, Box const& gap, int level, std::vector<Box> const& under_finer) {
    int stages = 0;
    std::optional<Box> covered;
    for (Box const& cells : under_finer) {
      if (cells.overlaps(gap))
        covered = hull(covered.value_or(common_part(cells, gap)), common_part(cells, gap));
    }
    if (covered) {
      Box const cells = layout_.grown(layout_.refined(*covered, level, level + 1), 1);
      Buffer const source = packed(cells, tiler_.order_for(cells), used);
      int const before = fill(source, cells, level + 1, Sources::no_coarser);
      stages = resample(Resampling::Kind::from_finer, buffer, *covered, level, source, level + 1, before);
      cutter_.add_hole(*covered);
    }
    for (Box const& rest : cutter_.remains_of(gap))
      stages = std::max(stages, resample(Resampling::Kind::missing, buffer, rest, level));
    return stages;
  }

  int take(Holding const& source, Buffer const& buffer, Box const& box) {
    if (source.rank == layout_.rank) {
      gathers_.push_back(tiler_.job_for(source, box, buffer.place_of(box)));
      return 0;
    }
    Buffer const answer = packed(box, tiler_.order_for(box), received_[source.rank]);
    wanted_[source.rank].push_back({source, answer.place});
    wanted_[source.rank].back().holding.box = box;
    senders_.push_back(source.rank);
    return resample(Resampling::Kind::received, buffer, box, source.level, answer);
  }

  int resample(Resampling::Kind kind, Buffer const& buffer, Box const& box, int level,
               Buffer const& source = {}, int source_level = 0, int stage = 0) {
    if (static_cast<int>(stages_.size()) <= stage) stages_.resize(stage + 1);
    stages_[stage].push_back({tiler_.tiling_for(box), kind, box.begin, layout_.refinement(level),
                              buffer.place_of(box), source.box.begin, layout_.refinement(source_level),
                              source.place});
    return stage + 1;
  }

  Layout const& layout_;
  Tiler const& tiler_;
  detail::BoxCutter<3> cutter_;
  std::vector<Job> gathers_;
  std::vector<std::vector<Resampling>> stages_;
  std::map<int, std::vector<Wanted>> wanted_;
  std::map<int, std::int64_t> received_;
  std::vector<int> senders_;  ///< For each resampling that reads an answer.
};
// NOLINTEND(misc-no-recursion)

}  // namespace isoblock::runtime::derived
