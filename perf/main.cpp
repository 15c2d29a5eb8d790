#include "timing.hpp"

namespace isoblock::perf {
namespace {

struct alignas(16) Pair {
  double first;
  double second;
};
using Pairs = Kokkos::View<Pair*>;

struct CopyPairs {
  Pairs from;
  Pairs to;

  KOKKOS_FUNCTION void operator()(std::int64_t n) const { to(n) = from(n); }
};

template <class Call>
double median_seconds(Call const& call) {
  std::vector<double> seconds(9);
  for (double& time : seconds) time = seconds_of(call);
  return median(seconds);
}

}  // namespace

double copy_bandwidth() {
  static double const bandwidth = [] {
    int const count = 1 << (on_device ? 27 : 24);
    CopyPairs const copy{Pairs("from", count), Pairs("to", count)};
    Kokkos::deep_copy(copy.from, Pair{1.0 / 3, 1.0 / 7});
    // The library's copy is the faster on some machines, and a plain kernel on others.
    double const seconds = std::min(
        median_seconds([&] { Kokkos::deep_copy(Exec(), copy.to, copy.from); }),
        median_seconds([&] { Kokkos::parallel_for("copy", Kokkos::RangePolicy<Exec>(0, count), copy); }));
    return 2 * static_cast<double>(count * sizeof(Pair)) / seconds;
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
