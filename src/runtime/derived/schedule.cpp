#include "schedule.hpp"

#include "../typed_domain.hpp"

#include <isoblock/detail/domain/box_cutter.hpp>
#include <isoblock/detail/domain/box_tree.hpp>

namespace isoblock::runtime::derived {
namespace {

using Order = std::array<int, 3>;

/// Items and extents then fit an int.
constexpr std::int64_t most_in_a_round = std::int64_t{1} << 28;

int extent_of(Box const& box, int axis) { return static_cast<int>(box.end[axis] - box.begin[axis]); }

Box moved_by(Box box, Index3 const& distance) {
  for (int a = 0; a < 3; ++a) {
    box.begin[a] += distance[a];
    box.end[a] += distance[a];
  }
  return box;
}

/// A box with its elements in a plane.
struct Buffer {
  Box box;
  Place place;

  [[nodiscard]] Place place_of(Box const& part) const {
    Small3 from_first{};
    for (int a = 0; a < 3; ++a) from_first[a] = static_cast<int>(part.begin[a] - box.begin[a]);
    return {place.of(from_first), place.strides};
  }
};

/// Takes the next elements of a plane that has `used` some.
Buffer packed(Box const& box, Order const& order, std::int64_t& used) {
  Buffer buffer{box, {used, {}}};
  std::int64_t stride = 1;
  for (int const a : order) {
    buffer.place.strides[a] = static_cast<int>(stride);
    stride *= extent_of(box, a);
  }
  used += stride;
  return buffer;
}

template <class SomeJob>
Span append(std::vector<SomeJob>& list, std::vector<SomeJob> const& more) {
  Span span{list.size(), static_cast<int>(more.size())};
  for (SomeJob const& job : more) {
    list.emplace_back(job).tiling.first_item = span.items;
    span.items += job.tiling.items();
  }
  return span;
}

/// What a level's values may come from. A coarser level's own come from `no_coarser`, or they would go in a
/// circle.
enum class Sources { all, no_coarser };

/// A box that a rank asks of another, and where it lies in the answer.
struct Wanted {
  Holding holding;
  Place place;
};

// NOLINTBEGIN(misc-no-recursion): as deep as there are levels, or halvings of a box
class Scheduler {
 public:
  Scheduler(Layout const& layout, Needs const& needs, int threads)
      : layout_(layout), needs_(needs), threads_(threads) {
    std::vector<detail::BoxTree<3>::Entry> entries;
    entries.reserve(layout.sources.size());
    for (Holding const& source : layout.sources) {
      entries.push_back({layout.refined(source.box, source.level, layout.finest), source.level,
                         static_cast<int>(entries.size())});
    }
    tree_ = detail::BoxTree<3>(std::move(entries));
  }

  Schedule run(std::vector<Holding> const& outputs) && {
    // The planes stay small beside the field, unless launches would then take longer than their work.
    std::int64_t total = 0;
    for (Holding const& output : outputs) total += output.box.size();
    budget_ = threads_ == 0 ? std::clamp<std::int64_t>(total / 32, 1 << 20, 1 << 22)
                            : std::clamp<std::int64_t>(total / 32, threads_ << 14, threads_ << 16);
    std::vector<Holding> gathered;
    round_.is_in_place = true;
    for (Holding const& output : outputs) {
      std::optional<Box> const inner = in_place_part(output);
      if (inner) {
        add_patches(output, *inner);
        cutter_.add_hole(*inner);
      }
      for (Box const& rest : cutter_.remains_of(output.box)) gathered.emplace_back(output).box = rest;
    }
    end_round();
    round_.is_in_place = false;
    for (Holding const& output : gathered) add_patches(output, output.box);
    end_round();
    arrange_messages();
    return std::move(made_);
  }

 private:
  /// Nothing differs along an axis that has one sample.
  [[nodiscard]] Box with_neighbours(Box box, int level, int layers = derivative_reach) const {
    Box const all = layout_.samples(level);
    for (int a = 0; a < 3; ++a) {
      if (all.end[a] == 1) continue;
      box.begin[a] -= layers;
      box.end[a] += layers;
    }
    return box;
  }

  /// What has all its neighbours in its own array, if the rim that remains is the lesser part.
  [[nodiscard]] std::optional<Box> in_place_part(Holding const& output) const {
    if (!needs_.neighbours) return output.box;
    if (!needs_.reads_in_place || output.is_ghost) return std::nullopt;
    Box const own = common_part(output.box, layout_.holders[output.block].samples);
    Box const inner = with_neighbours(own, output.level, -derivative_reach);
    Box const unread = with_neighbours(inner, output.level, -derivative_reach);
    if (unread.is_empty() || 2 * unread.size() < with_neighbours(own, output.level).size())
      return std::nullopt;
    return inner;
  }

