// Cell-centred doubles in many blocks with two ghost layers, against the same samples in one array.

#include "../examples/fields/gyroid.hpp"
#include "../examples/fields/tori.hpp"
#include "timing.hpp"

#include <isoblock/blocks.hpp>
#include <isoblock/measure.hpp>

#include <random>

namespace isoblock::perf {
namespace {

constexpr std::int64_t cells = on_device ? 512 : 256;
constexpr int ghosts = 2;

using Whole = Kokkos::View<double***, Kokkos::LayoutLeft>;
using Split = Kokkos::View<double****, Kokkos::LayoutRight>;

/// Blocks go in Morton order, as a simulation's do.
KOKKOS_INLINE_FUNCTION Index<3> corner_of(std::int64_t block, std::int64_t width) {
  Index<3> corner{};
  for (int bit = 0; block >> bit != 0; ++bit) corner[bit % 3] += (block >> bit & 1) * (width << bit / 3);
  return corner;
}

struct FillBlocks {
  Whole whole;
  Split split;

  KOKKOS_FUNCTION void operator()(std::int64_t n) const {
    auto const padded = static_cast<std::int64_t>(split.extent(1));
    Index<3> at = corner_of(n / (padded * padded * padded), padded - std::int64_t{2} * ghosts);
    std::int64_t rest = n;
    for (int a = 0; a < 3; ++a, rest /= padded) at[a] = (at[a] + rest % padded - ghosts + cells) % cells;
    split.data()[n] = whole(at[0], at[1], at[2]);
  }
};

template <class Domain, class Field>
void time_domain(benchmark::State& state, Domain const& domain, Field const& field, bool measures_only) {
  Extractor<3> extractor;
  if (!measures_only) {
    return time_extraction(
        state, extractor, [&] { return extractor.extract(domain, field, 0.0); },
        sizeof(double) * cells * cells * cells);
  }
  auto const call = [&] { state.counters["area"] = measure(extractor, domain, field, 0.0).area; };
  time_calls(state, call);
  report_passes(state, extractor, call);
}

/// A `width` of 0 is one array.
void blocks(benchmark::State& state, bool dense, std::int64_t width, bool measures_only) {
  Grid<3> const centres = dense ? workloads::gyroid_grid(cells - 1) : workloads::tori_grid(cells - 1);
  Whole const whole = dense ? sample(Exec(), centres, workloads::gyroid_field<double>())
                            : sample(Exec(), centres, workloads::tori_field<double>());
  if (width == 0)
    return time_domain(state, Grid<3>({cells, cells, cells}), samples(whole, axes::xyz), measures_only);

  std::vector<Block<3>> boxes(cells / width * cells / width * cells / width);
  for (std::size_t n = 0; n < boxes.size(); ++n) {
    boxes[n] = {corner_of(static_cast<std::int64_t>(n), width), {width, width, width}};
  }
  std::int64_t const padded = width + std::int64_t{2} * ghosts;
  Split const split("blocks", boxes.size(), padded, padded, padded);
  Kokkos::parallel_for(
      "fill",
      Kokkos::RangePolicy<Kokkos::IndexType<std::int64_t>>(0, static_cast<std::int64_t>(split.size())),
      FillBlocks{whole, split});
  Kokkos::Timer const timer;
  Blocks<3> const domain(Grid<3>({cells + 1, cells + 1, cells + 1}), boxes,
                         {Centring::cell, ghosts, {Boundary::open, Boundary::open, Boundary::open}});
  state.counters["setup_ms"] = 1e3 * timer.seconds();
  time_domain(state, domain, block_samples(split, axes::zyx, ghosts), measures_only);
}

/// Making `Blocks` of `count` cubed, which needs no samples.
void making(benchmark::State& state, std::int64_t count, bool shuffled) {
  constexpr std::int64_t width = 32;
  std::vector<Block<3>> boxes;
  for (std::int64_t n = 0; n < count * count * count; ++n)
    boxes.push_back(
        {{n % count * width, n / count % count * width, n / count / count * width}, {width, width, width}});
  if (shuffled) std::shuffle(boxes.begin(), boxes.end(), std::mt19937(1));
  Grid<3> const nodes({count * width + 1, count * width + 1, count * width + 1});
  double const ms = time_calls(state, [&] { Blocks<3> const domain(nodes, boxes); });
  state.counters["ns_a_block"] = 1e6 * ms / static_cast<double>(boxes.size());
}

bool const blocks_registered = [] {
  for (bool const shuffled : {false, true}) {
    for (std::int64_t const count : {16, 74}) {
      add_benchmark(std::string("making_blocks/") + (shuffled ? "shuffled/" : "ordered/") +
                        std::to_string(count * count * count),
                    [=](benchmark::State& state) { making(state, count, shuffled); });
    }
  }
  for (bool const dense : {false, true}) {
    for (bool const measures_only : {false, true}) {
      for (std::int64_t const width : {0, 32, 16}) {
        std::string const name = std::string("blocks/") + (dense ? "gyroid/" : "tori/") +
                                 (measures_only ? "measures/" : "mesh/") +
                                 (width == 0 ? "one_array" : std::to_string(width));
        add_benchmark(name, [=](benchmark::State& state) { blocks(state, dense, width, measures_only); });
      }
    }
  }
  return true;
}();

}  // namespace
}  // namespace isoblock::perf
