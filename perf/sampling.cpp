// The portable sampler against the texture units: resampling a stored field, and extracting from it, at twice
// its resolution.

#include "../examples/fields/gyroid.hpp"
#include "timing.hpp"

#include <isoblock/sampler.hpp>
#include <isoblock/texture.hpp>

namespace isoblock::perf {
namespace {

constexpr std::int64_t stored_points = on_device ? 257 : 49;
constexpr std::int64_t points = 2 * stored_points - 1;

template <class Functor>
struct Resample {
  Grid<3> grid;
  Functor functor;
  float* values;

  KOKKOS_FUNCTION void operator()(int n) const {
    constexpr int side = points;
    values[n] = functor(grid.position({n % side, n / side % side, n / (side * side)}));
  }
};

template <class Functor>
void time_sampler(benchmark::State& state, Grid<3> const& stored, Functor const& functor, bool extracts) {
  // A little smaller than the stored grid, so that the weights vary.
  double const length = stored.period()[0] * 0.99;
  Grid<3> const finer = Grid<3>::spanning({points, points, points}, {}, {length, length, length});
  auto const field = analytic<float>(functor);
  if (extracts) {
    Extractor<3> extractor;
    time_extraction(state, extractor, [&] { return extractor.extract(finer, field, 0.0); });
    return;
  }
  Kokkos::View<float*> const values("values", points * points * points);
  time_calls(state, [&] {
    Kokkos::parallel_for(values.size(), Resample<Functor>{finer, functor, values.data()});
  });
}

void portable(benchmark::State& state, bool extracts) {
  Grid<3> const grid = workloads::gyroid_grid(stored_points - 1);
  time_sampler(state, grid, sampler(sample(Exec(), grid, workloads::gyroid_field()), axes::xyz, grid),
               extracts);
}

#if defined(KOKKOS_ENABLE_CUDA)
void textured(benchmark::State& state, bool extracts) {
  Grid<3> const grid = workloads::gyroid_grid(stored_points - 1);
  auto const view = sample(Exec(), grid, workloads::gyroid_field());
  Texture<3> copy(Exec(), view, axes::xyz, grid);
  time_sampler(state, grid, copy.sampler(), extracts);
  state.counters["update_ms"] = 1e3 * seconds_of([&] { copy.update(view, axes::xyz); });
}
#endif

bool const sampling_registered = [] {
  for (bool const extracts : {false, true}) {
    std::string const task = (extracts ? "/extract/" : "/resample/") + std::to_string(points);
    add_benchmark("sampling/portable" + task, [=](benchmark::State& state) { portable(state, extracts); });
#if defined(KOKKOS_ENABLE_CUDA)
    add_benchmark("sampling/texture" + task, [=](benchmark::State& state) { textured(state, extracts); });
#endif
  }
  return true;
}();

}  // namespace
}  // namespace isoblock::perf
