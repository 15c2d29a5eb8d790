#pragma once

// Which bins a simplex reaches, and how much of it lies in each.

#include <isoblock/detail/backend/strict.hpp>
#include <isoblock/detail/support/bits.hpp>
#include <isoblock/detail/support/search.hpp>

#include <cfloat>

namespace isoblock::runtime {

template <int Dim>
using AtCorners = Kokkos::Array<double, Dim>;

/// Some of a simplex, in units of its size. What is linear on the simplex has the integral over the share
/// of its corners' values times `weights`.
template <int Dim>
struct Share {
  double size;
  AtCorners<Dim> weights;

  KOKKOS_FORCEINLINE_FUNCTION static Share whole() {
    return {1, detail::generate<Dim>([](int /*corner*/) { return 1.0 / Dim; })};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Share without(Share const& part) const {
    return {detail::greatest(size - part.size, 0.0),
            detail::generate<Dim>([&](int v) { return weights[v] - part.weights[v]; })};
  }
};

/// Where a linear function on a segment or a triangle takes a value. That cuts off one corner, the apex.
template <int Dim>
struct SimplexCut {
  int apex;
  bool apex_is_below;
  Kokkos::Array<double, Dim - 1> reaches;  ///< How far the cut is from the apex to each of the next corners.

  /// `value` must lie strictly between the least and the greatest of `values`.
  KOKKOS_FORCEINLINE_FUNCTION SimplexCut(AtCorners<Dim> const& values, double value) : apex(0), reaches{} {
    int below = 0;
    for (int v = 0; v < Dim; ++v) below += values[v] < value ? 1 : 0;
    apex_is_below = below == 1;
    for (int v = 1; v < Dim; ++v) apex = (values[v] < value) == apex_is_below ? v : apex;
    double const from = detail::pick(values, apex);
    for (int n = 0; n < Dim - 1; ++n) {
      double const to = detail::pick(values, corner_after(n));
      detail::Strict const scale = Kokkos::fabs(to - from) <= DBL_MAX ? 1 : 0.5;
      reaches[n] = ((scale * value - scale * from) / (scale * to - scale * from)).value;
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int corner_after(int n) const {
    return apex + 1 + n - (apex + 1 + n < Dim ? 0 : Dim);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Share<Dim> share_below() const {
    double const size = Dim == 2 ? reaches[0] : detail::product(reaches[0], reaches[Dim - 2]);
    double const of_apex = Dim - reaches[0] - (Dim == 2 ? 0 : reaches[Dim - 2]);
    Share<Dim> const tip{
        size, detail::generate<Dim>([&](int v) {
          double const weight = v == apex ? of_apex : v == corner_after(0) ? reaches[0] : reaches[Dim - 2];
          return detail::product(detail::product(size, 1.0 / Dim), weight);
        })};
    return apex_is_below ? tip : Share<Dim>::whole().without(tip);
  }
};

struct RowSpan {
  int first;
  int count;
};

/// The values that are strictly within a row.
struct RowBounds {
  int row;
  double lower;
  double upper;

  template <int Dim>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool holds(AtCorners<Dim> const& values) const {
    bool held = true;
    for (int v = 0; v < Dim; ++v) held &= (lower < values[v]) & (values[v] < upper);
    return held;
  }
};

/// Row `n` of a table of sums is for the values that are at or above exactly `n` edges, and the row after
/// those for NaN. A simplex that lies on the last edge is in the last bin.
struct BinEdges {
  double const* edges = nullptr;  ///< After the last comes infinity.
  int count = 0;
  double first_edge = 0;
  double bins_per_unit = 0;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int row_of(double value) const {
    double const if_even = (value - first_edge) * bins_per_unit;
    if (if_even >= 0 && if_even < count - 1) {
      auto const bin = static_cast<int>(if_even);
      if (edges[bin] <= value && value < edges[bin + 1]) return bin + 1;
    }
    return detail::partition_point(0, count, [&](int n) { return edges[n] <= value; });
  }

  /// Those of the row for NaN hold nothing.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION RowBounds bounds_of(int row) const {
    if (row > count) return {};
    return {row, row > 0 ? edges[row - 1] : -DBL_MAX, edges[row]};
  }

  /// Those that have some of a simplex. An infinite corner makes all of its interior infinite.
  template <int Dim>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION RowSpan rows_of(AtCorners<Dim> const& values) const {
    double lowest = values[0];
    double highest = values[0];
    bool is_finite = Kokkos::fabs(values[0]) <= DBL_MAX;
    for (int v = 1; v < Dim; ++v) {
      lowest = detail::least(lowest, values[v]);
      highest = detail::greatest(highest, values[v]);
      is_finite &= Kokkos::fabs(values[v]) <= DBL_MAX;
    }
    if (!is_finite) {
      double infinity = 0;
      for (int v = 0; v < Dim; ++v) infinity += Kokkos::fabs(values[v]) <= DBL_MAX ? 0 : values[v];
      return {infinity < 0 ? 0 : infinity > 0 ? count : count + 1, 1};
    }
    int const first = row_of(lowest);
    if (first == count && highest == edges[count - 1]) return {count - 1, 1};
    if (highest <= edges[first]) return {first, 1};
    int const last = row_of(highest);
    return {first, last - first + (edges[last - 1] < highest ? 1 : 0)};
  }

  /// Calls `visit(n, share)` for the rows `span.first + n`, with `n` from `begin` to before `end`.
  template <int Dim, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_share(AtCorners<Dim> const& values, RowSpan span, int begin,
                                                  int end, Visit const& visit) const {
    Share<Dim> before{};
    ISOBLOCK_ROLLED
    for (int n = detail::greatest(begin - 1, 0); n < end; ++n) {
      Share<Dim> up_to = Share<Dim>::whole();
      if constexpr (Dim > 1) {
        if (n + 1 < span.count) up_to = SimplexCut<Dim>(values, edges[span.first + n]).share_below();
      }
      if (n >= begin) visit(n, up_to.without(before));
      before = up_to;
    }
  }
};

}  // namespace isoblock::runtime
