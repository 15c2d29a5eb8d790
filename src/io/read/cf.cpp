#include "cf.hpp"

#include "errors.hpp"

#include <cmath>
#include <filesystem>
#include <iterator>
#include <limits>
#include <regex>

namespace isoblock::io::reading {
namespace {

/// A number as a floating type holds it: 1e20 is another number in float32.
long double rounded_like(StoredType const& type, long double number) {
  if (type.kind() != NumberKind::floating || type.bytes > 8 || !std::isfinite(number)) return number;
  int const digits = type.bytes == 2 ? 11 : type.bytes == 4 ? 24 : 53;
  int exponent = 0;
  long double const fraction = std::frexp(number, &exponent);
  return std::ldexp(std::nearbyint(std::ldexp(fraction, digits)), exponent - digits);
}

std::vector<long double> numbers(ArrayHeader const& header, char const* name) {
  Attribute const* const attribute = header.attributes.find(name);
  return attribute == nullptr ? std::vector<long double>{} : required_numbers(*attribute, header.name, name);
}

double packing_number(ArrayHeader const& header, char const* name, double otherwise) {
  std::vector<long double> const found = numbers(header, name);
  if (found.empty()) return otherwise;
  if (found.size() > 1 || !std::isfinite(static_cast<double>(found[0])))
    refuse("attribute '", name, "' of '", header.name, "' must be one finite number");
  return static_cast<double>(found[0]);
}

struct ValueRange {
  long double least = -std::numeric_limits<long double>::infinity();
  long double greatest = std::numeric_limits<long double>::infinity();

