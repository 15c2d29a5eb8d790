// Stitched meshes in 3D: random hierarchies against the oracle, and cases whose figures are known.

#include "../core/tool_events.hpp"
#include "mesh_trials.hpp"

namespace isoblock::testing {

template HostMesh<3> mesh_of(Exact<3>&, Inputs<3> const&, std::vector<double> const&, Inside);

namespace {

TEST(Stitched3D, RandomHierarchiesHaveTheOraclesMesh) { expect_the_oracles_meshes<3>(1500); }
TEST(Stitched3D, AnyBlocksGiveTheSameSurface) { expect_one_surface_for_any_blocks<3>(200); }
TEST(Stitched3D, TheHostGivesTheSameBytes) { expect_the_hosts_bytes<3>(has_device ? 300 : 30); }
TEST(Stitched3D, SlabsGiveTheSameBytes) { expect_the_same_bytes_in_slabs<3>(60); }
TEST(Stitched3D, EachOfSeveralLevelsHasTheOraclesMesh) { expect_each_of_several_levels<3>(40); }

void expect_sphere(NestedBoxes<3> boxes, Figures const& figures) {
  boxes.hierarchy.fill(reference_sphere<3>);
  expect_figures(boxes, figures, 2e-3);
}

void expect_tank(NestedBoxes<3> boxes, Figures const& figures) {
  boxes.hierarchy.set_boundaries(Boundary::closed);
  boxes.hierarchy.fill([](Point<3> const& point) { return point[2] - 0.6; });
  expect_figures(boxes, figures, 1e-12);
}

TEST(Stitched3D, ASphereAtRatio2) {
  expect_sphere(nested_cubes<3>(), {1606, 3208, 2, 1.12003828, 0.11101221});
}
TEST(Stitched3D, ASphereAtRatio4) { expect_sphere(nested_slabs(), {6461, 12918, 2, 1.09930617, 0.10707673}); }
TEST(Stitched3D, ATankAtRatio2) { expect_tank(nested_cubes<3>(), {2440, 4876, 2, 4.4, 0.6}); }
TEST(Stitched3D, ATankAtRatio4) { expect_tank(nested_slabs(), {4454, 8904, 2, 4.4, 0.6}); }

struct TrapCell {
  int level;
  Index<3> index;
};

/// The smallest hierarchies on which the plain case table puts four triangles on one side.
void expect_trap(std::vector<Block<3>> const& finer, std::vector<TrapCell> const& inside, int vertices,
                 int triangles, int euler_number) {
  NestedBoxes<3> boxes({2, 2, 1}, 2, finer);
  Hierarchy<3>& hierarchy = boxes.hierarchy;
  hierarchy.set_boundaries(Boundary::closed);
  hierarchy.fill([](Point<3> const& /*unused*/) { return 1; });
  for (TrapCell const& cell : inside) hierarchy.cells[hierarchy.find(cell.level, cell.index)].value = -1;
  Exact<3> extractor;
  auto const mesh = mesh_of(extractor, boxes.inputs());
  EXPECT_TRUE(agrees(mesh, LeafPairs<3>(hierarchy)));
  EXPECT_EQ(mesh.vertex_count(), vertices);
  EXPECT_EQ(mesh.simplex_count(), triangles);
  EXPECT_EQ(validate(Host(), mesh).euler_number, euler_number);
}

TEST(Stitched3D, FineLeavesStackedBesideThreeCoarseOnes) {
  expect_trap({{{2, 2, 0}, {2, 2, 2}, 1}, {{4, 4, 0}, {2, 2, 2}, 2}},
              {{0, {0, 1, 0}}, {0, {1, 0, 0}}, {1, {2, 2, 1}}, {2, {4, 4, 0}}}, 91, 178, 2);
}

TEST(Stitched3D, TwoCellsThatCouldShareADiagonal) {
  expect_trap({{{0, 2, 0}, {4, 2, 2}, 1}, {{2, 4, 0}, {2, 2, 2}, 2}},
              {{0, {0, 0, 0}}, {1, {1, 2, 1}}, {1, {2, 2, 0}}, {1, {2, 2, 1}}, {2, {3, 4, 0}}}, 71, 142, 0);
}

TEST(Stitched3D, AWarmCallWaitsOnceAndItsLaunchesDoNotGrowWithTheBlocks) {
  NestedBoxes<3> boxes = nested_cubes<3>(8);
  boxes.hierarchy.fill(reference_sphere<3>);
  std::vector<Block<3>> single_leaves;
  for (auto const& cell : boxes.hierarchy.cells) {
    if (cell.is_leaf) single_leaves.push_back({cell.index, {1, 1, 1}, cell.level});
  }
  std::vector<std::size_t> launches;
  for (auto const& blocks : {boxes.blocks, single_leaves}) {
    Inputs<3> const inputs(boxes.hierarchy, blocks);
    Exact<3> extractor;
    auto const call = [&] { extractor.extract(inputs.domain, inputs.field, std::vector{0.0}, with_ids); };
    call();
    ToolEvents const warm = ToolEvents::during(call);
    EXPECT_EQ(warm.allocations.size(), 0U);
    EXPECT_EQ(warm.copies, 0);
    EXPECT_EQ(warm.fences.size(), 1U);
    launches.push_back(warm.kernels.size());
  }
  EXPECT_EQ(launches[0], launches[1]);
}

TEST(Stitched3D, MistakesAreNamed) {
  Grid<3> const nodes({65, 65, 65});
  Block<3> const root{{0, 0, 0}, {64, 64, 64}, 0};
  BlockLayout<3> layout;
  layout.seams = Seams::stitched;
  auto const make = [&](std::vector<Block<3>> const& blocks) { return Blocks<3>(nodes, blocks, layout); };
  EXPECT_TRUE(throws_about("partly covered", [&] { make({root, {{2, 2, 2}, {2, 3, 2}, 1}}); }));
  EXPECT_TRUE(throws_about("partly covered", [&] { make({root, {{4, 4, 4}, {4, 4, 2}, 2}}); }));
  EXPECT_NO_THROW(make({{{0, 0, 0}, {2, 2, 2}, 13}}));
  EXPECT_TRUE(throws_about("too deep", [&] { make({{{0, 0, 0}, {2, 2, 2}, 15}}); }));
  layout.centring = Centring::node;
  EXPECT_TRUE(throws_about("Centring::cell", [&] { make({root, {{}, {2, 2, 2}, 1}}); }));
}

}  // namespace
}  // namespace isoblock::testing
