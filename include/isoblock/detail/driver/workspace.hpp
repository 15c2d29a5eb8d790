#pragma once

#include <isoblock/detail/backend/device.hpp>
#include <isoblock/detail/driver/schedule.hpp>
#include <isoblock/detail/driver/tables.hpp>
#include <isoblock/mesh/mesh.hpp>

#include <Kokkos_Timer.hpp>

namespace isoblock::detail {

/// All that an extractor keeps from call to call, apart from the output.
template <int Dim, class ExecutionSpace>
class Workspace {
 public:
  using MemorySpace = typename ExecutionSpace::memory_space;

  Memory<ExecutionSpace> memory;
  Storage<ExecutionSpace> scratch{"scratch"};
  Tables<Dim, ExecutionSpace> tables;
  Schedule<Dim> schedule;
  std::size_t scratch_limit = no_limit;
  bool times_passes = false;
  bool pins_reports = true;  ///< Pinning takes longer than a whole small call, so one-shot calls do without.
  LaunchShape shape;
  Problem problem;
  Demand learnt;  ///< What earlier calls turned out to need.
  std::uint64_t call_number = 0;

  Workspace(ExecutionSpace const& exec, MemoryResource<ExecutionSpace> const& resource)
      : memory{exec, resource, {}} {}
  Workspace(Workspace const&) = delete;
  Workspace& operator=(Workspace const&) = delete;
  Workspace(Workspace&&) = delete;
  Workspace& operator=(Workspace&&) = delete;
  ~Workspace() { wait(); }

  [[nodiscard]] ExecutionSpace const& exec() const { return memory.exec; }

  void begin_call() {
    ++call_number;
    // Lists as long as those of a call that failed, or that had more room, may fail this one for no reason.
    if (!has_settled_ || scratch_limit < last_limit_) learnt.node_capacity = learnt.tile_capacity = 0;
    has_settled_ = false;
    last_limit_ = scratch_limit;
    Statistics fresh;
    fresh.bytes_at_peak = fresh.bytes_held = memory.statistics.bytes_held;
    memory.statistics = fresh;
  }

  /// Plans the rounds, and readies all that they read and write but the output. Whether it returns or throws,
  /// the scratch is then within `limit`.
  void prepare(Layout<Dim> const& layout, Demand const& demand, std::size_t limit) {
    if (scratch_bytes() > limit) release_scratch();
    std::size_t const table_bytes = tables.bytes_for(layout);
    std::size_t const room = limit > table_bytes ? limit - table_bytes : 0;
    std::size_t const needed = schedule.plan(layout, demand, room);
    if (schedule.rounds.empty()) return;
    if (needed > room) {
      throw CapacityError(
          "the scratch limit",
          static_cast<std::int64_t>(Schedule<Dim>::bytes_with_nan(layout, demand, 0) + table_bytes),
          static_cast<std::int64_t>(limit), "bytes");
    }
    if (!scratch.may_hold(static_cast<std::int64_t>(needed), byte_row)) {
      std::size_t const enough = std::max(needed, Schedule<Dim>::bytes_with_nan(layout, demand, room));
      scratch.require_room(static_cast<std::int64_t>(enough), byte_row);
    }
    bool const limited = limit != no_limit;
    if (scratch.bytes_held() > room || (limited && tables.bytes_held() > table_bytes)) release_scratch();
    if (!tables.are_for(layout)) {
      wait();
      in_flight_ = true;
      tables.upload(memory, layout, limited);
    }
    scratch.template fit<Kokkos::View<std::byte*, MemorySpace>>(memory, static_cast<std::int64_t>(needed),
                                                                byte_row, static_cast<std::int64_t>(room));
    schedule.carve(scratch.data(), tables.plan(), tables.seams());
    make_room_on_host(schedule.header_bytes());
  }

  /// A queue that, where passes are timed, adds the time that its launches take to the statistics.
  class Pass : public Queue<ExecutionSpace> {
   public:
    Pass(Workspace& workspace, double& seconds)
        : Queue<ExecutionSpace>{workspace.exec(), workspace.shape},
          workspace_(workspace),
          seconds_(seconds) {}
    Pass(Pass const&) = delete;
    Pass& operator=(Pass const&) = delete;
    ~Pass() {
      if (!workspace_.times_passes) return;
      workspace_.wait();
      seconds_ += timer_.seconds();
    }

