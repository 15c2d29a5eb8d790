// print_field list|read PATH [OPTION=VALUE ...]
// print_field steps PATH,PATH... [OPTION=VALUE ...]
// Prints what the readers make of a file as JSON, for the tests in Python. A refusal is printed as `error`.

#include <isoblock/io/read.hpp>
#include <isoblock/io/read_refined.hpp>
#include <isoblock/io/read_steps.hpp>

#include <cmath>
#include <iomanip>
#include <iostream>
#include <map>
#include <sstream>

namespace {

namespace io = isoblock::io;
using Settings = std::map<std::string, std::string>;

/// A value as JSON, with Python's spelling of NaN and infinity.
struct Json {
  std::string text;

  Json(double number) {
    std::ostringstream stream;
    stream << std::setprecision(17) << number;
    text = std::isnan(number)      ? "NaN"
           : std::isfinite(number) ? stream.str()
           : number > 0            ? "Infinity"
                                   : "-Infinity";
  }
  template <class Integer, std::enable_if_t<std::is_integral_v<Integer>, bool> = true>
  Json(Integer number) : text(std::to_string(number)) {}
  Json(std::string const& words) {
    std::ostringstream stream;
    stream << std::quoted(words);
    text = stream.str();
  }
  Json(std::optional<double> const& number) : text(number ? Json(*number).text : "null") {}
};

Json object(std::vector<std::pair<char const*, Json>> const& members) {
  Json json = 0;
  json.text = "{";
  for (auto const& [name, value] : members)
    json.text += (json.text.size() > 1 ? ",\"" : "\"") + std::string(name) + "\":" + value.text;
  json.text += "}";
  return json;
}

template <class Items, class Convert>
Json list(Items const& items, Convert const& convert) {
  Json json = 0;
  json.text = "[";
  for (auto const& item : items) json.text += (json.text.size() > 1 ? "," : "") + Json(convert(item)).text;
  json.text += "]";
  return json;
}

template <class Items>
Json list(Items const& items) {
  return list(items, [](auto const& item) { return item; });
}

template <class Item>
std::vector<Item> split(std::string const& words) {
  std::vector<Item> items;
  std::istringstream stream(words);
  for (std::string word; std::getline(stream, word, ',');) std::istringstream(word) >> items.emplace_back();
  return items;
}

Json describe(io::SampleData const& samples) {
  return object({{"strides", list(samples.strides)},
                 {"bytes", samples.values.index() == 0 ? 4 : 8},
                 {"values", std::visit([](auto const& values) { return list(values); }, samples.values)}});
}

Json describe(io::Axis const& axis) {
  std::vector<double> positions;
  for (std::int64_t n = 0; n < axis.count; ++n) positions.push_back(axis.position(n));
  return object({{"file_axis", axis.file_axis},
                 {"label", axis.label},
                 {"source", axis.source},
                 {"units", axis.units},
                 {"is_time", axis.is_time},
                 {"points_down", axis.points_down},
                 {"periodic", axis.periodic},
                 {"positions", list(positions)}});
}

Json describe(std::vector<io::Axis> const& axes) {
  return list(axes, [](io::Axis const& axis) { return describe(axis); });
}

/// With `step`, every so-manyth sample from the second on.
io::SampleBox part_of(std::array<std::int64_t, 3> const& extents, Settings& settings) {
  io::SampleBox part{{}, extents, {1, 1, 1}};
  for (std::size_t a = 0; a < 3 && !settings["step"].empty(); ++a) {
    if (extents[a] == 1) continue;
    part.first[a] = 1;
    part.step[a] = std::stoi(settings["step"]);
    part.count[a] = (extents[a] - 2) / part.step[a] + 1;
  }
  return part;
}

Json read_refined(std::string const& path, io::ReadOptions const& options, Settings& settings,
                  bool with_values) {
  io::RefinedReader const file(path, options);
  io::RefinedGrid const& grid = file.grid();
  auto const axis = [](io::RefinedAxis const& root) {
    std::vector<double> nodes;
    for (std::int64_t n = 0; n <= root.cells; ++n) nodes.push_back(root.node(n));
    return object({{"label", root.label}, {"periodic", root.periodic}, {"nodes", list(nodes)}});
  };
  auto const box = [](io::RefinedBox const& cells) {
    return object({{"lower", list(cells.lower)}, {"cells", list(cells.cells)}, {"level", cells.level}});
  };
  auto const variable = [](io::RefinedVariable const& info) {
    return object({{"name", info.name},
                   {"type", info.type},
                   {"bytes", info.sample_bytes},
                   {"notes", list(info.notes)}});
  };
  std::vector<Json> samples;
  io::FiniteRange range;
  if (with_values) {
    std::size_t const chosen = file.variable(options.dataset);
    io::SampleData reused;
    for (std::size_t n = 0; n < grid.boxes.size(); ++n) {
      file.read(chosen, n, part_of(grid.boxes[n].cells, settings), reused);
      samples.push_back(describe(reused));
    }
    range = file.finite_range(chosen);
  }
  std::vector<Json> centres;
  std::array<std::int64_t, 3> root_cells{1, 1, 1};
  for (std::size_t a = 0; a < grid.axes.size(); ++a) root_cells[a] = grid.axes[a].cells;
  for (std::size_t a = 0; a < grid.axes.size() && file.is_curvilinear(); ++a) {
    io::SampleData coordinate;
    file.read_nodes(a, part_of(root_cells, settings), coordinate);
    centres.push_back(describe(coordinate));
  }
  std::array<std::string, 3> const geometries{"cartesian", "cylindrical", "spherical"};
  return object({{"format", file.format()},
                 {"axes", list(grid.axes, axis)},
                 {"geometry", geometries[static_cast<std::size_t>(grid.geometry)]},
                 {"states_periodicity", grid.states_periodicity},
                 {"nodes", list(centres)},
                 {"ratio", grid.ratio},
                 {"levels", list(grid.levels)},
                 {"boxes", list(grid.boxes, box)},
                 {"time", grid.time},
                 {"variables", list(file.variables(), variable)},
                 {"failures", list(file.failures())},

                 {"notes", list(file.notes())},
                 {"samples", list(samples)},
                 {"range", list(std::array{range.least, range.greatest})}});
}

Json list_file(std::string const& path, io::ReadOptions const& options) {
  io::FileInfo const info = io::list_fields(path, options);
  auto const field = [](io::FieldInfo const& listed) {
    return object({{"name", listed.name},
                   {"shape", list(listed.shape)},
                   {"type", listed.type},
                   {"axes", describe(listed.axes)}});
  };
  return object(
      {{"format", info.format}, {"fields", list(info.fields, field)}, {"failures", list(info.failures)}});
}

Json list_times(std::vector<std::string> const& paths, io::ReadOptions const& options) {
  io::TimeSteps const found = io::list_steps(paths, options);
  auto const step = [](io::TimeStep const& listed) {
    return object({{"path", listed.path},
                   {"slice", listed.options.slice},
                   {"time", listed.time},
                   {"has_time", listed.has_time}});
  };
  return object({{"steps", list(found.steps, step)}, {"units", found.units}, {"notes", list(found.notes)}});
}

Json read_field(std::string const& path, io::ReadOptions const& options, Settings& settings) {
  io::FieldReader field(path, options);
  if (!settings["companion"].empty()) field = field.companion(settings["companion"]);
  std::array<std::int64_t, 3> extents{1, 1, 1};
  for (std::size_t a = 0; a < field.axes().size(); ++a) extents[a] = field.axes()[a].count;
  io::SampleBox const part = part_of(extents, settings);
  io::SampleData samples;
  field.read(part, samples);
  std::vector<Json> nodes;
  for (std::size_t a = 0; a < field.axes().size(); ++a) {
    io::SampleData coordinate;
    field.read_nodes(a, part, coordinate);
    nodes.push_back(describe(coordinate));
  }
  return object(
      {{"name", field.name()},
       {"units", field.units()},
       {"time", field.time()},
       {"notes", list(field.notes())},
       {"curvilinear", list(field.curvilinear(), [](io::NodeSource const& source) { return source.name; })},
       {"nodes", list(nodes)},
       {"type", field.type()},
       {"axes", describe(field.axes())},
       {"warnings", list(field.warnings())},
       {"counts", list(part.count)},
       {"samples", describe(samples)}});
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<std::string> const arguments(argv + 1, argv + argc);
  Settings settings;
  for (std::size_t n = 2; n < arguments.size(); ++n) {
    std::size_t const equals = arguments[n].find('=');
    settings[arguments[n].substr(0, equals)] = arguments[n].substr(equals + 1);
  }
  io::ReadOptions options;
  options.dataset = settings["dataset"];
  options.slice = settings["slice"];
  options.axes = settings["axes"];
  options.index_space = !settings["index_space"].empty();
  options.origin = split<double>(settings["origin"]);
  options.spacing = split<double>(settings["spacing"]);
  options.coordinates = split<std::string>(settings["coordinates"]);
  if (!settings["max_level"].empty()) options.max_level = std::stoi(settings["max_level"]);
  if (std::vector<int> const wraps = split<int>(settings["wraps"]); !wraps.empty())
    options.wraps = {wraps.at(0) != 0, wraps.at(1) != 0, wraps.at(2) != 0};
  if (!settings["unwritten"].empty()) options.unwritten = std::stod(settings["unwritten"]);
  options.valid_range = settings["valid_range"];
  bool const reads = arguments.at(0) == "read";
  std::string const& path = arguments.at(1);
  try {
    Json const json = arguments[0] == "steps"               ? list_times(split<std::string>(path), options)
                      : io::asks_for_refined(path, options) ? read_refined(path, options, settings, reads)
                      : reads                               ? read_field(path, options, settings)
                                                            : list_file(path, options);
    std::cout << json.text;
  } catch (std::invalid_argument const& error) {
    std::cout << object({{"error", std::string(error.what())}}).text;
  } catch (std::runtime_error const& error) {
    std::cout << object({{"error", std::string(error.what())}}).text;
  }
}
