// What the command line's tests do not reach: number types, strides, blocks, measures and ranks.

#include "noise.hpp"

#ifdef ISOBLOCK_HAS_MPI
#include <mpi.h>
#endif

#include <cmath>
#include <set>

namespace {

using namespace runtime_tests;
using isoblock::Boundary;
using isoblock::Inside;

TEST(Runtime, TheManualsExample) {
  std::int64_t const nx = 7;
  std::int64_t const ny = 3;
  std::int64_t const nz = 3;
  double const h = 0.5;
  std::uint8_t data[nx * ny * nz] = {};
  data[29] = data[32] = 1;

  rt::Domain const grid({rt::Space::device}, {{nx, 0, h}, {ny, 0, h}, {nz, 0, h}});
  rt::Field const field{
      isoblock::io::Number::uint8, rt::Space::host, {{data, {nx, ny, nz}, {1, nx, nx * ny}}}};
  rt::Extractor extractor;
  rt::Mesh const mesh = extractor.extract(grid, field, {0.5});
  rt::Components const droplets(mesh);

  ASSERT_EQ(droplets.count(), 2);
  EXPECT_NEAR(droplets.table()[1].volume, -h * h * h / 6, 1e-12);
  EXPECT_NEAR(droplets.table()[1].centroid[0], 4 * h, 1e-12);
  EXPECT_EQ(droplets.keep(mesh, {1}).vertex_count(), 0);
  EXPECT_EQ(rt::describe(mesh).vertices.type, Number::float32);
}

TEST(Runtime, EveryTypeGivesTheSurfaceOfItsValues) {
  for (int dimension = 1; dimension <= 3; ++dimension) {
    Noise const noise(dimension);
    rt::Domain const grid({}, noise.axes);
    rt::Mesh const expected = surface_of(grid, noise.field(), noise.field());
    for (int type = 0; type <= static_cast<int>(Number::float64); ++type) {
      isoblock::io::visit_number(static_cast<Number>(type), [&](auto zero) {
        std::vector<decltype(zero)> const reversed(noise.values.rbegin(), noise.values.rend());
        rt::Field field{static_cast<Number>(type), rt::Space::host, {noise.array(&reversed.back())}};
        for (std::int64_t& stride : field.arrays[0].strides) stride = -stride;
        expect_same_surface(surface_of(grid, field, field), expected);
      });
    }
  }
}

TEST(Runtime, LongIntegersAreComparedExactly) {
  auto const roots = [](auto below, double level, Inside inside) {
    decltype(below) const values[] = {below, below + 1, below + 2, below + 1};
    rt::Options options;
    options.inside = inside;
    rt::Field const field{
        isoblock::detail::number_for<decltype(below)>(), rt::Space::host, {{values, {4}, {1}}}};
    return rt::Extractor().extract(rt::Domain({}, {{4}}), field, {level}, options).vertex_count();
  };
  constexpr std::uint64_t large = std::uint64_t{1} << 63;
  constexpr std::int64_t negative = -(std::int64_t{1} << 62);
  EXPECT_EQ(roots(large - 1, 0x1p63, Inside::below), 2);
  EXPECT_EQ(roots(large - 1, 0x1p63, Inside::above), 1);
  EXPECT_EQ(roots(negative - 1, -0x1p62, Inside::below), 2);
  EXPECT_EQ(roots(negative - 1, -0x1p62, Inside::above), 1);
  EXPECT_EQ(roots(UINT64_MAX - 2, 0x1p64, Inside::above), 0);
}

TEST(Runtime, BlocksAndListedNodesGiveTheGridsSurface) {
  for (int dimension = 1; dimension <= 3; ++dimension) {
    Noise noise(dimension);
    Noise const other(dimension, 1);
    rt::Domain const grid({}, noise.axes);
    rt::Mesh const expected = surface_of(grid, noise.field(), other.field());
    for (int n = 0; n < noise.extents[0]; ++n) noise.axes[0].nodes.push_back(1 + 0.25 * n);
    rt::Domain const blocks({}, noise.axes, noise.node_blocks(), {isoblock::Centring::node});
    expect_same_surface(surface_of(blocks, noise.field(4), other.field(4)), expected);

    rt::Extractor extractor;
    rt::Measures const measures = extractor.measure(blocks, noise.field(4), 30);
    EXPECT_NEAR(measures.area, rt::mesh_measure(rt::level_of(expected, 0)), 1e-6 * measures.area);
    double const whole = 9 * (dimension > 1 ? 5 : 1) * (dimension > 2 ? 2.25 : 1);
    EXPECT_NEAR(extractor.measure(grid, noise.field(), -1, Inside::above).volume, whole, 1e-12);
  }
}

TEST(Runtime, WindowsAreWeldedIntoTheWhole) {
  Noise const noise(3);
  rt::Domain const grid({}, noise.axes);
  std::vector<rt::Mesh> pieces;
  std::vector<std::int64_t> shared;
  for (std::int64_t const first : {0, 5}) {
    // Each has a margin of one layer towards the other.
    rt::Domain const window =
        grid.window({0, first, 0}, {37, 6, 10}, {0, first / 5, 0}, {0, 1 - first / 5, 0});
    rt::Field field = noise.field();
    field.arrays[0].data = &noise.values[37 * (first - first / 5)];
    field.arrays[0].extents[1] = 7;
    pieces.push_back(surface_of(window, field, field));
    for (std::int64_t const id : rt::shared_edge_ids(pieces.back(), window)) shared.push_back(id);
  }
  expect_same_surface(rt::weld(pieces, shared), surface_of(grid, noise.field(), noise.field()));
}

TEST(Runtime, OnlyTheGridsOwnFacesAreItsEnd) {
  rt::Domain const window = rt::Domain({}, {{4}, {9}}).window({0, 0}, {4, 5}, {0, 0}, {0, 0});
  auto const reaches_end_from = [&](int i, int j) {
    std::vector<float> values(4 * 5, 1);
    values[i + 4 * j] = 0;
    rt::Field const field{Number::float32, rt::Space::host, {{values.data(), {4, 5}, {1, 4}}}};
    return rt::reaches_grid_end(rt::Extractor().extract(window, field, {0.5}, everything()), window);
  };
  EXPECT_FALSE(reaches_end_from(1, 1));
  EXPECT_FALSE(reaches_end_from(2, 4));
  EXPECT_TRUE(reaches_end_from(2, 0));
  EXPECT_TRUE(reaches_end_from(0, 2));
  EXPECT_TRUE(reaches_end_from(3, 2));
}

TEST(Runtime, ComponentsCrossPeriodicSeamsAndCloseAtWalls) {
  std::vector<float> values(8 * 4, 1);
  values[0] = values[7] = 0;
  rt::BlockLayout layout;
  layout.boundaries = {Boundary::periodic, Boundary::closed};
  rt::Domain const blocks({}, {{9}, {5}}, {{{0, 0}, {8, 4}}}, layout);
  rt::Field const field{Number::float32, rt::Space::host, {{values.data(), {8, 4}, {1, 8}}}};
  rt::Components const found(rt::Extractor().extract(blocks, field, {0.5}, everything()), blocks);
  ASSERT_EQ(found.count(), 1);
  EXPECT_NEAR(found.table()[0].volume, 1.75, 1e-12);
}

TEST(Runtime, AMeshThatIsHeldIsLeftAlone) {
  Noise const noise(3);
  rt::Domain const grid({}, noise.axes);
  rt::Extractor extractor;
  auto const at = [&](double level) {
    return extractor.extract(grid, noise.field(), {level}, everything(), {{"other", noise.field()}});
  };
  std::vector<rt::Mesh> held;
  for (double const level : {50, 40, 30, 20}) held.push_back(at(level));
  for (rt::Mesh const& mesh : held) expect_same_surface(at(mesh.levels[0].level), mesh);

  held.clear();
  rt::Mesh last = at(50);
  std::set<void const*> buffers;
  for (int call = 0; call < 6; ++call) buffers.insert((last = at(50)).normals.data.get());
  EXPECT_EQ(buffers.size(), 2U);
}

TEST(Runtime, StoredNodesOfEitherHandednessPlaceTheSurface) {
  for (int dimension = 2; dimension <= 3; ++dimension) {
    Noise const noise(dimension);
    std::vector<std::vector<float>> lines(dimension);
    rt::Field nodes{Number::float32, rt::Space::host, {}};
    for (int a = 0; a < dimension; ++a) {
      for (int n = 0; n < noise.extents[a]; ++n)
        lines[a].push_back(static_cast<float>(noise.axes[a].origin + n * noise.axes[a].spacing));
      nodes.arrays.push_back({lines[a].data(), noise.extents, {a == 0, a == 1, a == 2}});
    }
    rt::Domain const curved = rt::Domain::curvilinear({}, nodes);
    rt::Domain const even({}, noise.axes);
    rt::Field const field =
        rt::formula_field(isoblock::Formula("u + 9 * sin(x * y)", {}, {"u"}), {noise.field()});
    rt::Extractor extractor;
    rt::Measures const expected = extractor.measure(even, field, 30);
    EXPECT_NEAR(extractor.measure(curved, field, 30).volume, expected.volume, 1e-9);
    rt::Mesh const mesh = extractor.extract(curved, field, {30});
    EXPECT_NEAR(rt::mesh_measure(mesh), expected.area, 1e-6 * expected.area);
    EXPECT_NEAR(rt::enclosure(mesh, {}).volume,
                rt::enclosure(extractor.extract(even, field, {30}), {}).volume, 1e-3);
  }
}

TEST(Runtime, MistakesAreRefusedAndTheExtractorGoesOn) {
  Noise const noise(2);
  rt::Domain const grid({}, noise.axes);
  rt::Extractor extractor;
  EXPECT_THROW(rt::Domain({}, {}), std::invalid_argument);
  EXPECT_THROW(rt::Domain({}, {{3, 0, 1, {0, 1}}}), std::invalid_argument);
  EXPECT_THROW(static_cast<void>(extractor.extract(grid, noise.field(2), {1})), std::invalid_argument);
  EXPECT_THROW(static_cast<void>(extractor.extract(grid, Noise(1).field(), {1})), std::invalid_argument);
  EXPECT_THROW(static_cast<void>(extractor.extract(grid, noise.field(), {NAN})), std::invalid_argument);
  EXPECT_THROW(static_cast<void>(extractor.interpolate(noise.field())), std::invalid_argument);
  rt::Domain const with_ghosts({}, noise.axes, noise.node_blocks(), {isoblock::Centring::node, 1});
  EXPECT_THROW(static_cast<void>(extractor.extract(with_ghosts, noise.field(4), {1})), std::invalid_argument);

  rt::Domain const far({}, {{37, 1e300, 1e290}, {11}});
  EXPECT_THROW(static_cast<void>(extractor.extract(far, noise.field(), {50})), std::invalid_argument);
  rt::Options wide;
  wide.real = Number::float64;
  EXPECT_GE(rt::describe(extractor.extract(far, noise.field(), {50}, wide)).vertices.at<double>(0), 1e300);
}

#ifdef ISOBLOCK_HAS_MPI
TEST(Runtime, RanksGiveTheSurfaceOfOne) {
  int rank = 0;
  int size = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  rt::Communicator const ranks{MPI_Comm_c2f(MPI_COMM_WORLD)};
  for (int dimension = 2; dimension <= 3; ++dimension) {
    Noise const noise(dimension);
    Noise const other(dimension, 1);
    rt::Domain const grid({}, noise.axes);
    rt::Mesh const expected = surface_of(grid, noise.field(), other.field());
    std::vector<rt::Block> const own = noise.node_blocks(rank, size);
    rt::Domain const blocks({}, noise.axes, own, {isoblock::Centring::node}, ranks);
    rt::Mesh const part = surface_of(blocks, noise.field(own.size()), other.field(own.size()));
    rt::Mesh const whole = rt::gather(ranks, part);
    if (rank == 0) expect_same_surface(whole, expected);
    EXPECT_EQ(rt::fingerprint(ranks, part), rt::fingerprint(expected));
    isoblock::Formula const formula("max(u, v) - x * y", {}, {"u", "v"});
    auto const derived = [&](std::size_t arrays) {
      return rt::formula_field(formula, {noise.field(arrays), other.field(arrays)});
    };
    rt::Mesh const of_formula =
        rt::gather(ranks, surface_of(blocks, derived(own.size()), derived(own.size())));
    if (rank == 0) expect_same_surface(of_formula, surface_of(grid, derived(1), derived(1)));
    EXPECT_EQ(rt::Components(part, blocks).count(), rt::Components(expected).count());

    rt::Extractor extractor;
    EXPECT_THROW(static_cast<void>(extractor.measure(blocks, noise.field(rank == 0 ? 0 : own.size()), 30)),
                 std::invalid_argument);
    EXPECT_NEAR(extractor.measure(blocks, noise.field(own.size()), 30).volume,
                extractor.measure(grid, noise.field(), 30).volume, 1e-9);
  }
}
#endif

}  // namespace

int main(int argc, char** argv) {
#ifdef ISOBLOCK_HAS_MPI
  MPI_Init(&argc, &argv);
#endif
  testing::InitGoogleTest(&argc, argv);
  // These outlive Kokkos, which must not abort.
  rt::Extractor extractor;
  rt::Mesh mesh;
  rt::Session const session;
  Noise const noise(2);
  mesh = extractor.extract(rt::Domain({}, noise.axes), noise.field(), {50}, everything());
  int const failed = RUN_ALL_TESTS();
#ifdef ISOBLOCK_HAS_MPI
  MPI_Finalize();
#endif
  return failed;
}
