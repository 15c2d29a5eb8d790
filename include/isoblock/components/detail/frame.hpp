#pragma once

#include <isoblock/components/detail/tally.hpp>

namespace isoblock::detail::analysis {

/// Maps an interval into [-1, 1]. Each component is summed in the units of its own bounding box, so fixed
/// point is as accurate for a speck far from the origin as for a sheet across the domain.
struct Scale {
  double centre = 0;
  double unit = 0;  ///< A power of two; 0 if the interval is a point; NaN if it is not finite.
  double inverse = 0;

  [[nodiscard]] static KOKKOS_FUNCTION Scale covering(double lower, double upper) {
    double const centre = (Strict(lower) * 0.5 + Strict(upper) * 0.5).value;
    if (!Kokkos::isfinite(centre)) return {not_a_number, not_a_number, 0};
    double const reach = Kokkos::max(upper - centre, centre - lower);
    constexpr std::uint64_t exponent_bits = 0x7ffULL << 52U;
    double const unit = 2 * Kokkos::bit_cast<double>(Kokkos::bit_cast<std::uint64_t>(reach) & exponent_bits);
    if (!Kokkos::isfinite(unit)) return {not_a_number, not_a_number, 0};
    return {centre, unit, unit > 0 ? 1 / unit : 0};
  }

  [[nodiscard]] KOKKOS_FUNCTION bool is_finite() const { return unit >= 0; }
  [[nodiscard]] KOKKOS_FUNCTION Strict to_local(Strict value) const { return (value - centre) * inverse; }

  /// The weighted mean of values in this scale, or the centre if nothing has weight.
  [[nodiscard]] KOKKOS_FUNCTION double mean(Strict sum, Strict weight) const {
    if (weight.value == 0) return centre;
    return (centre + unit * Strict(Kokkos::clamp((sum / weight).value, -1.0, 1.0))).value;
  }
};

template <int Dim>
using Corners = Kokkos::Array<Kokkos::Array<Strict, Dim>, Dim>;

/// The outward normal of a simplex, as long as the segment or twice the triangle.
template <int Dim>
KOKKOS_FUNCTION Kokkos::Array<Strict, Dim> simplex_normal(Corners<Dim> const& p) {
  if constexpr (Dim == 2) {
    return {p[1][1] - p[0][1], p[0][0] - p[1][0]};
  } else {
    Kokkos::Array<Strict, 3> normal{};
    for (int a = 0; a < 3; ++a) {
      int const b = (a + 1) % 3;
      int const c = (a + 2) % 3;
      normal[a] = (p[1][b] - p[0][b]) * (p[2][c] - p[0][c]) - (p[1][c] - p[0][c]) * (p[2][b] - p[0][b]);
    }
    return normal;
  }
}

/// The scales of a component's three axes.
template <int Dim>
struct Frame {
  Kokkos::Array<Scale, Dim> axes;
  Point<Dim> faces{};    ///< The size of the unit face across each axis, relative to the greatest.
  double area_unit = 0;  ///< The world area for which `area` gives 1.
  bool finite = true;

  [[nodiscard]] static KOKKOS_FUNCTION Frame covering(Point<Dim> const& lower, Point<Dim> const& upper) {
    Frame frame;
    for (int a = 0; a < Dim; ++a) {
      frame.axes[a] = Scale::covering(lower[a], upper[a]);
      frame.finite &= frame.axes[a].is_finite();
    }
    double greatest = 0;
    for (int a = 0; a < Dim; ++a) {
      frame.faces[a] = frame.axes[(a + 1) % Dim].unit * (Dim == 3 ? frame.axes[(a + 2) % Dim].unit : 1.0);
      greatest = Kokkos::max(greatest, frame.faces[a]);
    }
    frame.finite &= Kokkos::isfinite(greatest);
    for (int a = 0; a < Dim; ++a) frame.faces[a] = greatest > 0 ? frame.faces[a] / greatest : 0;
    frame.area_unit = greatest / (Dim - 1);
    return frame;
  }

  [[nodiscard]] KOKKOS_FUNCTION Strict area(Kokkos::Array<Strict, Dim> const& local_normal) const {
    Strict squares = 0.0;
    for (int a = 0; a < Dim; ++a) {
      Strict const component = local_normal[a] * faces[a];
      squares += component * component;
    }
    return Kokkos::sqrt(squares.value);
  }
};

}  // namespace isoblock::detail::analysis
