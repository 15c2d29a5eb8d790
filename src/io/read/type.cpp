#include "type.hpp"

#include <cstdint>
#include <cstring>
#include <map>

namespace isoblock::io::reading {

StoredType StoredType::of(NumberKind kind, int bytes, bool big_endian) {
  return {detail::narrowest_number(kind, static_cast<std::size_t>(bytes)).value_or(Number::float64), bytes,
          big_endian};
}

std::string StoredType::name() const {
  if (is_boolean) return "bool";
  if (is_complex) return "complex" + std::to_string(16 * bytes);
  std::string const family = kind() == NumberKind::floating         ? "float"
                             : kind() == NumberKind::signed_integer ? "int"
                                                                    : "uint";
  return family + std::to_string(8 * bytes);
}

bool host_is_big_endian() {
  std::uint16_t const one = 1;
  unsigned char first_byte = 0;
  std::memcpy(&first_byte, &one, 1);
  return first_byte == 0;
}

std::optional<StoredType> parse_dtype(std::string dtype) {
  bool big_endian = host_is_big_endian();
  if (dtype.find_first_of("<>=|") == 0) {
    if (dtype[0] == '<' || dtype[0] == '>') big_endian = dtype[0] == '>';
    dtype.erase(0, 1);
  }
  // `float` and `int` are absent on purpose: C and NumPy give them different sizes.
  std::map<std::string, std::string> const aliases{
      {"?", "b1"}, {"half", "f2"}, {"single", "f4"}, {"double", "f8"}};
  if (auto const alias = aliases.find(dtype); alias != aliases.end()) dtype = alias->second;

  if (dtype == "b1" || dtype == "bool") return StoredType::boolean();
  for (int const bytes : {4, 8}) {
    StoredType type = StoredType::of(NumberKind::floating, bytes, big_endian);
    type.is_complex = true;
    if (dtype == type.name() || dtype == 'c' + std::to_string(2 * bytes)) return type;
  }
  std::map<char, NumberKind> const kinds{
      {'i', NumberKind::signed_integer}, {'u', NumberKind::unsigned_integer}, {'f', NumberKind::floating}};
  for (auto const& [letter, kind] : kinds) {
    for (int const bytes : {1, 2, 4, 8}) {
      if (kind == NumberKind::floating && bytes == 1) continue;
      StoredType const type = StoredType::of(kind, bytes, big_endian);
      if (dtype == type.name() || dtype == letter + std::to_string(bytes)) return type;
    }
  }
  return std::nullopt;
}

}  // namespace isoblock::io::reading
