// Columns with known values, on grids of every kind of coordinates.

#include "tables.hpp"

#include <isoblock/formula/formula.hpp>

#include <cmath>
#include <numeric>
#include <random>

namespace isoblock::testing {
namespace {

constexpr double half_turn = 3.141592653589793;

/// Doubles on a grid, x fastest.
struct GridValues {
  rt::Index extents;
  std::vector<double> values;

  template <class Function>
  GridValues(rt::Index const& given, Function const& function) : extents(given) {
    for (std::int64_t n = 0; n < extents[0] * extents[1] * extents[2]; ++n)
      values.push_back(function(static_cast<int>(n % extents[0]),
                                static_cast<int>(n / extents[0] % extents[1]),
                                static_cast<int>(n / extents[0] / extents[1])));
  }

  [[nodiscard]] rt::Field field(rt::Index const& first = {},
                                std::optional<rt::Index> const& count = {}) const {
    rt::Index const strides{1, extents[0], extents[0] * extents[1]};
    return {io::Number::float64,
            rt::Space::host,
            {{&values[first[0] + first[1] * strides[1] + first[2] * strides[2]], count.value_or(extents),
              strides}}};
  }
};

rt::Field formula_of(std::string const& text) { return rt::formula_field(Formula(text)); }

/// One block of all the cells.
rt::Domain one_block(std::vector<rt::Axis> const& nodes, std::array<Boundary, 3> const& boundaries,
                     Centring centring = Centring::cell) {
  rt::Block block;
  for (std::size_t a = 0; a < nodes.size(); ++a) block.cells[a] = nodes[a].count - 1;
  return {{}, nodes, {block}, {centring, 0, boundaries}};
}

BodyOptions with_walls(int radial_axis = -1) {
  BodyOptions options;
  options.wall_area = true;
  options.radial_axis = radial_axis;
  return options;
}

constexpr Boundary wall = Boundary::to_wall;

TEST(BodyColumns, ASpeckBesideAGiantKeepsItsDigits) {
  // The speck is two cells far from the origin, and 1e60 times lighter than the giant.
  GridValues const field(
      {70, 40, 20}, [](int i, int j, int k) { return i < 60 || (i == 65 && j / 2 == 9 && k == 7) ? -1 : 1; });
  GridValues const weight(field.extents, [](int i, int j, int /*k*/) {
    return i < 60 ? 1e30 : j == 18 ? 1e-30 : i == 65 ? 3e-30 : 0;
  });
  GridValues const signs(field.extents, [](int i, int j, int k) {
    return i + j + k == 0 ? 1e-9 : i == 0 && j + k == 1 ? j - k : 0;
  });
  rt::Domain const grid({}, {{70, 1e6, 0.25}, {40, -1e6, 0.25}, {20, 0, 0.25}});
  BodyTable const table =
      rt::Census().take(grid, {field.field(), weight.field(), {{"signs", signs.field()}}}, 0);
  ASSERT_EQ(table.rows, 2);
  EXPECT_DOUBLE_EQ(table["volume"][0], 1e30 * 60 * 40 * 20 / 64);
  EXPECT_NEAR(table["signs"][0], 1e21 / 64, 1e6);
  EXPECT_DOUBLE_EQ(table["volume"][1], 4e-30 / 64);
  EXPECT_DOUBLE_EQ(table["centroid_y"][1], -1e6 + 18.75 * 0.25);
  EXPECT_NEAR(table["moment_yy"][1], 0.75e-30 / 64 / 16, 1e-46);
  EXPECT_NEAR(table["moment_xx"][1], 0, 1e-46);
}

TEST(BodyColumns, WhatIsNotFiniteStaysInItsBody) {
  double const endless = std::numeric_limits<double>::infinity();
  std::vector<double> const odd{1, endless,      0, 1e308, 1e-308,      0, endless, -endless,
                                0, std::nan(""), 2, 0,     std::nan("")};
  GridValues const values({13, 1, 1}, [&](int i, int /*j*/, int /*k*/) { return odd[i]; });
  GridValues const field(values.extents, [](int i, int /*j*/, int /*k*/) { return i % 3 == 2 ? 1 : -1; });
  GridValues const weight(values.extents, [](int i, int /*j*/, int /*k*/) { return i == 12 ? 0 : 1; });
  BodyTable const table = rt::Census().take(
      rt::Domain({}, {{13}, {1}}),
      {field.field(), weight.field(), {{"g", values.field()}}, {}, {{"g", values.field()}}}, 0);
  ASSERT_EQ(table.rows, 5);
  EXPECT_EQ(table["g"][0], endless);
  EXPECT_EQ(table["g"][1], 1e308);
  EXPECT_EQ(table["min_g"][1], 1e-308);
  EXPECT_TRUE(std::isnan(table["g"][2]) && std::isnan(table["g"][3]) && std::isnan(table["max_g"][3]));
  EXPECT_EQ(table["g"][4], 0) << "a leaf with no weight adds nothing";
  EXPECT_EQ(table.rest("g"), 0);
}

TEST(BodyColumns, WindowsGiveTheBitsOfTheWholeGrid) {
  std::mt19937 random(3);
  GridValues const field({67, 35, 19}, [&](int /*i*/, int /*j*/, int /*k*/) {
    return static_cast<double>(random() % 1000) - 300.5;
  });
  rt::Axis stretched{35};
  for (int j = 0; j < 35; ++j) stretched.nodes.push_back(-0.01 * j * (j + 1));
  for (rt::Axis const& second : {rt::Axis{35, 3, -0.1}, stretched}) {
    rt::Domain const grid({}, {{67, 0.1, 0.3}, second, {19}});
    auto const fields = [&](rt::Field const& samples) {
      return rt::BodyFields{samples, {}, {{"g", samples}}, {{"h", formula_of("x * y")}}};
    };
    BodyOptions options;
    options.area = true;
    auto const parts = [&](auto const& visit) {
      for (auto const& [first, count] : {std::pair<rt::Index, rt::Index>{{}, {67, 35, 6}},
                                         {{0, 0, 5}, {34, 35, 14}},
                                         {{33, 0, 5}, {34, 35, 14}}})
        visit({grid.window(first, count), fields(field.field(first, count))});
    };
    BodyTable const whole = rt::Census().take(grid, fields(field.field()), 0, options);
    EXPECT_GT(whole.rows, 1000);
    EXPECT_EQ(std::accumulate(whole["cells"], whole["cells"] + whole.rows, whole.rest("cells")),
              67 * 35 * 19);
    expect_same_bits(rt::Census().take({}, parts, 0, options), whole);
    rt::Domain const on_host({rt::Space::host}, grid.description().axes);
    expect_same_bits(rt::Census().take(on_host, fields(field.field()), 0, options), whole);
  }
}

TEST(BodyColumns, ACheckerboardHasABodyInEveryOtherCell) {
  GridValues const field({64, 64, 16}, [](int i, int j, int k) { return (i + j + k) % 2 - 0.5; });
  BodyOptions options;
  options.overlaps = true;
  options.elapsed = 1;
  rt::Domain const grid({}, {{64}, {64}, {16}});
  rt::BodyFields fields{field.field()};
  fields.velocity = {formula_of("2"), formula_of("0"), formula_of("0")};
  rt::Census census;
  EXPECT_TRUE(census.take(grid, fields, 0, options).overlaps.empty());
  BodyTable const table = census.take(grid, fields, 0, options);
  ASSERT_EQ(table.rows, 32 * 64 * 16);
  EXPECT_EQ(table["centroid_x"][33], 3);
  EXPECT_EQ(table["min_y"][33], 0.5);
  ASSERT_EQ(table.overlaps.size(), 31U * 64 * 16) << "the first of each row came from beyond an open end";
  for (Overlap const& overlap : table.overlaps)
    ASSERT_TRUE(overlap.old_body == overlap.body - 1 && overlap.volume == 1);
}

TEST(BodyColumns, CurvedCellsHaveTheirExactVolumes) {
  rt::BodyFields const all{formula_of("-1")};
  rt::Axis const radii{5, 1, 0.25};
  rt::Axis const round{7, 0, half_turn / 3};
  rt::Axis const polar{6, 0, half_turn / 5};
  auto const expect = [&](rt::Domain const& domain, int radial_axis, double volume, double wall_area) {
    BodyTable table = rt::Census().take(domain, all, 0, with_walls(radial_axis));
    EXPECT_EQ(table.rows, 1);
    EXPECT_NEAR(table["volume"][0], volume, 1e-13 * volume);
    EXPECT_NEAR(table["wall_area"][0], wall_area, 1e-13 * wall_area);
    return table;
  };
  BodyTable const ring =
      expect(one_block({radii, round, {3}}, {wall, Boundary::periodic, wall}).mapped(rt::Map::cylindrical),
             -1, 6 * half_turn, 18 * half_turn);
  EXPECT_EQ(ring["wraps_y"][0], 1);
  EXPECT_NEAR(ring["centroid_y"][0], 0, 1e-14);
  EXPECT_NEAR(ring["max_x"][0], 2, 1e-14);
  expect(one_block({radii, {3}}, {wall, wall}), 0, 6 * half_turn, 18 * half_turn);
  expect(one_block({radii, round}, {wall, wall}).mapped(rt::Map::cylindrical), -1, 3 * half_turn,
         6 * half_turn + 2);
  expect(one_block({radii, polar, round}, {wall, wall, wall}).mapped(rt::Map::spherical), -1,
         28 * half_turn / 3, 23 * half_turn);
  expect(one_block({radii, polar}, {wall, wall}).mapped(rt::Map::cylindrical), 1, 28 * half_turn / 3,
         20 * half_turn);
  BodyTable const wedge = expect(
      one_block({radii, {3, 0, 0.5}}, {wall, Boundary::periodic}).mapped(rt::Map::cylindrical), -1, 1.5, 3);
  EXPECT_TRUE(std::isnan(wedge["centroid_x"][0]));
  expect(one_block({radii, {3}}, {wall, Boundary::periodic}, Centring::node), -1, 2, 4);
  // The first sample is on the axis, so its cell is a disc.
  expect(rt::Domain({}, {{4}, {2}}), 0, 2 * 3.5 * 3.5 * half_turn, 0);
}

TEST(BodyColumns, StoredNodesGiveVolumesAndDeparturePoints) {
  // A shear that stretches volumes six times, with a twist that keeps them.
  rt::Index const extents{9, 7, 5};
  GridValues const x(extents, [](int i, int j, int k) { return 2 * i + 0.5 * j + 0.125 * j * k; });
  GridValues const y(extents, [](int /*i*/, int j, int k) { return 3 * j - k; });
  GridValues const z(extents, [](int /*i*/, int /*j*/, int k) { return k; });
  rt::Field nodes = x.field();
  nodes.arrays.insert(nodes.arrays.end(), {y.field().arrays[0], z.field().arrays[0]});
  rt::Domain const grid = rt::Domain::curvilinear({}, nodes);
  auto const drop_at = [&](int place) {
    return GridValues(extents,
                      [=](int i, int j, int k) { return i == place && j == 3 && k / 2 == 1 ? -1 : 1; });
  };
  BodyOptions options;
  options.overlaps = true;
  options.elapsed = 2;
  rt::Census census;
  (void)census.take(grid, {drop_at(2).field()}, 0, options);
  BodyTable const table = census.take(
      grid, {drop_at(5).field(), {}, {}, {}, {}, {formula_of("3"), formula_of("0"), formula_of("0")}}, 0,
      options);
  EXPECT_NEAR(table["volume"][0] + table.rest("volume"), 6 * 9 * 7 * 5, 1e-11);
  EXPECT_NEAR(table["centroid_y"][0], 6.5, 1e-13);
  ASSERT_EQ(table.overlaps.size(), 1U);
  EXPECT_NEAR(table.overlaps[0].volume, 12, 1e-13);
}

TEST(BodyColumns, ADropGoesRoundACylinder) {
  rt::Domain const disc = one_block({{9, 1, 0.25}, {33, 0, half_turn / 16}}, {wall, Boundary::periodic})
                              .mapped(rt::Map::cylindrical);
  BodyOptions options;
  options.overlaps = true;
  options.elapsed = 1;
  rt::Census census;
  (void)census.take(disc, {formula_of("hypot(x, y + 2) - 0.5")}, 0, options);
  // In this time a point comes from a quarter of a turn back.
  BodyTable const table = census.take(
      disc, {formula_of("hypot(x - 2, y) - 0.5"), {}, {}, {}, {}, {formula_of("x - y"), formula_of("y + x")}},
      0, options);
  ASSERT_EQ(table.overlaps.size(), 1U);
  EXPECT_NEAR(table.overlaps[0].volume, table["volume"][0], 1e-14);
  EXPECT_NEAR(table["centroid_y"][0], 0, 1e-14);
}

TEST(BodyColumns, ACapIsNoFreeSurface) {
  BodyOptions options = with_walls();
  options.area = true;
  for (Boundary const boundary : {wall, Boundary::closed}) {
    BodyTable const film = rt::Census().take(one_block({{5}, {4}, {6}}, {boundary, boundary, boundary}),
                                             {formula_of("z - 2")}, 0, options);
    EXPECT_NEAR(film["area"][0], 12, 1e-13);
    EXPECT_EQ(film["wall_area"][0], 12 + 2 * 14);
  }
}

TEST(BodyColumns, MistakesAreRefused) {
  rt::Domain const grid({}, {{4}, {4}});
  rt::Field const field = formula_of("x - 1");
  rt::Census census;
  BodyOptions tracking;
  tracking.overlaps = true;
  using Mistake = std::invalid_argument;
  EXPECT_THROW((void)census.take(rt::Domain({}, {{4}}), {field}, 0), Mistake);
  EXPECT_THROW((void)census.take(grid, {field, {}, {{"volume", field}}}, 0), Mistake);
  EXPECT_THROW((void)census.take(grid, {field, {}, {}, {}, {{"x", field}}}, 0), Mistake);
  EXPECT_THROW((void)census.take(grid, {field, {}, {}, {}, {}, {field}}, 0, tracking), Mistake);
  EXPECT_THROW((void)census.take(grid, {field}, 0, with_walls(2)), Mistake);
  EXPECT_THROW((void)census.take(rt::Domain({}, {{4, -2}, {4}}), {field}, 0, with_walls(0)), Mistake);
  rt::Domain const unstitched({}, {{3}, {3}}, {{{}, {2, 2}, 0}, {{}, {2, 2}, 1}},
                              {Centring::cell, 0, {}, 2, Seams::open});
  EXPECT_THROW((void)census.take(unstitched, {field}, 0), Mistake);
  EXPECT_THROW((void)census.footprint(), Mistake);
  EXPECT_EQ(census.take(grid, {formula_of("1")}, 0).rest("cells"), 16);
  EXPECT_THROW((void)census.labels(grid), Mistake);
  EXPECT_THROW(census.restore({{4, 4, 1}, 2, {{{3, 0, 0}, 0, 0, 0, 2}}}), Mistake);

  EXPECT_EQ(census.take(grid, {field}, 0, tracking).rows, 1);
  EXPECT_THROW((void)census.take(rt::Domain({}, {{4}, {5}}), {field}, 0, tracking), Mistake);
  EXPECT_EQ(census.take(grid, {field}, 0, tracking).overlaps.at(0).volume, 8)
      << "a refusal keeps the footprint";
}

}  // namespace
}  // namespace isoblock::testing
