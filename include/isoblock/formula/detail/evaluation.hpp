#pragma once

// What the passes ask of a formula: samples, a range on a box, and a value or a gradient at a vertex.

#include <isoblock/detail/backend/kernel_sizes.hpp>
#include <isoblock/detail/domain/geometry.hpp>
#include <isoblock/detail/field/field.hpp>
#include <isoblock/formula/detail/interpreter.hpp>
#include <isoblock/predicates.hpp>

namespace isoblock::detail::formula {

/// Reads a stored field into a slot. A line that knows a quicker way overloads this.
template <class Line, class Real, int N>
KOKKOS_FORCEINLINE_FUNCTION void load_row(Line const& line, Steps const& steps, Row<Real, N>& row) {
  for (int n = 0; n < N; ++n) row.lanes[n] = static_cast<Real>(to_double(line(steps(n))));
}

template <class Real, int N, int Dim, class Geometry>
KOKKOS_FORCEINLINE_FUNCTION void load_positions(Geometry const& geometry, Site<Dim> const& site, int axis,
                                                Steps const& steps, Row<Real, N>* slots) {
  using Coordinate = std::conditional_t<Geometry::is_mapped, double, Real>;
  Kokkos::Array<Coordinate, Dim> start{};
  for (int a = 0; a < Dim; ++a)
    start[a] = wrapped_coordinate<Coordinate>(geometry, a, site.global[a], site.sheet);
  Kokkos::Array<Row<Real, N>, Dim> rows{};
  ISOBLOCK_UNROLL
  for (int n = 0; n < N; ++n) {
    auto const moved =
        wrapped_coordinate<Coordinate>(geometry, axis, pick(site.global, axis) + steps(n), site.sheet);
    auto point = start;
    for (int a = 0; a < Dim; ++a) point[a] = a == axis ? moved : point[a];
    if constexpr (Geometry::is_mapped) point = geometry.to_world(point);
    for (int a = 0; a < Dim; ++a) rows[a].lanes[n] = static_cast<Real>(point[a]);
  }
  for (int a = 0; a < Dim; ++a) slots[a] = rows[a];
}

/// A formula on a domain. `Stored` has `for_each(visit)`, which calls `visit(reader, slot)` for each stored
/// field that is used.
template <int Dim, class Geometry, class Stored>
struct Evaluation {
  Program program;
  Geometry geometry;
  Stored stored;

  /// The samples at `steps` from `site` along a world axis.
  template <class Real, int Count>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<Real, Count> samples(Site<Dim> const& site,
                                                                               int axis, Steps steps) const {
    constexpr int N = least<int>(Count, sizes::formula_row_bytes / sizeof(Real));
    static_assert(Count % N == 0);
    Kokkos::Array<Real, Count> values{};
    Slots<Real, N> slots;
    ISOBLOCK_UNROLL
    for (int done = 0; done < Count; done += N, steps.first += N) {
      if (program.axes != 0) load_positions(geometry, site, axis, steps, slots.rows);
      int moving_axes = Geometry::is_mapped ? all_axes : 1 << axis;
      stored.for_each([&](auto const& reader, int slot) {
        load_row(reader.line(site, axis), steps, slots.rows[slot]);
        // Stored coordinates may each change along any axis.
        if (slot < first_field_slot) moving_axes = all_axes;
      });
      Row<Real, N> const row = run<Real>(program.instructions, program.length, slots.rows, moving_axes);
      for (int n = 0; n < N; ++n) values[done + n] = row.lanes[n];
    }
    return values;
  }

  // The rest is for a formula of position alone.

  template <class Real, class Coordinate>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION auto at(Coordinate const& coordinate) const {
    Slots<decltype(coordinate(0)), 1> slots;
    for (int a = 0; a < Dim; ++a) slots.rows[a] = {{coordinate(a)}};
    return run<Real>(program.instructions, program.length, slots.rows, 0).lanes[0];
  }

  template <class Real>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real value(Point<Dim> const& vertex) const {
    Point<Dim> const position = wrapped_position(geometry, vertex);
    return at<Real>([&](int a) { return static_cast<Real>(position[a]); });
  }

  template <class Real>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Point<Dim> gradient(Point<Dim> const& vertex) const {
    Point<Dim> const position = wrapped_position(geometry, vertex);
    // As many derivatives in any dimension, so that one interpreter serves all.
    constexpr int at_once = sizes::formula_derivatives;
    Point<Dim> slopes{};
    ISOBLOCK_UNROLL
    for (int first = 0; first < Dim; first += at_once) {
      auto const dual = at<Real>(
          [&](int a) { return Dual<Real, at_once>::variable(static_cast<Real>(position[a]), a - first); });
      for (int n = 0; n < at_once && first + n < Dim; ++n) slopes[first + n] = dual.gradient[n];
    }
    return slopes;
  }

  template <class Real>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool may_cross(Box<Dim> const& box, double level) const {
    auto const side = [&](int a) {
      Real const from = coordinate_as<Real>(geometry, a, box.first[a], 0);
      Real const to = coordinate_as<Real>(geometry, a, box.last[a], 0);
      return Interval<Real>(least(from, to), greatest(from, to));
    };
    return isoblock::may_cross(at<Real>(side), level);
  }
};

template <int Dim>
void require_fits(Formula const& formula, Lattice<Dim> const& lattice, bool is_in_float) {
  if (formula.dimension() > Dim) {
    throw std::invalid_argument("isoblock: formula uses " + std::string(axis_names[formula.dimension() - 1]) +
                                ", but the domain has " + (Dim == 1 ? "one axis" : "two axes"));
  }
  for (int a = 0; a < Dim; ++a) {
    require(
        !is_in_float || formula.dimension() == 0 || lattice.cells[a] <= 1 << 24,
        "formula is evaluated in float, which cannot tell more than 16777217 positions apart; use double");
  }
}

}  // namespace isoblock::detail::formula
