#include "noise.hpp"

#include <cmath>

namespace {

using namespace runtime_tests;
using isoblock::Formula;

/// The values of `work(x, y, z, sample)` on the grid of `noise`.
template <class Work>
Noise tabulated(Noise noise, Work const& work) {
  for (std::size_t n = 0; n < noise.values.size(); ++n) {
    rt::Point point{};
    auto rest = static_cast<std::int64_t>(n);
    for (int a = 0; a < noise.dimension; rest /= noise.extents[a++])
      point[a] = noise.axes[a].origin + static_cast<double>(rest % noise.extents[a]) * noise.axes[a].spacing;
    noise.values[n] = work(point[0], point[1], point[2], noise.values[n]);
  }
  return noise;
}

TEST(Formulas, OfStoredFieldsAreAsIfTheyWereStored) {
  for (int dimension = 1; dimension <= 3; ++dimension) {
    Noise const noise(dimension);
    std::vector<std::uint8_t> const bytes(noise.values.begin(), noise.values.end());
    Noise const stored =
        tabulated(noise, [](double x, double, double, double u) { return u < 50 ? u + x : 2 * u - 60; });
    Formula const formula("where(bytes < c, u + x, 2 * u - 60)", {{"c", 50}}, {"bytes", "unused", "u"});
    rt::Domain const grid({}, noise.axes);
    rt::Domain const blocks({}, noise.axes, noise.node_blocks(), {isoblock::Centring::node});
    for (auto const& [domain, arrays] : {std::pair{grid, 1}, std::pair{blocks, 4}}) {
      rt::Field const narrow{Number::uint8, rt::Space::host, std::vector(arrays, noise.array(bytes.data()))};
      for (Number const real : {Number::float32, Number::float64}) {
        rt::Field const field = rt::formula_field(formula, {narrow, noise.field(arrays)}, real);
        expect_same_surface(surface_of(domain, field, field),
                            surface_of(grid, stored.field(), stored.field()));
      }
    }
  }
}

TEST(Formulas, HaveNoRootAtAPole) {
  rt::Domain const line({}, {{100, 0.1, 0.1}});
  rt::Extractor extractor;
  for (Number const real : {Number::float32, Number::float64}) {
    rt::Field const tangent = rt::formula_field(Formula("tan(x)"), {}, real);
    rt::Mesh const mesh = extractor.extract(line, tangent, {0, 1}, everything(), {{"tan", tangent}});
    ASSERT_EQ(mesh.levels[0].vertex_count, 3);
    ASSERT_EQ(mesh.levels[1].vertex_count, 3);
    for (std::vector<double> const& row : vertex_rows(rt::level_of(mesh, 0))) {
      EXPECT_NEAR(row[0], 0, 1e-3);
      EXPECT_NEAR(std::sin(row[1]), 0, 1e-3);
    }
    EXPECT_EQ(extractor.measure(line, tangent, 0).area, 3);
  }
  auto const roots = [&](char const* text, std::int64_t samples) {
    rt::Domain const about_zero({}, {{samples, -1, 2.0 / static_cast<double>(samples - 1)}});
    return extractor.extract(about_zero, rt::formula_field(Formula(text)), {0}).vertex_count();
  };
  for (std::int64_t const samples : {4, 5}) {
    EXPECT_EQ(roots("1 / x", samples), 0);
    for (char const* text : {"tanh(1e9 * (x - 0.1))", "floor(x) + 0.5", "(x - 0.1) / (1e-6 + (x - 0.1)**2)"})
      EXPECT_EQ(roots(text, samples), 1) << text;
  }
}

TEST(Formulas, SeePositionsWrapRoundAPeriodicAxis) {
  rt::BlockLayout layout;
  layout.boundaries[0] = isoblock::Boundary::periodic;
  rt::Axis const corners{9, 0, 0.125};
  rt::Domain const ring({}, {corners, corners}, {{{}, {8, 8}}}, layout);
  EXPECT_NEAR(rt::Extractor().measure(ring, rt::formula_field(Formula("x")), 0.5).area, 2, 1e-12);
}

TEST(Formulas, CompareIntegersExactlyOrAreRefused) {
  constexpr std::uint64_t large = std::uint64_t{1} << 59;
  rt::Domain const line({}, {{4}});
  auto const roots = [&](char const* text, std::array<std::uint64_t, 4> const& labels) {
    rt::Field const stored{Number::uint64, rt::Space::host, {{labels.data(), {4}, {1}}}};
    rt::Field const field = rt::formula_field(Formula(text, {}, {"labels"}), {stored});
    return rt::Extractor().extract(line, field, {0.5}).vertex_count();
  };
  EXPECT_EQ(roots("labels == 7", {large, 7, large + 1, 0}), 2);
  EXPECT_EQ(roots("labels % 2", {2, 3, 4, 5}), 3);
  EXPECT_EQ(roots("labels == 2**59 + 1", {2, 3, 4, 5}), 0);
  for (char const* text : {"labels == 2**59 + 1", "labels % 2", "labels - 2**59 > 0"})
    EXPECT_THROW(roots(text, {0, large, large + 1, 0}), std::invalid_argument) << text;
}

TEST(Formulas, OfPositionArePrunedAndHaveExactNormals) {
  for (int dimension = 1; dimension <= 3; ++dimension) {
    Noise const noise(dimension);
    Noise const stored = tabulated(
        noise, [](double x, double y, double z, double) { return 4 * ((x - 5) * (x - 5) + y * y + z * z); });
    std::string const others = std::string(" + y**2 + z**2").substr(0, std::size_t{7} * (dimension - 1));
    rt::Field const field = rt::formula_field(Formula("4 * ((x - 5)**2" + others + ")"));
    rt::Domain const grid({}, noise.axes);
    rt::Domain const blocks({}, noise.axes, noise.node_blocks(), {isoblock::Centring::node});
    for (rt::Domain const& domain : {grid, blocks}) {
      rt::Mesh const mesh = surface_of(domain, field, rt::formula_field(Formula("x")));
      EXPECT_EQ(rt::fingerprint(mesh), rt::fingerprint(surface_of(grid, stored.field(), stored.field())));
      for (std::vector<double> row : vertex_rows(mesh)) {
        EXPECT_NEAR(row[0], row[1], 1e-6);
        row[1] -= 5;
        double const radius = std::hypot(row[1], dimension > 1 ? row[2] : 0, dimension > 2 ? row[3] : 0);
        for (int a = 1; a <= dimension; ++a) EXPECT_NEAR(row[dimension + a], row[a] / radius, 1e-6);
      }
      rt::Extractor extractor;
      EXPECT_NEAR(extractor.measure(domain, field, 30).volume,
                  extractor.measure(grid, stored.field(), 30).volume, 1e-9);
    }
  }
}

TEST(Formulas, OnAVastGridCostWhatTheirSurfaceDoes) {
  rt::Axis const axis{(1 << 20) + 1, -2, 0x1p-18};
  rt::Domain const grid({}, {axis, axis, axis});
  Formula formula("hypot(x, y, z) - r", {{"r", 0}});
  rt::Extractor extractor;
  for (auto const& [radius, real] : {std::pair{1e-4, Number::float32}, std::pair{2e-4, Number::float64}}) {
    rt::Mesh const mesh = extractor.extract(grid, rt::formula_field(formula.set("r", radius), {}, real), {0});
    EXPECT_NEAR(rt::mesh_measure(mesh) / (4 * M_PI * radius * radius), 1, 1e-3);
  }
}

TEST(Formulas, ThatDoNotFitAreRefused) {
  Noise const noise(2);
  rt::Domain const grid({}, noise.axes);
  rt::Extractor extractor;
  auto const extract = [&](rt::Domain const& domain, char const* text, Number real = Number::float64) {
    return extractor.extract(domain, rt::formula_field(Formula(text), {}, real), {2}, everything())
        .vertex_count();
  };
  EXPECT_THROW(extract(grid, "z"), std::invalid_argument);
  EXPECT_THROW(extract(grid, "x", Number::int32), std::invalid_argument);
  EXPECT_THROW(extract(rt::Domain({}, {{1 << 25}}), "x", Number::float32), std::invalid_argument);
  EXPECT_EQ(extract(grid, "x"), 11);
  EXPECT_THROW(static_cast<void>(extractor.interpolate(rt::formula_field(Formula("y")))),
               std::invalid_argument);
  Formula const of_field("u", {}, {"u"});
  EXPECT_THROW(static_cast<void>(rt::formula_field(of_field)), std::invalid_argument);
  EXPECT_THROW(static_cast<void>(rt::formula_field(of_field, {rt::formula_field(Formula("x"))})),
               std::invalid_argument);
  EXPECT_EQ(extract(grid, "nan"), 0);
}

}  // namespace
