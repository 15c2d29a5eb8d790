// A formula's surface against that of the same formula in C++. The runtime's tests have the other dimensions,
// blocks and ranks.

#include <isoblock/formula.hpp>
#include <isoblock/isoblock.hpp>
#include <isoblock/measure.hpp>

#include <gtest/gtest.h>

namespace {

using Exec = Kokkos::DefaultExecutionSpace;
namespace math = isoblock::math;

/// No product meets a sum, so a compiler has nothing to fuse.
struct Drop {
  float radius;

  template <class T>
  KOKKOS_FUNCTION T operator()(T x, T y) const {
    return math::max(math::hypot(x, y / 1.5F) - radius, math::sin(x) - y);
  }
};

template <class View>
std::vector<double> numbers_in(View const& view) {
  auto const copy = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
  return {copy.data(), copy.data() + copy.size()};
}

class Surfaces : public testing::Test {
 protected:
  Exec exec;
  isoblock::Grid<2> grid = isoblock::Grid<2>::spanning({301, 203}, {-2, -2}, {2, 2});
  isoblock::Extractor<2> extractor{exec};
  isoblock::Extractor<2> other{exec};
  Kokkos::View<std::uint8_t**, Kokkos::LayoutRight> labels{"labels", 301, 203};
};

TEST_F(Surfaces, AreThoseOfTheSameFormulaInCpp) {
  auto const label = isoblock::samples(labels, isoblock::axes::xy);
  isoblock::Formula const formula("max(hypot(x, y / 1.5) - r, sin(x) - y)", {{"r", 1}}, {"label"});
  auto field = isoblock::formula_field<float>(exec, formula, label);
  for (float const radius : {0.5F, 1.25F}) {
    field.set("r", radius);
    auto const mesh =
        extractor.extract(grid, field, 0.0, isoblock::normals(), isoblock::interpolated("f", field));
    auto const compiled = isoblock::analytic<float>(Drop{radius});
    auto const expected =
        other.extract(grid, compiled, 0.0, isoblock::normals(), isoblock::interpolated("f", compiled));
    ASSERT_GT(expected.vertex_count(), 100);
    EXPECT_EQ(numbers_in(mesh.vertices), numbers_in(expected.vertices));
    EXPECT_EQ(numbers_in(mesh.simplices), numbers_in(expected.simplices));
    EXPECT_EQ(numbers_in(mesh.attribute<float>("f")), numbers_in(expected.attribute<float>("f")));
    auto const normals = numbers_in(mesh.normals);
    auto const exact = numbers_in(expected.normals);
    for (std::size_t n = 0; n < exact.size(); ++n) ASSERT_NEAR(normals[n], exact[n], 1e-6);
  }
}

TEST_F(Surfaces, OfSmoothMinRoundEachProductOfItsDefinition) {
  auto const vertices_of = [&](std::string const& text) {
    auto const label = isoblock::samples(labels, isoblock::axes::xy);
    auto const field = isoblock::formula_field<float>(exec, isoblock::Formula(text, {}, {"label"}), label);
    return numbers_in(
        extractor.extract(grid, field, 0.0, isoblock::normals(), isoblock::interpolated("f", field))
            .vertices);
  };
  auto const blended = vertices_of("smooth_min(x, y, 3)");
  ASSERT_GT(blended.size(), 100);
  EXPECT_EQ(blended, vertices_of("min(x, y) - max(1 - abs(y - x) * (1 / 3), 0)**2 * (3 / 4)"));
}

TEST_F(Surfaces, ComeFromTheManualsExample) {
  Kokkos::deep_copy(labels, 1);
  auto const depth = labels;

  isoblock::Formula const formula("hypot(x, y) - radius * depth", {{"radius", 1}}, {"depth"});
  auto field = isoblock::formula_field<float>(exec, formula, isoblock::samples(depth, isoblock::axes::xy));
  field.set("radius", 0.5);
  double const area = isoblock::measure(extractor, grid, field, /*level=*/0.0).volume;

  EXPECT_NEAR(area, M_PI / 4, 1e-3);
}

TEST_F(Surfaces, CostWhatTheirSizeDoes) {
  // It has 7 x 10^13 samples.
  auto const huge = isoblock::Grid<2>::spanning({1 << 23, 1 << 23}, {-1, -1}, {1, 1});
  auto const field = isoblock::formula_field<float>(
      exec, isoblock::Formula("hypot(x, y) - 1e-4", {}, {"unused"}), isoblock::analytic<float>(Drop{1}));
  EXPECT_NEAR(isoblock::measure(extractor, huge, field, 0.0).volume, M_PI * 1e-8, 1e-12);
}

TEST_F(Surfaces, ReadStoredFieldsInPlace) {
  auto const host = Kokkos::create_mirror_view(labels);
  for (int i = 0; i < 301; ++i) {
    for (int j = 0; j < 203; ++j) host(i, j) = static_cast<std::uint8_t>(i / 50 + j / 70 * 7);
  }
  Kokkos::deep_copy(labels, host);
  isoblock::Formula const formula("(label != 9) + 0 * x", {}, {"label"});
  auto const field =
      isoblock::formula_field<float>(exec, formula, isoblock::samples(labels, isoblock::axes::xy));
  auto const mesh =
      extractor.extract(grid, field, 0.5, isoblock::normals(), isoblock::interpolated("f", field));
  EXPECT_EQ(mesh.vertex_count(), 2 * (50 + 70));
  EXPECT_EQ(numbers_in(mesh.attribute<float>("f")), std::vector<double>(240, 0.5));
}

TEST_F(Surfaces, AreRefusedWhereTheFormulaDoesNotFit) {
  auto const label = isoblock::samples(labels, isoblock::axes::xy);
  EXPECT_THROW(isoblock::formula_field<float>(exec, isoblock::Formula("x"), label), std::invalid_argument);
  auto const field = isoblock::formula_field<float>(exec, isoblock::Formula("z", {}, {"label"}), label);
  EXPECT_THROW(extractor.extract(grid, field, 0.0, isoblock::normals(), isoblock::interpolated("f", field)),
               std::invalid_argument);
}

}  // namespace
