#pragma once

#include <isoblock/detail/domain/block_locator.hpp>
#include <isoblock/detail/domain/block_set.hpp>
#include <isoblock/detail/support/copy.hpp>
#include <isoblock/detail/support/ghost_nodes.hpp>
#include <isoblock/detail/support/lifetime.hpp>
#include <isoblock/domain/grid.hpp>
#include <isoblock/field/block_fields.hpp>

namespace isoblock {
namespace detail {

template <int Dim, class MemorySpace>
std::true_type lists_nodes(Rectilinear<Dim, MemorySpace> const*);
std::false_type lists_nodes(...);

/// Whether coordinates are rectilinear, with or without a map.
template <class Coordinates>
inline constexpr bool has_listed_nodes = decltype(lists_nodes(std::declval<Coordinates*>()))::value;

template <int Dim>
BlockReach reach_of(std::vector<Block<Dim>> const& blocks, BlockLayout<Dim> const& layout) {
  BlockReach reach;
  for (Block<Dim> const& block : blocks) reach.add(block, Dim, layout.refinement_ratio);
  return reach;
}

inline void require_stitchable(Centring centring) {
  require(centring == Centring::cell,
          "seams can be stitched only with Centring::cell, and these levels have Centring::node; with option "
          "seams = open each level is contoured by itself");
}

}  // namespace detail

/// A domain made of many boxes of cells, which may differ in size and leave gaps. Fields are called as
/// `f(block, i, j, k)`, with (0, 0, 0) a block's first own sample. Making one takes host time in proportion
/// to the blocks: keep it until they change. Copies are cheap.
template <int Dim, class Coordinates = Uniform<Dim>>
class Blocks {
 public:
  static constexpr int dimension = Dim;

  /// @param nodes The whole domain's grid of cell corners on level 0: one more than its cells along each
  ///   axis.
  /// @param blocks In the order in which fields number them.
  /// @param layout Centring, ghosts, boundaries and refinement.
  /// @throws std::invalid_argument if `nodes` is a window, has no cells, or lists ghosts; `layout` has a
  ///   value out of range, or stitches levels of nodes; or a block is empty, outside the domain, too fine for
  ///   64-bit ids, overlaps another on its level, or, when stitched, covers part of a cell.
  Blocks(Grid<Dim, Coordinates> const& nodes, std::vector<Block<Dim>> blocks,
         BlockLayout<Dim> const& layout = {})
      : Blocks(nodes, std::move(blocks), layout, {}) {
    if constexpr (detail::has_listed_nodes<Coordinates>) {
      detail::BlockReach const reach = detail::reach_of(this->blocks(), layout);
      for (int a = 0; a < Dim; ++a) reach.refuse_ghosts(a, nodes.extents()[a]);
    }
    set_->check();
  }

  [[nodiscard]] Grid<Dim, Coordinates> const& nodes() const { return nodes_; }
  [[nodiscard]] std::vector<Block<Dim>> const& blocks() const { return set_->blocks(); }
  [[nodiscard]] BlockLayout<Dim> const& layout() const { return layout_; }
  [[nodiscard]] Lattice<Dim> lattice() const { return lattice_; }
  /// The signed length of each axis, before any map.
  [[nodiscard]] Point<Dim> period() const { return nodes_.period(); }

 private:
  friend struct detail::DomainAccess<Blocks>;

  Blocks(Grid<Dim, Coordinates> const& nodes, std::vector<Block<Dim>> blocks, BlockLayout<Dim> const& layout,
         detail::Surroundings<Dim> surroundings)
      : nodes_(nodes), layout_(layout) {
    detail::require(!detail::DomainAccess<Grid<Dim, Coordinates>>::is_window(nodes),
                    "nodes must not be a window");
    detail::require(layout.valid_ghosts >= 0, "valid_ghosts must not be negative");
    detail::require(layout.refinement_ratio >= 2, "refinement_ratio must be at least 2");
    auto const differs = [&](Block<Dim> const& block) { return block.level != blocks.front().level; };
    if (layout.seams == Seams::stitched && std::any_of(blocks.begin(), blocks.end(), differs))
      detail::require_stitchable(layout.centring);
    detail::require(blocks.size() + surroundings.halos.size() < std::size_t{1} << 29, "blocks are too many");
    number_samples();
    int const deepest = deepest_level();
    for (std::size_t n = 0; n < blocks.size(); ++n) check(blocks[n], n, deepest);
    set_ =
        std::make_shared<detail::BlockSet<Dim>>(lattice_, layout, std::move(blocks), std::move(surroundings));
  }

