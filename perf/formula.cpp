// Formulas that are given as text. analytic.cpp has the same tori and gamma in C++.

#include "../examples/fields/gamma.hpp"
#include "../examples/fields/tori.hpp"
#include "timing.hpp"

#include <isoblock/formula.hpp>

namespace isoblock::perf {
namespace {

constexpr char const* tori_text = R"(
a = x**2; b = (1.05*y)**2; d = (1.10*z)**2; c = 0.85**2
rings = ((a - c + b)**2 + (d - 1)**2) * ((d - c + b)**2 + (a - 1)**2) * ((d + a - c)**2 + (b - 1)**2)
rings + (0.05*sin(3*x) - 0.01))";

template <class Real, int Dim>
void warm_calls(benchmark::State& state, Grid<Dim> const& grid, std::string const& text) {
  Extractor<Dim, Exec, Real> extractor;
  auto const field = formula_field<Real>(Exec(), Formula(text));
  time_extraction(state, extractor, [&] { return extractor.extract(grid, field, 0.0); });
}

/// From the string to the mesh, with a new extractor. `first_ms` is the first of the calls: when this
/// benchmark runs alone, that includes loading the kernels.
void from_the_string(benchmark::State& state, Grid<3> const& grid, std::string const& text) {
  auto const call = [&] {
    Extractor<3> extractor;
    auto const mesh = extractor.extract(grid, formula_field<float>(Exec(), Formula(text)), 0.0);
    state.counters["vertices"] = static_cast<double>(mesh.vertex_count());
  };
  state.counters["first_ms"] = 1e3 * seconds_of(call);
  time_calls(state, call);
}

bool const formula_registered = [] {
  using State = benchmark::State;
  std::int64_t const cells = on_device ? 2048 : 512;
  add_benchmark("formula/tori/cold/" + std::to_string(cells),
                [=](State& state) { from_the_string(state, workloads::tori_grid(cells), tori_text); });
  add_benchmark("formula/tori/warm/" + std::to_string(cells),
                [=](State& state) { warm_calls<float>(state, workloads::tori_grid(cells), tori_text); });
  add_benchmark("formula/gamma/warm/67108864", [](State& state) {
    warm_calls<double>(state, workloads::gamma_grid(1 << 26), "sin(lgamma(x))");
  });
  add_benchmark("formula/small_sphere/cold/8192", [](State& state) {
    from_the_string(state, Grid<3>::spanning({8193, 8193, 8193}, {-2, -2, -2}, {2, 2, 2}),
                    "sqrt(x*x + y*y + z*z) - 0.1");
  });
  return true;
}();

}  // namespace
}  // namespace isoblock::perf
