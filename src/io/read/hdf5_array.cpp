// One HDF5 dataset as an array.

#ifdef ISOBLOCK_HAS_HDF5

#include "hdf5_array.hpp"

#include "cf.hpp"
#include "errors.hpp"
#include "flat_file.hpp"
#include "hdf5_gaps.hpp"
#include "hdf5_sources.hpp"

#include <algorithm>
#include <array>
#include <limits>

namespace isoblock::io::reading {
namespace {

Handle type_of(hid_t dataset) {
  return {H5Dget_type(dataset), "cannot read the type of '" + object_name(dataset) + "'"};
}

/// h5py and most others keep a complex number as a pair of floats. Gives their names, the real part's first.
std::optional<std::array<std::string, 2>> complex_members(hid_t type) {
  if (H5Tget_class(type) != H5T_COMPOUND || H5Tget_nmembers(type) != 2) return std::nullopt;
  std::array<std::string, 2> names;
  for (unsigned n = 0; n < 2; ++n) {
    std::unique_ptr<char, herr_t (*)(void*)> const name(H5Tget_member_name(type, n), H5free_memory);
    std::size_t const place = name ? std::string("ri").find(lower_case(name.get())[0]) : std::string::npos;
    if (place == std::string::npos || H5Tget_member_class(type, n) != H5T_FLOAT) return std::nullopt;
    names[place] = name.get();
  }
  return names[0].empty() || names[1].empty() ? std::nullopt : std::optional(names);
}

/// The type in memory for `StoredArray::read`.
Handle memory_type(hid_t dataset, Number type, std::string const& failure) {
  Handle const stored = type_of(dataset);
#if H5_VERSION_GE(2, 0, 0)
  if (H5Tget_class(stored) == H5T_COMPLEX) return {H5Tcopy(H5T_NATIVE_DOUBLE_COMPLEX), failure};
#endif
  if (auto const names = complex_members(stored)) {
    Handle pair(H5Tcreate(H5T_COMPOUND, 2 * sizeof(double)), failure);
    for (std::size_t n = 0; n < 2; ++n)
      check(H5Tinsert(pair, (*names)[n].c_str(), n * sizeof(double), H5T_NATIVE_DOUBLE), failure);
    return pair;
  }
  return {H5Tcopy(type == Number::float32   ? H5T_NATIVE_FLOAT
                  : type == Number::float64 ? H5T_NATIVE_DOUBLE
                  : type == Number::int64   ? H5T_NATIVE_INT64
                                            : H5T_NATIVE_UINT64),
          failure};
}

/// Early versions of NetCDF-4 leave no mark on a file but this.
bool is_filled_like_netcdf(hid_t dataset, StoredType const& type, std::string const& failure) {
  long double fill = 0;
  return H5Pget_fill_value(Handle(H5Dget_create_plist(dataset), failure), H5T_NATIVE_LDOUBLE, &fill) >= 0 &&
         fill == netcdf_default_fill(type);
}

/// Reads how the dataset is stored, and refuses a shape that the file cannot hold.
void read_storage(hid_t dataset, ArrayHeader& header, std::string const& failure) {
  Handle const properties(H5Dget_create_plist(dataset), failure);
  H5D_layout_t const layout = H5Pget_layout(properties);
  if (layout == H5D_CHUNKED) {
    std::vector<hsize_t> chunk(header.shape.size());
    check(H5Pget_chunk(properties, static_cast<int>(chunk.size()), chunk.data()), failure);
    for (hsize_t const extent : chunk) header.chunk.push_back(std::max<std::int64_t>(extent, 1));
  }
  if (H5Pget_external_count(properties) > 0) return require_external_files(dataset);
  if (layout == H5D_VIRTUAL) return;

  double claimed = header.type.sample_bytes();
  for (std::int64_t const extent : header.shape) claimed *= static_cast<double>(extent);
  auto const stored = static_cast<double>(H5Dget_storage_size(dataset));
  hsize_t file_bytes = 0;
  check(H5Fget_filesize(Handle(H5Iget_file_id(dataset), failure), &file_bytes), failure);
  if (layout != H5D_CHUNKED && stored > 0 && claimed > std::min(stored, static_cast<double>(file_bytes))) {
    refuse(failure, ": shape ", shape_text(header.shape), " claims more than the file holds");
  }
  constexpr double beyond_any_compression = 2000;
  header.mostly_unwritten = claimed > stored * beyond_any_compression;
}

ArrayHeader read_header(hid_t dataset, std::string const& name) {
  std::string const failure = "cannot read '" + name + "'";
  ArrayHeader header;
  header.name = name;
  auto const type = sample_type(type_of(dataset));
  if (!type)
    throw NotNumbers(
        "'" + name +
        "' has a type that is not supported, such as text; a field holds integers, floats or booleans");
  header.type = *type;
  Handle const space(H5Dget_space(dataset), failure);
  std::vector<hsize_t> extents(static_cast<std::size_t>(check(H5Sget_simple_extent_ndims(space), failure)));
  check(H5Sget_simple_extent_dims(space, extents.data(), nullptr), failure);
  for (hsize_t const extent : extents) {
    if (extent >= std::numeric_limits<std::int64_t>::max())
      refuse(failure, ": it claims ", extent, " samples");
    header.shape.push_back(static_cast<std::int64_t>(extent));
  }
  header.axes.resize(extents.size());
  read_storage(dataset, header, failure);
  header.attributes = read_cf_attributes(dataset);
  read_packing(header, is_netcdf(dataset) || is_filled_like_netcdf(dataset, header.type, failure));
  find_unwritten(dataset, header);
  return header;
}

/// HDF5's own message for a missing filter speaks only of a plugin directory.
void require_filters(hid_t dataset, std::string const& failure) {
  Handle const properties(H5Dget_create_plist(dataset), failure);
  for (int n = 0; n < H5Pget_nfilters(properties); ++n) {
    std::array<char, 64> name{};
    H5Z_filter_t const filter = H5Pget_filter2(properties, static_cast<unsigned>(n), nullptr, nullptr,
                                               nullptr, name.size() - 1, name.data(), nullptr);
    if (H5Zfilter_avail(filter) > 0) continue;
    refuse(failure, ": it is compressed with filter ", filter, " (", name.data(),
           "), which this HDF5 lacks; HDF5_PLUGIN_PATH names a folder of filters");
  }
}

void select(hid_t space, Selection const& selection, std::string const& failure) {
  if (selection.empty()) return;
  std::vector<hsize_t> first;
  std::vector<hsize_t> step;
  std::vector<hsize_t> count;
  for (Span const& span : selection) {
    first.push_back(static_cast<hsize_t>(span.first));
    step.push_back(static_cast<hsize_t>(span.step));
    count.push_back(static_cast<hsize_t>(span.count));
  }
  check(H5Sselect_hyperslab(space, H5S_SELECT_SET, first.data(), step.data(), count.data(), nullptr),
        failure);
}

/// Null unless the dataset is one run of bytes in its own file, which need no conversion.
std::unique_ptr<FlatFile const> flat_file_of(hid_t dataset, StoredType type) {
  haddr_t const offset = H5Dget_offset(dataset);
  // With a user block, HDF5 adds its size even to the undefined address of a dataset that was never written.
  if (offset > std::numeric_limits<std::int64_t>::max() || H5Dget_storage_size(dataset) == 0 ||
      H5Tequal(type_of(dataset), type.bytes == 4 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE) <= 0 ||
      has_external_files(dataset))
    return nullptr;
  std::string path(static_cast<std::size_t>(std::max<ssize_t>(H5Fget_name(dataset, nullptr, 0), 0)), ' ');
  H5Fget_name(dataset, path.data(), path.size() + 1);
  type.big_endian = host_is_big_endian();
  return FlatFile::of(std::move(path), static_cast<std::int64_t>(offset), type);
}

class Hdf5Array final : public StoredArray {
 public:
  Hdf5Array(ArrayHeader header, hid_t dataset) : StoredArray(std::move(header)), dataset_(dataset, "") {
    H5Iinc_ref(dataset);
    if (this->header().chunk.empty()) flat_file_ = flat_file_of(dataset, this->header().type);
  }

