#pragma once

// What a census is asked, and what it gives. These need no Kokkos, so that the runtime offers the same names.

#include <isoblock/base/options.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace isoblock {

/// What one census computes.
struct BodyOptions {
  Inside inside = Inside::below;
  bool moments = true;  ///< The columns `moment_xx` and so on, which take a second look at the weight.
  bool rest = true;     ///< `BodyTable::rest`, for which the weight and the integrands are read everywhere.
  bool area = false;    ///< The column `area`, for which the surface is extracted.
  bool wall_area = false;  ///< The column `wall_area`: faces on a boundary that is `to_wall` or `closed`.
  /// Keep the footprint, for labels, the bodies of vertices, and the overlaps of the next census.
  bool footprint = false;
  /// Fill `BodyTable::overlaps` from the footprint that was kept or restored last, and keep this one.
  bool overlaps = false;
  double elapsed = 0;  ///< The time since that footprint, by which the velocity is multiplied.
  /// In 2D: the world axis that is a radius, for volumes and areas of revolution; or -1.
  int radial_axis = -1;
  bool on_all_ranks = true;  ///< Otherwise only rank 0 gets the table's rows and the overlaps.
};

/// The volume of those leaves of a body whose departure points lie in a body of the census before.
struct Overlap {
  std::int32_t body = 0;
  std::int32_t old_body = 0;
  double volume = 0;
};

/// A row for each body, in the order of their first leaves. Copies share the numbers, which never change.
struct BodyTable {
  struct Column {
    std::string name;
    bool is_whole = false;           ///< It holds whole numbers: `body`, `cells`, and 0 or 1 in `wraps_x`.
    double const* values = nullptr;  ///< One for each body, in host memory.
    /// Over the leaves that are in no body and not missing. It is NaN where that has no meaning.
    double rest = 0;
  };

  std::int64_t rows = 0;
  std::vector<Column> columns;
  std::vector<Overlap> overlaps;      ///< Sorted by `body`, and then by `old_body`.
  std::shared_ptr<void const> owner;  ///< Of the columns' values.

  /// @param name Of one of `columns`.
  /// @throws std::invalid_argument if there is none.
  [[nodiscard]] Column const& column(std::string const& name) const {
    for (Column const& some : columns) {
      if (some.name == name) return some;
    }
    throw std::invalid_argument("isoblock: the table of bodies has no column '" + name + "'");
  }
  /// A column's values.
  /// @param name As for `column`, with the same error.
  [[nodiscard]] double const* operator[](std::string const& name) const { return column(name).values; }
  /// A column's entry for the leaves that are in no body.
  /// @param name As for `column`, with the same error.
  [[nodiscard]] double rest(std::string const& name) const { return column(name).rest; }
};

/// The names that a caller gives to a census' fields.
struct BodyQuantities {
  std::vector<std::string> integrals{}, means{}, extremes{};
};

/// The columns that a census will give, in their order, with no values.
/// @param dimension 2 or 3.
/// @param options,quantities Those of the census.
/// @throws std::invalid_argument if a name is empty, or two columns would have one name.
inline std::vector<BodyTable::Column> body_columns(int dimension, BodyOptions const& options,
                                                   BodyQuantities const& quantities = {}) {
  std::vector<BodyTable::Column> columns{{"body", true}, {"cells", true}, {"volume"}, {"diameter"}};
  auto const add = [&](std::string const& prefix, std::string const& name, bool is_whole = false) {
    if (name.empty()) throw std::invalid_argument("isoblock: name of a column must not be empty");
    for (BodyTable::Column const& earlier : columns) {
      if (earlier.name == prefix + name)
        throw std::invalid_argument("isoblock: two columns of the bodies would be called '" + earlier.name +
                                    "'");
    }
    columns.push_back({prefix + name, is_whole});
  };
  auto const for_axes = [&](char const* prefix, bool is_whole = false) {
    for (int a = 0; a < dimension; ++a) add(prefix, {"xyz"[a]}, is_whole);
  };
  for (std::string const& name : quantities.integrals) add("", name);
  for (std::string const& name : quantities.means) add("", name);
  for (std::string const& name : quantities.extremes) {
    add("min_", name);
    add("max_", name);
  }
  for_axes("centroid_");
  for (int a = 0; options.moments && a < dimension; ++a) {
    for (int b = a; b < dimension; ++b) add("moment_", {"xyz"[a], "xyz"[b]});
  }
  for_axes("min_");
  for_axes("max_");
  for_axes("wraps_", true);
  if (options.wall_area) add("", "wall_area");
  if (options.area) add("", "area");
  return columns;
}

/// Some leaves of one body that lie in a row.
struct BodyRun {
  std::array<std::int32_t, 3> first{};  ///< The first leaf's index on its level, x first.
  std::int32_t body = 0;
  std::uint8_t level = 0;
  std::uint8_t axis = 0;     ///< Along which the others follow.
  std::uint16_t length = 0;  ///< From 1 to 32.
};

/// Where the bodies of a census were, as plain data. The runs may be reordered, and dealt out to ranks in any
/// way.
struct BodyFootprint {
  std::array<std::int64_t, 3> cells{};  ///< Of the domain on level 0, and 1 beyond its dimension.
  int refinement_ratio = 1;
  std::vector<BodyRun> runs;
};

}  // namespace isoblock
