// Stored fields on one grid.

#include "../examples/fields/gyroid.hpp"
#include "../examples/fields/tori.hpp"
#include "timing.hpp"

#include <isoblock/measure.hpp>
#include <isoblock/pyramid.hpp>
#include <isoblock/streamed.hpp>
#include <isoblock/tuning.hpp>

#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace isoblock::perf {
namespace {

using workloads::gyroid_field;
using workloads::gyroid_grid;
using workloads::tori_field;
using workloads::tori_grid;

template <class View>
double bytes_of(View const& view) {
  return static_cast<double>(view.size() * sizeof(typename View::value_type));
}

template <class View, class Levels, class... Extras>
void time_stored(benchmark::State& state, Grid<3> const& grid, View const& view, Axes<3> const& order,
                 Levels const& levels, Extras const&... extras) {
  Extractor<3> extractor;
  time_extraction(
      state, extractor, [&] { return extractor.extract(grid, samples(view, order), levels, extras...); },
      bytes_of(view));
  state.counters["scratch_per_sample"] = state.counters["scratch_bytes"] / static_cast<double>(view.size());
}

template <class Real>
struct ToriAlongZ {
  KOKKOS_FUNCTION Real operator()(Real z, Real y, Real x) const { return workloads::Tori<Real>{}(x, y, z); }
};

template <class Real>
void tori(benchmark::State& state, std::int64_t points, bool z_is_fastest) {
  Grid<3> const grid = tori_grid(points - 1);
  auto const view = z_is_fastest ? sample(Exec(), grid, analytic<Real>(ToriAlongZ<Real>{}))
                                 : sample(Exec(), grid, tori_field<Real>());
  time_stored(state, grid, view, z_is_fastest ? axes::zyx : axes::xyz, 0.0);
}

void gyroid(benchmark::State& state, std::int64_t points) {
  Grid<3> const grid = gyroid_grid(points - 1);
  time_stored(state, grid, sample(Exec(), grid, gyroid_field()), axes::xyz, 0.0);
}

enum class Wanted { mesh, normals, carried_field, measures };

void warped(benchmark::State& state, std::int64_t points, Wanted wanted) {
  Grid<3> const grid = gyroid_grid(points - 1);
  auto const view = sample(Exec(), grid, analytic<float>(workloads::WarpedGyroid<>{}));
  if (wanted == Wanted::mesh) return time_stored(state, grid, view, axes::xyz, 0.0);
  Extractor<3> extractor;
  auto const field = samples(view, axes::xyz);
  if (wanted == Wanted::measures) {
    time_calls(state, [&] { state.counters["area"] = measure(extractor, grid, field, 0.0).area; });
  } else if (wanted == Wanted::normals) {
    time_stored(state, grid, view, axes::xyz, 0.0, normals());
  } else {
    time_stored(state, grid, view, axes::xyz, 0.0,
                interpolated("other", samples(sample(Exec(), grid, gyroid_field()), axes::xyz)));
  }
}

void warped_plane(benchmark::State& state, std::int64_t points) {
  Grid<2> const grid({points, points}, Point<2>{}, {workloads::gyroid_spacing, workloads::gyroid_spacing});
  auto const view = sample(Exec(), grid, analytic<double>(workloads::WarpedGyroid<double>{}));
  Extractor<2> extractor;
  time_extraction(
      state, extractor, [&] { return extractor.extract(grid, samples(view, axes::xy), 0.0); },
      bytes_of(view));
}

/// Levels round 0, each with a surface of much the same size.
std::vector<double> tori_levels(int count) {
  std::vector<double> levels(count);
  for (int n = 0; n < count; ++n) levels[n] = 0.04 * n / count - 0.02;
  return levels;
}

void eight_levels(benchmark::State& state, std::int64_t points) {
  Grid<3> const grid = tori_grid(points - 1);
  time_stored(state, grid, sample(Exec(), grid, tori_field()), axes::xyz, tori_levels(8));
}

void with_attributes(benchmark::State& state, std::int64_t points) {
  Grid<3> const grid = tori_grid(points - 1);
  auto const other = sample(Exec(), grid, gyroid_field());
  time_stored(state, grid, sample(Exec(), grid, tori_field()), axes::xyz, 0.0, normals(),
              interpolated("other", samples(other, axes::xyz)));
}

/// `estimate_ms` is the same call before tuning.
void tuned(benchmark::State& state, std::int64_t points, bool dense) {
  Grid<3> const grid = dense ? gyroid_grid(points - 1) : tori_grid(points - 1);
  auto const field =
      samples(dense ? sample(Exec(), grid, gyroid_field()) : sample(Exec(), grid, tori_field()), axes::xyz);
  Extractor<3> extractor;
  auto const call = [&] { extractor.extract(grid, field, 0.0); };
  state.counters["estimate_ms"] =
      1e3 * tune(extractor, call, on_device ? Effort::thorough : Effort::quick).estimate_seconds;
  time_calls(state, call);
}

/// `copy_ms` is a plain copy of the field to the device.
void from_the_host(benchmark::State& state, std::int64_t points) {
  Grid<3> const grid = tori_grid(points - 1);
  auto const on_device_too = sample(Exec(), grid, tori_field());
  auto const pinned = Kokkos::create_mirror(detail::PinnedFor<Exec>::type(), on_device_too);
  Kokkos::deep_copy(pinned, on_device_too);
  state.counters["copy_ms"] = 1e3 * seconds_of([&] { Kokkos::deep_copy(on_device_too, pinned); });
  auto const field = streamed(samples(pinned, axes::xyz),
                              Kokkos::Experimental::partition_space(Exec(), std::vector<int>{1})[0]);
  Extractor<3> extractor;
  time_calls(state, [&] {
    state.counters["vertices"] = static_cast<double>(extractor.extract(grid, field, 0.0).vertex_count());
  });
}

enum class Sweep { level_by_level, one_call, pyramid };

void sweep(benchmark::State& state, std::int64_t points, Sweep how) {
  Grid<3> const grid = tori_grid(points - 1);
  auto const field = samples(sample(Exec(), grid, tori_field()), axes::xyz);
  std::vector<double> const levels = tori_levels(100);
  Extractor<3> extractor;
  std::int64_t vertices = 0;
  auto const each_level = [&](auto const& some_field) {
    vertices = 0;
    for (double const level : levels) vertices += extractor.extract(grid, some_field, level).vertex_count();
  };
  time_calls(state, [&] {
    if (how == Sweep::level_by_level) each_level(field);
    if (how == Sweep::one_call) vertices = extractor.extract(grid, field, levels).vertex_count();
    // The pyramid is built inside the timing.
    if (how == Sweep::pyramid) each_level(pruned(field, Pyramid(Exec(), grid, field)));
  });
  state.counters["vertices"] = static_cast<double>(vertices);
}

/// A cube of samples, reflected again and again in its faces.
struct Mirrored {
  Kokkos::View<float*> cube;
  std::int64_t points;

