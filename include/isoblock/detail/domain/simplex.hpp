#pragma once

#include <isoblock/base/types.hpp>
#include <isoblock/detail/backend/strict.hpp>

namespace isoblock::detail {

template <class Result = Strict>
KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<Result, 3> cross(Kokkos::Array<Result, 3> const& u,
                                                           Kokkos::Array<Result, 3> const& v) {
  return {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]};
}

/// The outward normal of the simplex with the corners `p`, as long as the segment or twice the triangle.
template <class Result = Strict, class Number, std::size_t Dim>
KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<Result, Dim> simplex_normal(
    Kokkos::Array<Kokkos::Array<Number, Dim>, Dim> const& p) {
  if constexpr (Dim == 2) {
    return {p[1][1] - p[0][1], p[0][0] - p[1][0]};
  } else {
    return cross<Result>({p[1][0] - p[0][0], p[1][1] - p[0][1], p[1][2] - p[0][2]},
                         {p[2][0] - p[0][0], p[2][1] - p[0][1], p[2][2] - p[0][2]});
  }
}

/// Dim! times the signed volume of the cone from the origin to a simplex. Those of a closed surface add up to
/// what it encloses.
template <class Number, std::size_t Dim>
KOKKOS_FORCEINLINE_FUNCTION Strict cone_size(Kokkos::Array<Kokkos::Array<Number, Dim>, Dim> const& p) {
  Kokkos::Array<Strict, Dim> const normal = simplex_normal(p);
  Strict size = 0.0;
  for (std::size_t a = 0; a < Dim; ++a) size += normal[a] * p[0][a];
  return size;
}

}  // namespace isoblock::detail
