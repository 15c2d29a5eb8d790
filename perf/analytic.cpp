// Analytic fields, with and without their predicates.

#include "../examples/fields/gamma.hpp"
#include "../examples/fields/scene.hpp"
#include "../examples/fields/tori.hpp"
#include "timing.hpp"

namespace isoblock::perf {
namespace {

using namespace workloads;

template <int Dim, class Real = float, class Field>
void time_field(benchmark::State& state, Grid<Dim> const& grid, Field const& field) {
  Extractor<Dim, Exec, Real> extractor;
  time_extraction(state, extractor, [&] { return extractor.extract(grid, field, 0.0); });
}

void tori(benchmark::State& state, std::int64_t cells, bool with_predicate) {
  if (with_predicate) return time_field(state, tori_grid(cells), pruned(tori_field(), tori_predicate()));
  time_field(state, tori_grid(cells), tori_field());
}

void roots(benchmark::State& state, Grid<1> const& grid, bool with_predicate) {
  if (with_predicate) return time_field<1, double>(state, grid, pruned(gamma_field(), gamma_predicate()));
  time_field<1, double>(state, grid, gamma_field());
}

/// The calls cycle over the frames. The counts and the passes are the first frame's.
void scene(benchmark::State& state, std::int64_t cells, bool with_predicate) {
  Extractor<3> extractor;
  auto const mesh_of = [&, grid = scene_grid(cells)](int frame) {
    double const time = scene_time(frame % scene_frames);
    auto const extract = [&](auto const& field) {
      return extractor.extract(grid, field, 0.0, normals(), property("colour", SceneColour{}));
    };
    return with_predicate ? extract(pruned(scene_field(time), scene_predicate(time)))
                          : extract(scene_field(time));
  };
  for (int frame = 0; frame < scene_frames; ++frame) mesh_of(frame);
  int frame = 0;
  time_calls(state, [&] { mesh_of(frame++); });
  auto const first = mesh_of(0);
  state.counters["vertices"] = static_cast<double>(first.vertex_count());
  state.counters["simplices"] = static_cast<double>(first.simplex_count());
  report_passes(state, extractor, [&] { mesh_of(0); });
}

struct Sphere {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(T x, T y, T z) const {
    return squared_length(x, y, z) - 0.45F * 0.45F;
  }
};

/// At 16384 cells it has a billion vertices, and its mesh takes 37 GB.
void sphere(benchmark::State& state, std::int64_t cells) {
  auto const grid = Grid<3>::spanning({cells + 1, cells + 1, cells + 1}, {-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5});
  auto const field = analytic<float>(Sphere{});
  time_field(state, grid, pruned(field, interval_predicate(field)));
}

bool const analytic_registered = [] {
  using State = benchmark::State;
  for (bool const with_predicate : {false, true}) {
    auto const add = [with_predicate](std::string const& field, std::int64_t cells, auto run) {
      add_benchmark(
          "analytic/" + field + (with_predicate ? "/predicate/" : "/dense/") + std::to_string(cells),
          [=](State& state) { run(state, cells, with_predicate); });
    };
    add("tori", 128, tori);
    add("tori", 512, tori);
    if (on_device) add("tori", 2048, tori);
    add("scene", 256, scene);
    if (on_device) add("scene", 2560, scene);
    add("gamma", 1 << 26,
        [](State& state, std::int64_t cells, bool prune) { roots(state, gamma_grid(cells), prune); });
  }
  if (on_device) {
    add_benchmark("analytic/gamma/predicate/4294967296",
                  [](State& state) { roots(state, gamma_grid(std::int64_t{1} << 32, 1e6), true); });
    add_benchmark("analytic/sphere/predicate/16384", [](State& state) { sphere(state, 16384); });
  }
  return true;
}();

}  // namespace
}  // namespace isoblock::perf
