// The manual's examples of embedding and of memory, on the distance from the centre of a cube.

#include "first_call.hpp"
#include "pool.hpp"

#include <isoblock/host_staging.hpp>
#include <isoblock/streamed.hpp>
#include <isoblock/tuning.hpp>

#include <cstdio>
#include <filesystem>

namespace iso = isoblock;

namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Field = Kokkos::View<double***>;

struct Distance {
  KOKKOS_FUNCTION double operator()(double x, double y, double z) const {
    return Kokkos::hypot(x - 1, y - 1, z - 1);
  }
};

struct Height {
  KOKKOS_FUNCTION float operator()(iso::Vertex<3> const& vertex) const {
    return static_cast<float>(vertex.position[2]);
  }
};

bool attributes_and_levels(Exec const& exec, iso::Grid<3> const& grid, Field const& phi,
                           Field const& temperature) {
  iso::Extractor<3> extractor(exec);
  iso::Options options;
  options.inside = iso::Inside::above;
  options.edges = true;
  auto const mesh =
      extractor.extract(grid, iso::samples(phi, iso::axes::zyx), {0.25, 0.5}, options, iso::normals(),
                        iso::interpolated("temperature", iso::samples(temperature, iso::axes::zyx)),
                        iso::property("height", Height{}));
  Kokkos::View<double*> const at_vertices = mesh.attribute<double>("temperature");
  iso::Range const second_level = mesh.levels[1].simplices;

  return second_level.size() > 3 * second_level.begin && at_vertices.size() == mesh.edge_ids.size();
}

bool own_memory(Exec const& exec, iso::Grid<3> const& grid, Field const& phi) {
  auto const field = iso::samples(phi, iso::axes::zyx);

  CountingPool pool;
  iso::Extractor<3> extractor(exec, pool);

  auto const sizes = extractor.count(grid, field, 0.5);
  Kokkos::View<float* [3], Kokkos::LayoutRight> const vertices("vertices", sizes[0].vertices.size());
  extractor.output(iso::Output::vertices).use(vertices);
  extractor.output(iso::Output::simplices).set_growth(iso::Growth::fixed).reserve(sizes[0].simplices.size());

  auto pending = extractor.extract_async(grid, field, 0.5);
  // Other host work goes here.
  auto const mesh = pending.wait();

  iso::HostStaging<> staging;
  auto const on_host = staging.copy(exec, mesh);

  iso::tune(
      extractor, [&] { extractor.extract(grid, field, 0.5); }, iso::Effort::quick, "isoblock.tuning");

  return mesh.vertices.data() == vertices.data() && on_host.vertex_count() == sizes[0].vertices.size() &&
         pool.bytes_in_use == extractor.statistics().bytes_held;
}

bool from_the_host(Exec const& exec, iso::Grid<3> const& grid, Field const& phi) {
  auto const host_phi = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), phi);
  iso::Extractor<3> extractor(exec);

  auto const copier = Kokkos::Experimental::partition_space(exec, std::vector<int>{1})[0];
  extractor.set_scratch_limit(std::size_t{256} << 20);
  auto const mesh =
      extractor.extract(grid, iso::streamed(iso::samples(host_phi, iso::axes::zyx), copier), 0.5);

  return mesh.simplex_count() == 2 * mesh.vertex_count() - 4;
}

}  // namespace

int main(int argc, char** argv) try {
  Kokkos::ScopeGuard const kokkos(argc, argv);
  Exec const exec;
  auto const grid = iso::Grid<3>::spanning({41, 41, 41}, {0, 0, 0}, {2, 2, 2});
  Field const phi("phi", 41, 41, 41);
  Kokkos::deep_copy(phi, iso::sample(exec, grid, iso::analytic(Distance{})));

  write_interface(phi, grid.extents(), 0.05);
  bool const all_well = std::filesystem::file_size("interface.vtp") > 10000 &&
                        attributes_and_levels(exec, grid, phi, phi) && own_memory(exec, grid, phi) &&
                        from_the_host(exec, grid, phi);
  std::puts(all_well ? "wrote interface.vtp" : "a result is wrong");
  return all_well ? 0 : 1;
} catch (std::exception const& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
