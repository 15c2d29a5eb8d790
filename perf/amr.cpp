// A gyroid on a periodic cube whose blocks are refined round a sphere, with open and with stitched seams.

#include "timing.hpp"

#include <isoblock/blocks.hpp>
#include <isoblock/checks.hpp>
#include <isoblock/components.hpp>
#include <isoblock/extract/mesh_copy.hpp>
#include <isoblock/measure.hpp>

#include <map>

namespace isoblock::perf {
namespace {

constexpr int ghosts = 2;
constexpr double level = 0.1;
constexpr std::int64_t root_blocks = 4;  ///< Along each axis.

/// Whether the sphere of radius 0.3 about the unit cube's centre passes through a block.
bool is_cut(Block<3> const& block, std::int64_t roots) {
  auto const cells = static_cast<double>(roots * block.cells[0] << block.level);
  double nearest = 0;
  double farthest = 0;
  for (int a = 0; a < 3; ++a) {
    double const low = static_cast<double>(block.lower[a]) / cells - 0.5;
    double const high = low + static_cast<double>(block.cells[a]) / cells;
    nearest += std::pow(std::clamp(0.0, low, high), 2);
    farthest += std::pow(std::max(-low, high), 2);
  }
  return nearest < 0.09 && farthest > 0.09;
}

/// Blocks of one size that are split, down to the level `finest`, wherever the sphere cuts them.
struct RefinedCube {
  std::int64_t roots;
  int finest;
  std::vector<Block<3>> blocks;

  RefinedCube(std::int64_t width, std::int64_t roots_along_axis, int finest_level)
      : roots(roots_along_axis), finest(finest_level) {
    for (std::int64_t n = 0; n < roots * roots * roots; ++n)
      add({{n % roots * width, n / roots % roots * width, n / roots / roots * width},
           {width, width, width},
           0});
  }

  /// Adds the leaves under `block`, in Morton order as a simulation has them.
  void add(Block<3> const& block) {  // NOLINT(misc-no-recursion): as deep as there are levels
    if (block.level == finest || !is_cut(block, roots)) return blocks.push_back(block);
    for (int child = 0; child < 8; ++child) {
      Block<3> finer{{}, block.cells, block.level + 1};
      for (int a = 0; a < 3; ++a) finer.lower[a] = 2 * block.lower[a] + (child >> a & 1) * block.cells[a];
      add(finer);
    }
  }

  [[nodiscard]] Blocks<3> domain(Seams seams) const {
    std::int64_t const nodes = roots * blocks[0].cells[0] + 1;
    return {Grid<3>::spanning({nodes, nodes, nodes}, {0, 0, 0}, {1, 1, 1}),
            blocks,
            {Centring::cell, ghosts, {Boundary::periodic, Boundary::periodic, Boundary::periodic}, 2, seams}};
  }
};

using Split = Kokkos::View<double****, Kokkos::LayoutRight>;

/// Fills one row of samples along x.
struct FillGyroid {
  Kokkos::View<Block<3>*> blocks;
  Split split;

  KOKKOS_FUNCTION void operator()(int row) const {
    int const padded = static_cast<int>(split.extent(1));
    Block<3> const block = blocks(row / padded / padded);
    double const step =
        16 * 3.141592653589793 / static_cast<double>(root_blocks * block.cells[0] << block.level);
    double const y = step * (static_cast<double>(block.lower[1] + row % padded - ghosts) + 0.5);
    double const z = step * (static_cast<double>(block.lower[2] + row / padded % padded - ghosts) + 0.5);
    for (int i = 0; i < padded; ++i) {
      double const x = step * (static_cast<double>(block.lower[0] + i - ghosts) + 0.5);
      split.data()[std::int64_t{row} * padded + i] =
          Kokkos::sin(x) * Kokkos::cos(y) + Kokkos::sin(y) * Kokkos::cos(z) + Kokkos::sin(z) * Kokkos::cos(x);
    }
  }
};

Split gyroid_on(std::vector<Block<3>> const& blocks) {
  std::size_t const padded = blocks[0].cells[0] + std::int64_t{2} * ghosts;
  FillGyroid const fill{Kokkos::View<Block<3>*>("blocks", blocks.size()),
                        Split("gyroid", blocks.size(), padded, padded, padded)};
  Kokkos::deep_copy(fill.blocks,
                    Kokkos::View<Block<3> const*, Kokkos::HostSpace>(blocks.data(), blocks.size()));
  Kokkos::parallel_for("fill", blocks.size() * padded * padded, fill);
  return fill.split;
}

/// Each periodic copy of a vertex is counted once.
double folded_vertices(Extractor<3>::mesh_type const& mesh, Lattice<3> const& lattice) {
  auto const ids = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), mesh.edge_ids);
  return static_cast<double>(std::count_if(ids.data(), ids.data() + ids.size(),
                                           [&](std::int64_t id) { return lattice.fold(id) == id; }));
}

