#pragma once

#include <isoblock/base/types.hpp>
#include <isoblock/detail/mesh/scale.hpp>

namespace isoblock::detail::analysis {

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

/// Each component is summed in the units of its own bounding box.
template <int Dim>
struct BoxUnits {
  Kokkos::Array<Scale, Dim> axes;
  Point<Dim> faces{};    ///< The size of the unit face across each axis, relative to the greatest.
  double area_unit = 0;  ///< The world area for which `area` gives 1.
  bool finite = true;

  [[nodiscard]] static KOKKOS_FUNCTION BoxUnits covering(Point<Dim> const& lower, Point<Dim> const& upper) {
    BoxUnits units;
    for (int a = 0; a < Dim; ++a) {
      units.axes[a] = Scale::covering(lower[a], upper[a]);
      units.finite &= units.axes[a].is_finite();
    }
    double greatest = 0;
    for (int a = 0; a < Dim; ++a) {
      units.faces[a] = units.axes[(a + 1) % Dim].unit * (Dim == 3 ? units.axes[(a + 2) % Dim].unit : 1.0);
      greatest = Kokkos::max(greatest, units.faces[a]);
    }
    units.finite &= Kokkos::isfinite(greatest);
    for (int a = 0; a < Dim; ++a) units.faces[a] = greatest > 0 ? units.faces[a] / greatest : 0;
    units.area_unit = greatest / (Dim - 1);
    return units;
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
