#include "layout.hpp"

#include "../typed_domain.hpp"

#include <isoblock/detail/domain/hierarchy.hpp>

namespace isoblock::runtime::derived {
namespace {

template <int Dim>
Box widened(detail::IndexBox<Dim> const& box) {
  Box wide{{0, 0, 0}, {1, 1, 1}};
  for (int a = 0; a < Dim; ++a) {
    wide.begin[a] = box.begin[a];
    wide.end[a] = box.end[a];
  }
  return wide;
}

/// Of a grid: the window, and the same with its margins.
std::pair<Box, Box> window_of(Domain const& domain) {
  return with_space(domain.execution(), domain.dimension(), [&](auto const& space, auto dim) {
    auto const& grid = Parts::of(domain, space, dim).grid;
    auto const stored = detail::DomainAccess<std::decay_t<decltype(grid)>>::stored_range(grid);
    std::pair<Box, Box> boxes{{{}, {1, 1, 1}}, {{}, {1, 1, 1}}};
    for (int a = 0; a < dim; ++a) {
      boxes.first.begin[a] = grid.start()[a];
      boxes.first.end[a] = grid.start()[a] + grid.extents()[a];
      boxes.second.begin[a] = grid.start()[a] + stored.lowest[a];
      boxes.second.end[a] = grid.start()[a] + stored.end[a];
    }
    return boxes;
  });
}

std::pair<int, int> rank_and_count([[maybe_unused]] Domain const& domain) {
#ifdef ISOBLOCK_HAS_MPI
  if (detail::Collective const* const ranks = ranks_of(domain)) return {ranks->rank(), ranks->size()};
#endif
  return {0, 1};
}

}  // namespace

Footing Footing::of(Domain const& domain) {
  auto const [rank, ranks] = rank_and_count(domain);
  return {domain.description(), window_of(domain).second, rank, ranks};
}

bool Footing::is_of(Domain const& domain) const {
  Box const stored = window_of(domain).second;
  return description == domain.description() && window.contains(stored) && stored.contains(window) &&
         std::pair(rank, ranks) == rank_and_count(domain);
}

void require_margins(Domain const& domain, int layers) {
  auto const [window, stored] = window_of(domain);
  for (int a = 0; a < domain.dimension(); ++a) {
    if (stored.begin[a] <= std::max<std::int64_t>(window.begin[a] - layers, 0) &&
        stored.end[a] >= std::min(window.end[a] + layers, domain.description().axes[a].count))
      continue;
    throw std::invalid_argument("isoblock: window needs margins of " + std::to_string(layers) +
                                " samples for these derivatives, wherever the grid goes on");
  }
}

Layout::Layout(Domain const& given)
    : domain(given), dimension(given.dimension()), ghosts(0), rulers{}, rank(rank_and_count(given).first) {
  DomainDescription const& about = domain.description();
  for (int a = 0; a < dimension; ++a) {
    Axis const& axis = about.axes[a];
    rulers[a] = {axis.origin,
                 axis.spacing,
                 axis.nodes.empty() ? nullptr : axis.nodes.data(),
                 static_cast<std::int64_t>(axis.nodes.size()) == axis.count ? 1 : 2,
                 axis.count - 1,
                 about.blocks && about.layout.centring == Centring::cell ? 0.5 : 0,
                 about.blocks && about.layout.boundaries[a] == Boundary::periodic};
  }
  if (!about.blocks) {
    holders.push_back({window_of(domain).second, 0});
    return;
  }
  ghosts = std::min(about.layout.valid_ghosts, derivative_reach);
  holders.reserve(about.blocks->size());
  for (Block const& block : *about.blocks) {
    Holder holder{{{}, {1, 1, 1}}, block.level};
    for (int a = 0; a < dimension; ++a) {
      holder.samples.begin[a] = block.lower[a];
      holder.samples.end[a] = block.lower[a] + block.cells[a] + (rulers[a].centring == 0 ? 1 : 0);
    }
    holders.push_back(holder);
    finest = std::max(finest, block.level);
  }
}

std::int64_t Layout::refinement(int level) const {
  Lattice<1> lattice;
  lattice.ratio = domain.description().layout.refinement_ratio;
  return lattice.refinement(level);
}

Box Layout::samples(int level) const {
  Box all{{}, {1, 1, 1}};
  for (int a = 0; a < dimension; ++a)
    all.end[a] =
        rulers[a].cells * refinement(level) + (rulers[a].centring == 0 && !rulers[a].is_periodic ? 1 : 0);
  return all;
}

Box Layout::within_walls(Box box, int level) const {
  Box const all = samples(level);
  for (int a = 0; a < 3; ++a) {
    if (rulers[a].is_periodic) continue;
    box.begin[a] = std::max(box.begin[a], all.begin[a]);
    box.end[a] = std::min(box.end[a], all.end[a]);
  }
  return box;
}

Box Layout::refined(Box box, int level, int finer) const {
  std::int64_t const factor = refinement(finer - level);
  for (int a = 0; a < dimension; ++a) {
    box.begin[a] *= factor;
    box.end[a] *= factor;
  }
  return box;
}

Box Layout::coarsened(Box box, int finer, int level) const {
  std::int64_t const factor = refinement(finer - level);
  for (int a = 0; a < dimension; ++a) {
    box.begin[a] /= factor;
    box.end[a] = detail::divide_up(box.end[a], factor);
  }
  return box;
}

Box Layout::grown(Box box, std::int64_t layers) const {
  for (int a = 0; a < dimension; ++a) {
    box.begin[a] -= layers;
    box.end[a] += layers;
  }
  return box;
}

std::vector<std::pair<Box, Index3>> Layout::wrapped(Box const& box, int level) const {
  std::vector<std::pair<Box, Index3>> parts{{box, {}}};
  std::int64_t const factor = refinement(level);
  for (int a = 0; a < dimension; ++a) {
    if (!rulers[a].is_periodic) continue;
    std::vector<std::pair<Box, Index3>> cut;
    for (auto [part, moved] : parts) {
      for (std::int64_t begin = box.begin[a]; begin < box.end[a]; begin = part.end[a] - moved[a]) {
        part.begin[a] = rulers[a].wrapped(begin, factor);
        moved[a] = part.begin[a] - begin;
        part.end[a] = std::min(box.end[a] + moved[a], rulers[a].cells * factor);
        cut.emplace_back(part, moved);
      }
    }
    parts = std::move(cut);
  }
  return parts;
}

std::vector<Holding> Layout::whole_blocks() const {
  std::vector<Holding> all;
  all.reserve(holders.size());
  for (Holder const& holder : holders) {
    all.push_back({within_walls(grown(holder.samples, ghosts), holder.level), holder.samples.begin,
                   holder.level, static_cast<int>(all.size()), rank, false});
  }
  return all;
}

std::vector<Holding> Layout::own_samples() const {
  std::vector<Holding> all;
  for (Holding const& whole : whole_blocks()) {
    // A shared node belongs to the block in which it starts a cell.
    Holding owned = whole;
    owned.box = holders[whole.block].samples;
    for (int a = 0; a < dimension && domain.description().blocks; ++a) {
      bool const ends_axis = !rulers[a].is_periodic && owned.box.end[a] == samples(whole.level).end[a];
      if (rulers[a].centring == 0 && !ends_axis) --owned.box.end[a];
    }
    all.push_back(owned);
    if (owned.box.contains(whole.box)) continue;
    for (auto const& [part, moved] : wrapped(whole.box, whole.level)) {
      Holding& ghost = all.emplace_back(Holding{part, whole.shift, whole.level, whole.block, rank, true});
      for (int a = 0; a < 3; ++a) ghost.shift[a] += moved[a];
    }
  }
  return all;
}

/// Those that an extraction may read, of `own_samples`. It takes no ghost cell that a block of this rank has.
std::vector<Holding> Layout::samples_to_read(std::vector<Holding> const& own) const {
  std::vector<Holding> owned;
  std::copy_if(own.begin(), own.end(), std::back_inserter(owned),
               [](Holding const& some) { return !some.is_ghost; });
  detail::BoxTree<3> const tree = tree_of(owned);
  detail::BoxCutter<3> cutter;
  std::vector<Holding> all = owned;
  for (Holding const& layers : own) {
    if (!layers.is_ghost) continue;
    tree.for_each_overlap(
        refined(layers.box, layers.level, finest), {layers.level, layers.level}, [&](auto const& entry) {
          Holding const& other = owned[entry.number];
          bool const is_same_memory = other.block == layers.block &&
                                      std::equal(&other.shift[0], &other.shift[0] + 3, &layers.shift[0]);
          if (is_same_memory || rulers[0].centring > 0) cutter.add_hole(other.box);
        });
    for (Box const& box : cutter.remains_of(layers.box)) all.emplace_back(layers).box = box;
  }
  return all;
}

detail::BoxTree<3> Layout::tree_of(std::vector<Holding> const& holdings) const {
  std::vector<detail::BoxTree<3>::Entry> entries;
  entries.reserve(holdings.size());
  for (Holding const& one : holdings)
    entries.push_back({refined(one.box, one.level, finest), one.level, static_cast<int>(entries.size())});
  return detail::BoxTree<3>(std::move(entries));
}

/// `blocks` start with this rank's.
template <int Dim>
std::vector<Holding> Layout::leaves(std::vector<Holding> const& blocks) const {
  BlockLayout const& given = domain.description().layout;
  Lattice<Dim> lattice;
  lattice.ratio = given.refinement_ratio;
  std::vector<isoblock::Block<Dim>> typed(blocks.size());
  for (int a = 0; a < Dim; ++a) {
    lattice.cells[a] = rulers[a].cells;
    lattice.periodic[a] = rulers[a].is_periodic;
    for (std::size_t n = 0; n < blocks.size(); ++n) {
      typed[n].lower[a] = blocks[n].box.begin[a];
      typed[n].cells[a] = blocks[n].box.end[a] - blocks[n].box.begin[a];
      typed[n].level = blocks[n].level;
    }
  }
  detail::LevelScale<Dim> const scale(lattice, finest);
  detail::Hierarchy<Dim> hierarchy(scale, typed, [](int number) { return std::to_string(number); });
  std::vector<Holding> found;
  for (auto const& piece : hierarchy.pieces(static_cast<int>(holders.size()), {given.centring, ghosts})) {
    found.push_back({widened<Dim>(piece.box), widened<Dim>({piece.shift, {}}).begin, piece.level, piece.block,
                     rank, piece.provenance == detail::Provenance::ghost});
  }
  return found;
}

std::vector<Holding> Layout::with_those_near(std::vector<Holding> own,
                                             [[maybe_unused]] Box const& reach) const {
#ifdef ISOBLOCK_HAS_MPI
  detail::Collective* const ranks = ranks_of(domain);
  if (ranks == nullptr) return own;
  detail::BoxTree<3> const tree = tree_of(own);
  std::vector<Box> const reaches = ranks->all_gather(reach);
  std::vector<int> last_sent_to(own.size(), -1);
  detail::Mail<Holding> outgoing;
  for (int other = 0; other < ranks->size(); ++other) {
    if (other == rank || reaches[other].is_empty()) continue;
    for (auto const& part : wrapped(reaches[other], finest)) {
      tree.for_each_overlap(part.first, {}, [&](auto const& entry) {
        if (std::exchange(last_sent_to[entry.number], other) != other)
          outgoing[other].push_back(own[entry.number]);
      });
    }
  }
  for (auto const& from : ranks->exchange(outgoing))
    own.insert(own.end(), from.second.begin(), from.second.end());
#endif
  return own;
}

void Layout::survey() {
  std::array<double, 2> levels{static_cast<double>(finest), -64};  // The finest, and minus the coarsest.
  for (Holder const& holder : holders) levels[1] = std::max<double>(levels[1], -holder.level);
#ifdef ISOBLOCK_HAS_MPI
  if (detail::Collective* const ranks = ranks_of(domain)) ranks->maximise(levels);
#endif
  finest = static_cast<int>(levels[0]);
  int const coarsest = std::min(static_cast<int>(-levels[1]), finest);
  is_stitched = coarsest < finest && domain.description().layout.seams == Seams::stitched;

  Box reach{};
  std::vector<Holding> blocks;
  for (Holder const& holder : holders) {
    Box const near =
        refined(grown(coarsened(holder.samples, holder.level, coarsest), ghosts + refined_derivative_reach),
                coarsest, finest);
    reach = blocks.empty() ? near : hull(reach, near);
    blocks.push_back({holder.samples, {}, holder.level, 0, rank, false});
  }
  if (is_stitched) {
    blocks = with_those_near(std::move(blocks), reach);
    sources = outputs =
        with_dimension(dimension, [&](auto dim) { return leaves<decltype(dim)::value>(blocks); });
  } else {
    sources = own_samples();
    outputs = samples_to_read(sources);
  }
  sources = with_those_near(std::move(sources), reach);
}

bool Layout::is_curved(int axis) const {
  return domain.map() == Map::spherical || (domain.map() == Map::cylindrical && axis < 2);
}

Spacing Layout::spacing(int axis, std::int64_t index, int level) const {
  Spacing made;
  if (axis >= dimension) return made;
  Ruler const& ruler = rulers[axis];
  std::int64_t const factor = refinement(level);
  index = ruler.wrapped(index, factor);
  auto const at = [&](double steps) { return detail::Strict(ruler.at(index, steps, factor)); };
  auto const distance = [&](double from) {
    return ruler.listed != nullptr ? (at(from + 1) - at(from)).value
                                   : ruler.spacing / static_cast<double>(factor);
  };
  for (int n = 0; n < 4; ++n) made.gaps[n] = distance(n - 2);
  double const before = made.gaps[1];
  double const after = made.gaps[2];
  if (samples(level).end[axis] > 1) {
    made.slope = {after / before / (before + after), before / after / (before + after)};
    made.bend = {2 / before / (before + after), 2 / after / (before + after)};
  }
  made.narrow_slope = {static_cast<float>(made.slope[0]), static_cast<float>(made.slope[1])};
  made.per_width = 1 / distance(-0.5);
  made.face_per_volume = {made.per_width, made.per_width};
  if (!is_curved(axis)) return made;

  made.cosine = std::cos(at(0).value);
  made.sine = std::sin(at(0).value);
  detail::Strict const lower = at(-0.5);
  detail::Strict const upper = at(0.5);
  auto const set_cell = [&](detail::Strict lower_face, detail::Strict upper_face, detail::Strict side,
                            detail::Strict volume) {
    made.face_per_volume = {(lower_face / volume).value, (upper_face / volume).value};
    made.mean_per_radius = (side / volume).value;
  };
  detail::Strict const width = upper - lower;
  detail::Strict const ring = width * (upper + lower) / 2;
  if (axis == 0) {
    made.per_radius = 1 / at(0).value;
    if (domain.map() == Map::cylindrical) {
      set_cell(lower, upper, width, ring);
    } else {
      set_cell(lower * lower, upper * upper, ring,
               width * (upper * upper + upper * lower + lower * lower) / 3);
    }
  } else if (axis == 1 && domain.map() == Map::spherical) {
    made.per_radius = 1 / made.sine;
    set_cell(std::sin(lower.value), std::sin(upper.value), width,
             std::cos(lower.value) - std::cos(upper.value));
  }
  return made;
}

}  // namespace isoblock::runtime::derived
