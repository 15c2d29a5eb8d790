#pragma once

// The small datasets and attributes in which HDF5 formats describe their blocks.

#include "../hdf5_array.hpp"
#include "stored_grid.hpp"

#include <map>

namespace isoblock::io::reading {

/// Rows of numbers.
struct Table {
  std::size_t columns = 1;
  std::vector<double> numbers;

  [[nodiscard]] std::size_t rows() const { return numbers.size() / columns; }
  [[nodiscard]] double at(std::size_t row, std::size_t column = 0) const {
    return numbers[row * columns + column];
  }
};

/// A group that the format requires.
Handle open_group(hid_t location, std::string const& name);

/// A dataset of numbers that the format requires.
ArrayPointer open_numbers(hid_t location, std::string const& name);

/// A required dataset, with a row for each index of its first axis. The members of a compound type are
/// columns.
Table read_table(hid_t location, std::string const& name);

/// The same, where the size is known. Columns beyond `least_columns` are kept.
Table read_table(hid_t location, std::string const& name, std::size_t rows, std::size_t least_columns);

/// The numbers of an attribute, or its members if it is a compound. Empty if there is no such attribute.
std::vector<double> vector_attribute(hid_t object, char const* name);

/// The same, where the format requires `count` of them.
std::vector<double> required_attribute(hid_t object, char const* name, std::size_t count);

/// The first number of an attribute.
std::optional<double> scalar_attribute(hid_t object, char const* name);

/// A dataset of records with the members `name` and `value`, by name in lower case. Empty if there is none.
std::map<std::string, double> read_named_numbers(hid_t location, char const* name);
std::map<std::string, std::string> read_named_words(hid_t location, char const* name);

/// The names in a group, in alphabetical order.
std::vector<std::string> link_names(hid_t group);

}  // namespace isoblock::io::reading