  void number_samples() {
    bool const on_nodes = layout_.centring == Centring::node;
    lattice_.cells = nodes_.lattice().cells;
    lattice_.ratio = layout_.refinement_ratio;
    for (int a = 0; a < Dim; ++a) {
      detail::require(lattice_.cells[a] >= 1, "nodes must be at least 2 along every axis");
      Boundary const boundary = layout_.boundaries[a];
      lattice_.periodic[a] = boundary == Boundary::periodic;
      bool const reaches_wall = boundary == Boundary::to_wall || boundary == Boundary::closed;
      lattice_.below[a] = (reaches_wall && !on_nodes ? 1 : 0) + (boundary == Boundary::closed ? 1 : 0);
      lattice_.above[a] = lattice_.below[a] + (on_nodes || lattice_.periodic[a] ? 1 : 0);
    }
  }

  /// The finest level whose edges have ids, or -1.
  [[nodiscard]] int deepest_level() const {
    for (int level = 0;; ++level) {
      Index<Dim> extents{};
      for (int a = 0; a < Dim; ++a) {
        if (std::pow(lattice_.ratio, level) * static_cast<double>(lattice_.cells[a]) >= 0x1p41)
          return level - 1;
        extents[a] = lattice_.extent(a, level);
      }
      // The coarser levels together have fewer samples than this one has.
      if (!detail::is_countable<Dim>(extents, 2)) return level - 1;
    }
  }

  void check(Block<Dim> const& block, std::size_t number, int deepest) const {
    auto const refuse = [number](std::string const& complaint) {
      throw std::invalid_argument("isoblock: blocks[" + std::to_string(number) + "] " + complaint);
    };
    if (block.level < 0) refuse("has a negative level");
    if (block.level > deepest) {
      refuse("is on too fine a level for 64-bit ids: level " + std::to_string(block.level) +
             " is too deep, as these nodes and this refinement_ratio allow " +
             (deepest < 0 ? "none" : "levels up to " + std::to_string(deepest)));
    }
    std::int64_t const refinement = lattice_.refinement(block.level);
    for (int a = 0; a < Dim; ++a) {
      if (block.cells[a] < 1 || block.cells[a] > 1 << 30)
        refuse("must have from 1 to 2^30 cells along every axis");
      if (block.lower[a] < 0 || block.lower[a] > lattice_.cells[a] * refinement - block.cells[a])
        refuse("lies outside the domain; indices count from the domain's lower corner");
    }
  }

  Grid<Dim, Coordinates> nodes_;
  BlockLayout<Dim> layout_;
  Lattice<Dim> lattice_;
  std::shared_ptr<detail::BlockSet<Dim>> set_;
};

namespace detail {

template <int Dim, class Coordinates>
struct DomainAccess<Blocks<Dim, Coordinates>> {
  using Domain = Blocks<Dim, Coordinates>;
  static constexpr int dimension = Dim;
  static constexpr bool has_blocks = true;
  static constexpr bool is_grid = false;

  /// One rank's blocks. Each is checked now, but how they fit together only when a plan is first needed.
  static Domain part(Grid<Dim, Coordinates> const& nodes, std::vector<Block<Dim>> blocks,
                     BlockLayout<Dim> const& layout, Surroundings<Dim> surroundings = {}) {
    return Domain(nodes, std::move(blocks), layout, std::move(surroundings));
  }

