#pragma once

#include "../text.hpp"

#include <isoblock/io/read_refined.hpp>

#include <cmath>
#include <iomanip>

namespace isoblock::plan {

inline std::string field_text(std::string const& name, std::vector<std::int64_t> const& shape,
                              std::string const& type) {
  return printable(text(name, "  ", joined(shape, " x "), "  ", type));
}

/// With six digits of the axis's length, however far the axis lies from 0.
inline std::string position_text(double position, io::Axis const& axis) {
  constexpr int usual_digits = 6;
  constexpr double length_of_one_sample = 1e4;  // Enough for a time in whole seconds.
  double const length =
      axis.count > 1 ? std::abs(axis.position(axis.count - 1) - axis.position(0)) : length_of_one_sample;
  double const extra = std::ceil(std::log10(std::abs(position) / length) - 1);
  return text(std::setprecision(usual_digits + (extra > 0 ? static_cast<int>(std::min(extra, 11.0)) : 0)),
              position);
}

inline std::string axis_name(io::Axis const& axis) {
  return text("axis ", axis.file_axis, axis.label.empty() ? "" : " (" + axis.label + ")", ": ");
}

inline std::string axis_text(io::Axis const& axis) {
  std::string line = axis_name(axis);
  if (axis.count == 0) return printable(line + "no samples");
  if (axis.count == 1) {
    line += text("1 sample at ", position_text(axis.position(0), axis));
  } else {
    line += text(axis.count, " samples from ", position_text(axis.position(0), axis), " to ",
                 position_text(axis.position(axis.count - 1), axis));
    if (axis.coordinates.empty()) line += text(", spacing ", axis.spacing);
  }
  return printable(line + "; coordinates: " + axis.source);
}

inline std::vector<std::string> axes_summary(std::vector<io::Axis> const& axes) {
  std::vector<std::string> lines;
  for (io::Axis const& axis : axes) lines.push_back(text("  ", "xyz"[lines.size()], " is ", axis_text(axis)));
  return lines;
}

inline std::vector<std::string> field_summary(io::FieldReader const& field, std::string const& slice) {
  std::vector<std::string> lines = axes_summary(field.axes());
  for (std::size_t a = 0; a < field.curvilinear().size(); ++a) {
    io::Axis const& axis = field.axes()[a];
    std::string const& source = field.curvilinear()[a].name;
    if (source == axis.source) continue;
    lines[a] = printable(text("  ", "xyz"[a], " is ", axis_name(axis), axis.count,
                              " samples; curvilinear, with positions from ", source));
  }
  lines.insert(lines.begin(), field_text(field.name(), field.file_shape(), field.type()));
  if (!slice.empty()) lines.front() += "  slice " + printable(slice);
  return lines;
}

inline std::string counted(std::size_t count, char const* noun) {
  return text(count, ' ', noun, count == 1 ? "" : "s");
}

inline std::string variable_text(io::RefinedVariable const& variable, io::RefinedGrid const& grid) {
  return printable(text(variable.name, "  ", counted(grid.boxes.size(), "block"), " on ",
                        counted(grid.levels.size(), "level"), "  ", variable.type));
}

inline std::vector<std::string> grid_summary(io::RefinedGrid const& grid) {
  std::vector<std::string> lines;
  for (io::RefinedAxis const& axis : grid.axes) {
    lines.push_back(printable(text(
        "  ", axis.label, ": ", counted(axis.cells, "root cell"), " from ", axis.node(0), " to ",
        axis.node(axis.cells), axis.nodes.empty() ? "" : ", stretched", axis.periodic ? ", periodic" : "")));
  }
  lines.push_back(printable("  coordinates: " + grid.coordinates));
  return lines;
}

inline std::string range_text(io::FiniteRange const& range) {
  if (range.empty()) return "the data has no finite value, and so no range";
  return text("the data's finite range is ", exact(range.least), " to ", exact(range.greatest));
}

}  // namespace isoblock::plan
