#pragma once

#include "formula.hpp"

#include <algorithm>
#include <iomanip>
#include <limits>
#include <random>
#include <sstream>
#include <vector>

namespace isoblock::test {

/// A formula on a box and at points in it, and what each number type makes of it.
template <class Real>
struct Trial {
  static constexpr int point_count = 20;
  using Position = Kokkos::Array<Real, 3>;

  Formula formula;
  Position lower = {};
  Position upper = {};
  Kokkos::Array<Position, point_count> points = {};

  Kokkos::Array<Real, point_count> values = {};
  Interval<Real> interval;
  Kokkos::Array<Affine<Real, 3>, 3>
      variables;  ///< As the back end made them: a subnormal centre may round either way.
  Affine<Real, 3> affine;
  Dual<Real, 3> dual;  ///< At the first point.

  KOKKOS_FUNCTION void run() {
    Kokkos::Array<Interval<Real>, 3> intervals;

    Kokkos::Array<Dual<Real, 3>, 3> duals;
    for (int axis = 0; axis < 3; ++axis) {
      intervals[axis] = Interval<Real>(lower[axis], upper[axis]);
      variables[axis] = Affine<Real, 3>::variable(lower[axis], upper[axis], axis);
      duals[axis] = Dual<Real, 3>::variable(points[0][axis], axis);
    }
    interval = formula.evaluate<Real>(intervals);
    affine = formula.evaluate<Real>(variables);
    dual = formula.evaluate<Real>(duals);
    for (int n = 0; n < point_count; ++n) values[n] = formula.evaluate<Real>(points[n]);
  }

  [[nodiscard]] std::string describe() const {
    std::ostringstream text;
    text << std::setprecision(std::numeric_limits<Real>::max_digits10);
    for (int n = 0; n < formula.length; ++n) {
      Step const& step = formula.steps[n];
      text << name_of(step.op) << '(' << step.a << ' ' << step.b << ' ' << step.c << ' ' << step.constant
           << ") ";
    }
    for (int axis = 0; axis < 3; ++axis) text << '[' << lower[axis] << ", " << upper[axis] << "] ";
    text << "gave [" << interval.lower << ", " << interval.upper << "] and [" << affine.range().lower << ", "
         << affine.range().upper << ']';
    return text.str();
  }
};

template <class Real>
struct RunTrial {
  Kokkos::View<Trial<Real>*> trials;
  KOKKOS_FUNCTION void operator()(int n) const { trials(n).run(); }
};

/// Runs the trials in a kernel, so that they meet the back end's own rounding and maths library.
template <class Real>
void run_all(std::vector<Trial<Real>>& trials) {
  Kokkos::View<Trial<Real>*, Kokkos::HostSpace> const host(trials.data(), trials.size());
  Kokkos::View<Trial<Real>*> const device(Kokkos::view_alloc("trials", Kokkos::WithoutInitializing),
                                          trials.size());
  Kokkos::deep_copy(device, host);
  Kokkos::parallel_for("trials", trials.size(), RunTrial<Real>{device});
  Kokkos::deep_copy(host, device);
}

/// Seeded boxes that favour poles, domain edges, crests and the ends of the number format.
template <class Real>
class TrialMaker {
 public:
  using Position = typename Trial<Real>::Position;

  explicit TrialMaker(unsigned seed) : random_(seed) {}

  int below(int count) { return static_cast<int>(random_() % static_cast<unsigned>(count)); }
  double between(double from, double to) {
    return from + (to - from) * static_cast<double>(random_()) / 0x1p32;
  }

  double constant() { return below(2) == 0 ? below(13) - 6 : below(8) == 0 ? awkward() : between(-3, 3); }

  Trial<Real> on_box(Formula const& formula, Position lower, Position upper) {
    Trial<Real> trial;
    trial.formula = formula;
    trial.lower = lower;
    trial.upper = upper;
    for (int n = 0; n < Trial<Real>::point_count; ++n) {
      for (int axis = 0; axis < 3; ++axis) {
        Real const corner = (n >> axis & 1) != 0 ? upper[axis] : lower[axis];
        trial.points[n][axis] = n < 8 ? corner : inside(lower[axis], upper[axis]);
      }
    }
    return trial;
  }

