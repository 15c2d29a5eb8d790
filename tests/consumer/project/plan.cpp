// Runs a plan on a View.

#include <isoblock/analysis.hpp>

int main(int argc, char** argv) {
  Kokkos::ScopeGuard const kokkos(argc, argv);
  Kokkos::View<double*, Kokkos::HostSpace> const ramp("ramp", 10);
  for (int n = 0; n < 10; ++n) ramp(n) = n;
  auto analysis = isoblock::Analysis::from_text("[[measure]]\nfield = 'f'\nbelow = 4.5");
  analysis.publish(isoblock::Grid<1>({10}));
  analysis.publish("f", isoblock::samples(ramp, isoblock::axes::x));
  return analysis.execute(0, 0.0)["measure"]["length"][0] == 4.5 ? 0 : 1;
}
