#include "schedule.hpp"

#include "gatherer.hpp"

namespace isoblock::runtime::derived {
namespace {

/// Items and extents then fit an int.
constexpr std::int64_t most_in_a_round = std::int64_t{1} << 28;

// NOLINTBEGIN(misc-no-recursion): each call halves a box
class Scheduler {
 public:
  Scheduler(Layout const& layout, Needs const& needs, int threads)
      : layout_(layout), needs_(needs), tiler_{layout, needs.order, threads}, gatherer_(tiler_) {}

  Schedule run(std::vector<Holding> outputs) && {
    // The planes stay small beside the field, unless launches would then take longer than their work.
    for (Holding const& output : outputs) total_ += output.box.size();
    std::int64_t const share = total_ / 3 / needs_.planes;
    budget_ = tiler_.threads == 0
                  ? std::clamp<std::int64_t>(share, 1 << 20, 1 << 25)
                  : std::clamp<std::int64_t>(share / 4, tiler_.threads << 14, tiler_.threads << 16);
    std::vector<Holding> linked;
    if (needs_.follows_links) {
      start_rounds(Task::central, /*is_in_place=*/true);
      for (Holding const& output : std::exchange(outputs, {})) add_linked(output, linked, outputs);
    }
    add_rounds(Task::all, outputs);
    add_rounds(Task::mend, linked);
    end_round();
    if (needs_.neighbours) gatherer_.arrange_messages(made_);
    return std::move(made_);
  }

 private:
  void add_rounds(Task task, std::vector<Holding> const& outputs) {
    std::vector<Holding> gathered;
    start_rounds(task, /*is_in_place=*/true);
    for (Holding const& output : outputs) {
      if (std::optional<Box> const inner = in_place_part(output)) {
        add_patches(output, *inner);
        cutter_.add_hole(*inner);
      }
      for (Box const& rest : cutter_.remains_of(output.box)) gathered.emplace_back(output).box = rest;
    }
    start_rounds(task, /*is_in_place=*/false);
    for (Holding const& output : gathered) add_patches(output, output.box);
  }

  /// To the one block of this rank and level that has all the samples beyond a face, if there is one.
  [[nodiscard]] std::optional<Link> link_at(Holding const& output, int axis, bool is_upper) const {
    if (layout_.samples(output.level).end[axis] == 1) return Link{output.block, {}};
    Box beyond = output.box;
    beyond.begin[axis] = is_upper ? output.box.end[axis] : output.box.begin[axis] - 1;
    beyond.end[axis] = beyond.begin[axis] + 1;
    auto const parts = layout_.wrapped(beyond, output.level);
    std::optional<Link> link;
    if (parts.size() > 1) return link;
    gatherer_.tree.for_each_overlap(
        layout_.refined(parts[0].first, output.level, layout_.finest), {output.level, output.level},
        [&](auto const& entry) {
          Holding const& source = layout_.sources[entry.number];
          if (source.is_ghost || source.rank != layout_.rank || !source.box.contains(parts[0].first)) return;
          link = Link{source.block, {}};
          for (int a = 0; a < 3; ++a) link->shift[a] = output.shift[a] + parts[0].second[a] - source.shift[a];
        });
    return link;
  }

  /// Adds the part of `output` whose neighbours can all be reached by links to `linked`, and its rim to
  /// `others`.
  void add_linked(Holding const& output, std::vector<Holding>& linked, std::vector<Holding>& others) {
    if (output.is_ghost) return others.push_back(output);
    if (with_neighbours(output.box, output.level).size() > most_in_a_round) {
      for (Box const& half : halves_of(output.box)) {
        Holding part = output;
        part.box = half;
        add_linked(part, linked, others);
      }
      return;
    }
    Holding inner = output;
    std::array<Link, 6> links{};
    for (int n = 0; n < 6; ++n) {
      std::optional<Link> const link = link_at(output, n / 2, n % 2 == 1);
      links[n] = link.value_or(Link{output.block, {}});
      if (!link) n % 2 == 1 ? --inner.box.end[n / 2] : ++inner.box.begin[n / 2];
    }
    if (inner.box.is_empty()) return others.push_back(output);
    cutter_.add_hole(inner.box);
    std::vector<Box> const& rim = cutter_.remains_of(output.box);
    std::int64_t gathered = 0;
    for (Box const& box : rim) gathered += with_neighbours(box, output.level).size();
    if (gathered > with_neighbours(output.box, output.level).size()) return others.push_back(output);
    for (Box const& box : rim) others.emplace_back(output).box = box;
    linked.push_back(inner);
    add_patches(inner, inner.box);
    patches_.back().links = static_cast<int>(made_.links.size());
    made_.links.insert(made_.links.end(), links.begin(), links.end());
  }

