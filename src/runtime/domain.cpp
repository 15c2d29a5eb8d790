#include "communicator.hpp"
#include "planning.hpp"
#include "typed_domain.hpp"

#include <isoblock/detail/passes/round.hpp>
#include <isoblock/domain/curved_grids.hpp>
#include <isoblock/runtime/extractor.hpp>

#include <cfloat>
#include <numeric>
#include <tuple>

template class isoblock::detail::BlockSet<1>;
template class isoblock::detail::BlockSet<2>;
template class isoblock::detail::BlockSet<3>;

namespace isoblock::runtime {
namespace {

template <int Dim, class ExecutionSpace>
TypedDomain<Dim, ExecutionSpace> make_grid(ExecutionSpace const& exec, std::vector<Axis> const& axes) {
  using Typed = TypedDomain<Dim, ExecutionSpace>;
  isoblock::Index<Dim> extents{};
  typename Typed::Coordinates coordinates{};
  std::array<std::vector<double>, Dim> lists;
  for (int a = 0; a < Dim; ++a) {
    Axis const& axis = axes[a];
    bool const is_even = axis.nodes.empty();
    auto const listed = static_cast<std::int64_t>(axis.nodes.size());
    require(is_even || listed == axis.count || listed == 2 * axis.count - 1,
            "nodes must be as many as count, or have a centre between each two");
    coordinates.in_cell[a] = is_even ? 0 : listed == axis.count ? 1 : 2;
    extents[a] = axis.count;
    coordinates.even.origin[a] = is_even ? axis.origin : 0;
    coordinates.even.spacing[a] = is_even ? axis.spacing : 1;
    lists[a] = is_even ? std::vector{0.0} : axis.nodes;
  }
  // Each kind of grid checks and places its own axes.
  Grid<Dim> const even(extents, coordinates.even.origin, coordinates.even.spacing);
  auto footprint = detail::DomainAccess<Grid<Dim>>::layout(even).footprint;
  if (std::any_of(axes.begin(), axes.end(), [](Axis const& axis) { return !axis.nodes.empty(); })) {
    auto grid = rectilinear(exec, lists);
    auto const listed = detail::DomainAccess<decltype(grid)>::layout(grid).footprint;
    footprint.mirrored ^= listed.mirrored;
    footprint.largest_coordinate = std::max(footprint.largest_coordinate, listed.largest_coordinate);
    coordinates.listed = grid.coordinates();
    for (int a = 0; a < Dim; ++a) {
      if (!axes[a].nodes.empty()) footprint.lengths[a] = listed.lengths[a];
    }
  }
  bool const fits_float = footprint.largest_coordinate <= FLT_MAX;
  // The kernels always write float vertices, which the core would refuse even where only double ones are
  // used.
  if (!fits_float) footprint.largest_coordinate = FLT_MAX;
  return {detail::DomainAccess<decltype(Typed::grid)>::make(extents, coordinates, footprint), fits_float};
}

template <int Dim, class ExecutionSpace>
TypedDomain<Dim, ExecutionSpace> with_blocks(TypedDomain<Dim, ExecutionSpace> domain,
                                             std::vector<Block> const& blocks, BlockLayout const& layout,
                                             std::optional<Communicator> const& ranks) {
  std::vector<isoblock::Block<Dim>> boxes;
  boxes.reserve(blocks.size());
  for (Block const& block : blocks)
    boxes.push_back({first_of<Dim>(block.lower), first_of<Dim>(block.cells), block.level});
  isoblock::BlockLayout<Dim> const typed{layout.centring, layout.valid_ghosts,
                                         first_of<Dim>(layout.boundaries), layout.refinement_ratio,
                                         layout.seams};
#ifdef ISOBLOCK_HAS_MPI
  if (ranks) {
    domain.comm = communicator_of(*ranks);
    domain.blocks = domain.spread.emplace(domain.comm, domain.grid, std::move(boxes), typed).local();
    return domain;
  }
#else
  if (ranks) refuse_ranks();
#endif
  domain.blocks.emplace(domain.grid, std::move(boxes), typed);
  return domain;
}

template <int Dim, class ExecutionSpace>
TypedDomain<Dim, ExecutionSpace> window_of(TypedDomain<Dim, ExecutionSpace> domain, Index const& start,
                                           Index const& extents, Index const& below, Index const& above) {
  require(!domain.blocks, "window must be of a grid, not of blocks");
  domain.grid = domain.grid.window(first_of<Dim>(start), first_of<Dim>(extents), first_of<Dim>(below),
                                   first_of<Dim>(above));
  return domain;
}

template <class Typed>
std::shared_ptr<void const> erased(Typed typed) {
  return make_guarded<Typed>(std::move(typed));
}

/// The grid of `nodes`. A mistake in them on one rank, or a difference between ranks, is an error on all.
Domain grid_on_all_ranks(Execution const& exec, std::vector<Axis> const& nodes,
                         [[maybe_unused]] std::optional<Communicator> const& ranks) {
#ifdef ISOBLOCK_HAS_MPI
  if (ranks) {
    std::optional<Domain> grid;
    detail::Collective all(communicator_of(*ranks));
    all.together([&] {
      grid.emplace(exec, nodes);
      detail::Digest digest(nodes.size());
      for (Axis const& axis : nodes) {
        digest.add(detail::Digest(axis.count, axis.first(), axis.last()).hash());
        for (double const node : axis.nodes) digest.add(node);
      }
      detail::require_same(all, {{digest, "nodes must be the same on every rank: the whole domain's grid"}});
    });
    return *grid;
  }
#endif
  return {exec, nodes};
}

bool is_same(Axis const& a, Axis const& b) {
  return std::tie(a.count, a.origin, a.spacing, a.nodes) == std::tie(b.count, b.origin, b.spacing, b.nodes);
}

bool is_same(Block const& a, Block const& b) {
  return std::tie(a.lower, a.cells, a.level) == std::tie(b.lower, b.cells, b.level);
}

template <class T>
bool is_same(std::vector<T> const& a, std::vector<T> const& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](T const& x, T const& y) { return is_same(x, y); });
}

}  // namespace

