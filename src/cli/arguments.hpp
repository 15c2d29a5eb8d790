#pragma once

#include <isoblock/io/read.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace isoblock::cli {

enum class Space { host, device };

/// What `info` and `extract` share.
struct InputArguments {
  std::string file;
  io::ReadOptions read;
  bool json = false;
};

struct InfoArguments : InputArguments {
  bool range = false;
};

struct ExtractArguments : InputArguments {
  std::vector<double> levels;
  std::vector<std::string> outputs;
  std::vector<std::string> fields;
  bool inside_above = false;
  bool normals = false;
  bool double_precision = false;
  std::optional<Space> space;
  std::optional<double> memory;  ///< Bytes.
  bool components = false;
  std::string table;
  std::optional<double> min_volume;
  int smooth = 0;
  bool curvature = false;
  std::vector<double> view;  ///< Azimuth and elevation in degrees, or empty.

  [[nodiscard]] bool analyses() const { return components || min_volume || smooth > 0 || curvature; }
};

/// Holds neither command when help or the version was asked for.
struct Arguments {
  std::optional<InfoArguments> info;
  std::optional<ExtractArguments> extract;
  std::string help;
};

Arguments parse_arguments(int argc, char const* const* argv);

}  // namespace isoblock::cli
