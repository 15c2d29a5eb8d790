// What HDF5's dimension scales, and so NetCDF-4's dimensions, say about a dataset's axes.

#ifdef ISOBLOCK_HAS_HDF5

#include "cf.hpp"
#include "errors.hpp"
#include "hdf5_array.hpp"

#include <hdf5_hl.h>

namespace isoblock::io::reading {
namespace {

/// H5DS trusts this attribute to hold one list for each axis.
bool has_dimension_list(hid_t dataset, ArrayHeader const& header) {
  if (H5Aexists(dataset, "DIMENSION_LIST") <= 0) return false;
  std::string const failure = "cannot read the dimension scales of '" + header.name + "'";
  Handle const list(H5Aopen(dataset, "DIMENSION_LIST", H5P_DEFAULT), failure);
  return H5Tget_class(Handle(H5Aget_type(list), failure)) == H5T_VLEN &&
         H5Sget_simple_extent_npoints(Handle(H5Aget_space(list), failure)) ==
             static_cast<hssize_t>(header.shape.size());
}

bool is_unlimited(hid_t dataset, std::size_t axis) {
  std::array<hsize_t, H5S_MAX_RANK> limits{};
  H5Sget_simple_extent_dims(Handle(H5Dget_space(dataset), "cannot read a shape"), nullptr, limits.data());
  return limits[axis] == H5S_UNLIMITED;
}

/// CF lets a dimension's coordinates lie in the field's group or in any of its ancestors.
std::optional<Handle> find_coordinate_variable(hid_t dataset, ArrayHeader const& header, std::size_t index) {
  for (std::string const& path : places_of(header.name, header.axes[index].label)) {
    auto found = find_dataset(dataset, path);
    if (found && path != header.name && !is_bare_dimension(*found) && holds_numbers(*found) &&
        open_scale(*found)->header().shape == std::vector{header.shape[index]})
      return found;
  }
  return std::nullopt;
}

void read_dimension_scale(hid_t dataset, std::size_t index, ArrayHeader& header) {
  hid_t first = H5I_INVALID_HID;
  auto const keep_first = [](hid_t /*dataset*/, unsigned /*axis*/, hid_t scale, void* kept) -> herr_t {
    H5Iinc_ref(scale);
    *static_cast<hid_t*>(kept) = scale;
    return 1;
  };
  auto const dimension = static_cast<unsigned>(index);
  if (H5DSget_num_scales(dataset, dimension) <= 0) return;
  H5DSiterate_scales(dataset, dimension, nullptr, keep_first, &first);
  if (first < 0) {
    header.axes[index].problem = text("the dimension scale of axis ", index, " is gone");
    return;
  }
  Handle scale(first, "cannot open a dimension scale");
  StoredAxis& axis = header.axes[index];
  if (axis.label.empty()) axis.label = base_name(object_name(scale));
  if (is_bare_dimension(scale)) {
    if (auto found = find_coordinate_variable(dataset, header, index)) scale = std::move(*found);
  }
  std::string const name = object_name(scale);
  axis.meaning = meaning_of(axis.label, read_cf_attributes(scale));
  if (is_bare_dimension(scale)) return;

  std::int64_t const extent = header.shape[index];
  ArrayPointer const array = holds_numbers(scale) ? open_scale(scale) : nullptr;
  bool const is_list = array && array->header().shape.size() == 1;
  std::int64_t const length = is_list ? array->header().shape[0] : -1;
  // Along an axis that grows, the scale may have been extended before the dataset was.
  bool const is_ahead = length > extent && is_unlimited(dataset, index) && is_unlimited(scale, 0);
  if ((length == extent || length == extent + 1 || is_ahead) &&
      !(array->header().mostly_unwritten && length > 1)) {
    axis.scale = array;
    axis.scale_holds_faces = length > extent && !is_ahead;
    axis.source = (axis.scale_holds_faces ? "middles of dimension scale " : "dimension scale ") + name;
  } else if (array) {
    axis.problem = text("dimension scale ", name, " does not hold a number for each of the ", extent,
                        " samples of axis ", index);
  }
}

}  // namespace

bool is_bare_dimension(hid_t dataset) {
  return word_attribute(dataset, "NAME").rfind("This is a netCDF dimension but not", 0) == 0;
}

void read_dimension_scales(hid_t dataset, ArrayHeader& header) {
  std::vector<std::string> const labels = text_attribute(dataset, "DIMENSION_LABELS");
  bool const has_scales = has_dimension_list(dataset, header);
  for (std::size_t index = 0; index < header.axes.size(); ++index) {
    StoredAxis& axis = header.axes[index];
    if (index < labels.size()) axis.label = labels[index];
    axis.meaning = meaning_of(axis.label);
    if (has_scales) read_dimension_scale(dataset, index, header);
  }
}

}  // namespace isoblock::io::reading

#endif
