// What openPMD's attributes say about a dataset's axes.

#ifdef ISOBLOCK_HAS_HDF5

#include "cf.hpp"
#include "errors.hpp"
#include "hdf5_array.hpp"

namespace isoblock::io::reading {

namespace {

/// The attributes of the grid lie on the dataset of a scalar record, and on the group of a vector's
/// components. The extension BeamPhysics has them one group further up.
std::optional<Handle> find_record(hid_t dataset, std::string const& name) {
  std::string const outer = group_of(group_of(name)) + "/";
  for (std::string const& path : {name, group_of(name) + "/", outer}) {
    bool const is_own = path == name || path == group_of(name) + "/";
    if (H5Aexists_by_name(dataset, path.c_str(), is_own ? "gridSpacing" : "gridOriginOffset", H5P_DEFAULT) >
        0)
      return Handle(H5Oopen(dataset, path.c_str(), H5P_DEFAULT), "cannot open '" + path + "'");
  }
  return std::nullopt;
}

}  // namespace

void read_openpmd(hid_t dataset, ArrayHeader& header) {
  auto const found = find_record(dataset, header.name);
  if (!found) return;
  hid_t const record = *found;
  std::vector<long double> const spacing = number_attribute(record, "gridSpacing");
  if (spacing.empty()) return;
  double const value_unit = lone_number(dataset, ".", "unitSI").value_or(1);
  header.packing.scale *= value_unit;
  header.packing.offset *= value_unit;

  std::size_t const count = spacing.size();
  auto const per_axis = [count](hid_t object, char const* name, long double otherwise) {
    std::vector<long double> numbers = number_attribute(object, name);
    if (numbers.size() <= 1) numbers.assign(count, numbers.empty() ? otherwise : numbers[0]);
    return numbers;
  };
  bool const is_beam_physics = H5Aexists(record, "gridOriginOffset") > 0;
  std::vector<long double> const offset =
      per_axis(record, is_beam_physics ? "gridOriginOffset" : "gridGlobalOffset", 0);
  std::vector<long double> const unit = per_axis(record, "gridUnitSI", 1);
  std::vector<long double> const stagger =
      is_beam_physics ? per_axis(record, "gridLowerBound", 0) : per_axis(dataset, "position", 0);
  std::vector<std::string> labels = text_attribute(record, "axisLabels");
  if (labels.empty()) labels.resize(count);
  std::size_t const rank = header.shape.size();
  if (count > rank || std::min({offset.size(), unit.size(), stagger.size(), labels.size()}) < count) {
    return leave_unplaced(header, "openPMD's attributes do not fit the dataset's axes");
  }
  bool const reversed = word_attribute(record, "dataOrder") == "F";
  std::string const meshes = object_name(record).substr(0, object_name(record).rfind('/') + 1);
  std::vector<std::string> const boundaries = text_attribute(
      Handle(H5Oopen(record, meshes.c_str(), H5P_DEFAULT), "cannot open '" + meshes + "'"), "fieldBoundary");
  std::string const geometry = word_attribute(record, is_beam_physics ? "gridGeometry" : "geometry");
  if (is_any_of(geometry, {"cylindrical", "spherical"})) header.geometry = geometry;
  for (std::size_t n = 0; n < rank - count && geometry == "thetaMode"; ++n)
    header.axes[n].counts = "azimuthal mode";
  for (std::size_t n = 0; n < count; ++n) {
    StoredAxis& axis = header.axes[reversed ? rank - 1 - n : rank - count + n] = {};
    axis.label = labels[n];
    axis.meaning.direction = meaning_of(labels[n]).direction;
    bool const is_angle = !header.geometry.empty() && !is_any_of(labels[n], {"r", "z"});
    if (is_angle) axis.meaning.turns = {radians_in_a_turn};
    // One `gridUnitSI` for all axes is a length.
    long double const factor = is_angle && number_attribute(record, "gridUnitSI").size() == 1 ? 1 : unit[n];
    axis.meaning.periodic = 2 * n < boundaries.size() && boundaries[2 * n] == "periodic";
    axis.source = "openPMD attributes";
    axis.origin = static_cast<double>((offset[n] + stagger[n] * spacing[n]) * factor);
    axis.spacing = static_cast<double>(spacing[n] * factor);
  }
  if (header.geometry.empty() && !is_any_of(geometry, {"", "cartesian", "rectangular", "thetaMode"}))
    leave_unplaced(header, "the file does not relate its geometry '" + geometry + "' to space");
  std::string const iteration = meshes.substr(0, meshes.rfind('/', meshes.size() - 2) + 1);
  header.time = lone_number(record, iteration, "time");
  if (header.time) *header.time *= lone_number(record, iteration, "timeUnitSI").value_or(1);
}

}  // namespace isoblock::io::reading

#endif
