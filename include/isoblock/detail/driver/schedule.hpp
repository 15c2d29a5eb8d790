#pragma once

#include <isoblock/base/errors.hpp>
#include <isoblock/detail/domain/domain.hpp>
#include <isoblock/detail/passes/descend.hpp>
#include <isoblock/detail/passes/round.hpp>
#include <isoblock/detail/passes/seam_scratch.hpp>
#include <isoblock/detail/passes/sum_measures.hpp>
#include <isoblock/detail/support/carver.hpp>

#include <limits>
#include <vector>

namespace isoblock::detail {

inline constexpr std::size_t no_limit = std::numeric_limits<std::int64_t>::max();

/// What a call needs of the scratch, besides what every call does.
struct Demand {
  int level_count = 1;
  bool presence = false;      ///< Room to note which samples are missing.
  bool may_find_nan = false;  ///< Classification may yet find that `presence` is needed.
  bool descent = false;
  bool on_device = false;
  int node_capacity = 0;  ///< For a descent.
  int tile_capacity = 0;
  int sums_per_tile = 0;                   ///< For measures.
  std::int64_t staged_bytes_per_tile = 0;  ///< For a field that streams from the host.
  std::int64_t staged_bytes_besides = 0;
};

/// Cuts a call into rounds that fit a limit, and the scratch into their arrays. Levels are grouped as far as
/// whole domains fit; beyond that, each level goes slab by slab.
template <int Dim>
class Schedule {
 public:
  std::vector<Round<Dim>> rounds;
  DescentScratch<Dim> descent;
  Totals* chunk_sums = nullptr;
  SeamScratch<Dim> seams;
  SumScratch sums;
  Report* reports = nullptr;
  Kokkos::Array<std::byte*, 2> staging{};

  /// Returns the bytes needed, which are more than `limit` only if no schedule fits.
  std::size_t plan(Layout<Dim> const& layout, Demand const& demand, std::size_t limit) {
    demand_ = demand;
    describe_tiles(layout);
    if (demand_.descent && tile_count_ > 0) {
      plan_descent();
      // Slabs give the same mesh in less memory, at the cost of looking at every sample.
      if (carve(nullptr) <= limit || tile_count_ > most_slots) return carve(nullptr);
      demand_.descent = false;
    }
    require(tile_count_ <= most_slots,
            "domain is too large to look at every sample; make it a uniform or rectilinear Grid, and the "
            "field pruned");
    auto const tiles = static_cast<int>(tile_count_);
    int const most_at_once =
        std::min({demand.level_count, most_levels_per_round, most_slots / std::max(tiles, 1)});
    for (int at_once = std::max(most_at_once, 1); at_once >= 1; --at_once) {
      plan_whole(tiles, at_once);
      if (carve(nullptr) <= limit || tiles == 0) return carve(nullptr);
    }
    return plan_slabs(limit);
  }

  /// The bytes that the call takes under `limit` if it meets a NaN. With no room at all, they are the least
  /// limit under which it fits.
  static std::size_t bytes_with_nan(Layout<Dim> const& layout, Demand demand, std::size_t limit) {
    demand.presence |= demand.may_find_nan;
    return Schedule().plan(layout, demand, limit);
  }

  /// Raises `learnt` to what a round reported that it needs, and says whether it had less.
  bool learn(Round<Dim> const& round, Report const& report, Demand& learnt) const {
    bool too_small = report.lacked_presence != 0;
    learnt.presence |= too_small;
    if (!round.descended) return too_small;
    int const steps = descent.tree.steps;
    for (int step = 0; step < steps; ++step) {
      too_small |= outgrown(report.nodes[step], descent.node_capacity, learnt.node_capacity);
    }
    constexpr int fair_sample = 1 << 16;
    double const foreseen = foreseen_tiles(report, steps);
    if (foreseen > 2.0 * most_nodes && descent.node_capacity >= fair_sample) refuse_tiles(foreseen);
    // Tiles take far more memory than nodes do, so they get room only once they have all been counted.
    if (foreseen > report.nodes[steps - 1]) return true;
    return outgrown(report.nodes[steps - 1], round.end, learnt.tile_capacity) || too_small;
  }

