// Domains of many blocks, batches of problems, and measures.

#include "plain_loop.hpp"
#include "split.hpp"

#include <isoblock/measure.hpp>

namespace isoblock::testing {
namespace {

template <int Dim>
Index<Dim> plus(Index<Dim> extents, std::int64_t step) {
  for (int a = 0; a < Dim; ++a) extents[a] += step;
  return extents;
}

template <int Dim>
BlockLayout<Dim> layout_with(Boundary boundary, Centring centring = Centring::cell, int ghosts = 0) {
  BlockLayout<Dim> layout{centring, ghosts};
  for (int a = 0; a < Dim; ++a) layout.boundaries[a] = boundary;
  return layout;
}

template <int Dim>
struct Outcome {
  HostMesh<Dim> mesh;
  Measures<Dim> measures;
};

template <int Dim, class Exec>
Outcome<Dim> outcome_on(Exec const& exec, Table<Dim> const& table, Blocks<Dim> const& domain,
                        bool x_is_fastest, std::size_t scratch_limit) {
  Scattered<Dim, Exec> const stored(table, domain, x_is_fastest);
  auto const field = block_arrays(exec, domain, stored.arrays);
  Exact<Dim, Exec> extractor(exec);
  extractor.set_scratch_limit(scratch_limit);
  return {on_host(extractor.extract(domain, field, 0.0, with_ids, normals())),
          measure(extractor, domain, field, 0.0)};
}

template <int Dim>
Outcome<Dim> outcome(Table<Dim> const& table, Blocks<Dim> const& domain, bool x_is_fastest = true,
                     std::size_t scratch_limit = 0) {
  Outcome<Dim> found = outcome_on(Device(), table, domain, x_is_fastest, scratch_limit);
  if constexpr (has_device) {
    Outcome<Dim> const reference = outcome_on(Host(), table, domain, x_is_fastest, scratch_limit);
    EXPECT_TRUE(same_bytes(found.mesh, reference.mesh));
    EXPECT_EQ(found.measures.area, reference.measures.area);
    EXPECT_EQ(found.measures.volume, reference.measures.volume);
    EXPECT_EQ(found.measures.moment[0], reference.measures.moment[0]);
  }
  Validity const validity = validate(Device(), found.mesh);
  EXPECT_TRUE(validity.valid()) << validity;
  EXPECT_NEAR(found.measures.area, mesh_measure(Host(), found.mesh), 1e-11 * (1 + found.measures.area));
  return found;
}

template <int Dim>
void check_splits(Index<Dim> const& cells) {
  std::mt19937 random(Dim);
  for (int trial = 0; trial < 6; ++trial) {
    SCOPED_TRACE(trial);
    Centring const centring = trial % 2 == 0 ? Centring::cell : Centring::node;
    Table<Dim> const table = noise<Dim>(plus<Dim>(cells, trial % 2), random, 0.03);
    Grid<Dim> const nodes(plus<Dim>(cells, 1));
    Grid<Dim> const whole(table.extents, detail::filled<Dim>(trial % 2 == 0 ? 0.5 : 0));
    auto blocks = random_split<Dim>(cells, 8 * trial, random);
    auto const layout = layout_with<Dim>(Boundary::open, centring, trial / 2);
    HostMesh<Dim> const mesh = outcome(table, Blocks<Dim>(nodes, blocks, layout), trial != 3).mesh;
    EXPECT_TRUE(same_surface(mesh, PlainLoop<Dim>(table, whole, 0).mesh(), 1e-12));
    // With the normals too.
    EXPECT_TRUE(same_surface(mesh, outcome(table, Blocks<Dim>(nodes, {{{}, cells}}, layout)).mesh));

    // A rank's share: with ghosts or shared nodes, exactly the cells of its own blocks.
    if (trial == 0) continue;
    blocks.resize(blocks.size() / 2);
    auto const is_owned = [&](Index<Dim> const& cell) {
      return std::any_of(blocks.begin(), blocks.end(), [&](Block<Dim> const& block) {
        bool holds = true;
        for (int a = 0; a < Dim; ++a)
          holds = holds && cell[a] >= block.lower[a] && cell[a] < block.lower[a] + block.cells[a];
        return holds;
      });
    };
    EXPECT_TRUE(same_surface(outcome(table, Blocks<Dim>(nodes, blocks, layout)).mesh,
                             PlainLoop<Dim>(table, whole, 0).mesh_of(is_owned), 1e-12));
  }
}

TEST(Blocks, AnySplitGivesTheWholeGridsSurface) {
  check_splits<1>({2500});
  check_splits<2>({70, 64});
  check_splits<3>({33, 9, 10});
  if (!is_sanitized) check_splits<3>({6, 66, 16});
}

template <int Dim>
void check_boundaries(Index<Dim> const& cells) {
  std::mt19937 random(Dim);
  for (Centring const centring : {Centring::cell, Centring::node}) {
    int const shared_nodes = centring == Centring::node ? 1 : 0;
    Table<Dim> table = noise<Dim>(plus<Dim>(cells, shared_nodes), random);
    Point<Dim> spacing = detail::filled<Dim>(0.5);
    spacing[0] = centring == Centring::node ? -1 : 1;
    Grid<Dim> const nodes(plus<Dim>(cells, 1), {}, spacing);
    auto const split_with = [&](Boundary boundary, int ghosts) {
      return Blocks<Dim>(nodes, random_split<Dim>(cells, 9, random),
                         layout_with<Dim>(boundary, centring, ghosts));
    };
    double domain_volume = 1;
    for (int a = 0; a < Dim; ++a) domain_volume *= std::abs(nodes.period()[a]);

    Outcome<Dim> const closed = outcome(table, split_with(Boundary::closed, 0));
    Validity const validity = validate(Device(), closed.mesh);
    EXPECT_TRUE(validity.closed()) << validity;
    EXPECT_NEAR(validity.signed_volume, closed.measures.volume, 1e-9);
    EXPECT_NEAR(outcome(table, split_with(Boundary::to_wall, 1), false).measures.volume,
                closed.measures.volume, 1e-9);
    EXPECT_TRUE(same_bytes(outcome(table, split_with(Boundary::closed, 2)).mesh, closed.mesh));

    Blocks<Dim> const periodic = split_with(Boundary::periodic, 0);
    Outcome<Dim> const wrapped = outcome(table, periodic);
    EXPECT_TRUE(validate(Device(), wrapped.mesh, periodic.lattice()).closed());
    EXPECT_TRUE(same_bytes(outcome(table, split_with(Boundary::periodic, 2)).mesh, wrapped.mesh));
    Table<Dim> const unrolled(plus<Dim>(cells, 1), [&](Index<Dim> index) {
      for (int a = 0; a < Dim; ++a) index[a] %= cells[a];
      return table[index];
    });
    Point<Dim> first = spacing;
    for (int a = 0; a < Dim; ++a) first[a] *= 0.5 * (1 - shared_nodes);
    EXPECT_TRUE(same_surface(wrapped.mesh,
                             PlainLoop<Dim>(unrolled, Grid<Dim>(unrolled.extents, first, spacing), 0).mesh(),
                             1e-12));

    std::fill(table.values.begin(), table.values.end(), -1);
    for (Boundary const boundary : {Boundary::to_wall, Boundary::closed, Boundary::periodic}) {
      EXPECT_NEAR(outcome(table, split_with(boundary, 0)).measures.volume, domain_volume, 1e-9);
    }
  }
}

TEST(Blocks, WallsCloseTheSurfaceAndPeriodicAxesWrapIt) {
  check_boundaries<1>({1024});
  check_boundaries<2>({32, 37});
  check_boundaries<2>({1, 2});
  check_boundaries<3>({32, 5, 8});
}

TEST(Blocks, CapsLieOnTheWallAndFaceOut) {
  Table<3> const all_inside({3, 3, 3}, [](Index<3> const& /*unused*/) { return -1.0; });
  Grid<3> const nodes({4, 4, 4}, {1.5, -1.5, -1.5}, {-1, 1, 1});
  Outcome<3> const box =
      outcome(all_inside, Blocks<3>(nodes, {{{}, {3, 3, 3}}}, layout_with<3>(Boundary::closed)));
  EXPECT_NEAR(box.measures.area, 54, 1e-12);
  for (std::int64_t v = 0; v < box.mesh.vertex_count(); ++v) {
    double outward = 0;
    for (int a = 0; a < 3; ++a) outward += box.mesh.normals(v, a) * box.mesh.vertices(v, a);
    ASSERT_EQ(outward, 1.5);
  }
}

TEST(Blocks, SlabsChangeNoByte) {
  std::mt19937 random(7);
  Table<3> const table = waves<3>({20, 9, 150});
  Blocks<3> const domain(Grid<3>({21, 10, 151}), random_split<3>(table.extents, 20, random),
                         layout_with<3>(Boundary::periodic));
  Outcome<3> const whole = outcome(table, domain);
  Outcome<3> const in_slabs = outcome(table, domain, true, 120000);
  EXPECT_TRUE(same_bytes(in_slabs.mesh, whole.mesh));
  EXPECT_NEAR(in_slabs.measures.volume, whole.measures.volume, 1e-9);
}

struct Circle {
  double centre_x;

