#include "trial.hpp"

#include <gtest/gtest.h>

namespace isoblock::test {
namespace {

constexpr double inf = std::numeric_limits<double>::infinity();

template <class Real>
bool well_formed(Interval<Real> range) {
  return range.lower <= range.upper && range.lower != inf && range.upper != -inf;
}

/// Whether the affine form itself, not only its range, holds the value at point `n`.
template <class Real>
bool form_holds(Trial<Real> const& trial, int n) {
  auto const& form = trial.affine.form();
  long double line = form.centre;
  for (int axis = 0; axis < 3; ++axis) {
    if (form.slopes[axis] == 0) continue;
    auto const variable = trial.variables[axis].form();
    long double const offset = static_cast<long double>(trial.points[n][axis]) - variable.centre;
    line += form.slopes[axis] * (offset / variable.slopes[axis]);
  }
  long double const own_rounding =
      std::numeric_limits<long double>::epsilon() * (std::abs(form.centre) + 2.0L * form.radius());
  return !std::isfinite(form.radius()) || std::abs(trial.values[n] - line) <= form.error + own_rounding;
}

template <class Real>
void expect_enclosed(std::vector<Trial<Real>>& trials) {
  run_all(trials);
  int failures = 0;
  std::size_t checked = 0;
  for (auto const& trial : trials) {
    ASSERT_TRUE(well_formed(trial.interval) && well_formed(trial.affine.range())) << trial.describe();
    for (int n = 0; n < Trial<Real>::point_count; ++n) {
      Real const value = trial.values[n];
      if (std::isnan(value)) continue;
      ++checked;
      if (trial.interval.contains(value) && trial.affine.range().contains(value) && form_holds(trial, n))
        continue;
      ADD_FAILURE() << trial.describe() << std::setprecision(17) << ", but is " << value << " at "
                    << trial.points[n][0] << ' ' << trial.points[n][1] << ' ' << trial.points[n][2];
      ASSERT_LT(++failures, 10);
      break;
    }
  }
  EXPECT_GT(checked, trials.size() * Trial<Real>::point_count / 2);
}

template <class Real>
class Numbers : public testing::Test {};
using Reals = testing::Types<float, double>;
TYPED_TEST_SUITE(Numbers, Reals, );

/// `--gtest_repeat=N --gtest_shuffle` tries other seeds.
unsigned seed() {
  return GTEST_FLAG_GET(shuffle) ? static_cast<unsigned>(testing::UnitTest::GetInstance()->random_seed())
                                 : 1U;
}

TYPED_TEST(Numbers, RangesHoldEveryFunction) {
  TrialMaker<TypeParam> maker(seed());
  std::vector<Trial<TypeParam>> trials;
  for (int op = 0; op < op_count; ++op) {
    for (int n = 0; n < 600; ++n) {
      trials.push_back(maker.on_awkward_box(single(static_cast<Op>(op), maker.constant())));
    }
  }
  expect_enclosed(trials);
}

TYPED_TEST(Numbers, RangesHoldCompositions) {
  TrialMaker<TypeParam> maker(seed());
  std::vector<Trial<TypeParam>> trials;
  for (int n = 0; n < 6000; ++n) {
    trials.push_back(maker.on_awkward_box(maker.composition()));
    trials.push_back(maker.on_cube(maker.composition(), -2, 2, std::exp2(maker.between(-20, 1))));
  }
  expect_enclosed(trials);
}

// On small boxes an interval is about the spread of the values, and an affine form explains nearly all of it.
// The few boxes that meet a kink, a step or a pole are exempt.
TYPED_TEST(Numbers, RangesAreTight) {
  TrialMaker<TypeParam> maker(seed());
  constexpr int count = 200;
  for (int index = 0; index < op_count; ++index) {
    auto const op = static_cast<Op>(index);
    bool const positive = op == Op::lgamma || op == Op::tgamma;
    std::vector<Trial<TypeParam>> trials;
    for (int n = 0; n < count; ++n)
      trials.push_back(maker.on_cube(single(op, 2.5), positive ? 0 : -3, 3, 0.004));
    run_all(trials);
    int defined = 0;
    int tight = 0;
    for (auto const& trial : trials) {
      auto const* values = trial.values.data();
      auto const* end = values + Trial<TypeParam>::point_count;
      if (std::any_of(values, end, [](double value) { return std::isnan(value); })) continue;
      double const spread = *std::max_element(values, end) - *std::min_element(values, end);
      double const rounding = 400.0 * std::numeric_limits<TypeParam>::epsilon() * (1 + std::abs(values[0]));
      ++defined;
      tight += trial.interval.upper - trial.interval.lower <= 1.01 * spread + rounding &&
               trial.affine.range().upper - trial.affine.range().lower <= 1.01 * spread + rounding &&
               trial.affine.form().error <= 0.02 * spread + rounding;
    }
    EXPECT_GT(defined, count / 5) << name_of(op);
    EXPECT_GT(tight, 0.9 * defined) << name_of(op);
  }
}

TYPED_TEST(Numbers, SineAndCosineAreAccurateAtEverySize) {
  TrialMaker<TypeParam> maker(seed());
  std::vector<Trial<TypeParam>> trials;
  for (int power = -10; power < 60; ++power) {
    for (Op const op : {Op::sin, Op::cos}) {
      trials.push_back(maker.on_cube(single(op), -std::exp2(power), std::exp2(power), 0));
    }
  }
  run_all(trials);
  for (auto const& trial : trials) {
    double const x = trial.lower[0];
    double const exact = trial.formula.steps[0].op == Op::sin ? std::sin(x) : std::cos(x);
    EXPECT_NEAR(trial.values[0], exact, 4 * std::abs(exact) * std::numeric_limits<TypeParam>::epsilon())
        << trial.describe();
  }
}

TYPED_TEST(Numbers, KnownRanges) {
  struct Known {
    Op op;
    double from, to, lower, upper;
    double constant = 0;
  };
  constexpr double pi = 3.141592653589793;
  std::vector<Known> const known{{Op::square, -2, 3, 0, 9},
                                 {Op::cube, -1, 2, -1, 8},
                                 {Op::integer_pow, -2, -1, 0.25, 1, -2},
                                 {Op::constant_pow, -1, 2, -1, 8, 3},
                                 {Op::constant_pow, -1, 4, 0, 2, 0.5},
                                 {Op::sqrt, -1, 4, 0, 2},
                                 {Op::cbrt, -8, 27, -2, 3},
                                 {Op::log, -1, 1, -inf, 0},
                                 {Op::exp, -inf, 0, 0, 1},
                                 {Op::exp, 0, 1000, 1, inf},
                                 {Op::sin, 0, 2, 0, 1},
                                 {Op::sin, 1e30, inf, -1, 1},
                                 {Op::cos, 2, 4, -1, std::cos(2.0)},
                                 {Op::tan, 1, 2, -inf, inf},
                                 {Op::tan, 2, 4, std::tan(2.0), std::tan(4.0)},
                                 {Op::asin, -2, 0, -pi / 2, 0},
                                 {Op::acos, 0, 2, 0, pi / 2},
                                 {Op::atan, -inf, inf, -pi / 2, pi / 2},
                                 {Op::cosh, -1, 2, 1, std::cosh(2.0)},
                                 {Op::atanh, 0, 1, 0, inf},
                                 {Op::lgamma, 1, 3, -0.12148629, std::log(2.0)},
                                 {Op::lgamma, -0.5, -0.5, std::lgamma(-0.5), std::lgamma(-0.5)},
                                 {Op::tgamma, 1, 4, 0.88560319, 6},
                                 {Op::tgamma, -1.5, -1.5, std::tgamma(-1.5), std::tgamma(-1.5)},
                                 {Op::tgamma, -1.5, -0.5, -inf, inf},
                                 {Op::floor, -0.5, 2, -1, 2}};
  TrialMaker<TypeParam> maker(1);
  std::vector<Trial<TypeParam>> trials;
  for (auto const& row : known) {
    trials.push_back(maker.on_box(single(row.op, row.constant), {static_cast<TypeParam>(row.from), 0, 0},
                                  {static_cast<TypeParam>(row.to), 0, 0}));
  }
  run_all(trials);
  auto const near = [](double a, double b) { return a == b || std::abs(a - b) < 1e-4; };
  for (std::size_t n = 0; n < known.size(); ++n) {
    for (auto const range : std::array{trials[n].interval, trials[n].affine.range()}) {
      EXPECT_TRUE(near(range.lower, known[n].lower) && near(range.upper, known[n].upper))
          << trials[n].describe();
    }
  }
}

TYPED_TEST(Numbers, AffineTermsCancel) {
  using Real = TypeParam;
  auto const x = Affine<Real, 3>::variable(1, Real(1.01), 0);
  auto const range = (square(sin(x)) + square(cos(x))).range();  // found by ADL
  EXPECT_TRUE(range.contains(1));
  EXPECT_LT(range.upper - range.lower, 2e-4);  // intervals give 2e-2
}

TYPED_TEST(Numbers, DerivativesMatchDifferences) {
  using Real = TypeParam;
  TrialMaker<Real> maker(seed());
  constexpr double step = 1e-6;
  for (int op = 0; op < op_count; ++op) {
    std::vector<Trial<Real>> trials;
    std::vector<Trial<double>> stencils;
    for (int n = 0; n < 60; ++n) {
      trials.push_back(maker.on_cube(single(static_cast<Op>(op), maker.between(-3, 3)), -3, 3, 0));
      Trial<double>& stencil = stencils.emplace_back();
      stencil.formula = trials.back().formula;
      for (int point = 0; point < 6; ++point) {
        for (int axis = 0; axis < 3; ++axis) stencil.points[point][axis] = trials.back().lower[axis];
        stencil.points[point][point / 2] += point % 2 == 0 ? -step : step;
      }
    }
    run_all(trials);
    run_all(stencils);
    int checked = 0;
    for (std::size_t n = 0; n < trials.size(); ++n) {
      auto const& trial = trials[n];
      if (!(std::abs(trial.values[0]) < 100)) continue;  // near a pole, differences are poor
      ++checked;
      double const size = 1 + std::abs(trial.values[0]);
      EXPECT_NEAR(trial.dual.value, trial.values[0], 1e-5 * size) << trial.describe();
      for (int axis = 0; axis < 3; ++axis) {
        double const difference =
            (stencils[n].values[2 * axis + 1] - stencils[n].values[2 * axis]) / (2 * step);
        double const tolerance = std::is_same_v<Real, float> ? 1e-4 : 1e-6;
        EXPECT_NEAR(trial.dual.gradient[axis], difference, tolerance * (size + std::abs(difference)))
            << trial.describe();
      }
    }
    EXPECT_GT(checked, 5) << op_names.at(static_cast<std::size_t>(op));
  }
}

TEST(Dual, StaysFiniteWhereAPieceIsFlat) {
  auto const x = Dual<double, 1>::variable(-1, 0);
  EXPECT_EQ((sqrt(max(x, 0)) + x).gradient[0], 1);
  EXPECT_EQ(pow(x, 2.0).gradient[0], -2);
  EXPECT_EQ(smooth_min(x, -1, 0.5).gradient[0], 0.5);
}

TEST(Interval, HoldsConstantsThatAFloatCannot) {
  EXPECT_TRUE(Interval<float>(0.1).contains(0.1));
  EXPECT_TRUE(Interval<float>(16777217).contains(16777217));
  EXPECT_TRUE(Interval<float>(1e300).contains(1e300));
  EXPECT_TRUE(Interval<float>(-1e-300).contains(-1e-300));
  EXPECT_EQ(Interval<float>(0.5).lower, Interval<float>(0.5).upper);
  EXPECT_TRUE(Interval<float>(std::nan("")).contains(-inf));
}

// The CUDA path is made of exact operations, so the host can check it.
TEST(Math, FloatSineIsWithinThreeUlps) {
  auto const ulps = [](float value, double exact) {
    return std::abs(value - exact) / std::ldexp(1.0, std::ilogb(exact) - 23);
  };
  TrialMaker<float> maker(seed());
  double worst = 0;
  for (int n = 1; n < 20860; ++n) {
    for (double const angle : {n * 1.5707963267948966, -std::exp2(maker.between(-30, 15))}) {
      auto const x = static_cast<float>(angle);
      worst = std::max({worst, ulps(detail::numbers::usual_sine<false>(x), std::sin(double{x})),
                        ulps(detail::numbers::usual_sine<true>(x), std::cos(double{x}))});
    }
  }
  EXPECT_LT(worst, 3);
}

TEST(Math, KeepsFloatsAndPassesNanOn) {
  static_assert(std::is_same_v<decltype(math::pow(1.0F, 2)), float>);
  static_assert(std::is_same_v<decltype(math::clamp(1.0F, 0, 2)), float>);
  static_assert(std::is_same_v<decltype(math::sqrt(2)), double>);
  double const nan = std::nan("");
  for (double const value : {math::min(nan, 1), math::min(1, nan), math::max(nan, 1), math::max(1, nan),
                             math::pow(1.0, nan), math::if_less(nan, 0, 1, 2), math::smooth_min(1, nan, 1)}) {
    EXPECT_TRUE(std::isnan(value));
  }
}

}  // namespace
}  // namespace isoblock::test
