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

struct AnyLine {
  detail::StridedLine<char> places;
  io::Number type;
  Rounding rounding;

  template <class Stored, class Real, int N>
  KOKKOS_FORCEINLINE_FUNCTION void load_as(detail::Steps steps, detail::formula::Row<Real, N>& row) const {
    for (int n = 0; n < N; ++n) {
      void const* const place = places.first + steps(n) * places.stride;
      Stored const sample = *static_cast<Stored const*>(place);
      if constexpr (std::is_integral_v<Stored> && sizeof(Stored) == 8) {
        row.lanes[n] = static_cast<Real>(rounded(sample, rounding));
      } else {
        row.lanes[n] = static_cast<Real>(sample);
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION double operator()(int n) const;
};

/// Not inlined, since a kernel would hold dozens of copies.
template <class Real, int N>
ISOBLOCK_OUT_OF_LINE void load_row(AnyLine const& given, detail::Steps const& steps,
                                   detail::formula::Row<Real, N>& row) {
  AnyLine const line = given;
  // clang-format off
  switch (line.type) {
    case io::Number::int8: return line.load_as<std::int8_t>(steps, row);
    case io::Number::uint8: return line.load_as<std::uint8_t>(steps, row);
    case io::Number::int16: return line.load_as<std::int16_t>(steps, row);
    case io::Number::uint16: return line.load_as<std::uint16_t>(steps, row);
    case io::Number::int32: return line.load_as<std::int32_t>(steps, row);
    case io::Number::uint32: return line.load_as<std::uint32_t>(steps, row);
    case io::Number::int64: return line.load_as<std::int64_t>(steps, row);
    case io::Number::uint64: return line.load_as<std::uint64_t>(steps, row);
    case io::Number::float32: return line.load_as<float>(steps, row);
    default: return line.load_as<double>(steps, row);
  }
  // clang-format on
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
