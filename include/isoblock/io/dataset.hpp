#pragma once

// Arrays in memory that the readers take for a NetCDF file: see `ReadOptions::memory`. Needs no Kokkos.

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace isoblock::io {

/// Text, or else numbers.
struct DatasetAttribute {
  std::string text;
  std::vector<long double> numbers = {};  ///< long double holds every 64-bit integer.
  std::string dtype = "float64";          ///< Of the numbers. It tells a packed `valid_range` from another.
};

/// An array with the names and attributes of the CF conventions. One whose only dimension has its own name
/// holds the positions along that dimension. Dates are numbers with `units` such as `days since 2000-01-01`.
struct DatasetVariable {
  std::string name;
  std::vector<std::string> dimensions;  ///< One for each axis, or none if the axes have no names.
  std::vector<std::int64_t> shape;
  std::string dtype = "float64";  ///< As NumPy spells it: `float32`, `u1`, `>f8`, `c16`.
  /// The value whose indices are all 0, on the host. If it is null, the variable can be placed but not read.
  void const* data = nullptr;
  std::vector<std::int64_t> strides =
      {};  ///< In bytes, of any sign. Empty: dense, with the last axis fastest.
  std::map<std::string, DatasetAttribute> attributes = {};
  std::shared_ptr<void const> owner = {};  ///< Kept for as long as a reader may use `data`.
};

/// Variables that share dimensions. Their values are read in place.
struct Dataset {
  std::vector<DatasetVariable> variables;
};

}  // namespace isoblock::io
