#ifdef ISOBLOCK_HAS_HDF5

#include "hdf5_image.hpp"

#include <cstring>

namespace isoblock::detail::hdf5 {
namespace {

using io::Number;

hid_t native_type(Number number) {
  hid_t const types[] = {H5T_NATIVE_INT8,  H5T_NATIVE_UINT8,  H5T_NATIVE_INT16, H5T_NATIVE_UINT16,
                         H5T_NATIVE_INT32, H5T_NATIVE_UINT32, H5T_NATIVE_INT64, H5T_NATIVE_UINT64,
                         H5T_NATIVE_FLOAT, H5T_NATIVE_DOUBLE};
  return types[static_cast<int>(number)];
}

/// HDF5 reads a name in a virtual array as a printf pattern.
std::string literal(std::string const& name) {
  std::string pattern;
  for (char const c : name) pattern.append(c == '%' ? 2 : 1, c);
  return pattern;
}

Handle memory_access(std::string const& failure) {
  Handle access(H5Pcreate(H5P_FILE_ACCESS), failure);
  check(H5Pset_fapl_core(access, 1 << 20, false), failure);
  check(H5Pset_libver_bounds(access, H5F_LIBVER_EARLIEST, H5F_LIBVER_LATEST), failure);
  return access;
}

// From the specification of HDF5's earliest format, which has no checksums.
constexpr std::size_t superblock_version_at = 8;
constexpr std::size_t file_size_at = 40;
constexpr std::size_t address_in_layout = 2;

/// The layout message of an unwritten dataset: version 3, contiguous, no address, and its size.
std::string unwritten_layout(std::uint64_t size) {
  return "\x03\x01" + std::string(8, '\xff') + std::string(reinterpret_cast<char const*>(&size), sizeof size);
}

/// HDF5 looks on disk for a file of this name, and none can be below /dev/null.
std::string unused_name(std::string const& name) { return "/dev/null/" + name; }

}  // namespace

Image::Image(std::string const& path)
    : failure_("cannot write '" + path + "'"),
      file_(H5Fcreate(unused_name(path).c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, memory_access(failure_)),
            failure_) {}

void Image::add_group(std::string const& name) {
  Handle const group(H5Gcreate2(file_, name.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT), failure_);
}

void Image::add_array(std::string const& name, Column const& column) {
  fill(create(name, column, column.rows, creation()), column);
}

void Image::lend_array(std::string const& name, Column const& column) {
  constexpr std::uint64_t least_bytes = 1 << 16;
  if (!column.blocks.empty()) return add_chunks(name, column);
  if (column.bytes() < least_bytes) return add_array(name, column);
  Handle const dataset = create(name, column, column.rows, creation());
  std::string const image = bytes();
  std::string const layout = unwritten_layout(column.bytes());
  std::vector<std::size_t> found;
  for (std::size_t at = image.find(layout); at != std::string::npos; at = image.find(layout, at + 1)) {
    auto const is_its = [at](Lent const& earlier) { return earlier.address_at == at + address_in_layout; };
    if (std::none_of(lent_.begin(), lent_.end(), is_its)) found.push_back(at + address_in_layout);
  }
  // Another version of HDF5 may choose another form, and an array's own bytes may look like the message.
  if (image[superblock_version_at] != 0 || found.size() != 1) return fill(dataset, column);
  lent_.push_back({column, found.front()});
}

void Image::add_chunks(std::string const& name, Column const& column) {
  Handle const properties = creation();
  hsize_t const extents[] = {static_cast<hsize_t>(column.rows_a_block),
                             static_cast<hsize_t>(column.components)};
  check(H5Pset_chunk(properties, column.components == 1 ? 1 : 2, extents));
  check(H5Pset_shuffle(properties));
  check(H5Pset_deflate(properties, 1));
  Handle const dataset = create(name, column, column.rows, properties);
  for (std::size_t n = 0; n < column.blocks.size(); ++n) {
    hsize_t const start[] = {n * extents[0], 0};
    check(H5Dwrite_chunk(dataset, H5P_DEFAULT, 0, start, column.blocks[n].size(), column.blocks[n].data()));
  }
}

void Image::fill(hid_t dataset, Column const& column) const {
  column.for_each_run([&](std::int64_t first, std::int64_t count, char const* run) {
    check(H5Dwrite(dataset, native_type(column.type), shape(count, column.components),
                   rows_of(column.rows, column.components, first, count), H5P_DEFAULT, run));
  });
}

void Image::add_integers(std::string const& name, std::vector<std::int64_t> const& values) {
  add_array(name, column_of({"", Number::int64, 1, values.data()}, static_cast<std::int64_t>(values.size()),
                            Number::int64, 1));
}

void Image::add_text(std::string const& name, std::string const& text) {
  add_array(name, column_of({"", Number::uint8, 1, text.data()}, static_cast<std::int64_t>(text.size()),
                            Number::uint8, 1));
}

void Image::add_constant(std::string const& name, std::int64_t rows, std::uint8_t value) {
  Handle const properties = creation();
  check(H5Pset_fill_value(properties, H5T_NATIVE_UINT8, &value));
  create(name, {"", Number::uint8, 1, rows, {}}, rows, properties);
}

void Image::add_joined(std::string const& name, Column const& layout, std::vector<Part> const& parts) {
  std::int64_t total = 0;
  for (auto const& part : parts) total += part.rows + part.zero_rows;
  Handle const properties = creation();
  std::int64_t const zero = 0;
  check(H5Pset_fill_value(properties, native_type(layout.type), &zero));
  std::int64_t first = 0;
  for (auto const& part : parts) {
    if (part.rows > 0) {
      check(H5Pset_virtual(properties, rows_of(total, layout.components, first, part.rows),
                           literal(part.file).c_str(), literal(part.array).c_str(),
                           shape(part.rows, layout.components)));
    }
    first += part.rows + part.zero_rows;
  }
  create(name, layout, total, properties);
}

void Image::set_integers(std::string const& group, char const* name,
                         std::vector<std::int64_t> const& values) {
  Handle const space = values.size() == 1 ? Handle(H5Screate(H5S_SCALAR), failure_)
                                          : shape(static_cast<std::int64_t>(values.size()), 1);
  set(group, name, H5T_NATIVE_INT64, space, values.data());
}

void Image::set_text(std::string const& group, char const* name, std::string const& text) {
  Handle const type(H5Tcopy(H5T_C_S1), failure_);
  check(H5Tset_size(type, text.size()));
  check(H5Tset_strpad(type, H5T_STR_NULLPAD));
  set(group, name, type, Handle(H5Screate(H5S_SCALAR), failure_), text.data());
}

std::string Image::bytes() const {
  check(H5Fflush(file_, H5F_SCOPE_LOCAL));
  std::string image(static_cast<std::size_t>(hdf5::check(H5Fget_file_image(file_, nullptr, 0), failure_)), 0);
  hdf5::check(H5Fget_file_image(file_, image.data(), image.size()), failure_);
  return image;
}

FileContents Image::contents() const {
  std::string image = bytes();
  std::uint64_t end = image.size();
  for (Lent const& array : lent_) {
    std::memcpy(&image[array.address_at], &end, sizeof end);
    end += array.column.bytes();
    std::memcpy(&image[file_size_at], &end, sizeof end);
  }
  return [image = std::move(image), lent = lent_](OutputFile& file) {
    file.write(image);
    for (Lent const& array : lent) array.column.write(file);
  };
}

Handle Image::shape(std::int64_t rows, int components) const {
  hsize_t const extents[] = {static_cast<hsize_t>(rows), static_cast<hsize_t>(components)};
  return {H5Screate_simple(components == 1 ? 1 : 2, extents, nullptr), failure_};
}

Handle Image::rows_of(std::int64_t rows, int components, std::int64_t first, std::int64_t count) const {
  Handle space = shape(rows, components);
  hsize_t const start[] = {static_cast<hsize_t>(first), 0};
  hsize_t const extents[] = {static_cast<hsize_t>(count), static_cast<hsize_t>(components)};
  check(H5Sselect_hyperslab(space, H5S_SELECT_SET, start, nullptr, extents, nullptr));
  return space;
}

Handle Image::creation() const {
  Handle properties(H5Pcreate(H5P_DATASET_CREATE), failure_);
  check(H5Pset_obj_track_times(properties, false));  // so that the same mesh gives the same bytes
  return properties;
}

Handle Image::create(std::string const& name, Column const& layout, std::int64_t rows, hid_t properties) {
  return {H5Dcreate2(file_, name.c_str(), native_type(layout.type), shape(rows, layout.components),
                     H5P_DEFAULT, properties, H5P_DEFAULT),
          failure_};
}

void Image::set(std::string const& group, char const* name, hid_t type, hid_t space, void const* value) {
  Handle const owner(H5Gopen2(file_, group.c_str(), H5P_DEFAULT), failure_);
  Handle const attribute(H5Acreate2(owner, name, type, space, H5P_DEFAULT, H5P_DEFAULT), failure_);
  check(H5Awrite(attribute, type, value));
}

std::string read_text(std::string const& bytes, std::string const& name) try {
  QuietErrors const quiet;
  Handle const access = memory_access(name);
  check(H5Pset_file_image(access, const_cast<char*>(bytes.data()), bytes.size()), name);
  Handle const file(H5Fopen(unused_name(name).c_str(), H5F_ACC_RDONLY, access), name);
  Handle const dataset(H5Dopen2(file, name.c_str(), H5P_DEFAULT), name);
  auto const size = static_cast<std::size_t>(
      check(H5Sget_simple_extent_npoints(Handle(H5Dget_space(dataset), name)), name));
  if (size > bytes.size()) return {};
  std::string text(size, ' ');
  check(H5Dread(dataset, H5T_NATIVE_UINT8, H5S_ALL, H5S_ALL, H5P_DEFAULT, text.data()), name);
  return text;
} catch (std::runtime_error const&) {
  return {};
}

}  // namespace isoblock::detail::hdf5

#endif
