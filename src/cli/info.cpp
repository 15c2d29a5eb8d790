#include "commands.hpp"
#include "field_text.hpp"

#include <algorithm>
#include <iostream>

namespace isoblock::cli {
namespace {

std::string axis_json(io::Axis const& axis) {
  bool const has_samples = axis.count > 0;
  return json_object({{"label", json_string(axis.label)},
                      {"source", json_string(axis.source)},
                      {"first", has_samples ? json_number(axis.position(0)) : "null"},
                      {"last", has_samples ? json_number(axis.position(axis.count - 1)) : "null"},
                      {"spacing", axis.coordinates.empty() ? json_number(axis.spacing) : "null"}});
}

std::string field_json(io::FieldInfo const& field, std::optional<io::FiniteRange> const& range) {
  std::vector<std::string> axes(field.axes.size());
  std::transform(field.axes.begin(), field.axes.end(), axes.begin(), axis_json);
  std::vector<std::pair<std::string, std::string>> members{{"name", json_string(field.name)},
                                                           {"shape", json_list(field.shape)},
                                                           {"type", json_string(field.type)},
                                                           {"coordinates", json_list(axes)}};
  if (range) {
    members.emplace_back(
        "range", range->empty() ? "null" : text("[", exact(range->least), ", ", exact(range->greatest), "]"));
  }
  return json_object(members);
}

void print_field(io::FieldInfo const& field) {
  bool const placed = std::any_of(field.axes.begin(), field.axes.end(),
                                  [](io::Axis const& axis) { return axis.source != "index"; });
  std::cout << field_text(field.name, field.shape, field.type) << (placed ? "\n" : "  coordinates: index\n");
  if (!placed) return;
  for (io::Axis const& axis : field.axes) std::cout << "  " << axis_text(axis) << '\n';
}

}  // namespace

void run_info(InfoArguments const& arguments) {
  io::FileInfo const file = io::list_fields(arguments.file, arguments.read);
  std::optional<io::FiniteRange> range;
  if (arguments.range) range = io::finite_range(arguments.file, arguments.read);

  for (std::string const& failure : file.failures) std::cerr << printable(failure) << '\n';

  if (arguments.json) {
    std::vector<std::string> fields;
    for (io::FieldInfo const& field : file.fields) fields.push_back(field_json(field, range));
    std::cout << json_object({{"file", json_string(arguments.file)},
                              {"format", json_string(file.format)},
                              {"fields", json_list(fields)}})
              << '\n';
    return;
  }
  std::cout << printable(arguments.file) << ": " << file.format
            << (file.fields.empty() ? ", with no field\n" : "\n");
  for (io::FieldInfo const& field : file.fields) print_field(field);
  if (range) std::cout << "  " << range_text(*range) << '\n';
}

}  // namespace isoblock::cli
