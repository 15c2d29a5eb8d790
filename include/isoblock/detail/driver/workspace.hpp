#pragma once

#include <isoblock/detail/backend/device.hpp>
#include <isoblock/detail/driver/schedule.hpp>
#include <isoblock/detail/driver/tables.hpp>
#include <isoblock/mesh/mesh.hpp>

#include <Kokkos_Timer.hpp>
#include <functional>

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
  bool is_kept = true;  ///< For more than one call. Only then do pinned memory and room to park pay.
  LaunchShape shape;
  Problem problem;
  Demand learnt;  ///< What earlier calls turned out to need.
  std::uint64_t call_number = 0;
  /// If set, it may be told each level's rows while a mesh is emitted, and how many of them are final so far.
  std::function<void(std::vector<LevelRange> const&, Totals)> on_rows;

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
    carved_bytes_ = static_cast<std::int64_t>(schedule.carve(scratch.data(), tables.plan(), tables.seams()));
    most_scratch_ = static_cast<std::int64_t>(room);
    make_room_on_host(schedule.header_bytes());
  }

  /// Parking reads the field a little more slowly. That pays if the surface is dense, as far as the last call
  /// tells, or if the field is so small that its launches take longer than it does.
  [[nodiscard]] bool gains_by_parking() const {
    return schedule.is_one_plain_round() && (is_dense_ || schedule.rounds.front().end <= sizes::few_tiles);
  }

  /// Lets the call's one round park its vertices in the scratch that it leaves free.
  void start_parking(bool with_weights) {
    Round<Dim>& round = schedule.rounds.front();
    round.parks = true;
    round.parking = Parking::within(static_cast<std::byte*>(scratch.data()) + carved_bytes_,
                                    std::min(scratch.capacity(byte_row), most_scratch_) - carved_bytes_,
                                    with_weights, tables.parking_cursor());
  }

  /// After a call that could have parked its `vertices`: grows the scratch, so that later ones have room for
  /// as many as the output has. A call that has allocated nothing else does not start now, and one that finds
  /// no memory does without.
  void make_room_to_park(std::int64_t vertices, std::int64_t output_rows, bool with_weights) {
    is_dense_ = vertices >= sizes::dense_vertices * memory.statistics.tiles_seen;
    if (vertices == 0 || !gains_by_parking()) return;
    std::int64_t const wanted = std::min(output_rows, vertices + vertices / 2) +
                                memory.statistics.tiles_active * ParkedRange::alignment;
    std::int64_t const bytes =
        std::min(most_scratch_, carved_bytes_ + wanted * Parking::bytes_each(with_weights));
    if (!is_kept || lacks_memory_ || memory.statistics.reallocations == 0 ||
        bytes <= scratch.capacity(byte_row) || !scratch.may_hold(bytes, byte_row))
      return;
    try {
      scratch.template fit<Kokkos::View<std::byte*, MemorySpace>>(memory, bytes, byte_row, most_scratch_);
    } catch (std::exception const&) {
      lacks_memory_ = true;
    }
  }

  /// Has the scan of a call's only round write its report to the host, which saves a copy.
  void report_directly() {
    if (schedule.rounds.size() > 1 || (is_device<ExecutionSpace> && on_host_ != pinned_.data())) return;
    Round<Dim>& round = schedule.rounds.front();
    round.report_on_host = on_host(round.report);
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

  /// The only copy that a call may make from the device.
  void fetch_reports() {
    if (schedule.rounds.front().report_on_host != nullptr) return;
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
    is_dense_ = lacks_memory_ = false;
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
  [[nodiscard]] T* on_host(T const* in_scratch) const {
    auto const offset =
        reinterpret_cast<std::byte const*>(in_scratch) - static_cast<std::byte const*>(scratch.data());
    return reinterpret_cast<T*>(on_host_ + offset);
  }

  void make_room_on_host(std::size_t bytes) {
    if (bytes <= std::max(pinned_.size(), pageable_.size())) return;
    wait();
    if (is_kept && is_device<ExecutionSpace>) {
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
  std::int64_t carved_bytes_ = 0;
  std::int64_t most_scratch_ = 0;
  bool is_dense_ = false;
  bool lacks_memory_ = false;  ///< For room to park.
  bool in_flight_ = false;
  bool has_settled_ = true;  ///< The last call found scratch that was enough.
  std::size_t last_limit_ = no_limit;
};

}  // namespace isoblock::detail
