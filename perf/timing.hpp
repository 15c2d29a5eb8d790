#pragma once

#include <isoblock/isoblock.hpp>

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <string>
#include <vector>

namespace isoblock::perf {

using Exec = Kokkos::DefaultExecutionSpace;
inline constexpr bool on_device = !std::is_same_v<Exec, Kokkos::DefaultHostExecutionSpace>;

/// Registers `run(state)`, which times its own iterations, as `time_calls` does.
template <class Run>
void add_benchmark(std::string const& name, Run run) {
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns it
  benchmark::RegisterBenchmark(name.c_str(), run)->Unit(benchmark::kMillisecond);
}

/// The wall time of `call`, until all its work is done.
template <class Call>
double seconds_of(Call const& call) {
  auto const start = std::chrono::steady_clock::now();
  call();
  Exec().fence();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

inline double median(std::vector<double> values) {
  auto const middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

/// Times warm calls, and reports their median as the counter `median_ms`, which it returns.
template <class Call>
double time_calls(benchmark::State& state, Call const& call) {
  seconds_of(call);
  std::vector<double> seconds;
  for ([[maybe_unused]] auto const iteration : state) seconds.push_back(seconds_of(call));
  return state.counters["median_ms"] = 1e3 * median(seconds);
}

/// Bytes a second of a large copy, reads and writes both counted. It is measured once.
double copy_bandwidth();

/// Adds the counters `floor_ms`, the time to move `bytes` at that rate, and `over_floor`.
inline void report_floor(benchmark::State& state, double bytes) {
  double const floor_ms = 1e3 * bytes / copy_bandwidth();
  state.counters["floor_ms"] = floor_ms;
  state.counters["over_floor"] = state.counters["median_ms"] / floor_ms;
}

/// Adds the time of each pass of one more `call`.
template <class Extractor, class Call>
void report_passes(benchmark::State& state, Extractor& extractor, Call const& call) {
  extractor.set_pass_timing(true);
  call();
  extractor.set_pass_timing(false);
  PassTimes const seconds = extractor.statistics().seconds;
  for (auto const& [name, time] : {std::pair{"descend_ms", seconds.descend},
                                   {"classify_ms", seconds.classify},
                                   {"select_ms", seconds.select},
                                   {"count_ms", seconds.count},
                                   {"scan_ms", seconds.scan},
                                   {"emit_ms", seconds.emit},
                                   {"measure_ms", seconds.measure}}) {
    if (time > 0) state.counters[name] = 1e3 * time;
  }
}

/// Times `call`, which extracts with `extractor` and returns the mesh, and reports the mesh's counts, the
/// passes and the scratch. With the bytes of a stored field, it reports the floor too.
template <class Extractor, class Call>
void time_extraction(benchmark::State& state, Extractor& extractor, Call const& call,
                     double field_bytes = 0) {
  time_calls(state, call);
  auto mesh = call();
  state.counters["vertices"] = static_cast<double>(mesh.vertex_count());
  state.counters["simplices"] = static_cast<double>(mesh.simplex_count());
  state.counters["scratch_bytes"] = static_cast<double>(extractor.statistics().scratch_bytes);
  std::size_t const mesh_bytes = mesh.vertices.size() * sizeof(*mesh.vertices.data()) +
                                 mesh.simplices.size() * sizeof(*mesh.simplices.data());
  mesh = {};  // While it is held, the next call would take as much memory again.
  report_passes(state, extractor, call);
  if (field_bytes > 0) report_floor(state, field_bytes + static_cast<double>(mesh_bytes));
}

}  // namespace isoblock::perf
