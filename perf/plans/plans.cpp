// What a plan costs beyond the runtime's calls, on 32³ blocks of doubles that are published at every step.

#include "blobs.hpp"

#include <isoblock/analysis.hpp>
#include <isoblock/runtime.hpp>

#include <benchmark/benchmark.h>
#include <Kokkos_Core.hpp>

#include <chrono>
#include <filesystem>

namespace {

namespace rt = isoblock::runtime;

constexpr std::int64_t block_cells = 32;
constexpr std::int64_t block_size = block_cells * block_cells * block_cells;

/// Droplets of about 10 cells, with `along` blocks on each axis.
struct Spray {
  explicit Spray(std::int64_t along) : samples("samples", along * along * along * block_size) {
    rt::Axis const axis{along * block_cells + 1};
    domain.axes = {axis, axis, axis};
    domain.blocks.emplace();
    domain.layout.boundaries.fill(isoblock::Boundary::periodic);
    auto const on_host = Kokkos::create_mirror_view(samples);
    for (std::int64_t n = 0; n < along * along * along; ++n) {
      rt::Index const cells{block_cells, block_cells, block_cells};
      rt::Index const lower{n % along * block_cells, n / along % along * block_cells,
                            n / along / along * block_cells};
      domain.blocks->push_back({lower, cells});
      field.arrays.push_back(
          {samples.data() + n * block_size, cells, {1, block_cells, block_cells * block_cells}, lower});
      auto const wave = [](std::int64_t index) {
        return std::cos(static_cast<double>(index % block_cells) * Kokkos::numbers::pi / 16);
      };
      for (std::int64_t m = 0; m < block_size; ++m)
        on_host(n * block_size + m) =
            n > 0 ? on_host(m) : wave(m) + wave(m / block_cells) + wave(m / block_cells / block_cells) + 2.5;
    }
    Kokkos::deep_copy(samples, on_host);
  }

  Kokkos::View<double*> samples;
  rt::DomainDescription domain;
  rt::Field field{isoblock::io::Number::float64, rt::Space::device, {}};
};

void runtime_call(benchmark::State& state, bool measures) {
  Spray const spray(state.range(0));
  rt::Domain const domain = rt::Domain::from(spray.domain);
  rt::Extractor extractor;
  auto const call = [&] {
    return measures ? extractor.measure(domain, spray.field, 0.0).area
                    : static_cast<double>(extractor.extract(domain, spray.field, {0.0}).vertex_count());
  };
  call();
  while (state.KeepRunning()) benchmark::DoNotOptimize(call());
}

/// The working folder, for as long as it lives.
struct ScratchFolder {
  ScratchFolder() {
    std::filesystem::create_directory(path);
    std::filesystem::current_path(path);
  }
  ScratchFolder(ScratchFolder const&) = delete;
  ScratchFolder& operator=(ScratchFolder const&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::current_path("..", ignored);
    std::filesystem::remove_all(path, ignored);
  }

  std::filesystem::path const path = std::filesystem::temp_directory_path() / "isoblock_perf_plans";
};

void plan_step(benchmark::State& state, char const* kind, char const* more) {
  Spray const spray(state.range(0));
  ScratchFolder const folder;
  auto analysis = isoblock::Analysis::from_text(std::string(kind) + "\nfield = 'f'\nbelow = 0\n" + more);
  std::int64_t step = 0;
  auto const call = [&] {
    if (analysis.is_due(step, static_cast<double>(step))) {
      analysis.publish(spray.domain);
      analysis.publish("f", spray.field);
    }
    analysis.execute(step, static_cast<double>(step));
    ++step;
  };
  call();
  call();
  while (state.KeepRunning()) call();
}

constexpr char const* hook_plan = R"(
  [[measure]]
  field = "density"
  above = 2
  write = "dense.csv"

  [[bodies]]
  field = "density"
  above = 2
  track = { velocity = ["u", "0", "0"] }
  write = "blobs.csv"
  events = "events.csv"

  [[surface]]
  field = "density"
  above = 2
)";

