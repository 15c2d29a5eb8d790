#include "../plan/sources/field_text.hpp"
#include "../plan/sources/file_source.hpp"
#include "command.hpp"
#include "json.hpp"

#include <algorithm>
#include <iostream>

namespace isoblock::cli {
namespace {

using plan::range_text;

Json axis_json(io::Axis const& axis) {
  bool const has_samples = axis.count > 0;
  return {{"label", axis.label},
          {"source", with_flags(axis.source)},
          {"first", has_samples ? Json(axis.position(0)) : Json()},
          {"last", has_samples ? Json(axis.position(axis.count - 1)) : Json()},
          {"spacing", axis.coordinates.empty() ? Json(axis.spacing) : Json()}};
}

Json field_json(io::FieldInfo const& field, std::optional<io::FiniteRange> const& range) {
  Json described{
      {"name", field.name}, {"shape", field.shape}, {"type", field.type}, {"coordinates", Json::array()}};
  for (io::Axis const& axis : field.axes) described["coordinates"].push_back(axis_json(axis));
  if (range) described["range"] = range->empty() ? Json() : Json{range->least, range->greatest};
  return described;
}

void print_field(io::FieldInfo const& field) {
  bool const placed = std::any_of(field.axes.begin(), field.axes.end(),
                                  [](io::Axis const& axis) { return axis.source != "index"; });
  std::cout << plan::field_text(field.name, field.shape, field.type)
            << (placed ? "\n" : "  coordinates: index\n");
  if (!placed) return;
  for (io::Axis const& axis : field.axes) std::cout << "  " << plan::axis_text(axis) << '\n';
}

std::vector<std::int64_t> blocks_on_each_level(io::RefinedGrid const& grid) {
  std::vector<std::int64_t> counts;
  counts.reserve(grid.levels.size());
  for (int const level : grid.levels) {
    counts.push_back(std::count_if(grid.boxes.begin(), grid.boxes.end(),
                                   [level](io::RefinedBox const& box) { return box.level == level; }));
  }
  return counts;
}

/// As a field's, with the root grid's cells for its samples, slowest axis first.
Json variable_json(io::RefinedVariable const& variable, io::RefinedGrid const& grid,
                   std::optional<io::FiniteRange> const& range) {
  io::FieldInfo field{variable.name, {}, variable.type, {}};
  for (auto root = grid.axes.rbegin(); root != grid.axes.rend(); ++root) {
    field.shape.push_back(root->cells);
    io::Axis& axis = field.axes.emplace_back();
    axis.label = root->label;
    axis.source = grid.coordinates;
    axis.count = root->cells;
    axis.origin = root->origin + root->spacing / 2;
    axis.spacing = root->spacing;
    for (std::size_t n = 1; n < root->nodes.size(); ++n)
      axis.coordinates.push_back((root->nodes[n - 1] + root->nodes[n]) / 2);
  }
  Json described = field_json(field, range);
  described.update({{"levels", grid.levels.size()}, {"blocks", grid.boxes.size()}});
  return described;
}

void list_variables(Command const& command, io::ReadOptions const& read, bool gives_range) {
  std::string const& path = command.files.front();
  io::RefinedReader const reader(path, read);
  io::RefinedGrid const& grid = reader.grid();
  std::vector<io::RefinedVariable> variables = reader.variables();
  std::optional<io::FiniteRange> range;
  if (gives_range) {
    std::size_t const chosen = reader.variable(read.dataset);
    variables = {variables[chosen]};
    range = reader.finite_range(chosen);
  }
  plan::Remarks remarks;
  remarks.include({}, reader.notes());
  print_remarks(remarks, command);
  for (std::string const& failure : reader.failures()) std::cerr << with_flags(printable(failure)) << '\n';

  if (command.json) {
    Json fields = Json::array();
    for (io::RefinedVariable const& variable : variables)
      fields.push_back(variable_json(variable, grid, range));
    return print_json({{"file", path}, {"format", reader.format()}, {"fields", fields}});
  }
  std::cout << printable(path) << ": " << reader.format() << (grid.time ? text(", at time ", *grid.time) : "")
            << '\n';
  for (std::string const& line : plan::grid_summary(grid)) std::cout << line << '\n';
  std::cout << "  blocks on each level: " << joined(blocks_on_each_level(grid), ", ") << '\n';
  for (io::RefinedVariable const& variable : variables)
    std::cout << plan::variable_text(variable, grid) << '\n';
  if (range) std::cout << "  " << range_text(*range) << '\n';
}

}  // namespace

void run_info(Command const& command) {
  std::string const& path = command.files.front();
  io::ReadOptions const read = plan::read_options({command.plan, plan::input_options()});
  if (read.raw && read.raw->dtype.empty()) refuse("--shape requires --dtype, for a raw file");
  bool const gives_range = command.gives_range || !read.dataset.empty() || !read.slice.empty();
  if (io::asks_for_refined(path, read)) return list_variables(command, read, gives_range);
  io::FileInfo const file = io::list_fields(path, read);
  std::optional<io::FiniteRange> range;
  if (gives_range) range = io::finite_range(path, read);

  for (std::string const& failure : file.failures) std::cerr << with_flags(printable(failure)) << '\n';

  if (command.json) {
    Json fields = Json::array();
    for (io::FieldInfo const& field : file.fields) fields.push_back(field_json(field, range));
    return print_json({{"file", path}, {"format", file.format}, {"fields", fields}});
  }
  std::cout << printable(path) << ": " << file.format << (file.fields.empty() ? ", with no field\n" : "\n");
  for (io::FieldInfo const& field : file.fields) print_field(field);
  if (range) std::cout << "  " << range_text(*range) << '\n';
}

}  // namespace isoblock::cli