  /// The storage order, but for thin axes, which would leave a GPU's lanes idle and a host's loops short.
  [[nodiscard]] Order order_for(Box const& box) const {
    constexpr int thin = 8;
    Order order = needs_.order;
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) {
      return std::min(extent_of(box, a), thin) > std::min(extent_of(box, b), thin);
    });
    return order;
  }

  /// A host's lines run along the memory, and a GPU's across it.
  [[nodiscard]] Tiling tiling_for(Box const& box) const {
    Order axes = order_for(box);
    Tiling tiling{};
    if (threads_ > 0) {
      std::rotate(axes.begin(), axes.begin() + 1, axes.end());
      tiling.lane_bits = 3;
      tiling.rows = 2;
      tiling.length = 1024;
    } else {
      if (extent_of(box, axes[2]) == 1) std::swap(axes[1], axes[2]);
      tiling.lane_bits = extent_of(box, axes[1]) == 1 ? group_bits : 5;
      while (tiling.lane_bits > 0 && 1 << (tiling.lane_bits - 1) >= extent_of(box, axes[0]))
        --tiling.lane_bits;
      tiling.rows = static_cast<std::int16_t>(1 << (group_bits - tiling.lane_bits));
      tiling.length = box.size() > 1 << 24 ? 32 : 8;
    }
    for (int n = 0; n < 3; ++n) {
      tiling.axes[n] = static_cast<std::int8_t>(axes[n]);
      tiling.extents[n] = extent_of(box, axes[n]);
    }
    return tiling;
  }

  [[nodiscard]] Job job_for(Holding const& holding, Box const& box, Place const& place) const {
    Job job{
        tiling_for(box), holding.block, {}, box.begin, layout_.refinement(holding.level), place, {}, {}, {}};
    for (int a = 0; a < 3; ++a) job.in_block[a] = box.begin[a] - holding.shift[a];
    return job;
  }

  void add_patches(Holding const& output, Box const& box) {
    bool const takes_scratch = !round_.is_in_place || needs_.writes_scratch;
    std::int64_t const most = takes_scratch ? budget_ : most_in_a_round;
    if (with_neighbours(box, output.level).size() <= most) {
      if (used_ + box.size() > most) end_round();
      return add_patch(output, box, takes_scratch);
    }
    // Rows stay long, since every cut across them costs a part of a cache line.
    auto const weight = [&](int a) {
      return (box.end[a] - box.begin[a]) * (a == needs_.order[0] ? 1 : 8) * (box.end[a] - box.begin[a] > 1);
    };
    int const axis = *std::max_element(needs_.order.rbegin(), needs_.order.rend(),
                                       [&](int a, int b) { return weight(a) < weight(b); });
    Box lower = box;
    Box upper = box;
    lower.end[axis] = upper.begin[axis] = box.begin[axis] + (box.end[axis] - box.begin[axis]) / 2;
    add_patches(output, lower);
    add_patches(output, upper);
  }

  void add_patch(Holding const& output, Box const& box, bool takes_scratch) {
    Box const around = with_neighbours(box, output.level);
    Box with_faces = around;  // A flat axis has two too.
    for (int a = 0; a < layout_.dimension; ++a) with_faces.end[a] = std::max(around.end[a], box.end[a] + 1);
    Buffer const buffer = packed(with_faces, order_for(box), used_);
    if (takes_scratch) made_.plane = std::max(made_.plane, used_);
    Job& patch = patches_.emplace_back(job_for(output, box, buffer.place_of(box)));
    if (!needs_.neighbours) return;
    for (int a = 0; a < 3; ++a) {
      patch.is_flat[a] = around.begin[a] == box.begin[a];
      patch.has_own_spacings[a] = layout_.rulers[a].listed != nullptr || layout_.is_curved(a);
      patch.spacings[a] = patch.has_own_spacings[a] ? spacings_for(a, box.begin[a], box.end[a], output.level)
                                                    : spacings_for(a, 0, 1, output.level);
    }
    if (round_.is_in_place) {
      constexpr int warp = 32;
      if (threads_ == 0 && patch.tiling.extents[0] > 2 * warp)
        patch.tiling.skipped = static_cast<std::int8_t>(patch.in_block[patch.tiling.axes[0]] % warp);
      return;
    }
    fill(buffer, needs_.corners ? around : box, output.level, Sources::all);
    for (int a = 0; a < layout_.dimension; ++a) {
      Box side = box;
      ++side.end[a];
      faces_[a].push_back(job_for(output, side, buffer.place_of(box)));
      if (needs_.corners || around.begin[a] == box.begin[a]) continue;
      for (auto const& ends :
           {std::pair(around.begin[a], box.begin[a]), std::pair(box.end[a], around.end[a])}) {
        std::tie(side.begin[a], side.end[a]) = ends;
        fill(buffer, side, output.level, Sources::all);
      }
    }
    made_.plane = std::max(made_.plane, used_);
  }

