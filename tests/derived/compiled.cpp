// Derived fields from C++: their memory, what the steps of a plan share, and a GPU's bits.

#include <isoblock/analysis.hpp>
#include <isoblock/formula.hpp>
#include <isoblock/runtime.hpp>
#include <isoblock/runtime/derived.hpp>

#include <gtest/gtest.h>

#include <random>

namespace {

namespace rt = isoblock::runtime;
using isoblock::Formula;
using isoblock::io::Number;

/// Floats of noise in a cube, with some missing. It serves any smaller arrays too.
class Derived : public testing::Test {
 protected:
  static constexpr std::int64_t side = 48;

  Derived() : values_(2 * side * side * side) {
    std::mt19937 random(1);
    for (float& value : values_)
      value = random() % 500 == 0 ? NAN : static_cast<float>(random() % 1000) / 999;
  }

  [[nodiscard]] rt::Samples array(std::int64_t first, rt::Index const& extents,
                                  rt::Index const& lower = {}) const {
    return {values_.data() + first, extents, {1, side, side * side}, lower};
  }

  [[nodiscard]] rt::Field on_grid(std::int64_t first) const {
    return {Number::float32, rt::Space::host, {array(first, {side, side, side})}};
  }

  static rt::Domain grid(rt::Space space = rt::Space::device) {
    return {{space}, {{side, 1}, {side, 1}, {side, 1}}};
  }

 private:
  std::vector<float> values_;
};

TEST_F(Derived, AnArrayIsUsedAgainOnceNobodyHoldsIt) {
  rt::Field const field = rt::formula_field(Formula("laplacian(f)", {}, {"f"}), {on_grid(0)});
  rt::Deriver deriver;
  rt::Field first = deriver.stored(grid(), field);
  rt::Field const second = deriver.stored(grid(), field);
  void const* const memory = first.arrays[0].data;
  EXPECT_NE(second.arrays[0].data, memory);
  first = {};
  EXPECT_EQ(deriver.stored(grid(), field).arrays[0].data, memory);
  EXPECT_EQ(deriver.stored(grid(), on_grid(0)).arrays[0].data, on_grid(0).arrays[0].data);
}

TEST_F(Derived, AWindowNeedsMargins) {
  rt::Field const part{Number::float32, rt::Space::host, {array(0, {side, side, 9})}};
  rt::Field const field = rt::formula_field(Formula("ddz(f)", {}, {"f"}), {part});
  EXPECT_NO_THROW((void)rt::Deriver().stored(grid().window({}, {side, side, 7}, {}, {0, 0, 2}), field));
  EXPECT_THROW((void)rt::Deriver().stored(grid().window({}, {side, side, 8}, {}, {0, 0, 1}), field),
               std::invalid_argument);
}

TEST_F(Derived, TheCoreRefusesThem) {
  EXPECT_THROW(isoblock::formula_field(Kokkos::DefaultExecutionSpace(), Formula("ddx(x)")),
               std::invalid_argument);
}

int launches = 0;

TEST_F(Derived, TheStepsOfAPlanShareThem) {
  auto const run = [&](std::string const& steps) {
    auto analysis = isoblock::Analysis::from_text("[fields]\nq = 'q_criterion(u, v, w)'\n" + steps);
    analysis.publish(grid());
    for (int n = 0; n < 3; ++n) analysis.publish(std::string(1, "uvw"[n]), on_grid(n * 7));
    launches = 0;
    Kokkos::Tools::Experimental::set_begin_parallel_for_callback(
        [](char const* name, std::uint32_t, std::uint64_t*) {
          launches += std::string_view(name) == "isoblock::differentiate" ? 1 : 0;
        });
    double const before = analysis.execute(0, 0)["m"]["area"][0];
    int const count = launches;
    Kokkos::Tools::Experimental::set_begin_parallel_for_callback(nullptr);
    analysis.publish("u", on_grid(100));
    return std::tuple(count, before, analysis.execute(1, 1)["m"]["area"][0]);
  };
  std::string const measure = "[[measure]]\nname = 'm'\nfield = 'q'\nabove = 0.2\n";
  auto const alone = run(measure);
  EXPECT_GT(std::get<0>(alone), 0);
  EXPECT_NE(std::get<1>(alone), std::get<2>(alone));
  EXPECT_EQ(
      run(measure + "integrals = { i = 'q * u' }\n[[surface]]\nfield = 'q_criterion(u, v, w)'\nabove = 0.3\n"
                    "carry = ['q', 'twice = 2 * q']\n"),
      alone);
}

TEST_F(Derived, AStaggeredFieldIsPublishedWithItsBlock) {
  Kokkos::View<double**, Kokkos::HostSpace> const u("u", 9, 6);
  for (int n = 0; n < 9 * 6; ++n) u(n % 9, n / 9) = (n % 9) * (n % 9);
  auto analysis = isoblock::Analysis::from_text("[[measure]]\nfield = 'ddx(u)'\nbelow = 6.5");
  analysis.publish(isoblock::Grid<2>({9, 7}), std::vector<isoblock::Block<2>>{{{0, 0}, {8, 6}}});
  analysis.publish("u", isoblock::samples(u, isoblock::axes::xy));
  EXPECT_THROW(analysis.execute(0, 0), std::invalid_argument);
  analysis.stagger("u", "x");
  EXPECT_DOUBLE_EQ(analysis.execute(0, 0)["measure"]["area"][0], 3.25 * 6);
}

TEST_F(Derived, AGpuGivesTheBitsOfTheHost) {
  if (!rt::has_device()) GTEST_SKIP();
  rt::BlockLayout layout;
  layout.boundaries[0] = isoblock::Boundary::periodic;
  std::vector<rt::Block> const blocks{{{}, {47, 47, 47}}, {{20, 0, 30}, {16, 12, 20}, 1}};
  auto const stored = [&](std::int64_t first, bool of_blocks, bool on_faces) {
    rt::Field field = on_grid(first);
    if (of_blocks) field.arrays.push_back(array(first + 5, {17, 12, 20}, blocks[1].lower));
    field.staggered[0] = on_faces && of_blocks;
    return field;
  };
  for (char const* text :
       {"q_criterion(u, v, v)", "lambda2(u, v * x, 1) + ddx(ddy(u))", "curvature(v) + laplacian(u)"}) {
    for (int kind = 0; kind < 8; ++kind) {
      bool const of_blocks = (kind & 1) != 0;
      rt::Field const field = rt::formula_field(
          Formula(text, {}, {"u", "v"}), {stored(0, of_blocks, (kind & 2) != 0), stored(9, of_blocks, false)},
          (kind & 4) != 0 ? Number::float32 : Number::float64);
      auto const fingerprint_on = [&](rt::Space space) {
        rt::Domain const domain =
            of_blocks ? rt::Domain({space}, grid().description().axes, blocks, layout) : grid(space);
        rt::Options options;
        options.real = Number::float64;
        return rt::fingerprint(rt::Extractor().extract(domain, field, {0.05}, options));
      };
      EXPECT_EQ(fingerprint_on(rt::Space::device), fingerprint_on(rt::Space::host)) << text << ' ' << kind;
    }
  }
}

}  // namespace
