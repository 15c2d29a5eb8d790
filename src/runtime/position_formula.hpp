#pragma once

// A formula of x, y and z alone on a finished mesh, for which extraction need note nothing.

#include "bin_cuts.hpp"

#include <isoblock/base/types.hpp>
#include <isoblock/formula/detail/interpreter.hpp>

namespace isoblock::runtime {

/// The part of a simplex that lies within one period along each axis.
template <int Dim>
struct WrappedPart {
  double size;                                 ///< In units of the simplex's.
  Kokkos::Array<AtCorners<Dim>, Dim> corners;  ///< Each as weights of the simplex's.
  AtCorners<Dim> values;                       ///< Of the formula, at those.

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Share<Dim> of_simplex(Share<Dim> const& of_part) const {
    return {detail::product(size, of_part.size), detail::generate<Dim>([&](int v) {
              detail::Strict weight = 0.0;
              for (int n = 0; n < Dim; ++n) weight += detail::product(of_part.weights[n], corners[n][v]);
              return (weight * size).value;
            })};
  }
};

template <int Dim>
struct PositionFormula {
  static constexpr int lanes = 4;
  using Position = isoblock::Point<Dim>;
  using Corners = Kokkos::Array<Position, Dim>;

  detail::formula::Instruction const* instructions = nullptr;
  int length = 0;
  unsigned wrapped_axes = 0;  ///< A bit for each periodic coordinate that it uses.
  Position start{};           ///< Of a period, along those.
  Position end{};

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool wraps(int axis) const {
    return (wrapped_axes >> axis & 1) != 0;
  }

  /// Its values at `position(lane)`.
  template <class Positions>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<double, lanes> at(Positions const& position) const {
    detail::formula::Slots<double, lanes> slots;
    for (int lane = 0; lane < lanes; ++lane) {
      Position const point = position(lane);
      for (int a = 0; a < Dim; ++a) slots.rows[a].lanes[lane] = point[a];
    }
    return detail::formula::run<double>(instructions, length, slots.rows, detail::formula::all_axes).lanes;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Position wrapped(Position point) const {
    for (int a = 0; a < Dim; ++a) {
      double const period = end[a] - start[a];
      if (wraps(a)) point[a] -= detail::product(Kokkos::floor((point[a] - start[a]) / period), period);
    }
    return point;
  }

  /// The formula jumps at the end of a period, so a simplex that reaches beyond one is taken in this many
  /// parts. It is 0 for any other.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int part_count(Corners const& corners) const {
    int count = 0;
    for (int a = 0; wrapped_axes != 0 && a < Dim; ++a) {
      if (reaches_beyond(corners, a)) count = detail::greatest(count, 1) * Dim;
    }
    return count;
  }

  /// Some parts have no size. `formula` is a copy, since an address within a kernel's arguments would give
  /// each thread of a GPU a copy of all those.
  ISOBLOCK_OUT_OF_LINE static void find_part(PositionFormula const formula, Corners const whole, int number,
                                             WrappedPart<Dim>& part) {
    Corners corners = whole;
    part.size = 1;
    for (int n = 0; n < Dim; ++n) part.corners[n] = detail::replaced(AtCorners<Dim>{}, n, 1.0);
    ISOBLOCK_ROLLED
    for (int a = 0; a < Dim; ++a) {
      if (!formula.reaches_beyond(whole, a)) continue;
      formula.narrow(a, number % Dim, corners, part);
      number /= Dim;
    }
    auto const values = formula.at([&](int lane) { return corners[lane % Dim]; });
    for (int n = 0; n < Dim; ++n) part.values[n] = values[n];
  }

 private:
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool reaches_beyond(Corners const& corners, int axis) const {
    bool beyond = false;
    for (int v = 0; wraps(axis) && v < Dim; ++v) {
      beyond |= corners[v][axis] < detail::least(start[axis], end[axis]) ||
                corners[v][axis] > detail::greatest(start[axis], end[axis]);
    }
    return beyond;
  }

  /// Leaves one of the `Dim` simplices into which a period's end cuts the part, and moves it into the period.
  KOKKOS_FORCEINLINE_FUNCTION void narrow(int axis, int which, Corners& corners,
                                          WrappedPart<Dim>& part) const {
    double const low = detail::least(start[axis], end[axis]);
    double const high = detail::greatest(start[axis], end[axis]);
    auto const places = detail::generate<Dim>([&](int v) { return corners[v][axis]; });
    double const lowest = detail::least(detail::least(places[0], places[Dim / 2]), places[Dim - 1]);
    double const highest = detail::greatest(detail::greatest(places[0], places[Dim / 2]), places[Dim - 1]);
    double const plane = highest > high ? high : low;
    bool is_beyond = highest > high || lowest < low;
    if (lowest < plane && plane < highest) {
      if constexpr (Dim > 1) {
        SimplexCut<Dim> const cut(places, plane);
        double const first = cut.reaches[0];
        double const second = Dim == 2 ? 1 : cut.reaches[Dim - 2];
        part.size = detail::product(
            part.size, which == 1 ? 1 - first : detail::product(first, which == 0 ? second : 1 - second));
        corners = corners_of(cut, which, corners);
        part.corners = corners_of(cut, which, part.corners);
        is_beyond = ((which == 0) == cut.apex_is_below) == (highest <= high);
      }
    } else if (which != 0) {
      part.size = 0;
    }
    double const shift = !is_beyond ? 0 : highest > high ? low - high : high - low;
    for (int v = 0; v < Dim; ++v) corners[v][axis] = Kokkos::clamp(corners[v][axis] + shift, low, high);
  }

  /// The tip is simplex 0. What is left of a triangle is two more.
  KOKKOS_FORCEINLINE_FUNCTION static Corners corners_of(SimplexCut<Dim> const& cut, int which,
                                                        Corners const& whole) {
    auto const towards = [&](int n, double reach) {
      return detail::generate<Dim>(
          [&](int a) { return detail::blend(whole[cut.apex][a], whole[cut.corner_after(n)][a], reach); });
    };
    Corners corners{};
    corners[Dim - 1] = towards(Dim - 2, which == 1 ? 1 : cut.reaches[Dim - 2]);
    corners[0] = towards(0, which == 0 ? 0 : cut.reaches[0]);
    if (Dim == 3) corners[1] = towards(which == 2 ? 1 : 0, which == 0 ? cut.reaches[0] : 1);
    return corners;
  }
};

template <int Dim>
struct EvaluateAtVertices {
  static constexpr int lanes = PositionFormula<Dim>::lanes;

  PositionFormula<Dim> formula;
  isoblock::Point<Dim> const* vertices;
  std::int64_t count;
  double* values;

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t size() const {
    return detail::divide_up<std::int64_t>(count, lanes);
  }

  KOKKOS_FUNCTION void operator()(std::int64_t n) const {
    auto const found = formula.at(
        [&](int lane) { return formula.wrapped(vertices[detail::least(n + lane * size(), count - 1)]); });
    for (int lane = 0; lane < lanes; ++lane) {
      if (n + lane * size() < count) values[n + lane * size()] = found[lane];
    }
  }
};

}  // namespace isoblock::runtime