  int spacings_for(int axis, std::int64_t begin, std::int64_t end, int level) {
    auto const [entry, is_new] =
        spacings_.try_emplace({axis, begin, end, level}, static_cast<int>(made_.spacings.size()));
    for (std::int64_t n = begin; is_new && n < end; ++n)
      made_.spacings.push_back(layout_.spacing(axis, n, level));
    return entry->second;
  }

  /// These three return how many stages of resampling it takes.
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

  /// The level's own samples come first, then coarser leaves, then ghosts, and then finer leaves.
  int fill_part(Buffer const& buffer, Box const& box, int level, Sources sources) {
    int stages = 0;
    std::map<int, std::vector<Box>> under_coarser;
    std::vector<Holding const*> ghosts;
    std::vector<Box> under_finer;
    Box const on_finest = layout_.refined(box, level, layout_.finest);
    detail::LevelSpan levels{level, level};
    if (layout_.is_stitched) levels = {sources == Sources::all ? 0 : level, layout_.finest};
    tree_.for_each_overlap(on_finest, levels, [&](auto const& entry) {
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
      Buffer const source = packed(cells, order_for(cells), used_);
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
      Buffer const source = packed(cells, order_for(cells), used_);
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
      gathers_.push_back(job_for(source, box, buffer.place_of(box)));
      return 0;
    }
    Buffer const answer = packed(box, order_for(box), received_[source.rank]);
    wanted_[source.rank].push_back({source, answer.place});
    wanted_[source.rank].back().holding.box = box;
    senders_.push_back(source.rank);
    return resample(Resampling::Kind::received, buffer, box, source.level, answer);
  }

  int resample(Resampling::Kind kind, Buffer const& buffer, Box const& box, int level,
               Buffer const& source = {}, int source_level = 0, int stage = 0) {
    if (static_cast<int>(stages_.size()) <= stage) stages_.resize(stage + 1);
    stages_[stage].push_back({tiling_for(box), kind, box.begin, layout_.refinement(level),
                              buffer.place_of(box), source.box.begin, layout_.refinement(source_level),
                              source.place});
    return stage + 1;
  }

  void end_round() {
    if (!patches_.empty()) {
      round_.patches = append(made_.jobs, std::exchange(patches_, {}));
      round_.gathers = append(made_.jobs, std::exchange(gathers_, {}));
      for (int a = 0; a < 3; ++a) round_.faces[a] = append(made_.jobs, std::exchange(faces_[a], {}));
      round_.stages.clear();
      for (auto const& stage : std::exchange(stages_, {}))
        round_.stages.push_back(append(made_.resamplings, stage));
      made_.rounds.push_back(round_);
    }
    used_ = 0;
  }

  void arrange_messages() {
#ifdef ISOBLOCK_HAS_MPI
    detail::Collective* const ranks = needs_.neighbours ? ranks_of(layout_.domain) : nullptr;
    if (ranks == nullptr) return;
    // The answers will lie rank after rank. Those that read them are all of stage 0, and so still in order.
    for (auto& entry : received_) {
      std::int64_t const count = std::exchange(entry.second, made_.received_total);
      made_.received_total += count;
    }
    auto sender = senders_.begin();
    for (Resampling& job : made_.resamplings) {
      if (job.kind == Resampling::Kind::received) job.source.offset += received_[*sender++];
    }
    std::vector<Job> outgoing;
    for (auto const& [other, boxes] : ranks->exchange(wanted_)) {
      for (Wanted const& wanted : boxes) {
        Place const place{made_.sent_total + wanted.place.offset, wanted.place.strides};
        outgoing.push_back(job_for(wanted.holding, wanted.holding.box, place));
        made_.sent[other] += wanted.holding.box.size();
      }
      made_.sent_total += made_.sent[other];
    }
    made_.outgoing = append(made_.jobs, outgoing);
#endif
  }

  Layout const& layout_;
  Needs needs_;
  int threads_;
  std::int64_t budget_ = 0;
  detail::BoxTree<3> tree_;
  detail::BoxCutter<3> cutter_;
  std::map<std::tuple<int, std::int64_t, std::int64_t, int>, int> spacings_;
  Schedule made_;

  // Of the round that is being filled.
  Round round_;
  std::int64_t used_ = 0;
  std::vector<Job> patches_;
  std::vector<Job> gathers_;
  std::array<std::vector<Job>, 3> faces_;
  std::vector<std::vector<Resampling>> stages_;

  std::map<int, std::vector<Wanted>> wanted_;
  std::map<int, std::int64_t> received_;
  std::vector<int> senders_;  ///< For each resampling that reads an answer.
};
// NOLINTEND(misc-no-recursion)

}  // namespace

Schedule schedule_for(Layout& layout, Needs const& needs, int threads) {
  if (!needs.neighbours) return Scheduler(layout, needs, threads).run(layout.whole_blocks());
  layout.survey();
  return Scheduler(layout, needs, threads).run(layout.outputs);
}

}  // namespace isoblock::runtime::derived