   private:
    Workspace& workspace_;
    double& seconds_;
    Kokkos::Timer timer_;
  };

  Pass pass(double PassTimes::*seconds) {
    if (times_passes) wait();
    in_flight_ = true;
    return {*this, memory.statistics.seconds.*seconds};
  }

  /// The one copy that a call makes from the device.
  void fetch_reports() {
    in_flight_ = true;
    copy_memory<Kokkos::HostSpace, MemorySpace>(exec(), on_host_, scratch.data(), schedule.header_bytes());
  }

  void wait() {
    if (std::exchange(in_flight_, false)) exec().fence("isoblock::wait");
  }

  /// Notes what the rounds did and needed, and says whether the scratch was too small.
  bool learn_from_reports() {
    Statistics& statistics = memory.statistics;
    statistics.rounds = static_cast<int>(schedule.rounds.size());
    statistics.tiles_seen = statistics.tiles_active = 0;
    bool too_small = false;
    for (Round<Dim> const& round : schedule.rounds) {
      Report const& report = *on_host(round.report);
      statistics.tiles_seen +=
          round.descended ? report.listed_tiles : std::int64_t{round.level_count} * (round.end - round.begin);
      statistics.tiles_active += report.jobs;
      too_small |= schedule.learn(round, report, learnt);
    }
    has_settled_ = !too_small;
    return too_small;
  }

  /// Each level's rows, once the passes have been waited for.
  template <class Levels>
  [[nodiscard]] std::vector<LevelRange> level_ranges(Levels const& levels) const {
    std::vector<LevelRange> ranges(levels.size());
    for (Round<Dim> const& round : schedule.rounds) {
      for (int n = 0; !round.is_survey && n < round.level_count; ++n) {
        Totals const end = on_host(round.report)->ends[n];
        ranges[round.first_level_index + n].vertices.end = end.vertices;
        ranges[round.first_level_index + n].simplices.end = end.simplices;
      }
    }
    for (std::size_t n = 0; n < ranges.size(); ++n) {
      ranges[n].level = levels[n];
      ranges[n].vertices.begin = n == 0 ? 0 : ranges[n - 1].vertices.end;
      ranges[n].simplices.begin = n == 0 ? 0 : ranges[n - 1].simplices.end;
    }
    return ranges;
  }

  [[nodiscard]] bool has_poles() const {
    return std::any_of(schedule.rounds.begin(), schedule.rounds.end(),
                       [this](Round<Dim> const& round) { return on_host(round.report)->has_poles != 0; });
  }

  [[nodiscard]] double const* total_sums() const { return on_host(schedule.sums.totals); }
  [[nodiscard]] std::size_t scratch_bytes() const { return scratch.bytes_held() + tables.bytes_held(); }

  void release() {
    ++call_number;
    release_scratch();
    learnt = {};
    pinned_ = {};
    pageable_ = {};
  }

 private:
  void release_scratch() {
    wait();
    scratch.release(memory);
    tables.release(memory);
  }

  template <class T>
  [[nodiscard]] T const* on_host(T const* in_scratch) const {
    auto const offset =
        reinterpret_cast<std::byte const*>(in_scratch) - static_cast<std::byte const*>(scratch.data());
    return reinterpret_cast<T const*>(on_host_ + offset);
  }

  void make_room_on_host(std::size_t bytes) {
    if (bytes <= std::max(pinned_.size(), pageable_.size())) return;
    wait();
    if (pins_reports && is_device<ExecutionSpace>) {
      pinned_ = {};
      pinned_ = new_view<decltype(pinned_)>(exec(), "isoblock::reports", bytes);
      on_host_ = pinned_.data();
    } else {
      pageable_.resize(bytes);
      on_host_ = pageable_.data();
    }
  }

  Kokkos::View<std::byte*, typename PinnedFor<ExecutionSpace>::type> pinned_;
  std::vector<std::byte> pageable_;
  std::byte* on_host_ = nullptr;
  bool in_flight_ = false;
  bool has_settled_ = true;  ///< The last call found scratch that was enough.
  std::size_t last_limit_ = no_limit;
};

}  // namespace isoblock::detail
