#pragma once

#include "../hdf5_handle.hpp"
#include "array.hpp"

#include <string>
#include <vector>

namespace isoblock::io::reading {

using detail::hdf5::check;
using detail::hdf5::Handle;
using detail::hdf5::QuietErrors;

/// The array in which VTK marks points and cells as hidden.
inline constexpr char const* vtk_flags_name = "vtkGhostType";

/// The numbers of an attribute of any numeric type, or written as text. Empty if there is no such attribute.
std::vector<long double> number_attribute(hid_t object, char const* name);

/// The strings of an attribute, of fixed or variable length. Empty if there is no such attribute.
std::vector<std::string> text_attribute(hid_t object, char const* name);

/// The first string of an attribute, or "".
std::string word_attribute(hid_t object, char const* name);

/// An attribute of the object at `path` from `location`, if there is one and it is a single number.
std::optional<double> lone_number(hid_t location, std::string const& path, char const* name);

/// Those of the CF conventions.
Attributes read_cf_attributes(hid_t dataset);

/// Whether the NetCDF library wrote a dataset.
bool is_netcdf(hid_t dataset);

/// NetCDF-4 keeps an empty dataset for a dimension that has a name but no coordinates.
bool is_bare_dimension(hid_t dataset);

/// Fills `header.axes` from dimension scales and dimension labels.
void read_dimension_scales(hid_t dataset, ArrayHeader& header);

/// These fill `header.axes` for a dataset that follows their convention.
void read_openpmd(hid_t dataset, ArrayHeader& header);
void read_vtkhdf(hid_t dataset, ArrayHeader& header);

/// Sets the `problem` of every axis.
void leave_unplaced(ArrayHeader& header, std::string const& problem);

/// Nothing for a type that is not an integer, a float or a boolean.
std::optional<StoredType> number_type(hid_t type);

/// The same, or that of complex numbers.
std::optional<StoredType> sample_type(hid_t type);

bool holds_numbers(hid_t dataset);

/// Reads `part` of a selection to its place in `values`, which has room for the whole selection.
void read_part(hid_t dataset, std::string const& name, Selection const& selection, Selection const& part,
               Number type, void* values);

/// The array of an open dataset of numbers, with nothing on its axes.
ArrayPointer open_scale(hid_t dataset);

/// The array of an open dataset, with what the file says about its axes.
ArrayPointer open_with_axes(hid_t dataset, std::string const& name);

std::string object_name(hid_t object);

Handle open_file(std::string const& path);

/// The bytes of a chunk that must be unpacked whole, and that HDF5's usual cache cannot hold; else 0.
std::size_t large_chunk_bytes(hid_t dataset);

/// Its external storage, if any, is looked for beside its file first. Its cache holds at least one chunk.
std::optional<Handle> find_dataset(hid_t location, std::string const& name);

}  // namespace isoblock::io::reading