  static BlockGeometry<Dim, Coordinates> geometry(Domain const& domain) {
    BlockGeometry<Dim, Coordinates> placed{domain.nodes_.coordinates(),
                                           domain.lattice_,
                                           domain.period(),
                                           {},
                                           domain.layout_.centring == Centring::cell ? 0.5 : 0.0,
                                           {}};
    for (int a = 0; a < Dim; ++a) {
      placed.last_node[a] = static_cast<double>(domain.lattice_.cells[a]);
      placed.closed[a] = domain.layout_.boundaries[a] == Boundary::closed;
    }
    return placed;
  }

  static Layout<Dim> layout(Domain const& domain, Order<Dim> const& order) {
    Layout<Dim> listed = DomainAccess<Grid<Dim, Coordinates>>::layout(domain.nodes_, order);
    listed.lattice = domain.lattice_;
    listed.plan = domain.set_->plan(order);
    return listed;
  }

  static BlockSet<Dim>& set(Domain const& domain) { return *domain.set_; }

  static BlockLocator<Dim> locator(Domain const& /*unused*/) { return {}; }

  static StoredRange<Dim> stored_range(Domain const& domain) {
    int const ghosts = domain.layout_.valid_ghosts;
    StoredRange<Dim> range{{}, domain.set_->largest(), static_cast<std::int64_t>(domain.blocks().size())};
    for (int a = 0; a < Dim; ++a) {
      range.lowest[a] = -ghosts;
      range.end[a] += ghosts + (domain.layout_.centring == Centring::node ? 1 : 0);
    }
    return range;
  }
};

template <class T, int Dim, class MemorySpace>
struct BlockArrays {
  Kokkos::View<BlockStart<T, Dim>*, MemorySpace> starts;
  Order<Dim> order;
};

template <class T, int Dim, class MemorySpace>
struct FieldAccess<BlockArrays<T, Dim, MemorySpace>> {
  template <class ExecutionSpace, class Domain>
  static BlockArrayReader<T, Dim> reader(BlockArrays<T, Dim, MemorySpace> const& field,
                                         Domain const& domain) {
    require_readable<ExecutionSpace, decltype(field.starts)>();
    require(
        static_cast<std::int64_t>(field.starts.size()) == DomainAccess<Domain>::stored_range(domain).blocks,
        "field was made for other blocks");
    return {field.starts.data(), field.order};
  }
};

}  // namespace detail

/// A field with an array of its own for each of `domain`'s blocks. It waits for `exec`.
/// @param exec The instance that will read the arrays.
/// @param domain The blocks; under MPI, `mpi::Blocks::local()`.
/// @param arrays One for each block, in their order. The caller keeps their memory alive.
/// @throws std::invalid_argument if their number is wrong, or one is null or starts above its block's valid
///   ghosts.
template <class ExecutionSpace, class T, int Dim, class Coordinates>
auto block_arrays(ExecutionSpace const& exec, Blocks<Dim, Coordinates> const& domain,
                  std::vector<BlockArray<T, Dim>> const& arrays) {
  using Start = detail::BlockStart<T, Dim>;
  detail::require(arrays.size() == domain.blocks().size(), "arrays must be as many as the blocks");
  std::vector<Start> starts;
  for (BlockArray<T, Dim> const& array : arrays) {
    Block<Dim> const& block = domain.blocks()[starts.size()];
    detail::require(array.data != nullptr, "arrays must have data");
    Start start{array.data, array.strides};
    for (int a = 0; a < Dim; ++a) {
      detail::require(array.lower[a] <= block.lower[a] - domain.layout().valid_ghosts,
                      "arrays must start at or below their blocks' valid ghosts");
      start.first += (block.lower[a] - array.lower[a]) * array.strides[a];
    }
    starts.push_back(start);
  }
  detail::BlockArrays<T, Dim, typename ExecutionSpace::memory_space> field{
      {}, arrays.empty() ? detail::Order<Dim>::fastest(0) : detail::order_of<Dim>(arrays.front().strides)};
  field.starts = detail::new_view<decltype(field.starts)>(exec, "isoblock::block_arrays", starts.size());
  detail::copy_memory<typename ExecutionSpace::memory_space, Kokkos::HostSpace>(
      exec, field.starts.data(), starts.data(), starts.size() * sizeof(Start));
  exec.fence("isoblock::block_arrays");
  return field;
}

}  // namespace isoblock
