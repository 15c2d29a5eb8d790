#pragma once

#include <isoblock/isoblock.hpp>
#include <isoblock/math.hpp>

namespace isoblock::workloads {

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T gyroid_waves(T x, T y, T z) {
  using math::cos;
  using math::sin;
  return sin(x) * cos(y) + sin(y) * cos(z) + sin(z) * cos(x);
}

/// A surface that fills space, as turbulence does, so that no predicate pays. The level is 0.
template <class Real = float>
struct Gyroid {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(T x, T y, T z) const {
    return gyroid_waves(x, y, z) - Real(0.1);
  }
};

/// 64 cells to a period, whatever the size.
inline Grid<3> gyroid_grid(std::int64_t cells) {
  double const spacing = 2 * Kokkos::numbers::pi / 64;
  return Grid<3>({cells + 1, cells + 1, cells + 1}, Point<3>{}, {spacing, spacing, spacing});
}

template <class Real = float>
auto gyroid_field() {
  return analytic<Real>(Gyroid<Real>{});
}

}  // namespace isoblock::workloads
