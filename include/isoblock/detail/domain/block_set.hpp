#pragma once

#include <isoblock/detail/domain/block_plan.hpp>
#include <isoblock/detail/domain/hierarchy.hpp>
#include <isoblock/detail/domain/line_planner.hpp>
#include <isoblock/detail/domain/seam_planner.hpp>

#include <map>
#include <mutex>
#include <optional>

namespace isoblock::detail {

/// What a rank has learnt from the others.
template <int Dim>
struct Surroundings {
  /// Fields number them after the rank's own blocks.
  std::vector<HaloBlock<Dim>> halos;
  /// Where levels are stitched: what `Hierarchy::pieces` gives once other ranks' blocks are known.
  std::optional<std::vector<Piece<Dim>>> own_pieces;
};

/// What copies of one `Blocks` share: the blocks, which must be valid, and their plans.
template <int Dim>
class BlockSet {
 public:
  BlockSet(Lattice<Dim> const& lattice, BlockLayout<Dim> const& layout, std::vector<Block<Dim>> blocks,
           Surroundings<Dim> surroundings = {})
      : lattice_(lattice),
        layout_(layout),
        blocks_(std::move(blocks)),
        surroundings_(std::move(surroundings)) {
    for (Block<Dim> const& block : blocks_) {
      for (int a = 0; a < Dim; ++a) largest_[a] = greatest(largest_[a], block.cells[a]);
      finest_ = greatest(finest_, block.level);
    }
    for (HaloBlock<Dim> const& halo : surroundings_.halos) finest_ = greatest(finest_, halo.level);
  }

  [[nodiscard]] std::vector<Block<Dim>> const& blocks() const { return blocks_; }
  /// The most cells that a block has along each axis.
  [[nodiscard]] Index<Dim> const& largest() const { return largest_; }

  /// A plan is made when it is first asked for. It throws if the blocks do not fit together.
  std::shared_ptr<Plan<Dim> const> plan(Order<Dim> const& order, ShareOut const& share_out = one_by_one) {
    std::lock_guard<std::mutex> const lock(mutex_);
    if (plans_.empty()) find_pieces(share_out);
    auto& found = plans_[order.key()];
    if (!found)
      found = std::make_shared<Plan<Dim> const>(PlanBuilder<Dim>::build(pieces_, order, seams_, share_out));
    return found;
  }

  [[nodiscard]] bool has_stitched_levels() const {
    auto const is_coarser = [&](Block<Dim> const& block) { return block.level < finest_; };
    return layout_.seams == Seams::stitched && std::any_of(blocks_.begin(), blocks_.end(), is_coarser);
  }

  /// Of stitched levels, as `Hierarchy::pieces`. It does not wait for a plan that another thread is making.
  std::vector<Piece<Dim>> const& leaves() {
    std::lock_guard<std::mutex> const lock(leaves_mutex_);
    if (!leaves_.empty()) return leaves_;
    LevelScale<Dim> const scale(lattice_, finest_);
    Hierarchy<Dim> hierarchy(scale, blocks_, [](int number) { return std::to_string(number); });
    return leaves_ = hierarchy.pieces(static_cast<int>(blocks_.size()), layout_);
  }

  /// The tiles over those leaves alone, as a census lays them.
  std::shared_ptr<Plan<Dim> const> plan_of_leaves(Order<Dim> const& order) {
    std::lock_guard<std::mutex> const lock(leaf_plans_mutex_);
    auto& found = leaf_plans_[order.key()];
    if (found) return found;
    std::vector<Piece<Dim>> own = leaves();
    auto const is_ghost = [](Piece<Dim> const& piece) { return piece.provenance != Provenance::owned; };
    own.erase(std::remove_if(own.begin(), own.end(), is_ghost), own.end());
    return found = std::make_shared<Plan<Dim> const>(PlanBuilder<Dim>::build(own, order, nullptr));
  }

  /// Throws if the blocks do not fit together. On one level only a plan shows that, so it makes the
  /// likeliest.
  void check() {
    if (has_stitched_levels()) {
      leaves();
    } else {
      plan(Order<Dim>::fastest(0));
    }
  }

 private:
  void find_pieces(ShareOut const& share_out) {
    LevelScale<Dim> const scale(lattice_, finest_);
    if (surroundings_.own_pieces) return stitch(scale, *surroundings_.own_pieces, share_out);
    has_stitched_levels() ? stitch(scale, leaves(), share_out) : take_whole_blocks(scale);
  }

  void take_whole_blocks(LevelScale<Dim> const& scale) {
    // Unsigned, since blocks that overlap are refused only later, and their sum has no bound.
    std::vector<std::uint64_t> cells(finest_ + 1);
    for (Block<Dim> const& block : blocks_) cells[block.level] += cells_of(block).size();
    PieceList<Dim> list(lattice_, layout_);
    reserve_fresh(list.pieces, 2 * blocks_.size());
    int number = 0;
    for (Block<Dim> const& block : blocks_) {
      list.add_block(block, number);
      bool const fills_level =
          cells[block.level] == static_cast<std::uint64_t>(scale.domain(block.level).size());
      if (!fills_level || layout_.centring == Centring::node) list.add_ghosts(block, number);
      ++number;
    }
    for (HaloBlock<Dim> const& halo : surroundings_.halos) list.add(piece_of(halo, number++));
    pieces_ = std::move(list.pieces);
  }

  void stitch(LevelScale<Dim> const& scale, std::vector<Piece<Dim>> in_domain,
              [[maybe_unused]] ShareOut const& share_out) {
    int number = static_cast<int>(blocks_.size());
    for (HaloBlock<Dim> const& halo : surroundings_.halos) in_domain.push_back(piece_of(halo, number++));
    PieceList<Dim> list(lattice_, layout_);
    reserve_fresh(list.pieces, 2 * in_domain.size());
    for (Piece<Dim> const& piece : in_domain) list.add(piece);
    pieces_ = std::move(list.pieces);
    SeamPlan<Dim> seams;
    if constexpr (Dim == 1) {
      auto const is_coarser = [&](Piece<Dim> const& piece) { return piece.level < finest_; };
      if (std::none_of(pieces_.begin(), pieces_.end(), is_coarser)) return;
      seams = LinePlanner(lattice_, finest_, static_cast<int>(blocks_.size()), pieces_).plan;
    } else {
      SeamPlanner<Dim> planner(scale, in_domain, share_out);
      pieces_.insert(pieces_.end(), planner.foreign_skins.begin(), planner.foreign_skins.end());
      seams = std::move(planner.plan);
    }
    if (seams.patches.empty()) return;
    seams.fill_directories();
    seams_ = std::make_shared<SeamPlan<Dim> const>(std::move(seams));
  }

  Lattice<Dim> lattice_;
  BlockLayout<Dim> layout_;
  std::vector<Block<Dim>> blocks_;
  Surroundings<Dim> surroundings_;
  Index<Dim> largest_{};
  int finest_ = 0;

  std::mutex leaves_mutex_;
  std::vector<Piece<Dim>> leaves_;

  std::mutex leaf_plans_mutex_;
  std::map<int, std::shared_ptr<Plan<Dim> const>> leaf_plans_;

  std::mutex mutex_;
  std::vector<Piece<Dim>> pieces_;
  std::shared_ptr<SeamPlan<Dim> const> seams_;
  std::map<int, std::shared_ptr<Plan<Dim> const>> plans_;
};

}  // namespace isoblock::detail
