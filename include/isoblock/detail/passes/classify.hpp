#pragma once

#include <isoblock/detail/passes/classify_rows.hpp>
#include <isoblock/detail/passes/classify_words.hpp>

namespace isoblock::detail {

/// Reads the field, and keeps a bit for each sample and level, and a summary of each tile.
template <class ExecutionSpace, class Sampled, int MostLevels>
void classify(Queue<ExecutionSpace> const& queue, Classification<Sampled, MostLevels> const& common) {
  constexpr bool has_rows = !is_device<ExecutionSpace> && !Sampled::reader_type::is_computed;
  if constexpr (has_rows) {
    if (!runs_teams<ExecutionSpace>()) return classify_on_threads(queue, common);
  }
  if constexpr (!has_rows || may_run_teams<ExecutionSpace>) {
    ClassifyWords<Sampled, MostLevels, false> const kernel{{common}};
    launch("isoblock::classify", queue.exec, kernel, kernel.items_for(common.round.classified_end),
           queue.shape.classify_waves);
  }
}

/// The same for only the subtiles that a descent has kept.
template <class ExecutionSpace, class Sampled>
void classify_kept(Queue<ExecutionSpace> const& queue, Classification<Sampled, 1> const& common,
                   std::uint8_t const* subtiles) {
  ClassifyWords<Sampled, 1, true> const kernel{{common}, subtiles};
  launch("isoblock::classify", queue.exec, kernel, kernel.items_for(common.round.classified_end),
         queue.shape.classify_waves);
}

}  // namespace isoblock::detail
