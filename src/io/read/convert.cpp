#include "convert.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace isoblock::io::reading {
namespace {

struct Half {
  std::uint16_t bits;

  operator float() const {
    int const exponent = (bits >> 10) & 31;
    std::uint32_t const fraction = bits & 1023U;
    float magnitude = static_cast<float>(fraction) * 0x1p-24F;
    if (exponent > 0) {
      std::uint32_t const wide =
          static_cast<std::uint32_t>(exponent == 31 ? 255 : exponent + 112) << 23 | fraction << 13;
      std::memcpy(&magnitude, &wide, sizeof wide);
    }
    return (bits >> 15) != 0 ? -magnitude : magnitude;
  }
};

struct Boolean {
  std::uint8_t byte;

  operator float() const { return byte != 0 ? 1.0F : 0.0F; }
};

template <class Stored, class Wide, bool Swap>
char* convert(char const* from, std::int64_t stride, std::int64_t count, char* to) {
  if (std::is_same_v<Stored, Wide> && !Swap && stride == sizeof(Stored))
    return std::copy_n(from, count * stride, to);
  for (std::int64_t n = 0; n < count; ++n, to += sizeof(Wide)) {
    std::array<char, sizeof(Stored)> bytes{};
    std::memcpy(bytes.data(), from + n * stride, sizeof(Stored));
    if constexpr (Swap) std::reverse(bytes.begin(), bytes.end());
    Stored stored{};
    std::memcpy(&stored, bytes.data(), sizeof stored);
    auto const wide = static_cast<Wide>(stored);
    std::memcpy(to, &wide, sizeof wide);
  }
  return to;
}

template <class Stored, bool Swap>
char* convert_complex(char const* from, std::int64_t stride, std::int64_t count, char* to) {
  for (std::int64_t n = 0; n < count; ++n)
    to = convert<Stored, double, Swap>(from + n * stride, sizeof(Stored), 2, to);
  return to;
}

template <class Stored, class Wide>
Convert in_order(StoredType const& type) {
  return type.big_endian == host_is_big_endian() ? convert<Stored, Wide, false> : convert<Stored, Wide, true>;
}

template <class Stored>
Convert widening(StoredType const& type, Number wide) {
  if constexpr (sizeof(Stored) == 8) {
    return in_order<std::uint64_t, std::uint64_t>(type);  // Every 8-byte type keeps its bits.
  } else {
    return wide == Number::float32 ? in_order<Stored, float>(type) : in_order<Stored, double>(type);
  }
}

}  // namespace

Convert converter(StoredType const& type, Number wide) {
  bool const swaps = type.big_endian != host_is_big_endian();
  if (type.is_complex && type.bytes == 4)
    return swaps ? convert_complex<float, true> : convert_complex<float, false>;
  if (type.is_complex) return swaps ? convert_complex<double, true> : convert_complex<double, false>;
  if (type.is_boolean) return widening<Boolean>(type, wide);
  if (type.number == Number::float32 && type.bytes == 2) return widening<Half>(type, wide);
  return visit_number(type.number, [&](auto zero) { return widening<decltype(zero)>(type, wide); });
}

}  // namespace isoblock::io::reading