bool DomainDescription::operator==(DomainDescription const& other) const {
  auto const choices = [](DomainDescription const& of) {
    auto const& [centring, ghosts, boundaries, ratio, seams] = of.layout;
    return std::tuple(of.exec.space, of.exec.instance.get(), of.blocks.has_value(), centring, ghosts,
                      boundaries, ratio, seams, of.map, of.batch);
  };
  return choices(*this) == choices(other) && is_same(axes, other.axes) &&
         (!blocks || is_same(*blocks, *other.blocks));
}

Domain::Domain(Execution const& exec, std::vector<Axis> const& axes)
    : description_(std::make_shared<DomainDescription>(DomainDescription{exec, axes})) {
  typed_ = with_space(exec, dimension(), [&](auto const& space, auto dim) {
    return erased(make_grid<decltype(dim)::value>(space, axes));
  });
}

Domain::Domain(Execution const& exec, std::vector<Axis> const& nodes, std::vector<Block> const& blocks,
               BlockLayout const& layout, std::optional<Communicator> ranks)
    : Domain(grid_on_all_ranks(exec, nodes, ranks)) {
  description_ = std::make_shared<DomainDescription>(DomainDescription{exec, nodes, blocks, layout});
  typed_ = with_space(exec, dimension(), [&](auto const& space, auto dim) {
    return erased(with_blocks(Parts::of(*this, space, dim), blocks, layout, ranks));
  });
  needs_edge_ids_ = ranks || std::count(layout.boundaries.begin(), layout.boundaries.begin() + dimension(),
                                        Boundary::periodic) > 0;
}

Domain Domain::from(DomainDescription const& description, std::optional<Communicator> ranks) {
  auto const& [exec, axes, blocks, layout, map, batch] = description;
  Domain const one = (blocks ? Domain(exec, axes, *blocks, layout, ranks) : Domain(exec, axes)).mapped(map);
  return batch.empty() ? one : one.batch(batch);
}

