#include "timing.hpp"

namespace isoblock::perf {

double copy_bandwidth() {
  static double const bandwidth = [] {
    std::size_t const count = std::size_t{1} << (on_device ? 28 : 25);
    Kokkos::View<double*> const from("from", count);
    Kokkos::View<double*> const to("to", count);
    Kokkos::deep_copy(from, 1.0 / 3);
    std::vector<double> seconds(9);
    for (double& time : seconds) time = seconds_of([&] { Kokkos::deep_copy(Exec(), to, from); });
    return 2 * static_cast<double>(count * sizeof(double)) / median(seconds);
  }();
  return bandwidth;
}

}  // namespace isoblock::perf

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  Kokkos::ScopeGuard const kokkos(argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::AddCustomContext("execution_space", isoblock::perf::Exec::name());
  benchmark::AddCustomContext("concurrency", std::to_string(isoblock::perf::Exec().concurrency()));
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return 0;
}
