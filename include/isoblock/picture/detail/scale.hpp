#pragma once

#include <isoblock/base/types.hpp>
#include <isoblock/detail/mesh/rows.hpp>
#include <isoblock/detail/support/bits.hpp>
#include <isoblock/math.hpp>
#include <isoblock/picture/pixels.hpp>

namespace isoblock::detail::drawing {

using analysis::for_each;

template <class T, class ExecutionSpace>
using Array = Kokkos::View<T*, typename ExecutionSpace::memory_space>;

template <class T, class ExecutionSpace>
Array<T, ExecutionSpace> allocate(ExecutionSpace const& exec, std::int64_t count) {
  return new_view<Array<T, ExecutionSpace>>(exec, "isoblock::picture", count);
}

/// The nearest whole number, without the library call that `round` is on most hosts.
KOKKOS_INLINE_FUNCTION std::int64_t rounded(double x) {
  return static_cast<std::int64_t>(x + Kokkos::copysign(0.5, x));
}

KOKKOS_INLINE_FUNCTION double flipped(double share, bool reversed) { return reversed ? 1 - share : share; }

/// The finite numbers seen so far. It works in halves, so that no difference overflows.
struct Span {
  static constexpr double largest = std::numeric_limits<double>::max();

  double lower = +largest;
  double upper = -largest;

  KOKKOS_FUNCTION void include(double value) {
    if (Kokkos::isfinite(value)) include(Span{value, value});
  }
  KOKKOS_FUNCTION void include(Span const& other) {
    lower = math::min(lower, other.lower);
    upper = math::max(upper, other.upper);
  }

  [[nodiscard]] KOKKOS_FUNCTION double middle() const { return lower / 2 + upper / 2; }
  [[nodiscard]] KOKKOS_FUNCTION double radius() const { return upper / 2 - lower / 2; }

  /// 0 at `lower` and 1 at `upper`.
  [[nodiscard]] KOKKOS_FUNCTION double share(double value) const {
    return (value / 2 - lower / 2) / radius();
  }
  [[nodiscard]] KOKKOS_FUNCTION double at(double share) const { return lower * (1 - share) + upper * share; }

  /// None if it holds no number.
  [[nodiscard]] std::optional<std::array<double, 2>> ends() const {
    return lower <= upper ? std::optional(std::array{lower, upper}) : std::nullopt;
  }

  /// Wider by `margin` times its radius, and of some width even if it held one number or none.
  [[nodiscard]] Span padded(double margin = 0) const {
    if (lower > upper) return {0, 1};
    double const extra = radius() > 1e-300 ? margin * radius() : math::max(math::abs(lower), 1) / 2;
    return {math::max(lower - extra, -largest), math::min(upper + extra, +largest)};
  }
};

/// The range that `scale` asks for, or else `data`.
inline Span range_of(PictureScale const& scale, Span const& data) {
  return scale.range ? Span{(*scale.range)[0], (*scale.range)[1]}.padded() : data;
}

struct Spans {
  Kokkos::Array<Span, 3> axes;
};

template <class Values>
struct FindSpans {
  using value_type = Spans;
  Values values;

  KOKKOS_FUNCTION void init(Spans& spans) const {
    for (int a = 0; a < 3; ++a) spans.axes[a] = Span{};
  }
  KOKKOS_FUNCTION void join(Spans& spans, Spans const& other) const {
    for (int a = 0; a < 3; ++a) spans.axes[a].include(other.axes[a]);
  }
  KOKKOS_FUNCTION void operator()(std::int64_t n, Spans& spans) const {
    Point<3> const triple = values(n);
    for (int a = 0; a < 3; ++a) spans.axes[a].include(triple[a]);
  }
};

/// The spans of the triples `values(0)` to `values(count - 1)`. It waits for `exec`.
template <class ExecutionSpace, class Values>
Kokkos::Array<Span, 3> spans_of(ExecutionSpace const& exec, std::int64_t count, Values const& values) {
  Spans spans;
  if (count > 0) {
    Kokkos::parallel_reduce("isoblock::picture::spans", analysis::Items<ExecutionSpace>(exec, 0, count),
                            FindSpans<Values>{values}, spans);
  }
  return spans.axes;
}

/// The rows of a View of up to three columns, as triples.
template <class Rows>
struct Triples {
  Rows rows;

  KOKKOS_FUNCTION Point<3> operator()(std::int64_t n) const {
    Point<3> triple{};
    for (int a = 0; a < static_cast<int>(Rows::static_extent(1)); ++a) triple[a] = rows(n, a);
    return triple;
  }
};

template <class Rows>
Triples<Rows> triples(Rows const& rows) {
  return {rows};
}

}  // namespace isoblock::detail::drawing