/// All that a hook costs an adaptive solver that regrids at every step, and whose own step takes 128 ms.
void hook(benchmark::State& state, char const* more) {
  using Clock = std::chrono::steady_clock;
  using isoblock::perf::Blobs;
  ScratchFolder const folder;
  Blobs blobs;
  auto analysis = isoblock::Analysis::from_text(std::string(hook_plan) + more);
  auto const nodes = isoblock::Grid<3>::spanning(
      {Blobs::root_cells + 1, Blobs::root_cells + 1, Blobs::root_cells + 1}, {0, 0, 0}, {1, 1, 1});
  isoblock::BlockLayout<3> layout;
  layout.boundaries = {isoblock::Boundary::periodic, isoblock::Boundary::periodic,
                       isoblock::Boundary::periodic};
  std::vector<double> seconds;
  auto const step = [&] {
    double const time = 0.005 * static_cast<double>(seconds.size());
    // A solver keeps its thread busy. One that slept would find the processor and its caches cold.
    auto const solved = Clock::now() + std::chrono::milliseconds(128);
    blobs.go_to(time);
    while (Clock::now() < solved) continue;
    auto const start = Clock::now();
    analysis.publish(nodes, blobs.blocks, layout);
    analysis.publish("density",
                     isoblock::block_samples(blobs.variables, 0, isoblock::axes::zyx, Blobs::ghosts));
    analysis.publish("u", isoblock::block_samples(blobs.variables, 1, isoblock::axes::zyx, Blobs::ghosts));
    analysis.execute(static_cast<std::int64_t>(seconds.size()), time);
    return seconds.emplace_back(std::chrono::duration<double>(Clock::now() - start).count());
  };
  state.counters["first_ms"] = 1e3 * step();
  state.counters["second_ms"] = 1e3 * step();
  while (state.KeepRunning()) state.SetIterationTime(step());
  analysis.flush();
  state.counters["worst_ms"] = 1e3 * *std::max_element(seconds.begin() + 2, seconds.end());
  state.counters["blocks"] = static_cast<double>(blobs.blocks.size());
  state.counters["vertices"] = static_cast<double>(analysis.mesh("surface").vertex_count());
}

void forty_steps(benchmark::internal::Benchmark* benchmark) {
  benchmark->Iterations(40)->UseManualTime()->Unit(benchmark::kMillisecond);
}

void sizes(benchmark::internal::Benchmark* benchmark) {
  benchmark->Arg(2)->Arg(8)->Arg(16)->UseRealTime()->Unit(benchmark::kMicrosecond);
}

BENCHMARK_CAPTURE(runtime_call, measure, true)->Apply(sizes);
BENCHMARK_CAPTURE(runtime_call, extract, false)->Apply(sizes);
BENCHMARK_CAPTURE(plan_step, not_due, "[[measure]]", "every = 1000000000000")->Apply(sizes);
BENCHMARK_CAPTURE(plan_step, measure, "[[measure]]", "")->Apply(sizes);
BENCHMARK_CAPTURE(plan_step, measure_to_table, "[[measure]]", "write = 'm.csv'")->Apply(sizes);
BENCHMARK_CAPTURE(plan_step, integral_and_flux, "[[measure]]",
                  "integrals.i = 'f'\nfluxes.o = ['f', 'f', 'f']")
    ->Apply(sizes);
BENCHMARK_CAPTURE(plan_step, profile, "[[measure]]", "bins = { by = 'z', count = 64, range = [0, 512] }")
    ->Apply(sizes);
BENCHMARK_CAPTURE(plan_step, surface, "[[surface]]", "")->Apply(sizes);
BENCHMARK_CAPTURE(plan_step, components, "[[surface]]", "components = true")->Apply(sizes);
BENCHMARK_CAPTURE(plan_step, series, "[[surface]]", "write = 's.pvd'")->Apply(sizes);
BENCHMARK_CAPTURE(hook, series, "write = 's.pvd'")->Apply(forty_steps);
BENCHMARK_CAPTURE(hook, tracks_on_series, "write = 's.pvd'\nbodies = 'bodies'")->Apply(forty_steps);
BENCHMARK_CAPTURE(hook, vtkhdf, "write = 's.vtkhdf'")->Apply(forty_steps);
BENCHMARK_CAPTURE(hook, picture, "write = ['s.pvd', 's-{step}.png']")->Apply(forty_steps);

}  // namespace

int main(int argc, char** argv) {
  rt::Session const session;
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