  KOKKOS_FUNCTION double operator()(double x, double y) const {
    return Kokkos::hypot(x - centre_x, y - 8) - 5;
  }
};

/// The cells of level 0 that level 1 covers.
struct Covered {
  KOKKOS_FUNCTION bool operator()(int block, std::int64_t i, std::int64_t /*j*/) const {
    return block == 0 && i >= 8;
  }
};

TEST(Blocks, LevelsHaveTheirOwnSpacingAndIds) {
  Blocks<2> const domain(Grid<2>({17, 17}), {{{0, 0}, {16, 16}, 0}, {{16, 0}, {16, 32}, 1}},
                         {Centring::cell, 0, {Boundary::open, Boundary::open}, 2, Seams::open});
  auto const mesh =
      on_host(extract<double>(Device(), domain, masked(analytic(Circle{8}), Covered{}), 0.0, with_ids));
  Validity const validity = validate(Device(), mesh);
  EXPECT_TRUE(validity.valid()) << validity;
  EXPECT_EQ(validity.open_edges, 4);
  for (std::int64_t v = 0; v < mesh.vertex_count(); ++v) {
    int const level = domain.lattice().edge(mesh.edge_ids(v)).sheet;
    ASSERT_EQ(level, mesh.vertices(v, 0) > 8 ? 1 : 0);
    ASSERT_NEAR(Circle{8}(mesh.vertices(v, 0), mesh.vertices(v, 1)), 0, level == 1 ? 0.007 : 0.03);
  }
}

TEST(Blocks, ByDefaultLevelsAreStitchedAndReachTheWall) {
  Table<2> const all_inside({32, 32}, [](Index<2> const& /*unused*/) { return -1.0; });
  Grid<2> const nodes = Grid<2>::spanning({17, 17}, {0, 0}, {1, 1});
  Blocks<2> const domain(nodes, {{{0, 0}, {16, 16}, 0}, {{8, 8}, {16, 16}, 1}});
  Stored<2> const stored(all_inside);
  std::vector<BlockArray<double, 2>> const arrays(2, {stored.field.data, stored.field.strides, {}});
  EXPECT_NEAR(measure(Device(), domain, block_arrays(Device(), domain, arrays), 0.0).volume, 1, 1e-12);
}

TEST(Blocks, MistakesAreNamed) {
  Grid<2> const nodes({9, 9});
  EXPECT_TRUE(throws_about("0 and 1 overlap", [&] {
    Blocks<2>(nodes, {{{0, 0}, {5, 8}}, {{4, 2}, {4, 1}}});
  }));
  EXPECT_TRUE(throws_about("blocks[1] lies outside", [&] {
    Blocks<2>(nodes, {{{0, 0}, {4, 8}}, {{4, 0}, {5, 8}}});
  }));
  EXPECT_TRUE(throws_about("cells", [&] { Blocks<2>(nodes, {{{0, 0}, {0, 8}}}); }));
  EXPECT_TRUE(throws_about("level", [&] { Blocks<2>(nodes, {{{0, 0}, {4, 4}, 70}}); }));
  Blocks<2> const domain(nodes, {{{0, 0}, {4, 8}}, {{4, 0}, {4, 8}}}, {Centring::cell, 1});
  auto const with_view = [&](int blocks, int rows, std::optional<int> padding) {
    Kokkos::View<double****> const view("view", blocks, 2, rows, 6);
    return extract<double>(Device(), domain, block_samples(view, 1, axes::yx, padding), 1.0).vertex_count();
  };
  EXPECT_EQ(with_view(3, 10, 1), 0);
  EXPECT_EQ(with_view(2, 10, {}), 0);
  EXPECT_TRUE(throws_about("padding is left out", [&] { with_view(2, 12, {}); }));
  auto const with_ghosts = rectilinear(Device(), std::array<std::vector<double>, 1>{{{-1, 0, 1, 2, 3}}});
  EXPECT_TRUE(throws_about("ghosts", [&] { Blocks(with_ghosts, std::vector<Block<1>>{{{0}, {2}}}); }));
  EXPECT_TRUE(throws_about("fewer blocks", [&] { with_view(1, 10, 1); }));
  EXPECT_TRUE(throws_about("too small", [&] { with_view(2, 9, 1); }));
  EXPECT_TRUE(throws_about("padding", [&] { with_view(2, 10, 0); }));
  EXPECT_EQ(outcome(waves<2>({8, 8}), Blocks<2>(nodes, {})).mesh.vertex_count(), 0);
}

TEST(Batches, KeepTheirProblemsApart) {
  // Column c is a ramp that crosses level l at height c + l, if it is that tall.
  constexpr std::int64_t columns = 70;
  constexpr std::int64_t height = 60;
  Stored<2> const stored(
      Table<2>({columns, height}, [](Index<2> const& i) { return static_cast<double>(i[1] - i[0]); }));
  Kokkos::View<double**, Kokkos::LayoutLeft> const view(stored.memory.data(), columns, height);
  Exact<1> extractor;
  for (std::size_t const limit : {0, 16000}) {
    extractor.set_scratch_limit(limit);
    auto const mesh = on_host(
        extractor.extract(Batch(Grid<1>({height}), columns), block_samples(view, axes::x), {0.25, 9.5}));
    ASSERT_EQ(mesh.problem_offsets.extent(0), 2 * columns + 1U);
    for (std::int64_t row = 0; row < 2 * columns; ++row) {
      double const root = static_cast<double>(row % columns) + mesh.levels[row / columns].level;
      ASSERT_EQ(mesh.problem_offsets(row + 1, 0) - mesh.problem_offsets(row, 0), root < height - 1 ? 1 : 0);
      if (root < height - 1) {
        ASSERT_EQ(mesh.vertices(mesh.problem_offsets(row, 0), 0), root);
      }
    }
  }
}

TEST(Batches, OfSlicesGiveEachSlicesContours) {
  Table<3> const table = waves<3>({40, 35, 3});
  Stored<3> const stored(table);
  Kokkos::View<double***, Kokkos::LayoutRight> const view(stored.memory.data(), 3, 35, 40);
  Grid<2> const grid({40, 35});
  auto const mesh = extract<double>(Device(), Batch(grid, 3), block_samples(view, axes::yx), 0.0);
  auto const offsets = on_host(mesh).problem_offsets;
  double length = 0;
  for (std::int64_t k = 0; k < 3; ++k) {
    Table<2> const slice(grid.extents(), [&](Index<2> const& i) { return table[{i[0], i[1], k}]; });
    HostMesh<2> const alone = PlainLoop<2>(slice, grid, 0).mesh();
    EXPECT_EQ(offsets(k + 1, 1) - offsets(k, 1), alone.simplex_count());
    length += mesh_measure(Host(), alone);
  }
  EXPECT_NEAR(mesh_measure(Device(), mesh), length, 1e-9);
}

/// The distance from a point on the x axis.
struct Distance {
  double centre_x;

