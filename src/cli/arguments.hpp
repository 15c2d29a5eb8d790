#pragma once

#include "ranks.hpp"

#include <isoblock/formula/formula.hpp>
#include <isoblock/io/read.hpp>
#include <isoblock/picture/pixels.hpp>
#include <isoblock/runtime/field.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace isoblock::cli {

/// What `info` and `extract` share.
struct InputArguments {
  std::vector<std::string> files;
  std::string file;  ///< The one that is being read. A formula may have none.
  io::ReadOptions read;
  bool json = false;
};

struct InfoArguments : InputArguments {
  bool range = false;
};

/// Which step of a series is being extracted.
struct SeriesStep {
  double time;
  bool is_first;
  bool is_last;
};

/// What is extracted or carried: a dataset, or a formula of any number of them.
struct Quantity {
  std::string name;  ///< Of a formula.
  std::optional<Formula> formula{};
  std::vector<std::string> datasets{};     ///< An empty name stands for the one that gives the grid.
  std::vector<std::string> known_names{};  ///< Those of datasets that the formula was parsed with.
};

struct ExtractArguments : InputArguments {
  std::optional<std::string> formula;
  std::map<std::string, double> parameters;
  std::vector<std::int64_t> shape;   ///< Of a formula's grid, with no file.
  std::vector<Quantity> quantities;  ///< The field, and then the carried ones; see `choose_quantities`.
  std::vector<double> levels;
  std::vector<std::string> outputs;
  std::vector<std::string> fields;
  Inside inside = Inside::below;
  std::vector<Boundary> boundaries;  ///< None, one for all axes, or one for each.
  bool normals = false;
  io::Number real = io::Number::float32;  ///< Of the vertices that are written.
  std::optional<runtime::Space> space;
  std::optional<double> memory;  ///< Bytes.
  bool components = false;
  std::string table;
  std::optional<double> min_volume;
  std::optional<double> min_area;
  bool clean = false;
  int smooth = 0;
  bool curvature = false;
  PictureOptions picture;
  std::optional<SeriesStep> step;
  std::vector<Setting> settings;  ///< Each option as it was given, for the ranks to compare.

  /// Whether an output has this suffix.
  [[nodiscard]] bool writes(char const* suffix) const;
  /// Whether every boundary is.
  [[nodiscard]] bool is_open() const;
  [[nodiscard]] bool sifts() const { return min_volume || min_area; }
  [[nodiscard]] bool finds_components() const { return components || sifts(); }
  [[nodiscard]] bool analyses() const { return finds_components() || clean || smooth > 0 || curvature; }
  [[nodiscard]] bool needs_mesh() const { return !outputs.empty() || analyses(); }
  [[nodiscard]] bool needs_normals() const { return normals && !outputs.empty(); }
  [[nodiscard]] bool needs_fields() const { return !fields.empty() && !(outputs.empty() && table.empty()); }
};

struct CheckArguments {
  std::int64_t points = 256;
};

/// Holds no command when help or the version was asked for.
struct Arguments {
  std::optional<InfoArguments> info;
  std::optional<ExtractArguments> extract;
  std::string help;
  std::optional<CheckArguments> check{};
};

/// In any case of letters.
bool has_suffix(std::string const& path, char const* suffix);

Arguments parse_arguments(int argc, char const* const* argv);

}  // namespace isoblock::cli
