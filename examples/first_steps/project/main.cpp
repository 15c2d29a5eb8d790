#include <isoblock/analysis.hpp>

#include "solver.hpp"

#include <iostream>

int main(int argc, char** argv) {
  Kokkos::ScopeGuard const kokkos(argc, argv);
  auto const grid = isoblock::Grid<3>::spanning({80, 80, 56}, {-1, -1, -0.7}, {1, 1, 0.7});
  Kokkos::View<double***> const phi("phi", 56, 80, 80);

  isoblock::Analysis analysis("droplets.toml");
  analysis.publish(grid);
  analysis.publish("phi", isoblock::samples(phi, isoblock::axes::zyx));
  for (int step = 0; step <= 40; ++step) {
    double const time = step / 50.0;
    advance(grid, phi, time);
    isoblock::Results const& results = analysis.execute(step, time);
    if (step % 10 == 0)
      std::cout << "time " << time << ", droplets: " << results["drops"].row_count() << '\n';
  }
  analysis.flush();
}