  [[nodiscard]] bool lie_within(ValueRange const& outer) const {
    auto const is_within = [&outer](long double bound) {
      return std::isinf(bound) || (outer.least <= bound && bound <= outer.greatest);
    };
    return is_within(least) && is_within(greatest);
  }
};

/// Of the values that an array's type can hold.
ValueRange stored_bounds(ArrayHeader const& header) {
  if (header.type.kind() == NumberKind::floating) return {};
  long double const span = std::ldexp(1.0L, 8 * header.type.bytes);
  bool const is_signed = header.type.kind() == NumberKind::signed_integer && !header.packing.is_unsigned;
  return is_signed ? ValueRange{-span / 2, span / 2 - 1} : ValueRange{0, span - 1};
}

/// From unpacked units to stored ones. An integer was rounded to the nearest when it was packed.
ValueRange packed_bounds(ValueRange const& meant, ArrayHeader const& header) {
  auto const packed = [&header](long double bound) {
    long double const stored = (bound - header.packing.offset) / header.packing.scale;
    return header.type.kind() == NumberKind::floating ? stored : std::nearbyint(stored);
  };
  return {std::min(packed(meant.least), packed(meant.greatest)),
          std::max(packed(meant.least), packed(meant.greatest))};
}

/// CF wants the bounds of packed values in their own type and units, but many files give floats in unpacked
/// ones.
bool are_packed(ValueRange const& given, Attribute const& attribute, ArrayHeader const& header) {
  bool const is_float = !attribute.type || attribute.type->kind() == NumberKind::floating;
  if (header.type.kind() == NumberKind::floating)
    return attribute.type && attribute.type->number == header.type.number;
  ValueRange const held = stored_bounds(header);
  if (!given.lie_within(held) || given.least != std::floor(given.least) ||
      given.greatest != std::floor(given.greatest))
    return false;
  if (!is_float) return true;
  if (packed_bounds(given, header).lie_within({held.least - 1, held.greatest + 1})) return false;
  refuse("the valid range of '", header.name,
         "' may be in packed or in unpacked units; option valid_range says which");
}

/// `direction` is "east" or "north". CF allows `degrees_east`, `degree_E`, `degreesE` and the like.
bool is_degrees(std::string units, std::string const& direction) {
  units.erase(std::remove_if(units.begin(), units.end(), [](char c) { return c == '_' || c == ' '; }),
              units.end());
  for (char const* const degrees : {"degree", "degrees"}) {
    if (units == degrees + direction || units == degrees + direction.substr(0, 1)) return true;
  }
  return false;
}

}  // namespace

std::optional<long double> netcdf_default_fill(StoredType const& type) {
  if (type.kind() == NumberKind::floating) return type.bytes < 4 ? std::nullopt : std::optional(0x1.ep122L);
  if (type.bytes == 1) return std::nullopt;
  long double const span = std::ldexp(1.0L, 8 * type.bytes);
  long double const from_end = type.bytes == 8 ? 2 : 1;
  return type.kind() == NumberKind::signed_integer ? from_end - span / 2 : span - from_end;
}

void read_packing(ArrayHeader& header, bool has_default_fill) {
  Packing& packing = header.packing;
  for (char const* const name : {"_FillValue", "missing_value"}) {
    for (long double const marker : numbers(header, name)) {
      if (!std::isnan(marker)) packing.missing.push_back(rounded_like(header.type, marker));
    }
  }
  auto const fill = netcdf_default_fill(header.type);
  if (fill && has_default_fill && header.attributes.find("_FillValue") == nullptr)
    packing.missing.push_back(*fill);
  packing.scale = packing_number(header, "scale_factor", 1);
  packing.offset = packing_number(header, "add_offset", 0);
  packing.is_unsigned = header.type.kind() == NumberKind::signed_integer &&
                        lower_case(header.attributes.word("_Unsigned")) == "true";
}

void read_valid_range(ArrayHeader& header, std::string const& stated) {
  if (!is_any_of(stated, {"", "packed", "unpacked", "ignore"}))
    refuse("option valid_range must be packed, unpacked or ignore, not '", stated, "'");
  if (stated == "ignore") return;
  Packing& packing = header.packing;
  char const* const advice = "; option valid_range = ignore leaves it out";
  Attribute const* last = nullptr;
  auto const read = [&](char const* name, std::vector<long double*> const& bounds) {
    Attribute const* const attribute = header.attributes.find(name);
    if (attribute == nullptr) return false;
    last = attribute;
    std::vector<long double> const found = numbers_of(*attribute).value_or(std::vector<long double>{});
    if (found.size() != bounds.size())
      refuse(name, " of '", header.name, "' is not ", bounds.size() == 1 ? "one number" : "two numbers",
             advice);
    bool const wraps =
        packing.is_unsigned && attribute->type && attribute->type->number == header.type.number;
    for (std::size_t n = 0; n < found.size(); ++n)
      *bounds[n] = found[n] + (wraps && found[n] < 0 ? std::ldexp(1.0L, 8 * header.type.bytes) : 0);
    return true;
  };
  ValueRange valid;
  if (!read("valid_range", {&valid.least, &valid.greatest})) {
    read("valid_min", {&valid.least});
    read("valid_max", {&valid.greatest});
  }
  if (last == nullptr) return;
  if (valid.least > valid.greatest)
    refuse("the valid range of '", header.name, "' ends before it starts", advice);
  // Classic NetCDF has no unsigned bytes, and such a range is its older way to say that they are.
  bool const is_integer = last->type && last->type->kind() != NumberKind::floating;
  if (header.type.number == Number::int8 && is_integer && valid.least >= 0 && valid.greatest > 127 &&
      valid.greatest < 256)
    packing.is_unsigned = true;
  if (packing.rescales() && (stated.empty() ? !are_packed(valid, *last, header) : stated == "unpacked"))
    valid = packed_bounds(valid, header);
  packing.least_valid = rounded_like(header.type, valid.least);
  packing.greatest_valid = rounded_like(header.type, valid.greatest);
}

CoordinateName parse_coordinate_name(std::string const& name) {
  static std::regex const horizontal(
      "(nav|geo|grid|coord|coords|coordinate|x|t|u)?_?(longitude|long|lon|latitude|lat)_?"
      "(2d|rho|psi|vert|[cfmtuv]|coords?|cent(er|re)s?)?");
  static std::regex const cartesian(
      "(grid|coord|coords|coordinate|pos|position|cell|node)?_?([xyz])_?"
      "([123]d|rho|psi|vert|[cfs]|_[uvw]|grid|coords?|coordinates?|pos|cent(er|re)s?|nodes?|edges?|faces?)?");
  constexpr std::size_t longest = 32;
  std::string const lower = lower_case(name);
  std::smatch parts;
  if (lower.size() > longest) return {};
  bool const is_geographic = std::regex_match(lower, parts, horizontal);
  if (!is_geographic && !std::regex_match(lower, parts, cartesian)) return {};
  char const direction = !is_geographic ? parts.str(2)[0] : parts.str(2)[1] == 'o' ? 'x' : 'y';
  bool const is_upper = std::isupper(static_cast<unsigned char>(name[parts.position(2)])) != 0;
  return {direction, is_geographic,
          text(parts.str(1),
               is_geographic ? '@'
               : is_upper    ? '*'
                             : '.',
               parts.str(3))};
}

AxisMeaning meaning_of(std::string const& label, Attributes const& attributes) {
  std::string const name = lower_case(label);
  std::string const axis = lower_case(attributes.word("axis"));
  std::string const standard = lower_case(attributes.word("standard_name"));
  std::string const units = lower_case(attributes.word("units"));
  std::string const positive = lower_case(attributes.word("positive"));
  bool const is_pressure = is_any_of(units, {"pa", "hpa", "kpa", "bar", "mbar", "mb", "millibar", "millibars",
                                             "dbar", "decibar", "decibars"});
  bool const is_depth = is_any_of(standard, {"depth", "air_pressure", "sea_water_pressure"});
  CoordinateName const named = parse_coordinate_name(label);
  bool const is_named_longitude =
      is_any_of(standard, {"longitude", "grid_longitude"}) || (named.is_geographic && named.direction == 'x');
  bool const may_be_degrees = units.empty() || units.rfind("deg", 0) == 0;

  AxisMeaning meaning;
  // ROMS, for one, gives longitudes in degrees the unit of its other coordinates.
  if (!named.is_geographic || !is_any_of(units, {"m", "meter", "meters", "metre", "metres"}))
    meaning.units = attributes.word("units");
  meaning.calendar = lower_case(attributes.word("calendar"));
  meaning.is_longitude = is_degrees(units, "east") || (is_named_longitude && may_be_degrees);
  meaning.points_down = positive == "down" || (positive != "up" && (is_pressure || is_depth));
  meaning.periodic = attributes.word("topology") == "circular";
  if (meaning.is_longitude || is_named_longitude || is_any_of(name, {"phi", "theta", "azimuth", "φ", "θ"})) {
    if (may_be_degrees) meaning.turns.push_back(360);
    if (units.empty() || units.rfind("rad", 0) == 0) meaning.turns.push_back(radians_in_a_turn);
  }
  // Ferret's attribute holds the period, or nothing if that is the axis' whole length.
  if (Attribute const* const modulo = attributes.find("modulo"); modulo != nullptr && meaning.turns.empty()) {
    std::vector<long double> const period = numbers_of(*modulo).value_or(std::vector<long double>{});
    if (period.empty()) meaning.periodic = true;
    if (period.size() == 1 && period[0] > 0) meaning.turns.push_back(static_cast<double>(period[0]));
  }
  if (is_any_of(axis, {"x", "y", "z"})) {
    meaning.direction = axis[0];
  } else if (axis == "t" || standard == "time" || units.find(" since ") != std::string::npos) {
    meaning.is_time = true;
  } else if (is_degrees(units, "east") ||
             is_any_of(standard, {"longitude", "grid_longitude", "projection_x_coordinate"})) {
    meaning.direction = 'x';
  } else if (is_degrees(units, "north") ||
             is_any_of(standard, {"latitude", "grid_latitude", "projection_y_coordinate"})) {
    meaning.direction = 'y';
  } else if (!positive.empty() || is_pressure || is_depth ||
             is_any_of(standard, {"height", "altitude", "model_level_number"})) {
    meaning.direction = 'z';
  } else {
    bool const is_vertical = is_any_of(name, {"depth", "height", "altitude", "lev", "level", "plev"});
    meaning.direction = is_vertical ? 'z' : named.direction;
    meaning.is_time = is_any_of(name, {"t", "time", "times", "time_counter", "ocean_time"});
  }
  return meaning;
}

AxisMeaning meaning_of_array(StoredArray const& array) {
  return meaning_of(base_name(array.header().name), array.header().attributes);
}

void name_dimensions(ArrayHeader& header, std::vector<std::string> const& dimensions,
                     std::function<ArrayPointer(std::string const&)> const& open_scale) {
  for (std::size_t index = 0; index < dimensions.size(); ++index) {
    StoredAxis& axis = header.axes[index];
    axis.label = dimensions[index];
    axis.scale = open_scale(axis.label);
    axis.meaning = axis.scale ? meaning_of_array(*axis.scale) : meaning_of(axis.label);
    if (axis.scale) axis.source = "dimension scale /" + axis.label;
  }
}

std::vector<std::string> words_of(std::string const& names) {
  std::istringstream words(names);
  return {std::istream_iterator<std::string>(words), {}};
}

std::vector<std::string> places_of(std::string const& owner, std::string const& name) {
  std::string group = group_of(owner);
  if (name.find('/') != std::string::npos)
    return {(std::filesystem::path(group + "/") / name).lexically_normal().generic_string()};
  std::vector<std::string> paths{text(group, '/', name)};
  while (!group.empty()) paths.push_back(text(group = group_of(group), '/', name));
  return paths;
}

}  // namespace isoblock::io::reading
