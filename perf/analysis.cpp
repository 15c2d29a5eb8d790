// Components and smoothing. In a device build each surface has about 20 million triangles.

#include "../examples/fields/gyroid.hpp"
#include "timing.hpp"

#include <isoblock/components.hpp>
#if defined(ISOBLOCK_HAS_KERNELS)
#include <isoblock/surface.hpp>
#endif

namespace isoblock::perf {
namespace {

enum class Shape { sheet, droplets, gyroid };

struct ShapeField {
  Shape shape;

  KOKKOS_FUNCTION float operator()(float x, float y, float z) const {
    if (shape == Shape::sheet) return z - 7.4F - 4 * Kokkos::sin(x / 23) * Kokkos::cos(y / 31);
    if (shape == Shape::gyroid) return workloads::Gyroid<>{}(x * 0.098F, y * 0.098F, z * 0.098F);
    // One droplet in each cube of ten cells, each with its own place and size.
    float const place[] = {x, y, z};
    std::uint64_t bits = 1;
    for (float const coordinate : place) bits = bits << 16U | static_cast<std::uint64_t>(coordinate / 10);
    bits = detail::scramble(bits);
    float squares = 0;
    for (float const coordinate : place) {
      float const offset = Kokkos::fmod(coordinate, 10.0F) - 4 - static_cast<float>(bits % 256) / 128;
      squares += offset * offset;
      bits /= 256;
    }
    return Kokkos::sqrt(squares) - 1.8F - static_cast<float>(bits % 256) / 256;
  }
};

Mesh<3> make_surface(benchmark::State& state, Shape shape, std::int64_t points) {
  Grid<3> const grid({points, points, shape == Shape::sheet ? 16 : points});
  auto const field = samples(sample(Exec(), grid, analytic<float>(ShapeField{shape})), axes::xyz);
  Mesh<3> mesh = extract(Exec(), grid, field, 0.0);
  state.counters["vertices"] = static_cast<double>(mesh.vertex_count());
  state.counters["simplices"] = static_cast<double>(mesh.simplex_count());
  return mesh;
}

void components(benchmark::State& state, Shape shape, std::int64_t points) {
  Mesh<3> const mesh = make_surface(state, shape, points);
  ComponentFinder<3> finder;
  std::int64_t count = 0;
  time_calls(state, [&] { count = finder.find(mesh).count(); });
  state.counters["components"] = static_cast<double>(count);
}

#if defined(ISOBLOCK_HAS_KERNELS)
/// The time of ten iterations with their set-up, and as `step_ms` that of each further one.
void smoothing(benchmark::State& state, std::int64_t points) {
  Mesh<3> const mesh = make_surface(state, Shape::sheet, points);
  double const ten = time_calls(state, [&] { surface::smooth(Exec(), mesh, 10); });
  std::vector<double> seconds(3);
  for (double& time : seconds) time = seconds_of([&] { surface::smooth(Exec(), mesh, 50); });
  state.counters["step_ms"] = (1e3 * median(seconds) - ten) / 40;
}

void curvature(benchmark::State& state, std::int64_t points) {
  Mesh<3> const mesh = make_surface(state, Shape::sheet, points);
  time_calls(state, [&] { surface::curvature(Exec(), mesh); });
}
#endif

bool const analysis_registered = [] {
  using State = benchmark::State;
  std::int64_t const sheet_points = on_device ? 3001 : 257;
  for (auto const& [name, shape, points] :
       {std::tuple<char const*, Shape, std::int64_t>{"sheet", Shape::sheet, sheet_points},
        {"droplets", Shape::droplets, on_device ? 471 : 101},
        {"gyroid", Shape::gyroid, on_device ? 513 : 101}}) {
    add_benchmark(std::string("components/") + name + "/" + std::to_string(points),
                  [shape = shape, points = points](State& state) { components(state, shape, points); });
  }
#if defined(ISOBLOCK_HAS_KERNELS)
  std::string const size = std::to_string(sheet_points);
  add_benchmark("smoothing/sheet/" + size, [=](State& state) { smoothing(state, sheet_points); });
  add_benchmark("curvature/sheet/" + size, [=](State& state) { curvature(state, sheet_points); });
#endif
  return true;
}();

}  // namespace
}  // namespace isoblock::perf