  /// Points the rounds at their arrays, and returns the bytes that these take.
  std::size_t carve(void* base, PlanOnDevice<Dim> const& plan = {},
                    SeamScratch<Dim> const& seam_tables = {}) {
    using S = Shape<Dim>;
    std::int64_t const slots = std::int64_t{levels_at_once_} * tiles_at_once_;
    Round<Dim> arrays;
    Carver carver(base);
    carver.take(sums.totals, std::int64_t{demand_.level_count} * demand_.sums_per_tile);
    carver.take(reports, static_cast<std::int64_t>(rounds.size()));
    header_bytes_ = carver.used();
    carve_seams(carver, seam_tables);
    std::int64_t const scanned = slots + std::int64_t{levels_at_once_} * seams.chunks();
    carver.take(chunk_sums, demand_.descent ? most_scan_chunks
                                            : std::min<std::int64_t>(most_scan_chunks, scanned / 256 + 1));
    carver.take(arrays.inside, slots * S::words);
    carver.take(arrays.anchors, slots * S::words);
    carver.take(arrays.present,
                demand_.presence || demand_.descent ? std::int64_t{tiles_at_once_} * S::words : 0);
    carver.take(arrays.summaries, slots);
    carver.take(arrays.states, slots);
    carver.take(arrays.jobs, slots);
    carve_sums(carver);
    for (std::byte*& slab : staging) {
      carver.take(slab, demand_.staged_bytes_per_tile * tiles_at_once_ + demand_.staged_bytes_besides);
    }
    if (demand_.descent) carve_descent(carver);
    Totals const* start = nullptr;
    for (std::size_t n = 0; base != nullptr && n < rounds.size(); ++n) {
      Round<Dim>& round = rounds[n];
      round.tiling.records = demand_.descent ? descent.records : plan.records;
      round.tiling.owned_cells = plan.owned_cells;
      round.inside = arrays.inside;
      round.anchors = arrays.anchors;
      round.present = arrays.present;
      round.summaries = arrays.summaries;
      round.states = arrays.states;
      round.jobs = arrays.jobs;
      round.report = reports + n;
      round.start = start;
      if (!round.is_survey) start = &round.report->ends[round.level_count - 1];
    }
    return carver.used();
  }

  /// Whether the call is one level of the whole domain, with every tile classified.
  [[nodiscard]] bool is_one_plain_round() const {
    return rounds.size() == 1 && rounds[0].level_count == 1 && !rounds[0].descended;
  }

  /// The totals of the sums and the reports, which come first so that one copy takes both to the host.
  [[nodiscard]] std::size_t header_bytes() const { return header_bytes_; }

 private:
  static constexpr int most_slots = 1 << 30;
  static constexpr int most_nodes = 1 << 27;

  [[noreturn]] static void refuse_tiles(double needed) {
    throw CapacityError(
        "the surface is too large for so fine a grid: the list of the tiles that it may cross",
        static_cast<std::int64_t>(std::min(needed, 0x1p62)), most_nodes, "tiles");
  }

  /// The tiles of a descent, if the nodes that found no room in its lists are like those that did.
  [[nodiscard]] double foreseen_tiles(Report const& report, int steps) const {
    double tiles = report.nodes[steps - 1];
    for (int step = 0; step + 1 < steps; ++step)
      tiles *= std::max(1.0, static_cast<double>(report.nodes[step]) / descent.node_capacity);
    return tiles;
  }

  /// Leaves some room to spare, as a surface that has just grown will likely grow again.
  static bool outgrown(int needed, int capacity, int& next_capacity) {
    if (needed <= capacity) return false;
    if (needed > most_nodes) refuse_tiles(needed);
    next_capacity = std::max(next_capacity, needed + needed / 4);
    return true;
  }

  void describe_tiles(Layout<Dim> const& layout) {
    plan_ = layout.plan.get();
    tiling_ = Tiling<Dim>::of(layout.order.to_storage(layout.extents));
    tile_count_ = layout.sheets;
    for (int s = 0; s < Dim; ++s)
      tile_count_ *= layout.extents[layout.order.world[s]] >= 2 ? tiling_.tiles[s] : 0;
    layer_count_ = std::int64_t{layout.sheets} * tiling_.tiles[Dim - 1];
    if (plan_ == nullptr) return;
    for (int s = 0; s < Dim; ++s)
      tiling_.tiles[s] = std::numeric_limits<int>::max();  // The plan knows where samples end.
    tile_count_ = static_cast<std::int64_t>(plan_->records.size());
    layer_count_ = static_cast<std::int64_t>(plan_->layer_starts.size()) - 1;
  }

  [[nodiscard]] int layer_start(std::int64_t layer) const {
    layer = std::clamp<std::int64_t>(layer, 0, layer_count_);
    return plan_ != nullptr ? plan_->layer_starts[layer]
                            : static_cast<int>(layer * (tile_count_ / layer_count_));
  }

  Round<Dim>& add_round(int first_level_index, int level_count, int tiles) {
    Round<Dim> round;
    round.tiling = tiling_;
    round.end = round.counted_end = round.classified_end = tiles;
    round.first_level_index = first_level_index;
    round.level_count = level_count;
    round.copies_skins = round.has_seams = seam_plan() != nullptr;
    return rounds.emplace_back(round);
  }

