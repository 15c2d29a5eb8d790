#pragma once

#include <isoblock/detail/support/number.hpp>

#include <optional>
#include <string>

namespace isoblock::io::reading {

using detail::NumberKind;

/// How one sample is stored. A file may hold types that `Number` does not name, such as float16.
struct StoredType {
  Number number = Number::float32;  ///< The narrowest that holds its values; float64 for a wider float.
  int bytes = 4;                    ///< In the file.
  bool big_endian = false;
  bool is_boolean = false;
  bool is_complex = false;  ///< It is two such floats, the real part first.

  /// An integer must have at most 8 bytes.
  static StoredType of(NumberKind kind, int bytes, bool big_endian = false);
  static StoredType boolean() { return {Number::uint8, 1, false, true}; }

  [[nodiscard]] int sample_bytes() const { return is_complex ? 2 * bytes : bytes; }
  [[nodiscard]] NumberKind kind() const { return detail::kind_of(number); }
  /// NumPy's name, which leaves the byte order out.
  [[nodiscard]] std::string name() const;
};

bool host_is_big_endian();

/// Reads `float32`, `f4` or `double`, each with an optional byte order (`<`, `>`, `=` or `|`) in front.
std::optional<StoredType> parse_dtype(std::string dtype);

inline constexpr char const* supported_dtypes =
    "bool, int8 to int64, uint8 to uint64, float16, float32, float64, complex64 and complex128";

}  // namespace isoblock::io::reading
