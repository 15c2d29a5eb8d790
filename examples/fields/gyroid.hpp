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

/// The same on stretched axes. It has no period, so a processor cannot learn the branches that it takes.
template <class Real = float>
struct WarpedGyroid {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T warp(T angle, int axis) {
    using math::sin;
    double const rate = 0.023 * (axis + 1.7) * 32 / Kokkos::numbers::pi;
    return angle * Real(0.93 + 0.07 * axis) + Real(1.3) * sin(Real(rate) * angle);
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(T x, T y, T z) const {
    return Gyroid<Real>{}(warp(x, 0), warp(y, 1), warp(z, 2));
  }

  /// Its plane at z = 0.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(T x, T y) const {
    return (*this)(x, y, T(0));
  }
};

inline constexpr double gyroid_spacing = 2 * Kokkos::numbers::pi / 64;

/// 64 cells to a period, whatever the size.
inline Grid<3> gyroid_grid(std::int64_t cells) {
  return Grid<3>({cells + 1, cells + 1, cells + 1}, Point<3>{},
                 {gyroid_spacing, gyroid_spacing, gyroid_spacing});
}

template <class Real = float>
auto gyroid_field() {
  return analytic<Real>(Gyroid<Real>{});
}

}  // namespace isoblock::workloads
