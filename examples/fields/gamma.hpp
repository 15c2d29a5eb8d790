#pragma once

#include <isoblock/isoblock.hpp>
#include <isoblock/predicates.hpp>

namespace isoblock::workloads {

/// Zero where gamma(x) is a whole power of e^pi. The level is 0.
struct Gamma {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(T x) const {
    return math::sin(math::lgamma(x));
  }
};

/// There are 117 roots up to 100, and 4,079,304 up to a million.
inline Grid<1> gamma_grid(std::int64_t cells, double end = 100) {
  return Grid<1>::spanning({cells + 1}, {1.0 / 256}, {end});
}

inline auto gamma_field() { return analytic<double>(Gamma{}); }

/// x appears once in the formula, so intervals are already exact.
inline auto gamma_predicate() { return interval_predicate(gamma_field()); }

}  // namespace isoblock::workloads
