#include "cf.hpp"

#include "errors.hpp"

#include <cmath>
#include <filesystem>
#include <limits>

namespace isoblock::io::reading {
namespace {

bool is_any_of(std::string const& word, std::initializer_list<char const*> choices) {
  return std::find(choices.begin(), choices.end(), word) != choices.end();
}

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

/// The `count` bounds that an attribute gives, in stored units. None if they cannot be trusted.
std::vector<long double> valid_bounds(ArrayHeader& header, char const* name, std::size_t count) {
  Attribute const* const attribute = header.attributes.find(name);
  if (attribute == nullptr) return {};
  auto const ignore = [&](char const* reason) {
    header.warnings.push_back(text(name, " of '", header.name, "' is not applied: ", reason));
    return std::vector<long double>{};
  };
  std::vector<long double> bounds = numbers_of(*attribute).value_or(std::vector<long double>{});
  if (bounds.size() != count) return ignore(count == 1 ? "it is not one number" : "it is not two numbers");
  StoredType const& type = header.type;
  bool const is_integer = type.kind() != NumberKind::floating;
  bool const is_alike = attribute->type && (is_integer ? attribute->type->kind() != NumberKind::floating
                                                       : attribute->type->number == type.number);
  if (header.packing.rescales() && !is_alike)
    return ignore("its type is not that of the packed values, so it may be in unpacked units");

  long double const span = std::ldexp(1.0L, 8 * type.bytes);
  bool const is_signed = type.kind() == NumberKind::signed_integer && !header.packing.is_unsigned;
  long double const least = is_signed ? -span / 2 : 0;
  for (long double& bound : bounds) {
    if (header.packing.is_unsigned && bound < 0) bound += span;
    if (is_integer && (bound < least || bound >= least + span))
      return ignore("the stored type cannot hold it");
    bound = rounded_like(type, bound);
  }
  if (bounds.front() > bounds.back()) return ignore("its first number is greater than its second");
  return bounds;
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

void read_valid_range(ArrayHeader& header) {
  Packing& packing = header.packing;
  if (auto const range = valid_bounds(header, "valid_range", 2); !range.empty()) {
    packing.least_valid = range[0];
    packing.greatest_valid = range[1];
    return;
  }
  if (auto const least = valid_bounds(header, "valid_min", 1); !least.empty()) packing.least_valid = least[0];
  if (auto const most = valid_bounds(header, "valid_max", 1); !most.empty()) packing.greatest_valid = most[0];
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
  bool const is_named_longitude =
      is_any_of(standard, {"longitude", "grid_longitude"}) || is_any_of(name, {"lon", "longitude"});

  AxisMeaning meaning;
  meaning.units = attributes.word("units");
  meaning.is_longitude =
      is_degrees(units, "east") || (is_named_longitude && (units.empty() || units.rfind("deg", 0) == 0));
  meaning.points_down = positive == "down" || (positive != "up" && (is_pressure || is_depth));
  meaning.periodic = attributes.word("topology") == "circular";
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
  } else if (is_any_of(name, {"x", "lon", "longitude"})) {
    meaning.direction = 'x';
  } else if (is_any_of(name, {"y", "lat", "latitude"})) {
    meaning.direction = 'y';
  } else {
    meaning.direction = name == "z" ? 'z' : '\0';
    meaning.is_time = is_any_of(name, {"t", "time", "times", "time_counter"});
  }
  return meaning;
}

AxisMeaning meaning_of_array(StoredArray const& array) {
  std::string const& name = array.header().name;
  return meaning_of(name.substr(name.rfind('/') + 1), array.header().attributes);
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

std::vector<std::string> named_arrays(std::string const& owner, std::string const& names) {
  std::vector<std::string> paths;
  std::istringstream words(names);
  for (std::string word; words >> word;)
    paths.push_back((std::filesystem::path(owner).parent_path() / word).lexically_normal().generic_string());
  return paths;
}

}  // namespace isoblock::io::reading
