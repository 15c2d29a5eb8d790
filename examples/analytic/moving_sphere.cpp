// A sphere that moves and grows, in a box that follows it. One extractor serves every frame, and the
// functor's members, the box and the number of samples all change from call to call.

#include <isoblock/checks/mesh_measure.hpp>
#include <isoblock/isoblock.hpp>
#include <isoblock/predicates.hpp>

#include <cstdio>

struct Distance {
  isoblock::Point<3> centre;

  KOKKOS_FUNCTION double operator()(double x, double y, double z) const {
    return isoblock::math::hypot(x - centre[0], y - centre[1], z - centre[2]);
  }
};

int main(int argc, char** argv) {
  Kokkos::ScopeGuard const kokkos(argc, argv);
  Kokkos::DefaultExecutionSpace const exec;
  isoblock::Extractor<3> extractor(exec);

  for (int frame = 0; frame < 5; ++frame) {
    isoblock::Point<3> const c{5 * std::cos(frame), 5 * std::sin(frame), 0.5 * frame};
    double const radius = 1 + 0.25 * frame;
    double const reach = 1.1 * radius;
    std::int64_t const samples = 32 + 8 * frame;
    auto const grid =
        isoblock::Grid<3>::spanning({samples, samples, samples}, {c[0] - reach, c[1] - reach, c[2] - reach},
                                    {c[0] + reach, c[1] + reach, c[2] + reach});

    // A distance changes no faster than the position does, which is all that this predicate needs to know.
    auto const field = isoblock::analytic(Distance{c});
    auto const mesh =
        extractor.extract(grid, isoblock::pruned(field, isoblock::lipschitz_predicate(field, 1)), radius);

    double const ratio = isoblock::mesh_measure(exec, mesh) / (4 * Kokkos::numbers::pi * radius * radius);
    std::printf("frame %d: %zu triangles, %g of the exact area\n", frame, mesh.simplices.extent(0), ratio);
    if (!(std::abs(ratio - 1) < 5e-3)) return 1;
  }
}
