#pragma once

#include <isoblock/detail/backend/device.hpp>
#include <isoblock/detail/driver/tuning_file.hpp>
#include <isoblock/extract/extractor.hpp>
#include <isoblock/version.hpp>

namespace isoblock {

enum class Effort {
  estimate,  ///< No timing: what the file has, or else what an extractor starts with.
  quick,     ///< About 30 calls.
  thorough,  ///< About 300 calls.
};

struct TuningResult {
  bool from_file = false;
  /// The time of a call before and after, where it was measured.
  double estimate_seconds = 0;
  double tuned_seconds = 0;
};

namespace detail {

/// Problems of one sort whose tiles, all and active, are within a factor of four share their tuning.
template <int Dim, class ExecutionSpace>
std::string tuning_key(Workspace<Dim, ExecutionSpace> const& workspace) {
  auto const magnitude = [](std::int64_t count) { return std::to_string(std::ilogb(count + 1) / 2); };
  Statistics const& last = workspace.memory.statistics;
  return device_name(workspace.exec()) + "\t" ISOBLOCK_VERSION_STRING "\t" + std::to_string(Dim) + "D " +
         workspace.problem.name() + " tiles=4^" + magnitude(last.tiles_seen) + " active=4^" +
         magnitude(last.tiles_active);
}

template <class Call>
double median_seconds(Call const& call, int repeats) {
  std::vector<double> seconds(repeats);
  for (double& time : seconds) {
    Kokkos::Timer const timer;
    call();
    time = timer.seconds();
  }
  std::nth_element(seconds.begin(), seconds.begin() + repeats / 2, seconds.end());
  return seconds[repeats / 2];
}

/// Tries each setting in turn, and keeps a change only if it gains more than timings scatter.
template <class Call>
TuningResult search_shapes(LaunchShape& shape, Call const& call, Effort effort) {
  constexpr double least_gain = 0.99;
  bool const thorough = effort == Effort::thorough;
  int const repeats = thorough ? 15 : 3;
  TuningResult result;
  result.tuned_seconds = result.estimate_seconds = median_seconds(call, repeats);
  for (auto const setting : {&LaunchShape::classify_waves, &LaunchShape::tile_waves}) {
    int best = shape.*setting;
    for (int const waves : thorough ? std::vector{0, 1, 2, 3, 4, 8, 16, 32, 64} : std::vector{0, 1, 4, 16}) {
      shape.*setting = waves;
      double const seconds = median_seconds(call, repeats);
      if (seconds >= least_gain * result.tuned_seconds) continue;
      best = waves;
      result.tuned_seconds = seconds;
    }
    shape.*setting = best;
  }
  return result;
}

}  // namespace detail

/// Tunes how an extractor spreads its work over the device. No output changes.
/// @param extractor The one to tune.
/// @param call Makes a typical call with it. It may be run many times, and what it throws is passed on.
/// @param effort How long to search.
/// @param file Optional. A result of at least this effort is taken from it, and a new one is added to it.
/// @throws std::invalid_argument if `call` does not use `extractor`.
/// @throws std::runtime_error if `file` cannot be written.
template <int Dim, class ExecutionSpace, class Real, class Int, class Call>
TuningResult tune(Extractor<Dim, ExecutionSpace, Real, Int>& extractor, Call const& call, Effort effort,
                  std::string const& file = "") {
  auto& workspace = detail::ExtractorAccess::workspace(extractor);
  std::uint64_t const calls_before = workspace.call_number;
  workspace.shape = {};
  call();
  detail::require(workspace.call_number != calls_before, "call must use the extractor that is tuned");

  std::string const key = detail::tuning_key(workspace);
  auto const stored = [&]() -> std::optional<detail::TuningEntry> {
    auto const entry = detail::read_tuning(file, key);
    return entry && entry->effort >= static_cast<int>(effort) ? entry : std::nullopt;
  };
  if (auto const entry = stored()) {
    workspace.shape = entry->shape;
    return {true};
  }
  if (effort == Effort::estimate) return {};
  TuningResult const result = detail::search_shapes(workspace.shape, call, effort);
  // Another rank may have got there first.
  if (!file.empty() && !stored())
    detail::append_tuning(file, key, {static_cast<int>(effort), workspace.shape});
  return result;
}

}  // namespace isoblock
