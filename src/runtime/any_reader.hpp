#pragma once

// Stored samples whose type is known only at run time.

#include <isoblock/base/options.hpp>
#include <isoblock/detail/support/number.hpp>
#include <isoblock/formula/detail/evaluation.hpp>

namespace isoblock::runtime {

/// Which way a 64-bit integer goes if no double holds it. Up keeps `f <= level` exact, and down `f >= level`.
enum class Rounding : std::int8_t { nearest, up, down };

inline Rounding rounding_for(Inside inside) {
  return inside == Inside::above ? Rounding::down : Rounding::up;
}

template <class Integer>
KOKKOS_INLINE_FUNCTION double rounded(Integer integer, Rounding rounding) {
  auto const near = static_cast<double>(integer);
  if (rounding == Rounding::nearest || Kokkos::fabs(near) < 0x1p53) return near;
  // Both halves are exact as doubles, and so is what the rounding took away.
  Integer const low = integer & Integer{0x7ff};
  double const lost = (static_cast<double>(integer - low) - near) + static_cast<double>(low);
  if (rounding == Rounding::up ? lost <= 0 : lost >= 0) return near;
  return Kokkos::nextafter(near, lost * 0x1p100);
}

/// Calls `visit` with a zero of the type. Unlike `io::visit_number`, a kernel can call it.
template <class Visit>
KOKKOS_FORCEINLINE_FUNCTION void with_stored_type(io::Number type, Visit const& visit) {
  // clang-format off
  switch (type) {
    case io::Number::int8: return visit(std::int8_t{});
    case io::Number::uint8: return visit(std::uint8_t{});
    case io::Number::int16: return visit(std::int16_t{});
    case io::Number::uint16: return visit(std::uint16_t{});
    case io::Number::int32: return visit(std::int32_t{});
    case io::Number::uint32: return visit(std::uint32_t{});
    case io::Number::int64: return visit(std::int64_t{});
    case io::Number::uint64: return visit(std::uint64_t{});
    case io::Number::float32: return visit(float{});
    default: return visit(double{});
  }
  // clang-format on
}

template <class Real, class Stored>
KOKKOS_FORCEINLINE_FUNCTION Real load_as(void const* place, [[maybe_unused]] Rounding rounding) {
  Stored const sample = *static_cast<Stored const*>(place);
  if constexpr (std::is_integral_v<Stored> && sizeof(Stored) == 8) {
    return static_cast<Real>(rounded(sample, rounding));
  } else {
    return static_cast<Real>(sample);
  }
}

/// The numbers at `place(0)` to `place(N - 1)`. It asks for their type once, so a GPU has all in flight.
template <class Real, int N, class Place>
KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<Real, N> gather_numbers(io::Number type, Rounding rounding,
                                                                  Place const& place) {
  Kokkos::Array<Real, N> numbers;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  with_stored_type(type, [&](auto zero) {
    ISOBLOCK_UNROLL
    for (int n = 0; n < N; ++n) numbers[n] = load_as<Real, decltype(zero)>(place(n), rounding);
  });
  return numbers;
}

struct AnyLine {
  detail::StridedLine<char> places;
  io::Number type;
  Rounding rounding;

  template <class Real, int N>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<Real, N> at(detail::Steps steps) const {
    return gather_numbers<Real, N>(type, rounding,
                                   [&](int n) { return places.first + steps(n) * places.stride; });
  }

  KOKKOS_FORCEINLINE_FUNCTION double operator()(int n) const;
};

/// Not inlined, since a kernel would hold dozens of copies.
template <class Real, int N>
ISOBLOCK_OUT_OF_LINE void load_row(AnyLine const& given, detail::Steps const& steps,
                                   detail::formula::Row<Real, N>& row) {
  AnyLine const line = given;
  row.lanes = line.at<Real, N>(steps);
}

KOKKOS_FORCEINLINE_FUNCTION double AnyLine::operator()(int n) const {
  detail::formula::Row<double, 1> row{};
  load_row(*this, {n, n, 1}, row);
  return row.lanes[0];
}

/// Reads numbers of any type as doubles. `Bytes` is a reader of `char` that finds where they are.
template <class Bytes>
struct AnyReader {
  using value_type = double;
  using position_type = double;
  static constexpr int batch = 4;
  static constexpr bool is_computed = false;

  Bytes bytes;
  io::Number type;
  Rounding rounding;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION auto order() const { return bytes.order(); }

  template <class Site>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION AnyLine line(Site const& site, int axis) const {
    return {bytes.line(site, axis), type, rounding};
  }
};

}  // namespace isoblock::runtime
