// The roots of sin(lgamma x) on 2^26 cells, checked against bisection.

#include "../fields/gamma.hpp"

#include <cstdio>

namespace workloads = isoblock::workloads;

/// The root between two points at which the field has different signs, or NaN.
double bisect(double lower, double upper) {
  auto const is_inside = [](double x) { return std::sin(std::lgamma(x)) <= 0; };
  if (is_inside(lower) == is_inside(upper)) return std::nan("");
  for (int step = 0; step < 60; ++step) {
    double const middle = (lower + upper) / 2;
    (is_inside(middle) == is_inside(lower) ? lower : upper) = middle;
  }
  return lower;
}

int main(int argc, char** argv) {
  Kokkos::ScopeGuard const kokkos(argc, argv);
  Kokkos::DefaultExecutionSpace const exec;

  auto const field = isoblock::pruned(workloads::gamma_field(), workloads::gamma_predicate());
  auto const roots =
      isoblock::to_host(exec, isoblock::extract<double>(exec, workloads::gamma_grid(1 << 26), field, 0.0));

  int wrong = 0;
  for (std::int64_t n = 0; n < roots.vertex_count(); ++n) {
    double const root = roots.vertices(n, 0);
    if (!(std::abs(root - bisect(root - 1e-3, root + 1e-3)) < 1e-10)) ++wrong;
  }
  std::printf("%zu roots, of which %d differ from bisection's\n", roots.vertices.extent(0), wrong);
  return roots.vertex_count() == 117 && wrong == 0 ? 0 : 1;
}
