#pragma once

#include <isoblock/isoblock.hpp>
#include <isoblock/predicates.hpp>

namespace isoblock::workloads {

/// Three linked tori, made uneven by a wave: a sparse surface. The level is 0.
template <class Real = float>
struct Tori {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(T x, T y, T z) const {
    using math::square;
    constexpr auto c = static_cast<Real>(0.85 * 0.85);
    T const a = square(x);
    T const b = square(Real(1.05) * y);
    T const d = square(Real(1.10) * z);
    // What depends on y comes last, since the rest is the same for all the samples of one GPU thread.
    return (square(a - c + b) + square(d - 1)) * (square(d - c + b) + square(a - 1)) *
               (square(d + a - c) + square(b - 1)) +
           (Real(0.05) * math::sin(Real(3) * x) - Real(0.01));
  }
};

inline Grid<3> tori_grid(std::int64_t cells) {
  return Grid<3>::spanning({cells + 1, cells + 1, cells + 1}, {-1.2, -1.2, -1.2}, {1.2, 1.2, 1.2});
}

template <class Real = float>
auto tori_field() {
  return analytic<Real>(Tori<Real>{});
}

/// Intervals keep about a third more leaves than affine forms do here, at under a third of the cost.
template <class Real = float>
auto tori_predicate() {
  return interval_predicate(tori_field<Real>());
}

}  // namespace isoblock::workloads
