// The surface of a sphere, from a formula.

#include <isoblock/checks/mesh_measure.hpp>
#include <isoblock/isoblock.hpp>

#include <cstdio>

struct Sphere {
  double radius;

  KOKKOS_FUNCTION double operator()(double x, double y, double z) const {
    return x * x + y * y + z * z - radius * radius;
  }
};

int main(int argc, char** argv) {
  Kokkos::ScopeGuard const kokkos(argc, argv);
  Kokkos::DefaultExecutionSpace const exec;

  Sphere const sphere{0.8};
  auto const grid = isoblock::Grid<3>::spanning({65, 65, 65}, {-1, -1, -1}, {1, 1, 1});
  auto const mesh = isoblock::extract(exec, grid, isoblock::analytic(sphere), 0.0);

  double const area = isoblock::mesh_measure(exec, mesh);
  double const exact = 4 * Kokkos::numbers::pi * sphere.radius * sphere.radius;
  std::printf("%zu triangles of area %g; the sphere's is %g\n", mesh.simplices.extent(0), area, exact);
  bool const is_closed_ball = mesh.simplex_count() == 2 * mesh.vertex_count() - 4;  // Euler's formula
  return is_closed_ball && std::abs(area / exact - 1) < 2e-3 ? 0 : 1;
}
