// Prints what the in situ examples in C and Fortran must print, from C++ and from one block on one rank.

#include <isoblock/runtime.hpp>

#include <algorithm>
#include <cinttypes>
#include <cmath>
#include <cstdio>

int main() {
  namespace rt = isoblock::runtime;
  rt::Session const session;
  constexpr std::int64_t n = 32;
  rt::Axis const corners{n + 1, 0, 1.0 / n};
  rt::BlockLayout layout;
  layout.boundaries[0] = isoblock::Boundary::periodic;
  rt::Domain const domain({}, {corners, corners, corners}, {{{}, {n, n, n}}}, layout);
  rt::Extractor extractor;
  rt::Options options;
  options.edges = true;
  auto const square = [](double x) { return x * x; };
  for (int step = 0; step < 4; ++step) {
    // Every number here is exact, so no compiler can round it otherwise.
    std::vector<double> phi;
    for (double z = 0.5 / n; z < 1; z += 1.0 / n) {
      for (double y = 0.5 / n; y < 1; y += 1.0 / n) {
        for (double x = 0.5 / n; x < 1; x += 1.0 / n) {
          auto const droplet = [&](rt::Point const& centre, double radius) {
            return square(std::remainder(x - centre[0], 1)) + square(y - centre[1]) + square(z - centre[2]) -
                   square(radius);
          };
          phi.push_back(std::min(droplet({0.5 + step / 8.0, 0.375, 0.5}, 0.25),
                                 droplet({0.5 - step / 8.0, 0.8125, 0.375}, 0.125)));
        }
      }
    }
    rt::Field const field{
        isoblock::io::Number::float64, rt::Space::host, {{phi.data(), {n, n, n}, {1, n, n * n}}}};
    rt::Mesh const mesh = extractor.extract(domain, field, {0}, options);
    std::printf("step %d: %" PRId64 " droplets, volume %.4e, fingerprint 0x%016" PRIx64 "\n", step,
                rt::Components(mesh, domain).count(), extractor.measure(domain, field, 0).volume,
                rt::fingerprint(mesh));
  }
}
