// The refined cube, with open and with stitched seams.

#include "refined_cube.hpp"
#include "timing.hpp"

#include <isoblock/checks.hpp>
#include <isoblock/components.hpp>
#include <isoblock/extract/mesh_copy.hpp>
#include <isoblock/measure.hpp>

#include <map>

namespace isoblock::perf {
namespace {

constexpr double level = 0.1;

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
  double const median_ms = time_calls(state, [&] {
    // Stitched levels are planned only when a call first needs that.
    Blocks<3> const domain = cube.domain(seams);
    benchmark::DoNotOptimize(detail::DomainAccess<Blocks<3>>::layout(domain, detail::Order<3>::fastest(0)));
  });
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

bool const amr_registered = [] {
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