  void restart(int tiles_at_once, int levels_at_once) {
    rounds.clear();
    tiles_at_once_ = tiles_at_once;
    levels_at_once_ = levels_at_once;
  }

  void plan_whole(int tiles, int at_once) {
    restart(tiles, at_once);
    for (int first = 0; tiles > 0 && first < demand_.level_count; first += at_once) {
      add_round(first, std::min(at_once, demand_.level_count - first), tiles);
    }
  }

  void plan_descent() {
    restart(static_cast<int>(std::min<std::int64_t>(demand_.tile_capacity, tile_count_)), 1);
    descent.tree = {tiling_.tiles, demand_.on_device};
    descent.node_capacity = std::max(demand_.node_capacity, descent.tree.root_count);
    for (int level_index = 0; level_index < demand_.level_count; ++level_index)
      add_round(level_index, 1, tiles_at_once_).descended = true;
  }

  [[nodiscard]] SeamPlan<Dim> const* seam_plan() const {
    return plan_ != nullptr ? plan_->seams.get() : nullptr;
  }

  void carve_seams(Carver& carver, SeamScratch<Dim> const& tables) {
    seams = tables;
    if (seam_plan() == nullptr) return;
    seams.cell_words = seam_plan()->cell_words;
    seams.skin_words = seam_plan()->skin_words;
    carver.take(seams.skins, std::int64_t{levels_at_once_} * seams.skin_words);
    carver.take(seams.states, std::int64_t{levels_at_once_} * seams.chunks());
  }

  void carve_sums(Carver& carver) {
    std::int64_t const width = demand_.sums_per_tile;
    std::int64_t const tiles = tiles_at_once_;
    sums.level_stride = (tiles + seams.cell_chunks() + tiles / SumScratch::tiles_per_part + 1) * width;
    carver.take(sums.tiles, levels_at_once_ * sums.level_stride);
    if (sums.tiles == nullptr) return;
    sums.seams = sums.tiles + tiles * width;
    sums.parts = sums.seams + seams.cell_chunks() * width;
  }

  void carve_descent(Carver& carver) {
    for (std::int64_t*& keys : descent.keys) carver.take(keys, descent.node_capacity);
    carver.take(descent.candidates, std::int64_t{descent.node_capacity} << Dim);
    carver.take(descent.records, tiles_at_once_);
    carver.take(descent.subtiles, std::int64_t{tiles_at_once_} * Subtiles<Dim>::per_tile);
  }

  /// Finds, by bisection, thick slabs that fit.
  std::size_t plan_slabs(std::size_t limit) {
    std::int64_t fitting = 0;
    std::size_t least_bytes = carve(nullptr);
    // Thinner slabs need more reports, so the thinnest are not always the smallest.
    for (std::int64_t layers = layer_count_ / 2; layers >= 1 && fitting == 0; layers /= 2) {
      least_bytes = std::min(least_bytes, plan_slabs_of(layers));
      if (least_bytes <= limit) fitting = layers;
    }
    if (fitting == 0) return least_bytes;
    for (std::int64_t too_many = 2 * fitting; too_many - fitting > 1;) {
      std::int64_t const middle = (fitting + too_many) / 2;
      (plan_slabs_of(middle) <= limit ? fitting : too_many) = middle;
    }
    return plan_slabs_of(fitting);
  }

  std::size_t plan_slabs_of(std::int64_t layers) {
    restart(0, 1);
    for (int level_index = 0; level_index < demand_.level_count; ++level_index) {
      if (seam_plan() != nullptr) add_slabs(level_index, layers, /*as_survey=*/true);
      add_slabs(level_index, layers, /*as_survey=*/false);
    }
    return carve(nullptr);
  }

  void add_slabs(int level_index, std::int64_t layers, bool as_survey) {
    for (std::int64_t first = 0; first < layer_count_; first += layers) {
      Round<Dim>& round = add_round(level_index, 1, layer_start(first + layers));
      round.classified_begin = layer_start(first - 1);
      round.begin = layer_start(first);
      round.counted_end = layer_start(first + layers + 1);
      round.classified_end = layer_start(first + layers + 2);
      round.copies_skins = round.is_survey = as_survey;
      round.has_seams = round.has_seams && !as_survey && first == 0;
      tiles_at_once_ = std::max(tiles_at_once_, round.classified_end - round.classified_begin);
    }
  }

  Demand demand_;
  Plan<Dim> const* plan_ = nullptr;
  Tiling<Dim> tiling_;
  std::int64_t tile_count_ = 0;
  std::int64_t layer_count_ = 0;
  int tiles_at_once_ = 0;
  int levels_at_once_ = 1;
  std::size_t header_bytes_ = 0;
};

}  // namespace isoblock::detail