  Trial<Real> on_awkward_box(Formula const& formula) {
    Position lower;
    Position upper;
    for (int axis = 0; axis < 3; ++axis) {
      Real const from = awkward();
      auto const width = static_cast<Real>(std::exp2(between(-std::numeric_limits<Real>::digits, 3)));
      int const kind = below(8);
      Real to = kind < 2 ? awkward() : kind == 2 ? from : kind == 3 ? from * (1 + width) : from + width;
      Real const start = kind == 4 ? from - width / 3 : from;
      lower[axis] = std::min(start, to);
      upper[axis] = std::max(start, to);
    }
    return on_box(formula, lower, upper);
  }

  /// A cube of the given width, somewhere between `from` and `to`.
  Trial<Real> on_cube(Formula const& formula, double from, double to, double width) {
    Position lower;
    Position upper;
    for (int axis = 0; axis < 3; ++axis) {
      lower[axis] = static_cast<Real>(between(from, to));
      upper[axis] = lower[axis] + static_cast<Real>(width);
    }
    return on_box(formula, lower, upper);
  }

  Formula composition() {
    Formula formula;
    formula.length = 2 + below(Formula::capacity - 1);
    for (int n = 0; n < formula.length; ++n) {
      auto const op = static_cast<Op>(below(3) == 0 ? below(4) : below(op_count));
      formula.steps[n] = {op, 2 + n, below(3 + n), below(3 + n), constant()};
      if (below(3) == 0) std::swap(formula.steps[n].a, formula.steps[n].b);
    }
    return formula;
  }

 private:
  using Limits = std::numeric_limits<Real>;
  static constexpr double quarter_turn = 1.5707963267948966;

  Real nudged(Real x) {
    Real const target = below(2) == 0 ? Limits::infinity() : -Limits::infinity();
    for (int steps = below(6) - 2; steps > 0; --steps) x = std::nextafter(x, target);
    return x;
  }

  Real awkward() {
    std::array<Real, 9> const landmarks{0,
                                        1,
                                        static_cast<Real>(1.4616321449683623),  // where gamma is least
                                        static_cast<Real>(2.4570247382208006),  // minus a zero of lgamma
                                        std::log(Limits::max()),
                                        std::sqrt(Limits::max()),
                                        Limits::min(),
                                        Limits::max(),
                                        Limits::infinity()};
    Real const sign = below(2) == 0 ? 1 : -1;
    // clang-format off
    switch (below(8)) {
      case 0: return sign * nudged(landmarks.at(static_cast<std::size_t>(below(9))));
      case 1: return sign * nudged(static_cast<Real>(below(4)));
      case 2: return sign * nudged(static_cast<Real>(quarter_turn * std::floor(std::exp2(between(0, 24)))));
      case 3: return sign * static_cast<Real>(std::exp2(between(Limits::min_exponent - 20, Limits::max_exponent)));
      case 4: return sign * static_cast<Real>(std::exp2(between(-8, 8)));
      default: return static_cast<Real>(between(-4, 4));
    }
    // clang-format on
  }

  Real inside(Real lower, Real upper) {
    double const share = between(0, 1);
    auto point = static_cast<Real>((1 - share) * lower + share * upper);
    int const kind = below(8);
    if (kind == 0) point = nudged(std::round(point));
    if (kind == 1) point = nudged(static_cast<Real>(std::round(point / quarter_turn) * quarter_turn));
    if (kind == 2) point = nudged(below(2) == 0 ? lower : upper);
    if (kind == 3) point = below(2) == 0 ? Real(0) : -Real(0);
    return std::clamp(std::isnan(point) ? awkward() : point, lower, upper);
  }

  std::mt19937 random_;
};

}  // namespace isoblock::test
