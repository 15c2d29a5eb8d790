#include "editing_tests.hpp"
#include "periodic_tests.hpp"
#include "pool.hpp"
#include "reference.hpp"
#include "stitched_tests.hpp"

#include <checks/hand_mesh.hpp>
#include <isoblock/domain/curved_grids.hpp>

#include <cstdlib>
#include <fstream>

namespace scenes {
namespace {

using isoblock::find_components;
using isoblock::host_table;

TEST(Components, MatchAFloodFillOnNoise) {
  for (unsigned seed = 0; seed < 16; ++seed) {
    SCOPED_TRACE(seed);
    double const missing = seed % 3 == 1 ? 0.06 : 0;
    int const steps = seed % 4 == 3 ? 10 : 0;
    Scene<3> solid = noise<3>({11, 7, 9}, seed, missing, steps);
    solid.periodic = {(seed & 1U) != 0, (seed & 2U) != 0, (seed & 4U) != 0};
    solid.levels = seed < 8 ? std::vector{0.2} : std::vector{0.1, 0.3, 0.9};
    solid.spacing = {0.5, seed % 5 == 2 ? -1.0 : 1.0, 2};
    expect_reference(solid);
    Scene<2> flat = noise<2>({37, 8}, seed, missing, steps);
    flat.periodic = {(seed & 1U) != 0, (seed & 2U) != 0};
    flat.levels = {0.3, 0.6};
    expect_reference(flat);
  }
}

// It is made before Kokkos starts, and goes after it has ended. The program would abort.
isoblock::ComponentFinder<3> global_finder;

TEST(Components, StayWhileTheyAreHeldAndTheirFinderMayBeGlobal) {
  auto const large = global_finder.find(ball(5).mesh());
  auto const expected = bits_of(host_table(Exec(), large));
  EXPECT_EQ(global_finder.find(ball(3).mesh()).count(), 1);
  EXPECT_EQ(bits_of(host_table(Exec(), large)), expected);
}

TEST(Components, KnowTheirShapes) {
  Component<3> const sphere = table_of(ball(9)).at(0);
  EXPECT_NEAR(sphere.area / (4 * pi * 81), 1, 0.005);
  EXPECT_NEAR(sphere.volume / (4 * pi * 243), 1, 0.01);
  for (int a = 0; a < 3; ++a) {
    EXPECT_NEAR(sphere.centroid[a], 0, 1e-3);
    EXPECT_NEAR(sphere.lower[a], -9, 0.02);
    EXPECT_NEAR(sphere.upper[a], 9, 0.02);
  }
  EXPECT_EQ(sphere.euler_number, 2);
  EXPECT_EQ(table_of(torus(7, 3)).at(0).euler_number, 0);

  Scene<3> hollow = ball(7);
  hollow.field = [solid = hollow.field](Point<3> const& p) { return std::abs(solid(p) + 1.5) - 1.5; };
  auto const shells = by_id(table_of(hollow));
  ASSERT_EQ(shells.size(), 2U);
  EXPECT_NEAR(shells[1].volume / shells[0].volume, -64.0 / 343, 0.01);
}

TEST(Components, StayAccurateForASpeckFarFromTheOrigin) {
  hand::Shape<3> shape = hand::octahedron();
  double const size = 0x1p-20;
  for (auto& point : shape.points)
    point = {0x1p20 + size * point[0], size * point[1], -0x1p20 + 1024 * point[2]};
  hand::Shape<3> const giant = hand::octahedron();
  for (auto const& point : giant.points)
    shape.points.push_back({1e9 * point[0], 1e9 * point[1], 1e9 * point[2]});
  for (auto const& cell : giant.cells) shape.cells.push_back({cell[0] + 6, cell[1] + 6, cell[2] + 6});
  auto const table = host_table(Exec(), find_components(Exec(), shape.mesh()));
  EXPECT_DOUBLE_EQ(table.at(0).volume, 4.0 / 3 * size * size * 1024);
  EXPECT_DOUBLE_EQ(table[0].centroid[0], 0x1p20);
  EXPECT_NEAR(table[0].area / (4 * std::sqrt(2.0) * size * 1024), 1, 1e-14);
  EXPECT_NEAR(table.at(1).volume / 1e27, 4.0 / 3, 1e-14);
}

TEST(Components, CountADropletAcrossSeamsOnce) {
  auto const at = [](Point<3> const& centre) {
    Scene<3> scene{{12, 14, 16}, [=](Point<3> const& p) { return distance<3>(p, centre, {12, 14, 16}) - 4; }};
    scene.periodic = {true, true, true};
    return scene;
  };
  Component<3> const whole = table_of(at({6.2, 7.3, 8.4})).at(0);
  Scene<3> const cornered = at({11.2, 1.3, 15.4});
  EXPECT_EQ(find_components(Exec(), cornered.mesh()).count(), 8);
  auto const table = table_of(cornered);
  ASSERT_EQ(table.size(), 1U);
  EXPECT_NEAR(table[0].volume, whole.volume, 1e-11);
  EXPECT_EQ(std::tie(table[0].vertex_count, table[0].euler_number, table[0].closed),
            std::tie(whole.vertex_count, whole.euler_number, whole.closed));
  Point<3> const moved{5, -6, 7};
  for (int a = 0; a < 3; ++a) {
    EXPECT_NEAR(table[0].centroid[a], whole.centroid[a] + moved[a], 1e-12);
    EXPECT_NEAR(table[0].lower[a], whole.lower[a] + moved[a], 1e-12);
  }
}

TEST(Components, RecogniseSheetsAndTubesThatWrap) {
  Scene<3> film{{8, 6, 12},
                [](Point<3> const& p) { return std::abs(p[2] - 6 - std::sin(p[0] * pi / 4)) - 2.2; }};
  film.periodic = {true, true, true};
  auto const sheets = table_of(film);
  ASSERT_EQ(sheets.size(), 2U);
  for (Component<3> const& sheet : sheets) {
    EXPECT_TRUE(sheet.closed && sheet.wraps[0] && sheet.wraps[1] && !sheet.wraps[2] &&
                std::isnan(sheet.volume));
    EXPECT_EQ(sheet.euler_number, 0);
  }
  Scene<2> const disc{{12, 12}, [](Point<2> const& p) { return distance<2>(p, {6.2, 6.1}) - 4; }};
  Component<2> const section = table_of(disc).at(0);
  for (int axis = 0; axis < 3; ++axis) {
    int const u = (axis + 1) % 3;
    int const v = (axis + 2) % 3;
    Scene<3> jet{{12, 12, 12}, [=](Point<3> const& p) {
                   return distance<2>({p[u], p[v]}, {2.2, 10.1}, {12, 12}) - 4;
                 }};
    jet.periodic = {true, true, true};
    Component<3> const tube = table_of(jet).at(0);
    EXPECT_TRUE(tube.wraps[axis] && !tube.wraps[u] && !tube.wraps[v]);
    EXPECT_NEAR(tube.volume, 12 * section.volume, 1e-10);
    EXPECT_NEAR(tube.centroid[u], section.centroid[0] - 4, 1e-12);
    EXPECT_NEAR(tube.centroid[v], section.centroid[1] + 4, 1e-12);
  }
}

TEST(Components, CloseAroundAPeriodicAngle) {
  Scene<2> scene{{4, 64}, [](Point<2> const& p) { return p[0] - 2; }, {false, true}};
  scene.spacing = {1, 2 * pi / 64};
  hand::Shape<2> ring;
  auto const mesh = scene.mesh();
  auto const points = values(mesh.vertices);
  auto const corners = values(mesh.simplices);
  for (std::size_t n = 0; n < points.size(); n += 2) {
    ring.points.push_back({points[n] * std::cos(points[n + 1]), points[n] * std::sin(points[n + 1])});
  }
  for (std::size_t n = 0; n < corners.size(); n += 2) ring.cells.push_back({corners[n], corners[n + 1]});
  ring.edge_ids = values(mesh.edge_ids);
  auto const polar = [&scene] {
    auto const flat = scene.domain();
    return isoblock::Blocks(mapped(Exec(), flat.nodes(), isoblock::Cylindrical{}), flat.blocks(),
                            flat.layout());
  };
  Component<2> const circle = host_table(Exec(), find_components(Exec(), ring.mesh(), polar())).at(0);
  EXPECT_TRUE(circle.closed && !circle.wraps[1]);
  EXPECT_NEAR(circle.volume, 128 * std::sin(pi / 32), 1e-12);
  scene.spacing[1] /= 4;
  EXPECT_THROW(find_components(Exec(), ring.mesh(), polar()), std::invalid_argument);
}

TEST(Components, HaveTheSameBitsInAnyOrderAndOnAnyBackEnd) {
  Scene<3> scene = noise<3>({40, 36, 12}, 7, 0.002);
  scene.periodic = {true, true, true};
  scene.levels = {0.25};
  scene.origin = {1e3, -0.1, 0};
  scene.spacing = {0.1, 0.3, 0.7};
  auto const mesh = scene.mesh();
  isoblock::ComponentFinder<3> finder;
  auto const first = host_table(Exec(), finder.find(mesh, scene.domain()));
  ASSERT_GT(first.size(), 100U);
  EXPECT_EQ(finder.find(ball(3).mesh()).count(), 1);
  for (int run = 0; run < 5; ++run)
    EXPECT_EQ(bits_of(host_table(Exec(), finder.find(mesh, scene.domain()))), bits_of(first));

  auto const split = scene.mesh({{{13, 0, 0}, {27, 36, 12}}, {{0, 0, 0}, {13, 36, 12}}});
  EXPECT_EQ(bits_of(by_id(host_table(Exec(), finder.find(split, scene.domain())))), bits_of(by_id(first)));
  Kokkos::DefaultHostExecutionSpace const host;
  auto const on_host = find_components(host, isoblock::to_host(Exec(), mesh), scene.domain());
  EXPECT_EQ(bits_of(host_table(host, on_host)), bits_of(first));
}

TEST(Components, AllocateNothingWhenWarm) {
  Scene<3> scene = noise<3>({9, 9, 9}, 1);
  scene.levels = {0.2, 0.4};
  scene.periodic[0] = true;
  auto const mesh = scene.mesh();
  auto const domain = scene.domain();
  isoblock::ComponentFinder<3> finder;
  static int allocations = 0;
  Kokkos::Tools::Experimental::set_allocate_data_callback(
      [](Kokkos_Profiling_SpaceHandle, char const*, void const*, std::uint64_t) { ++allocations; });
  finder.find(mesh, domain);
  int const cold = std::exchange(allocations, 0);
  finder.find(mesh, domain);
  Kokkos::Tools::Experimental::set_allocate_data_callback(nullptr);
  EXPECT_GT(cold, 0);
  EXPECT_EQ(allocations, 0);
}

TEST(Components, TakeTheirMemoryFromAResource) {
  Scene<2> scene = noise<2>({19, 16}, 1, 0, 4);
  scene.levels = {0.25, 0.5};
  scene.periodic[0] = true;
  auto const mesh = scene.mesh();
  auto const plain = find_components(Exec(), mesh, scene.domain());
  isoblock::SizeRange const range{0.5};
  Pool pool;
  Mesh<2> kept;
  Mesh<2> merged;
  {
    isoblock::ComponentFinder<2> finder(Exec(), pool);
    isoblock::ComponentSet<2> found;
    Labels const bypassed = Pool::bypassed_by([&] {
      found = finder.find(mesh, scene.domain());
      kept = isoblock::keep_components(Exec(), mesh, found, range, pool);
      merged = isoblock::merge_coincident(Exec(), mesh, pool);
      isoblock::component_means(Exec(), mesh, found, mesh.weights, pool);
      isoblock::join_segments(Exec(), mesh, pool);
    });
    EXPECT_EQ(bypassed, (Labels{"isoblock::components::means", "isoblock::polylines::vertices",
                                "isoblock::polylines::offsets", "isoblock::polylines::closed"}));
    EXPECT_EQ(bits_of(host_table(Exec(), found)), bits_of(host_table(Exec(), plain)));
    EXPECT_EQ(values(found.labels), values(plain.labels));
  }
  EXPECT_EQ(records_of(kept), records_of(isoblock::keep_components(Exec(), mesh, plain, range)));
  EXPECT_EQ(records_of(merged), records_of(isoblock::merge_coincident(Exec(), mesh)));
  EXPECT_GT(pool.bytes_in_use, 0U);
  kept = merged = {};
  EXPECT_EQ(pool.bytes_in_use, 0U);
}

TEST(Components, AverageVertexFieldsByArea) {
  hand::Shape<2> shape = hand::rectangle();
  shape.points.insert(shape.points.end(), {{9, 9}, {9, 9}, {20, 0}, {21, 0}});
  shape.cells.insert(shape.cells.end(), {{4, 5}, {5, 4}, {6, 7}});
  auto const mesh = shape.mesh();
  auto const components = find_components(Exec(), mesh);
  using Field = Kokkos::View<double*, Exec::memory_space>;
  auto const field = hand::upload<Field>({1e12 + 14, 1e12, 1e12, 1e12, 3, 5, 1, HUGE_VAL}, 8);
  auto const means = values(isoblock::component_means(Exec(), mesh, components, field));
  EXPECT_EQ(means.at(0), 1e12 + 3.5);
  EXPECT_EQ(means.at(1), 4);
  EXPECT_TRUE(std::isnan(means.at(2)));
  EXPECT_THROW(isoblock::component_means(Exec(), mesh, components, Field("short", 7)), std::invalid_argument);

  Scene<3> scene = noise<3>({12, 9, 8}, 3, 0.1);
  scene.levels = {0.3};
  auto const solid = scene.mesh();
  auto const parts = find_components(Exec(), solid);
  auto const table = host_table(Exec(), parts);
  auto const xs = values(isoblock::component_means(Exec(), solid, parts, solid.attribute<float>("x")));
  ASSERT_GT(table.size(), 10U);
  for (std::size_t row = 0; row < table.size(); ++row) {
    EXPECT_NEAR(xs[row], table[row].centroid[0], table[row].closed ? 1 : 1e-6);
  }
}

TEST(Components, WorkAsTheManualShows) {
  Scene<3> const scene{{20, 10, 10}, [](Point<3> const& p) {
                         return std::min(distance<3>(p, {5, 5, 5}) - 4, distance<3>(p, {15, 5, 5}) - 2);
                       }};
  Exec const exec;
  Mesh<3> const mesh = scene.mesh();
  auto const domain = scene.domain();

  auto const droplets = isoblock::find_components(exec, mesh, domain);
  double liquid = 0;
  for (auto const& droplet : isoblock::host_table(exec, droplets)) {
    if (droplet.closed) liquid += droplet.volume;
  }
  auto const mean_x = isoblock::component_means(exec, mesh, droplets, mesh.attribute<float>("x"));
  auto const large = isoblock::keep_components(exec, mesh, droplets, {/*min_volume=*/100});

  EXPECT_NEAR(liquid / (96 * pi), 1, 0.06);
  EXPECT_NEAR(values(mean_x).at(0) + values(mean_x).at(1), 20, 0.05);
  EXPECT_NEAR(host_table(exec, find_components(exec, large)).at(0).centroid[0], 5, 0.01);
  EXPECT_EQ(large.simplex_count(), 2 * large.vertex_count() - 4);
}

TEST(Components, TakeEmptyMeshesAndRefuseBrokenOnes) {
  EXPECT_EQ(find_components(Exec(), Mesh<3>{}).count(), 0);
  hand::Shape<3> shape = hand::octahedron();
  Scene<3> scene = ball(2);
  scene.periodic[1] = true;
  EXPECT_THROW(find_components(Exec(), shape.mesh(), scene.domain()), std::invalid_argument);
  shape.points[0][1] = std::nan("");
  shape.points.push_back({1, 2, 3});
  auto const table = host_table(Exec(), find_components(Exec(), shape.mesh()));
  EXPECT_TRUE(std::isnan(table.at(0).area) && table[0].euler_number == 2);
  EXPECT_TRUE(table.at(1).area == 0 && !table[1].closed && table[1].centroid[2] == 3);
  for (int const missing : {-1, 7}) {
    shape.cells[3][1] = missing;
    EXPECT_THROW(find_components(Exec(), shape.mesh()), std::invalid_argument);
    EXPECT_THROW(isoblock::merge_coincident(Exec(), shape.mesh()), std::invalid_argument);
  }
}

TEST(Components, MatchAFloodFillOnTurbulence) {
  char const* const folder = std::getenv("ISOBLOCK_DATA_DIR");
  if (folder == nullptr) GTEST_SKIP() << "ISOBLOCK_DATA_DIR is not set";
  std::vector<float> samples(std::size_t{91} * 91 * 91);
  std::ifstream file(std::string(folder) + "/sperr_wmag_91x91x91_float32.raw", std::ios::binary);
  ASSERT_TRUE(
      file.read(reinterpret_cast<char*>(samples.data()), static_cast<std::streamsize>(4 * samples.size())));
  auto const whole = [](double x) { return static_cast<std::size_t>(x); };
  Scene<3> scene{{91, 91, 91}, [&](Point<3> const& p) {
                   return samples[(whole(p[2]) * 91 + whole(p[1])) * 91 + whole(p[0])];
                 }};
  scene.levels = {40};
  auto const mesh = scene.mesh();
  EXPECT_EQ(mesh.vertex_count(), 102589);
  EXPECT_EQ(values(find_components(Exec(), mesh).labels), Reference<3>(mesh).labels);
}

}  // namespace
}  // namespace scenes