  KOKKOS_FUNCTION float operator()(std::int64_t i, std::int64_t j, std::int64_t k) const {
    return cube(fold(i) + points * (fold(j) + points * fold(k)));
  }

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t fold(std::int64_t index) const {
    index %= 2 * (points - 1);
    return index < points ? index : 2 * (points - 1) - index;
  }
};

void turbulence(benchmark::State& state, std::int64_t points) {
  constexpr std::int64_t stored_points = 91;
  char const* const folder = std::getenv("ISOBLOCK_DATA_DIR");
  std::ifstream file(
      std::filesystem::path(folder != nullptr ? folder : "") / "sperr_wmag_91x91x91_float32.raw",
      std::ios::binary);
  Mirrored const field{Kokkos::View<float*>("cube", stored_points * stored_points * stored_points),
                       stored_points};
  auto const on_host = Kokkos::create_mirror_view(field.cube);
  if (!file.read(reinterpret_cast<char*>(on_host.data()), static_cast<std::streamsize>(bytes_of(on_host)))) {
    return state.SkipWithError("skipped: ISOBLOCK_DATA_DIR does not hold the wmag file");
  }
  Kokkos::deep_copy(field.cube, on_host);
  Grid<3> const grid({points, points, points});
  time_stored(state, grid, sample(Exec(), grid, field), axes::xyz, 40.0);
}

bool const sampled_registered = [] {
  using State = benchmark::State;
  for (std::int64_t const points : {129, 257, 513, 1025}) {
    if (points > 513 && !on_device) continue;
    std::string const size = std::to_string(points);
    add_benchmark("sampled/tori/f32/" + size, [=](State& state) { tori<float>(state, points, false); });
    add_benchmark("sampled/gyroid/f32/" + size, [=](State& state) { gyroid(state, points); });
    add_benchmark("sampled/warped/f32/" + size, [=](State& state) { warped(state, points, Wanted::mesh); });
  }
  for (auto const& [name, wanted] : {std::pair{"normals", Wanted::normals},
                                     {"carried", Wanted::carried_field},
                                     {"measure", Wanted::measures}}) {
    add_benchmark(std::string("sampled/warped_") + name + "/f32/513",
                  [wanted = wanted](State& state) { warped(state, 513, wanted); });
  }
  for (std::int64_t const points : {1025, 4097}) {
    add_benchmark("sampled/warped_plane/f64/" + std::to_string(points),
                  [=](State& state) { warped_plane(state, points); });
  }
  std::int64_t const points = on_device ? 1025 : 513;
  std::string const size = std::to_string(points);
  add_benchmark("sampled/tori/f64/" + size, [=](State& state) { tori<double>(state, points, false); });
  add_benchmark("sampled/tori_z_fastest/f32/" + size,
                [=](State& state) { tori<float>(state, points, true); });
  add_benchmark("sampled/tori_z_fastest/f64/" + size,
                [=](State& state) { tori<double>(state, points, true); });
  add_benchmark("sampled/tori_eight_levels/f32/" + size, [=](State& state) { eight_levels(state, points); });
  add_benchmark("sampled/tori_attributes/f32/" + size, [=](State& state) { with_attributes(state, points); });
  add_benchmark("streamed/tori/" + size, [=](State& state) { from_the_host(state, points); });
  for (std::int64_t const some_points : {std::int64_t{257}, points}) {
    for (bool const dense : {false, true}) {
      add_benchmark((dense ? "tuned/gyroid/" : "tuned/tori/") + std::to_string(some_points),
                    [=](State& state) { tuned(state, some_points, dense); });
    }
  }
  std::int64_t const mirrored_points = on_device ? 991 : 361;
  add_benchmark("sampled/wmag/f32/" + std::to_string(mirrored_points),
                [=](State& state) { turbulence(state, mirrored_points); });
  std::int64_t const swept_points = on_device ? 1025 : 257;
  for (auto const& [name, how] : {std::pair{"level_by_level", Sweep::level_by_level},
                                  {"one_call", Sweep::one_call},
                                  {"pyramid", Sweep::pyramid}}) {
    add_benchmark(std::string("sweep/") + name + "/" + std::to_string(swept_points),
                  [swept_points, how = how](State& state) { sweep(state, swept_points, how); });
  }
  return true;
}();

}  // namespace
}  // namespace isoblock::perf
