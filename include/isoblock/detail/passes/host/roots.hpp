#pragma once

#include <isoblock/detail/backend/strict.hpp>
#include <isoblock/detail/passes/host/lists.hpp>

namespace isoblock::detail::host {

/// A guess at the square root of `square`, which is nearly always the correctly rounded one.
KOKKOS_FORCEINLINE_FUNCTION double guess_root(double square) {
  // Halving and negating the exponent gives the inverse to 4 %, and each of Newton's steps squares the error.
  auto inverse =
      Kokkos::bit_cast<double>(0x5FE6EB50C7B537A9U - (Kokkos::bit_cast<std::uint64_t>(square) >> 1));
  double const half = 0.5 * square;
  for (int step = 0; step < 3; ++step) inverse *= Kokkos::fma(-half * inverse, inverse, 1.5);
  double const root = square * inverse;
  return Kokkos::fma(Kokkos::fma(-root, root, square), 0.5 * inverse, root);
}

/// If it says so, no double is nearer to the true root. The square of a number half a gap away differs from
/// that of `root` by `root` times the gap.
KOKKOS_FORCEINLINE_FUNCTION bool is_rounded_root(double root, double square) {
  double const gap = root - Kokkos::bit_cast<double>(Kokkos::bit_cast<std::uint64_t>(root) - 1);
  bool const is_near = Kokkos::fabs(Kokkos::fma(-root, root, square)) < root * gap;
  bool const is_zero = square == 0;
  return static_cast<bool>(static_cast<int>(is_near) | static_cast<int>(is_zero));
}

/// Gives the bits of `sqrt`, for `padded(count)` numbers that are not negative. No compiler vectorises that
/// function, since it may set `errno`.
ISOBLOCK_LOOP inline void take_roots(double const* __restrict__ squares, int count,
                                     double* __restrict__ roots) {
  std::int64_t unsure = 1;
  if constexpr (host_fuses_products) {
    unsure = 0;
    for (int n = 0; n < padded(count); ++n) {
      roots[n] = guess_root(squares[n]);
      unsure |= is_rounded_root(roots[n], squares[n]) ? 0 : -1;
    }
  }
  for (int n = 0; unsure != 0 && n < padded(count); ++n) roots[n] = Kokkos::sqrt(squares[n]);
}

}  // namespace isoblock::detail::host