std::vector<std::future<void>> plan_ahead(Domain const& domain, Foreseen calls,
                                          detail::ProcessCores const& cores) {
  constexpr std::size_t worth_a_thread = 128;
  std::vector<std::future<void>> planners;
  auto const& listed = domain.description().blocks;
  if (!listed || listed->size() < worth_a_thread || cores.count() == 1) return planners;
  with_space(domain.execution(), domain.dimension(), [&](auto const& space, auto dim) {
    auto const& blocks = *Parts::of(domain, space, dim).blocks;
    auto& set = detail::DomainAccess<std::decay_t<decltype(blocks)>>::set(blocks);
    if (!set.has_stitched_levels()) return;
    auto const order = detail::Order<decltype(dim)::value>::fastest(0);
    auto const start = [&](auto const& plan) {
      planners.push_back(std::async(std::launch::async, [plan, cores, kept = domain] {
        cores.give_to_this_thread();
        plan();
      }));
    };
    detail::ShareOut const on_threads = [cores](std::size_t count, auto const& work) {
      detail::for_each_on_threads(count, work, cores);
    };
    if (calls.surface) start([&set, order, on_threads] { set.plan(order, on_threads); });
    if (calls.census && domain.dimension() == 3) start([&set, order] { set.plan_of_leaves(order); });
  });
  return planners;
}

Domain Domain::batch(std::vector<std::int64_t> const& counts) const {
  require(!description().blocks,
          "a batch must be of a grid with open ends, not of blocks or within boundaries");
  require(problem_count() == 0, "a batch must not be of a batch; give all its counts at once");
  require(!counts.empty() && counts.size() <= 3, "a batch must have one to three axes");
  std::int64_t problems = 1;
  for (std::int64_t const count : counts) {
    require(count >= 1 && count <= INT_MAX / problems, "a batch must have from 1 to 2147483647 problems");
    problems *= count;
  }
  with_space(execution(), dimension(), [&](auto const& space, auto dim) {
    auto const& grid = Parts::of(*this, space, dim).grid;
    require(!detail::DomainAccess<std::decay_t<decltype(grid)>>::is_window(grid),
            "a batch must be of a whole grid, not of a window");
    Batch const checked(grid, problems);
  });
  auto const changed = std::make_shared<DomainDescription>(description());
  changed->batch = counts;
  Domain many = *this;
  many.description_ = changed;
  return many;
}

std::int64_t Domain::problem_count() const {
  std::vector<std::int64_t> const& counts = description().batch;
  return counts.empty() ? 0
                        : std::accumulate(counts.begin(), counts.end(), std::int64_t{1}, std::multiplies<>());
}

Domain Domain::gathered() const {
  DomainDescription alone = description();
  alone.exec = {Space::host};
  if (alone.blocks) alone.blocks->clear();
  Domain domain = from(alone);
  domain.nodes_ = nodes_;
  return domain;
}

Domain Domain::window(Index const& start, Index const& extents, Index const& margin_below,
                      Index const& margin_above) const {
  require(!nodes_, "window must not be of a curvilinear grid");
  require(problem_count() == 0, "window must not be of a batch");
  Domain part = *this;
  part.typed_ = with_space(execution(), dimension(), [&](auto const& space, auto dim) {
    return erased(window_of(Parts::of(part, space, dim), start, extents, margin_below, margin_above));
  });
  return part;
}

#ifdef ISOBLOCK_HAS_MPI
detail::Collective* ranks_of(Domain const& domain) {
  return with_space(domain.execution(), domain.dimension(), [&](auto const& space, auto dim) {
    auto const& spread = Parts::of(domain, space, dim).spread;
    return spread ? &detail::SpreadAccess::state(*spread).ranks : nullptr;
  });
}
#endif

double scratch_bytes(std::vector<std::int64_t> const& extents, std::size_t levels) {
  return with_dimension(static_cast<int>(extents.size()), [&](auto dim) {
    using Shape = detail::Shape<decltype(dim)::value>;
    double tiles = 1;
    for (int a = 0; a < dim; ++a)
      tiles *= static_cast<double>(detail::divide_up<std::int64_t>(extents[a], Shape::extent(a)));
    // Each level has two words for each word of samples, and some records. Missing data takes one word more.
    constexpr double words = Shape::words * sizeof(detail::Word);
    constexpr double records = 128;
    return tiles * (words + std::min<double>(static_cast<double>(levels), detail::most_levels_per_round) *
                                (2 * words + records));
  });
}

}  // namespace isoblock::runtime
