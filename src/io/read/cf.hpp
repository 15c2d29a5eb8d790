#pragma once

// The meaning of the attributes of the CF conventions, for HDF5, NetCDF-4 and classic NetCDF alike.

#include "array.hpp"

#include <array>
#include <functional>

namespace isoblock::io::reading {

/// The attributes that a format must put into `ArrayHeader::attributes`.
inline constexpr std::array cf_attribute_names{
    "_FillValue", "missing_value", "valid_range",   "valid_min", "valid_max", "scale_factor", "add_offset",
    "_Unsigned",  "units",         "standard_name", "axis",      "positive",  "topology",     "coordinates",
    "bounds",     "calendar",      "modulo",        "compress",  "mesh",      "location"};

inline constexpr double radians_in_a_turn = 6.283185307179586;

/// What NetCDF puts where nothing was written. Bytes have too few values to spare one.
std::optional<long double> netcdf_default_fill(StoredType const& type);

/// Sets `header.packing`. With `has_default_fill`, NetCDF's default stands in for an absent `_FillValue`.
void read_packing(ArrayHeader& header, bool has_default_fill);

/// Adds the valid range to `header.packing`. It is for fields only: that of coordinates is often stale.
/// `stated` is `ReadOptions::valid_range`.
void read_valid_range(ArrayHeader& header, std::string const& stated);

/// What a name such as `x`, `grid_y`, `nav_lon` or `XLAT_M` says.
struct CoordinateName {
  char direction = 0;  ///< 0 for a name that is no coordinate's.
  bool is_geographic = false;
  std::string family;  ///< The same for the names that go together.
};

CoordinateName parse_coordinate_name(std::string const& name);

/// What kind of coordinate an array is, by its attributes, and failing those by `label`.
AxisMeaning meaning_of(std::string const& label, Attributes const& attributes = {});

/// The same, where the label is the last part of the array's path.
AxisMeaning meaning_of_array(StoredArray const& array);

/// Labels the axes. `open_scale` gives the variable that has a dimension's name and only that axis, or null.
void name_dimensions(ArrayHeader& header, std::vector<std::string> const& dimensions,
                     std::function<ArrayPointer(std::string const&)> const& open_scale);

/// The names in an attribute such as `coordinates`.
std::vector<std::string> words_of(std::string const& names);

/// The paths at which to look for an array that `owner` names: in its own group, and then in each ancestor.
std::vector<std::string> places_of(std::string const& owner, std::string const& name);

}  // namespace isoblock::io::reading
