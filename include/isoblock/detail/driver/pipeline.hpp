#pragma once

#include <isoblock/detail/driver/inputs.hpp>
#include <isoblock/detail/driver/workspace.hpp>
#include <isoblock/detail/passes/classify_and_park.hpp>
#include <isoblock/detail/passes/copy_skins.hpp>
#include <isoblock/detail/passes/count.hpp>
#include <isoblock/detail/passes/count_seams.hpp>
#include <isoblock/detail/passes/measure_seams.hpp>
#include <isoblock/detail/passes/measure_tiles.hpp>
#include <isoblock/detail/passes/scan.hpp>
#include <isoblock/detail/passes/select.hpp>

// The pipeline, after Liu et al., "Parallel Marching Blocks" (2016). Start reading at `enqueue_passes`.
namespace isoblock::detail {

/// What a call is for. A `Goal` says so as its `result`, and has what the last pass needs: `emit(queue,
/// round)` and `needs_weights()` for a mesh, and `measurement(workspace, inputs, round)` for measures.
enum class Result { counts, mesh, measures };

struct CountsOnly {
  static constexpr Result result = Result::counts;
  static constexpr int sums_per_tile = 0;
};

/// Puts every pass of a call on the workspace's instance, and returns without waiting: each kernel reads the
/// length of its list on the device.
template <int Dim, class ExecutionSpace, class SomeInputs, class Goal>
void enqueue_passes(Workspace<Dim, ExecutionSpace>& workspace, SomeInputs& inputs, Goal const& goal) {
  constexpr bool measures = Goal::result == Result::measures;
  constexpr bool may_park =
      Goal::result == Result::mesh && can_park<ExecutionSpace, typename SomeInputs::sampled_type>;
  constexpr bool may_have_seams = !SomeInputs::sampled_type::is_one_block;

  // Cut the call into rounds that fit the scratch limit. Most calls are one round.
  workspace.problem = inputs.problem(measures);
  Demand demand = inputs.demand(workspace.learnt, Goal::sums_per_tile);
  demand.on_device = is_device<ExecutionSpace>;
  std::size_t const limit = inputs.mover.add_demand(inputs.layout, demand, workspace.scratch_limit);
  workspace.prepare(inputs.layout, demand, limit);
  Schedule<Dim> const& schedule = workspace.schedule;
  if (schedule.rounds.empty()) return;
  inputs.sampled.locator.attach(workspace.tables.plan());
  if constexpr (!measures) workspace.report_directly();
  if constexpr (may_park) {
    if (runs_teams<ExecutionSpace>() && workspace.gains_by_parking())
      workspace.start_parking(goal.needs_weights());
  }

  [[maybe_unused]] int last_measured = -1;  // The level of the round before.
  for (std::size_t n = 0; n < schedule.rounds.size(); ++n) {
    Round<Dim> const& round = schedule.rounds[n];
    inputs.mover.before_round(workspace, n, inputs.sampled.reader);

    // Read the field once, into a bit for each sample. With a predicate, first descend to where it may cross.
    // On a GPU, the same kernel counts where it can, and parks each vertex while it has the samples.
    if (round.parks) {
      if constexpr (may_park)
        classify_and_park(workspace.pass(&PassTimes::classify), inputs.template classification<1>(round),
                          inputs.levels[0]);
    } else if (!round.descended) {
      classify(workspace.pass(&PassTimes::classify), inputs.classification(round));
    } else if constexpr (SomeInputs::has_predicate) {
      descend(workspace.pass(&PassTimes::descend), inputs.box_test(round.first_level_index), round,
              schedule.descent, reinterpret_cast<int*>(schedule.chunk_sums));
      classify_kept(workspace.pass(&PassTimes::classify), inputs.template classification<1>(round),
                    schedule.descent.subtiles);
    }

    // List the tiles with work in them, so that the later passes cost what the surface does, and count their
    // vertices and simplices from the bits alone.
    if (!round.is_counted_as_read()) {
      select_tiles(workspace.pass(&PassTimes::select), round, /*with_interior=*/measures);
      if constexpr (!measures) count_tiles(workspace.pass(&PassTimes::count), round);
    }

    // Do the same for the cells between refinement levels, from a copy of the bits beside them.
    if constexpr (may_have_seams) {
      if (round.copies_skins) copy_skins(workspace.pass(&PassTimes::count), round, schedule.seams);
      if (round.is_survey) continue;
      if (round.has_seams && !measures) count_seams(workspace.pass(&PassTimes::count), round, schedule.seams);
    }

    if constexpr (measures) {
      auto const measurement = goal.measurement(workspace, inputs, round);
      measure_tiles(workspace.pass(&PassTimes::measure), measurement, round);
      if constexpr (may_have_seams) {
        if (round.has_seams)
          measure_seams(workspace.pass(&PassTimes::measure), measurement, schedule.seams, round.level_count);
      }
      sum_measures<Goal::sums_per_tile>(workspace.pass(&PassTimes::measure), round, schedule.sums,
                                        round.first_level_index == last_measured);
      last_measured = round.first_level_index;
    } else {
      // Turn the counts into rows of the mesh, and fill those.
      scan_counts(workspace.pass(&PassTimes::scan), round, schedule.seams, schedule.chunk_sums);
      if constexpr (Goal::result == Result::mesh) goal.emit(workspace.pass(&PassTimes::emit), round);
    }

    inputs.mover.after_round(workspace, n);
  }
  workspace.fetch_reports();
}

/// Waits for `enqueue_passes`, and repeats it for as long as the reports ask for more scratch.
template <int Dim, class ExecutionSpace, class SomeInputs, class Goal>
void wait_for_passes(Workspace<Dim, ExecutionSpace>& workspace, SomeInputs& inputs, Goal const& goal) {
  for (workspace.wait(); workspace.learn_from_reports(); workspace.wait()) {
    ++workspace.memory.statistics.repeats;
    enqueue_passes(workspace, inputs, goal);
  }
}

/// A whole call, for a goal that cannot be pending.
template <int Dim, class ExecutionSpace, class SomeInputs, class Goal>
void run_passes(Workspace<Dim, ExecutionSpace>& workspace, SomeInputs& inputs, Goal const& goal) {
  workspace.begin_call();
  enqueue_passes(workspace, inputs, goal);
  wait_for_passes(workspace, inputs, goal);
}

}  // namespace isoblock::detail