  template <class... Rest>
  KOKKOS_FUNCTION double operator()(double x, Rest... rest) const {
    return Kokkos::sqrt((((x - centre_x) * (x - centre_x)) + ... + (rest * rest)));
  }
};

template <int Dim>
struct Position {
  KOKKOS_FUNCTION Point<Dim> operator()(Vertex<Dim> const& vertex) const { return vertex.position; }
};

template <class Domain>
auto measure_ball(Domain const& domain, double centre_x) {
  auto const distance = analytic(Distance{centre_x});
  return measure(Device(), domain, distance, 0.8, integral(distance), flux(Position<Domain::dimension>{}));
}

/// `errors(cells)` must fall by about four when the cells are doubled.
template <class Errors>
void expect_second_order(Errors const& errors, double at_most) {
  std::vector<double> const coarse = errors(20);
  std::vector<double> const fine = errors(40);
  for (std::size_t n = 0; n < fine.size(); ++n) {
    EXPECT_GT(std::abs(coarse[n] / fine[n]), 3.3) << "quantity " << n;
    EXPECT_LT(std::abs(fine[n]), at_most) << "quantity " << n;
  }
}

constexpr double ball_area = 4 * pi * 0.64;
constexpr double ball_volume = ball_area * 0.8 / 3;

TEST(Measures, ConvergeAtSecondOrderWhereTheSurfaceMeetsTheBoundary) {
  expect_second_order(
      [](std::int64_t cells) -> std::vector<double> {
        auto const half =
            measure_ball(Grid<3>::spanning(plus<3>({}, cells + 1), {0, 1, -1}, {1, -1.1, 0.9}), 0);
        return {half.area - ball_area / 2, half.volume - ball_volume / 2, half.centroid()[0] - 0.3,
                half.integrals[0] - 0.4 * ball_area, half.integrals[1] - 1.5 * ball_volume};
      },
      0.02);
  expect_second_order(
      [](std::int64_t cells) -> std::vector<double> {
        auto const half = measure_ball(Grid<2>::spanning({cells + 1, cells + 1}, {0, 1}, {-1, -1.1}), 0);
        return {half.area - 0.8 * pi, half.volume - 0.32 * pi, half.centroid()[0] + 3.2 / (3 * pi),
                half.integrals[0] - 0.64 * pi, half.integrals[1] - 0.64 * pi};
      },
      0.005);
  auto const segment = measure_ball(Grid<1>::spanning({3000}, {2}, {-1}), 0.5);
  EXPECT_EQ(segment.area, 2);
  EXPECT_NEAR(segment.volume, 1.6, 1e-12);
  EXPECT_NEAR(segment.centroid()[0], 0.5, 1e-12);
  EXPECT_NEAR(segment.integrals[1], 1.6, 1e-12);
}

TEST(Measures, ConvergeAtSecondOrderOnAStretchedCylindricalGrid) {
  expect_second_order(
      [](std::int64_t cells) -> std::vector<double> {
        std::array<std::vector<double>, 3> nodes;
        for (std::int64_t n = 0; n <= cells; ++n) {
          double const share = static_cast<double>(n) / static_cast<double>(cells);
          nodes[0].push_back(std::pow(3, share));
          nodes[1].push_back(0.6 - 1.2 * share);
          nodes[2].push_back(2 * share - 1);
        }
        Blocks const domain(mapped(Device(), rectilinear(Device(), nodes), Cylindrical{}),
                            {{{}, {cells, cells, cells}}}, layout_with<3>(Boundary::to_wall));
        auto const whole = measure_ball(domain, 2);
        EXPECT_NEAR(whole.centroid()[0], 2, 2e-3);
        return {whole.area - ball_area, whole.volume - ball_volume, whole.integrals[1] - 3 * ball_volume};
      },
      0.03);
}

TEST(Measures, CountWholeTilesAndRepeatExactly) {
  Grid<3> const grid({100, 130, 30}, {-50, -60, -10}, {1, 1, 1});
  auto const distance = analytic(Distance{0});
  auto const all_of = [&](Inside inside) {
    return measure(Device(), grid, distance, 5.5, Options{inside}, integral(distance), flux(Position<3>{}));
  };
  auto const around = all_of(Inside::above);
  auto const within = all_of(Inside::below);
  EXPECT_NEAR(around.volume + within.volume, 99.0 * 129 * 29, 2);
  EXPECT_NEAR(around.moment[1] + within.moment[1], 99.0 * 129 * 29 * 4.5, 2);
  EXPECT_NEAR(around.integrals[1], -3 * (99.0 * 129 * 29 - around.volume), 1e-6);
  EXPECT_EQ(all_of(Inside::above).volume, around.volume);
  EXPECT_EQ(all_of(Inside::above).integrals, around.integrals);
}

}  // namespace
}  // namespace isoblock::testing
