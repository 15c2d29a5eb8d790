#pragma once

#include <isoblock/detail/domain/simplex.hpp>

namespace isoblock::detail {

/// Whether a geometry's map has a kink at each node.
template <class Geometry, class = void>
inline constexpr bool has_kinks = false;
template <class Geometry>
inline constexpr bool has_kinks<Geometry, std::enable_if_t<decltype(Geometry::map)::has_kinks>> = true;

/// How a map stretches each axis at one point.
template <int Dim>
struct Jacobian {
  using Vector = Kokkos::Array<Strict, Dim>;

  Kokkos::Array<Vector, Dim> columns;

  /// By central differences over a `share` of `widths`, the size of a cell there.
  template <class Geometry>
  KOKKOS_FORCEINLINE_FUNCTION static Jacobian at(Geometry const& geometry, Point<Dim> const& logical,
                                                 Point<Dim> const& widths, double share = 1.0 / 256) {
    Jacobian jacobian{};
    for (int a = 0; a < Dim; ++a) {
      Point<Dim> before = logical;
      Point<Dim> after = logical;
      before[a] -= product(widths[a], share);
      after[a] += product(widths[a], share);
      Point<Dim> const from = geometry.to_world(before);
      Point<Dim> const to = geometry.to_world(after);
      for (int w = 0; w < Dim; ++w) jacobian.columns[a][w] = (to[w] - from[w]) / (after[a] - before[a]);
    }
    return jacobian;
  }

  /// The world gradient of the logical coordinate `a`, times the determinant.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Vector cofactors(int a) const {
    if constexpr (Dim == 1) {
      return {1.0};
    } else if constexpr (Dim == 2) {
      return a == 0 ? Vector{columns[1][1], -columns[1][0]} : Vector{-columns[0][1], columns[0][0]};
    } else {
      return cross(columns[(a + 1) % 3], columns[(a + 2) % 3]);
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double determinant() const {
    Vector const across = cofactors(0);
    Strict sum = 0.0;
    for (int w = 0; w < Dim; ++w) sum += columns[0][w] * across[w];
    return sum.value;
  }

  /// Which way a gradient in logical coordinates points in the world.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Point<Dim> gradient_direction(Point<Dim> const& slopes) const {
    double const sign = determinant() < 0 ? -1 : 1;
    Point<Dim> direction{};
    for (int a = 0; a < Dim; ++a) {
      Vector const across = cofactors(a);
      for (int w = 0; w < Dim; ++w) direction[w] += product(sign * slopes[a], across[w].value);
    }
    return direction;
  }
};

}  // namespace isoblock::detail
