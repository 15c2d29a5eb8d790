// Isolines in 2D, several levels in one call, of a field in two pieces: a cone that steepens beyond r = 1.

#include <isoblock/checks/mesh_measure.hpp>
#include <isoblock/isoblock.hpp>
#include <isoblock/predicates.hpp>

#include <cstdio>

namespace math = isoblock::math;

struct Bowl {
  template <class T>
  KOKKOS_FUNCTION T operator()(T x, T y) const {
    T const radius = math::hypot(x, y);
    return math::if_less(radius, 1, radius, math::square(radius));
  }
};

int main(int argc, char** argv) {
  Kokkos::ScopeGuard const kokkos(argc, argv);
  Kokkos::DefaultExecutionSpace const exec;

  auto const grid = isoblock::Grid<2>::spanning({400, 400}, {-2, -2}, {2, 2});
  auto const field = isoblock::analytic<float>(Bowl{});
  auto const mesh = isoblock::extract(
      exec, grid, isoblock::pruned(field, isoblock::interval_predicate(field)), {0.5, 1.44, 2.25});

  std::array const radii{0.5, 1.2, 1.5};
  for (int n = 0; n < 3; ++n) {
    double const radius = isoblock::mesh_measure(exec, mesh, n) / (2 * Kokkos::numbers::pi);
    std::printf("level %g is as long as a circle of radius %g\n", mesh.levels[n].level, radius);
    if (!(std::abs(radius - radii[n]) < 1e-3)) return 1;
  }
}
