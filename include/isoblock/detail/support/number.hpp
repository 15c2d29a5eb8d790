#pragma once

// The type of a number as a value, for code that learns it at run time. Needs no Kokkos.

#include <isoblock/base/value_format.hpp>

#include <cstdint>
#include <optional>
#include <type_traits>

namespace isoblock::io {

/// Series store these by their values, so the order must stay.
enum class Number { int8, uint8, int16, uint16, int32, uint32, int64, uint64, float32, float64 };

/// Calls `visit` with a zero of the type that `number` names.
/// @param number A type that is known at run time.
/// @param visit A callable that is generic in its one argument.
template <class Visit>
decltype(auto) visit_number(Number number, Visit&& visit) {
  // clang-format off
  switch (number) {
    case Number::int8: return visit(std::int8_t{});
    case Number::uint8: return visit(std::uint8_t{});
    case Number::int16: return visit(std::int16_t{});
    case Number::uint16: return visit(std::uint16_t{});
    case Number::int32: return visit(std::int32_t{});
    case Number::uint32: return visit(std::uint32_t{});
    case Number::int64: return visit(std::int64_t{});
    case Number::uint64: return visit(std::uint64_t{});
    case Number::float32: return visit(float{});
    default: return visit(double{});
  }
  // clang-format on
}

}  // namespace isoblock::io

namespace isoblock::detail {

using NumberKind = ValueFormat::Kind;

constexpr NumberKind kind_of(io::Number number) {
  if (number >= io::Number::float32) return NumberKind::floating;
  return static_cast<int>(number) % 2 == 0 ? NumberKind::signed_integer : NumberKind::unsigned_integer;
}

inline std::size_t bytes_of(io::Number number) {
  return io::visit_number(number, [](auto zero) { return sizeof zero; });
}

/// The narrowest number of `kind` that has at least `bytes`, if there is one.
inline std::optional<io::Number> narrowest_number(NumberKind kind, std::size_t bytes) {
  for (int n = 0; n <= static_cast<int>(io::Number::float64); ++n) {
    auto const number = static_cast<io::Number>(n);
    if (kind_of(number) == kind && bytes_of(number) >= bytes) return number;
  }
  return std::nullopt;
}

/// The type of each component of a value of `format`, if `Number` names it.
inline std::optional<io::Number> number_in(ValueFormat const& format) {
  if (format.components < 1) return std::nullopt;
  std::size_t const bytes = format.bytes / static_cast<std::size_t>(format.components);
  auto const number = narrowest_number(format.kind, bytes);
  return number && bytes_of(*number) == bytes ? number : std::nullopt;
}

/// The `Number` that names the arithmetic type `T`.
template <class T>
constexpr io::Number number_for() {
  static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8, "isoblock: no Number names this type");
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? io::Number::float32 : io::Number::float64;
  int const doublings = (sizeof(T) > 1) + (sizeof(T) > 2) + (sizeof(T) > 4);
  return static_cast<io::Number>(2 * doublings + std::is_unsigned_v<T>);
}

}  // namespace isoblock::detail
