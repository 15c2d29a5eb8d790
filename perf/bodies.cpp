// The census of bodies. `sums` are the volume, the centroid, the box and the mean of one field; `all` adds
// the moments and the rest. compare_bodies.py times connected-components-3d beside it.

#include "refined_cube.hpp"
#include "timing.hpp"

#include <isoblock/bodies.hpp>
#include <isoblock/detail/support/huge_pages.hpp>

namespace isoblock::perf {
namespace {

enum class Workload { spray, gyroid, checkerboard };

/// Fills one row along x of the field, and of another whose mean is wanted.
struct FillWorkload {
  Workload workload;
  int width;
  Kokkos::View<float*> field, other;

  KOKKOS_FUNCTION void operator()(int row) const {
    float const step = 6.28318531F / (workload == Workload::spray ? 16 : 64);
    auto const sine = [&](int n) { return Kokkos::sin(step * static_cast<float>(n % 64)); };
    auto const cosine = [&](int n) { return Kokkos::cos(step * static_cast<float>(n % 64)); };
    int const j = row % width;
    int const k = row / width;
    std::int64_t const first = std::int64_t{row} * width;
    for (int i = 0; i < width; ++i) {
      other(first + i) = static_cast<float>(i - j) / static_cast<float>(k + 1);
      field(first + i) = i >= 64                       ? field(first + i - 64)
                         : workload == Workload::spray ? cosine(i) + cosine(j) + cosine(k) + 1.6F
                         : workload == Workload::gyroid
                             ? sine(i) * cosine(j) + sine(j) * cosine(k) + sine(k) * cosine(i) - 0.1F
                             : static_cast<float>((i + j + k) % 2) - 0.5F;
    }
  }
};

Kokkos::View<float*> floats(std::int64_t count) {
  Kokkos::View<float*> values(Kokkos::view_alloc(Kokkos::WithoutInitializing, "samples"), count);
  if (!on_device) detail::prefer_huge_pages(values.data(), count * sizeof(float));  // As NumPy does.
  return values;
}

BodyOptions columns(bool all) {
  BodyOptions options;
  options.moments = options.rest = all;
  return options;
}

void on_grid(benchmark::State& state, Workload workload, int width, bool all) {
  std::int64_t const n = width;
  FillWorkload const fill{workload, width, floats(n * n * n), floats(n * n * n)};
  Kokkos::parallel_for("fill", width * width, fill);
  auto const field = [&](auto const& view) { return samples<3>(view.data(), {n, n, n}, {1, n, n * n}); };
  Grid<3> const grid({n, n, n});
  Census<> census;
  time_calls(state, [&] {
    BodyTable const table =
        census.take(grid, field(fill.field), 0, columns(all), mean_of("other", field(fill.other)));
    state.counters["bodies"] = static_cast<double>(table.rows);
  });
}

/// The velocity is stored, and moves a leaf of the finest level by up to three cells. Compare with
/// `amr/mesh/32/stitched`.
void on_refined_cube(benchmark::State& state, bool tracks) {
  Blocks<3> const domain = RefinedCube(32, root_blocks, 3).domain(Seams::stitched);
  auto const field = block_samples(gyroid_on(domain.blocks()), axes::zyx, ghosts);
  BodyOptions options = columns(false);
  options.overlaps = tracks;
  options.elapsed = 0.002;
  Census<> census;
  auto const call = [&] {
    BodyTable const table =
        census.take(domain, field, 0.1, options, mean_of("other", field), moving_with(field, field, field));
    state.counters["bodies"] = static_cast<double>(table.rows);
  };
  call();  // Two footprints take turns.
  time_calls(state, call);
}

bool const bodies_registered = [] {
  for (bool const all : {false, true}) {
    auto const add = [&](std::string const& name, Workload workload, int width) {
      add_benchmark("bodies/" + name + "/" + std::to_string(width) + (all ? "/all" : "/sums"),
                    [=](benchmark::State& state) { on_grid(state, workload, width, all); });
    };
    add("spray", Workload::spray, 512);
    add("gyroid", Workload::gyroid, 512);
    add("checkerboard", Workload::checkerboard, 128);
    if (on_device) add("spray", Workload::spray, 1024);
    add_benchmark(all ? "bodies/refined/tracked" : "bodies/refined/sums",
                  [=](benchmark::State& state) { on_refined_cube(state, all); });
  }
  return true;
}();

}  // namespace
}  // namespace isoblock::perf
