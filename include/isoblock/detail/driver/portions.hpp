#pragma once

#include <isoblock/detail/driver/workspace.hpp>

#include <algorithm>

namespace isoblock::detail {

/// Emits a call's only round, whose counts are known, by `emit(queue, round)`. If somebody waits for the
/// rows, a host goes through them in order, a portion at a time, and tells `Workspace::on_rows` of each.
template <int Dim, class ExecutionSpace, class Emit>
void emit_in_portions(Workspace<Dim, ExecutionSpace>& workspace, std::vector<LevelRange> const& ranges,
                      Emit const& emit) {
  Round<Dim> round = workspace.schedule.rounds.front();
  if (Dim == 1 || is_device<ExecutionSpace> || !workspace.on_rows || round.has_seams)
    return emit(workspace.pass(&PassTimes::emit), round);

  auto const slot_of = [&round](Job<Dim> const& job) { return round.slot(job.level_index, job.tile.id); };
  Report portion = *round.report;
  round.report = &portion;
  Job<Dim>* const end = round.jobs + portion.jobs;
  std::sort(round.jobs, end, [&](Job<Dim> const& a, Job<Dim> const& b) { return slot_of(a) < slot_of(b); });
  constexpr int most_portions = 32;
  constexpr int least_jobs_a_thread = 16;
  int const size =
      std::max(portion.jobs / most_portions + 1, least_jobs_a_thread * workspace.exec().concurrency());
  for (; round.jobs != end; round.jobs += portion.jobs) {
    workspace.on_rows(ranges, round.states[slot_of(*round.jobs)].first);
    portion.jobs = static_cast<int>(std::min<std::ptrdiff_t>(size, end - round.jobs));
    emit(workspace.pass(&PassTimes::emit), round);
    workspace.wait();
  }
}

}  // namespace isoblock::detail