  /// Rows stay long, since every cut across them costs a part of a cache line.
  [[nodiscard]] std::array<Box, 2> halves_of(Box const& box) const {
    auto const weight = [&](int a) {
      std::int64_t const extent = box.end[a] - box.begin[a];
      return extent == 1 ? 0 : a == needs_.order[0] ? extent : 8 * extent;
    };
    int const axis = *std::max_element(needs_.order.rbegin(), needs_.order.rend(),
                                       [&](int a, int b) { return weight(a) < weight(b); });
    std::array<Box, 2> halves{box, box};
    halves[0].end[axis] = halves[1].begin[axis] = box.begin[axis] + (box.end[axis] - box.begin[axis]) / 2;
    return halves;
  }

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

  void add_patches(Holding const& output, Box const& box) {
    bool const takes_scratch = !round_.is_in_place || needs_.writes_scratch;
    std::int64_t const most = takes_scratch ? budget_ : most_in_a_round;
    if (with_neighbours(box, output.level).size() <= most) {
      if (gatherer_.used + box.size() > most) end_round();
      return add_patch(output, box, takes_scratch);
    }
    for (Box const& half : halves_of(box)) add_patches(output, half);
  }

  void add_patch(Holding const& output, Box const& box, bool takes_scratch) {
    Box const around = with_neighbours(box, output.level);
    Box with_faces = around;  // A flat axis has two too.
    for (int a = 0; a < layout_.dimension; ++a) with_faces.end[a] = std::max(around.end[a], box.end[a] + 1);
    Buffer const buffer = packed(with_faces, tiler_.order_for(box), gatherer_.used);
    if (takes_scratch) made_.plane = std::max(made_.plane, gatherer_.used);
    Job& patch = patches_.emplace_back(tiler_.job_for(output, box, buffer.place_of(box)));
    if (!needs_.neighbours) return;
    for (int a = 0; a < 3; ++a) {
      patch.is_flat[a] = around.begin[a] == box.begin[a];
      patch.has_own_spacings[a] = layout_.rulers[a].listed != nullptr || layout_.is_curved(a);
      patch.spacings[a] = patch.has_own_spacings[a] ? spacings_for(a, box.begin[a], box.end[a], output.level)
                                                    : spacings_for(a, 0, 1, output.level);
    }
    if (round_.is_in_place) {
      constexpr int warp = 32;
      if (tiler_.threads == 0 && patch.tiling.extents[0] > 2 * warp)
        patch.tiling.skipped = static_cast<std::int8_t>(patch.in_block[patch.tiling.axes[0]] % warp);
      return;
    }
    gatherer_.fill(buffer, needs_.corners ? around : box, output.level, Sources::all);
    for (int a = 0; a < layout_.dimension; ++a) {
      Box side = box;
      ++side.end[a];
      faces_[a].push_back(tiler_.job_for(output, side, buffer.place_of(box)));
      if (needs_.corners || around.begin[a] == box.begin[a]) continue;
      for (auto const& ends :
           {std::pair(around.begin[a], box.begin[a]), std::pair(box.end[a], around.end[a])}) {
        std::tie(side.begin[a], side.end[a]) = ends;
        gatherer_.fill(buffer, side, output.level, Sources::all);
      }
    }
    made_.plane = std::max(made_.plane, gatherer_.used);
  }

  int spacings_for(int axis, std::int64_t begin, std::int64_t end, int level) {
    auto const [entry, is_new] =
        spacings_.try_emplace({axis, begin, end, level}, static_cast<int>(made_.spacings.size()));
    for (std::int64_t n = begin; is_new && n < end; ++n)
      made_.spacings.push_back(layout_.spacing(axis, n, level));
    return entry->second;
  }

  void end_round() {
    if (patches_.empty()) return;
    round_.patches = append(made_.jobs, std::exchange(patches_, {}));
    for (int a = 0; a < 3; ++a) round_.faces[a] = append(made_.jobs, std::exchange(faces_[a], {}));
    gatherer_.end_round(made_, round_);
    made_.rounds.push_back(round_);
  }

  void start_rounds(Task task, bool is_in_place) {
    end_round();
    round_.task = task;
    round_.is_in_place = is_in_place;
    tiler_.samples_at_once = is_in_place ? total_ : std::min(total_, budget_);
  }

  Layout const& layout_;
  Needs needs_;
  Tiler tiler_;
  Gatherer gatherer_;
  std::int64_t total_ = 0;   ///< Samples to work out.
  std::int64_t budget_ = 0;  ///< Elements of a plane.
  detail::BoxCutter<3> cutter_;
  std::map<std::tuple<int, std::int64_t, std::int64_t, int>, int> spacings_;
  Schedule made_;

  // Of the round that is being filled.
  Round round_;
  std::vector<Job> patches_;
  std::array<std::vector<Job>, 3> faces_;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

Schedule schedule_for(Layout& layout, Needs const& needs, int threads) {
  if (!needs.neighbours) return Scheduler(layout, needs, threads).run(layout.whole_blocks());
  layout.survey();
  return Scheduler(layout, needs, threads).run(layout.outputs);
}

}  // namespace isoblock::runtime::derived