  [[nodiscard]] FlatFile const* flat_file() const override { return flat_file_.get(); }

  void read(Selection const& selection, Number type, void* values) const override {
    QuietErrors const quiet;
    read_part(dataset_, header().name, selection, select_all(counts_of(selection)), type, values);
    // A large chunk stays in memory only for reads that each take a part of it.
    if (sample_count(selection) >= sample_count(select_all(header().chunk)) &&
        large_chunk_bytes(dataset_) > 0)
      empty_cache();
  }

 private:
  void empty_cache() const {
    std::string const name = object_name(dataset_);
    if (name.empty()) return;
    Handle const file(H5Iget_file_id(dataset_), "cannot open '" + name + "' again");
    dataset_ = Handle();
    std::optional<Handle> again = find_dataset(file, name);
    if (!again) refuse("cannot open '", name, "' again");
    dataset_ = std::move(*again);
  }

  mutable Handle dataset_;
  std::unique_ptr<FlatFile const> flat_file_;
};

ArrayPointer make_array(ArrayHeader header, hid_t dataset) {
  if (is_virtual(dataset)) return open_virtual(std::move(header), dataset);
  return std::make_shared<Hdf5Array>(std::move(header), dataset);
}

}  // namespace

std::optional<StoredType> number_type(hid_t type) {
  auto const bytes = static_cast<int>(H5Tget_size(type));
  H5T_class_t const type_class = H5Tget_class(type);
  if (type_class == H5T_FLOAT && bytes <= 16) return StoredType::of(NumberKind::floating, bytes);
  if ((type_class != H5T_INTEGER && type_class != H5T_ENUM) || bytes > 8) return std::nullopt;
  // h5py keeps bool as an enumeration.
  if (type_class == H5T_ENUM && bytes == 1 && H5Tget_member_index(type, "TRUE") >= 0) {
    return StoredType::boolean();
  }
  return StoredType::of(
      H5Tget_sign(type) == H5T_SGN_NONE ? NumberKind::unsigned_integer : NumberKind::signed_integer, bytes);
}

std::optional<StoredType> sample_type(hid_t type) {
  bool is_complex = complex_members(type).has_value();
#if H5_VERSION_GE(2, 0, 0)
  is_complex = is_complex || H5Tget_class(type) == H5T_COMPLEX;
#endif
  if (!is_complex) return number_type(type);
  StoredType pair = StoredType::of(NumberKind::floating, static_cast<int>(H5Tget_size(type) / 2));
  pair.is_complex = true;
  return pair;
}

void leave_unplaced(ArrayHeader& header, std::string const& problem) {
  for (StoredAxis& axis : header.axes) axis.problem = problem;
}

bool holds_numbers(hid_t dataset) { return number_type(type_of(dataset)).has_value(); }

void read_part(hid_t dataset, std::string const& name, Selection const& selection, Selection const& part,
               Number type, void* values) {
  std::string const failure = "cannot read '" + name + "'";
  std::vector<std::int64_t> const counts = counts_of(selection);
  std::vector<hsize_t> const extents(counts.begin(), counts.end());
  Handle const file_space(H5Dget_space(dataset), failure);
  Handle const memory_space(H5Screate_simple(static_cast<int>(extents.size()), extents.data(), nullptr),
                            failure);
  select(file_space, part_of(selection, part), failure);
  if (counts_of(part) != counts) select(memory_space, part, failure);
  if (H5Dread(dataset, memory_type(dataset, type, failure), memory_space, file_space, H5P_DEFAULT, values) <
      0) {
    std::string const cause = detail::hdf5::last_error();
    require_filters(dataset, failure);
    refuse(failure, ", which may be damaged: ", cause);
  }
}

ArrayPointer open_scale(hid_t dataset) {
  return make_array(read_header(dataset, object_name(dataset)), dataset);
}

ArrayPointer open_with_axes(hid_t dataset, std::string const& name) {
  ArrayHeader header = read_header(dataset, name);
  read_dimension_scales(dataset, header);
  read_openpmd(dataset, header);
  read_vtkhdf(dataset, header);
  for (char const* const attribute : {"time", "Time"}) {
    if (!header.time) header.time = lone_number(dataset, "/", attribute);
  }
  return make_array(std::move(header), dataset);
}

}  // namespace isoblock::io::reading

#endif
