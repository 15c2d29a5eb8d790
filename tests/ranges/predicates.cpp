#include "../../examples/fields/gamma.hpp"
#include "../../examples/fields/scene.hpp"
#include "../../examples/fields/tori.hpp"

#include <gtest/gtest.h>

#include <random>

namespace isoblock::test {
namespace {

/// What a predicate said about a box, and whether 4 points along each axis lie on both sides of the level.
struct Verdict {
  bool kept;
  bool crossed;
};

template <class Real, int Dim, class Functor, class Predicate>
struct Judge {
  Functor functor;
  Predicate predicate;
  double level;
  Kokkos::View<Box<Dim>*> boxes;
  Kokkos::View<Verdict*> verdicts;

  KOKKOS_FUNCTION void operator()(int n) const {
    Box<Dim> const box = boxes(n);
    int inside = 0;
    for (int point = 0; point < 1 << 2 * Dim; ++point) {
      Kokkos::Array<Real, Dim> p{};
      for (int a = 0; a < Dim; ++a) {
        double const along = box.lower[a] + (box.upper[a] - box.lower[a]) * (point >> 2 * a & 3) / 3;
        p[a] = static_cast<Real>(math::min(along, box.upper[a]));
      }
      inside += detail::call_at<Real, Dim>(functor, p) <= level;
    }
    verdicts(n) = {predicate(box, level), inside % (1 << 2 * Dim) != 0};
  }
};

/// No crossed box is rejected, at any size; and of the boxes of width `leaf`, few are kept in vain.
template <int Dim, class Field, class Predicate>
void expect_right_and_sharp(Field const& field, Predicate const& predicate, double level,
                            Point<Dim> const& lower, Point<Dim> const& upper, double leaf) {
  using Real = typename Field::real_type;
  constexpr int count = 6000;
  Judge<Real, Dim, decltype(field.functor), Predicate> const judge{field.functor, predicate, level,
                                                                   Kokkos::View<Box<Dim>*>("boxes", count),
                                                                   Kokkos::View<Verdict*>("verdicts", count)};
  auto const boxes = Kokkos::create_mirror_view(judge.boxes);
  std::mt19937 random(3);
  auto const share = [&random] { return static_cast<double>(random()) / 0x1p32; };
  for (int n = 0; n < count; ++n) {
    for (int a = 0; a < Dim; ++a) {
      boxes(n).lower[a] = static_cast<Real>(lower[a] + share() * (upper[a] - lower[a]));
      boxes(n).upper[a] =
          static_cast<Real>(boxes(n).lower[a] + (n % 4 == 0 ? leaf * std::exp2(7 * share()) : leaf));
    }
  }
  Kokkos::deep_copy(judge.boxes, boxes);
  Kokkos::parallel_for("judge", count, judge);
  auto const verdicts = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), judge.verdicts);

  int kept = 0;
  int crossed = 0;
  for (int n = 0; n < count; ++n) {
    ASSERT_TRUE(verdicts(n).kept || !verdicts(n).crossed) << "box " << n;
    if (n % 4 == 0) continue;
    kept += verdicts(n).kept;
    crossed += verdicts(n).crossed;
  }
  EXPECT_GT(crossed, 20);
  EXPECT_LT(kept, 2 * crossed);
}

TEST(Predicates, ToriByIntervalsAndByAffineForms) {
  auto const field = workloads::tori_field();
  expect_right_and_sharp<3>(field, interval_predicate(field), 0, {-1.2, -1.2, -1.2}, {1.2, 1.2, 1.2}, 0.02);
  expect_right_and_sharp<3>(field, affine_predicate(field), 0.3, {-1.2, -1.2, -1.2}, {1.2, 1.2, 1.2}, 0.02);
}

TEST(Predicates, Scene) {
  for (int const frame : {0, 13, 31}) {
    double const time = workloads::scene_time(frame);
    expect_right_and_sharp<3>(workloads::scene_field(time), workloads::scene_predicate(time), 0,
                              {-5, -1.5, -4.5}, {5, 1.4, 4.5}, 0.04);
  }
}

TEST(Predicates, Gamma) {
  expect_right_and_sharp<1>(workloads::gamma_field(), workloads::gamma_predicate(), 0, {0.004}, {1e6}, 0.01);
}

/// Twice the distance from a point, and missing to the left of x = -2.
struct Cone {
  KOKKOS_FUNCTION float operator()(float x, float y) const {
    return x < -2 ? detail::numbers::not_a_number<float> : 2 * math::hypot(x - 0.25F, y);
  }
};

TEST(Predicates, Lipschitz) {
  auto const field = analytic<float>(Cone{});
  auto const predicate = lipschitz_predicate(field, 2);
  expect_right_and_sharp<2>(field, predicate, 1.5, {-1, -1}, {1, 1}, 0.02);
  EXPECT_TRUE(predicate(Box<2>{{-9, 0}, {1, 1}, {}, {}}, 1.5)) << "NaN at the centre rules nothing out";
  EXPECT_FALSE(lipschitz_predicate(field, 0.5)(Box<2>{{0, 0}, {1, 1}, {}, {}}, 2)) << "the constant is used";
  for (double const bad : {-1.0, std::nan(""), HUGE_VAL}) {
    EXPECT_THROW(lipschitz_predicate(field, bad), std::invalid_argument);
  }
}

TEST(Predicates, ALevelAtEitherEndCountsButAPlateauDoesNot) {
  EXPECT_TRUE(may_cross(Interval<float>(1, 2), 1));
  EXPECT_TRUE(may_cross(Interval<float>(1, 2), 2));
  EXPECT_FALSE(may_cross(Interval<float>(1, 2), 2 + 1e-12));
  EXPECT_FALSE(may_cross(Interval<float>(1), 1));
}

}  // namespace
}  // namespace isoblock::test
