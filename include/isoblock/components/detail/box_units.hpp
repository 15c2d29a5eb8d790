#pragma once

#include <isoblock/detail/domain/simplex.hpp>
#include <isoblock/detail/mesh/scale.hpp>

namespace isoblock::detail::analysis {

template <int Dim>
using Corners = Kokkos::Array<Kokkos::Array<Strict, Dim>, Dim>;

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