void extraction(benchmark::State& state, std::int64_t width, Seams seams, bool measures_only) {
  Blocks<3> const domain = RefinedCube(width, root_blocks, 3).domain(seams);
  auto const& blocks = domain.blocks();
  auto const field = block_samples(gyroid_on(blocks), axes::zyx, ghosts);
  Extractor<3> extractor;
  if (measures_only) {
    auto const call = [&] {
      auto const measures = measure(extractor, domain, field, level);
      state.counters["area"] = measures.area;
      state.counters["volume"] = measures.volume;
    };
    time_calls(state, call);
    return report_passes(state, extractor, call);
  }
  time_extraction(
      state, extractor, [&] { return extractor.extract(domain, field, level); },
      static_cast<double>(sizeof(double) * blocks.size() * width * width * width));
  auto const mesh = extractor.extract(domain, field, level, Options{Inside::below, true, false});
  state.counters["folded_vertices"] = folded_vertices(mesh, domain.lattice());
  state.counters["area"] = mesh_measure(Exec(), mesh);
}

/// What a simulation pays on the host after each regrid.
void making_blocks(benchmark::State& state, RefinedCube const& cube, Seams seams) {
  double const median_ms = time_calls(state, [&] { benchmark::DoNotOptimize(cube.domain(seams)); });
  state.counters["blocks"] = static_cast<double>(cube.blocks.size());
  state.counters["us_per_block"] = 1e3 * median_ms / static_cast<double>(cube.blocks.size());
}

/// All that a simulation does after a regrid, with the median time of each part.
void in_situ_step(benchmark::State& state, std::int64_t width) {
  RefinedCube const cube(width, root_blocks, 3);
  auto const field = block_samples(gyroid_on(cube.blocks), axes::zyx, ghosts);
  Extractor<3> extractor;
  ComponentFinder<3> finder{Exec()};
  std::map<std::string, std::vector<double>> seconds;
  time_calls(state, [&] {
    std::optional<Blocks<3>> domain;
    Extractor<3>::mesh_type mesh;
    auto const part = [&](char const* name, auto const& work) { seconds[name].push_back(seconds_of(work)); };
    part("domain_ms", [&] { domain = cube.domain(Seams::stitched); });
    part("mesh_ms", [&] {
      mesh = extractor.extract(*domain, field, level, Options{Inside::below, true}, normals());
    });
    part("measures_ms", [&] { state.counters["area"] = measure(extractor, *domain, field, level).area; });
    part("components_ms",
         [&] { state.counters["components"] = static_cast<double>(finder.find(mesh, *domain).count()); });
    part("copy_ms", [&] { benchmark::DoNotOptimize(to_host(Exec(), mesh)); });
  });
  for (auto const& [name, times] : seconds) state.counters[name] = 1e3 * median(times);
}

bool const registered = [] {
  for (std::int64_t const width : {32, 16}) {
    add_benchmark("amr/step/" + std::to_string(width),
                  [=](benchmark::State& state) { in_situ_step(state, width); });
    for (Seams const seams : {Seams::open, Seams::stitched}) {
      std::string const kind = std::to_string(width) + (seams == Seams::open ? "/open" : "/stitched");
      add_benchmark("amr/mesh/" + kind,
                    [=](benchmark::State& state) { extraction(state, width, seams, false); });
      add_benchmark("amr/measures/" + kind,
                    [=](benchmark::State& state) { extraction(state, width, seams, true); });
      add_benchmark("amr/blocks/" + kind, [=](benchmark::State& state) {
        making_blocks(state, {width, root_blocks, 3}, seams);
      });
      add_benchmark("amr/400000_blocks/" + kind, [=](benchmark::State& state) {
        making_blocks(state, {width, 5, 6}, seams);
      });
    }
  }
  return true;
}();

}  // namespace
}  // namespace isoblock::perf
