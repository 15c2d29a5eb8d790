#pragma once

#include <isoblock/detail/backend/compiler.hpp>

#include <cmath>
#include <type_traits>

namespace isoblock::detail {

/// `a * b`, rounded before any addition sees it. Compilers otherwise fuse multiply-adds, each in its
/// own places, and the back ends would differ in the last bit.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real product(Real a, Real b) {
#if defined(__CUDA_ARCH__)
  if constexpr (std::is_same_v<Real, float>) {
    return __fmul_rn(a, b);
  } else {
    return __dmul_rn(a, b);
  }
#elif ISOBLOCK_ON_DEVICE
#pragma clang fp contract(off)
  return a * b;
#elif defined(__FMA__)
  Real rounded = a * b;
  asm("" : "+x"(rounded));  // Hides where it came from, and keeps it in a register.
  return rounded;
#elif defined(__FP_FAST_FMA) || defined(__ARM_FEATURE_FMA)
  Real const volatile rounded = a * b;
  return rounded;
#else
  return a * b;
#endif
}

#if defined(__FMA__) || defined(__FP_FAST_FMA) || defined(__ARM_FEATURE_FMA)
inline constexpr bool host_fuses_products = true;
#else
inline constexpr bool host_fuses_products = false;
#endif

/// `product` for a host's loop that should vectorise. It may turn -0 into 0.
KOKKOS_FORCEINLINE_FUNCTION double product_in_vectors(double a, double b) {
  // What is fused with one addition cannot be with another.
  return host_fuses_products ? Kokkos::fma(a, b, 0.0) : a * b;
}

/// From `a` to `b`, and exactly one of them at the ends even if the other is infinite.
KOKKOS_FORCEINLINE_FUNCTION double blend(double a, double b, double weight) {
  return weight == 0 ? a : weight == 1 ? b : a + product(weight, b - a);
}

/// A double whose products are never fused, for formulas that must give the same bits on every back end.
template <bool InVectors>
struct Unfused {
  double value;

  Unfused() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): formulas mix it with literals
  KOKKOS_FORCEINLINE_FUNCTION constexpr Unfused(double number) : value(number) {}

  KOKKOS_FORCEINLINE_FUNCTION friend Unfused operator+(Unfused a, Unfused b) { return a.value + b.value; }
  KOKKOS_FORCEINLINE_FUNCTION friend Unfused operator-(Unfused a, Unfused b) { return a.value - b.value; }
  KOKKOS_FORCEINLINE_FUNCTION friend Unfused operator*(Unfused a, Unfused b) {
    return InVectors ? product_in_vectors(a.value, b.value) : product(a.value, b.value);
  }
  KOKKOS_FORCEINLINE_FUNCTION friend Unfused operator/(Unfused a, Unfused b) { return a.value / b.value; }
  KOKKOS_FORCEINLINE_FUNCTION Unfused operator-() const { return -value; }
  KOKKOS_FORCEINLINE_FUNCTION Unfused& operator+=(Unfused other) { return *this = *this + other; }
};

using Strict = Unfused<false>;
/// For sums, which the sign of a zero does not change.
using StrictInVectors = Unfused<true>;

/// `steps * spacing + origin` with one rounding. A host may lack that instruction, but in double the product
/// is exact.
KOKKOS_FORCEINLINE_FUNCTION float fused_steps(int steps, float spacing, float origin) {
#if ISOBLOCK_ON_DEVICE
  return Kokkos::fma(static_cast<float>(steps), spacing, origin);
#else
  return static_cast<float>(static_cast<double>(steps) * spacing + origin);
#endif
}

}  // namespace isoblock::detail
