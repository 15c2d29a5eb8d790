#pragma once

#include <isoblock/detail/backend/lane_sums.hpp>
#include <isoblock/detail/backend/launch.hpp>
#include <isoblock/detail/passes/round.hpp>

namespace isoblock::detail {

/// Adds up rows of `Count` numbers, `rows_per_item` at a time.
template <int Count>
struct SumRows {
  static constexpr int threads = 64;
  static constexpr int groups_per_core = 4;
  using Shared = LaneRoom<threads>;

  double const* rows;
  TileState const* states;  ///< If there are any, only the rows of tiles with a job count.
  int row_count;
  int rows_per_item;
  double* totals;
  bool add_to_totals;
  int const* rows_in_use = nullptr;  ///< After a descent, which may list fewer tiles than there is room for.

  /// No rows still have a sum.
  [[nodiscard]] KOKKOS_FUNCTION int items() const { return greatest(1, divide_up(row_count, rows_per_item)); }

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, Shared& shared, int item) const {
    int const end = least(rows_in_use != nullptr ? *rows_in_use : row_count, (item + 1) * rows_per_item);
    LaneSums<threads, Count, Group> lanes;
    for (int row = item * rows_per_item + group.rank; row < end; row += Group::size) {
      if (states != nullptr && !states[row].has_job) continue;
      auto& sums = lanes[row - item * rows_per_item];
      for (int n = 0; n < Count; ++n) sums[n] += rows[std::int64_t{row} * Count + n];
    }
    double* const row = totals + std::int64_t{item} * Count;
    lanes.add_up(group, shared.data(),
                 [&](int n, double total) { row[n] = (add_to_totals ? row[n] : 0) + total; });
  }
};

/// Where a measuring call keeps its rows of numbers.
struct SumScratch {
  static constexpr int tiles_per_part = 256;
  double* tiles = nullptr;
  double* seams = nullptr;   ///< A row for each chunk of seam cells, just before the parts.
  double* parts = nullptr;   ///< Each the sum of `tiles_per_part` tiles.
  double* totals = nullptr;  ///< A row for each of the call's levels.
  std::int64_t level_stride = 0;

  /// The rows of tiles, seams and parts for one of a round's levels.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION SumScratch of_level(int level_index) const {
    std::int64_t const before = level_index * level_stride;
    return {tiles + before, seams + before, parts + before, totals, level_stride};
  }
};

/// Gives the numbers of a round's tiles and seams to the totals of its levels. They are added to those if the
/// round `continues` its level.
template <int Count, class ExecutionSpace, int Dim>
void sum_measures(Queue<ExecutionSpace> const& queue, Round<Dim> const& round, SumScratch const& all_levels,
                  bool continues) {
  for (int level_index = 0; level_index < round.level_count; ++level_index) {
    SumScratch const sums = all_levels.of_level(level_index);
    SumRows<Count> const parts{sums.tiles,
                               round.states + round.slot(level_index, round.begin),
                               round.end - round.begin,
                               SumScratch::tiles_per_part,
                               sums.parts,
                               false,
                               round.descended ? &round.report->listed_tiles : nullptr};
    double const* const first = round.has_seams ? sums.seams : sums.parts;
    int const rows = static_cast<int>((sums.parts - first) / Count) + parts.items();
    double* const totals = sums.totals + std::int64_t{round.first_level_index + level_index} * Count;
    launch("isoblock::sum_measures", queue.exec, parts, parts.items(), 0);
    launch("isoblock::sum_measures", queue.exec,
           SumRows<Count>{first, nullptr, rows, rows, totals, continues}, 1, 0);
  }
}

}  // namespace isoblock::detail
