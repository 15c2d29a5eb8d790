#include "../file.hpp"
#include "grid.hpp"
#include "moved_nodes.hpp"

#include <algorithm>
#include <string_view>

namespace isoblock::io {
namespace reading {
namespace {

/// Runs `step`, and puts the file's name before the reason of any refusal.
template <class Step>
auto naming_file(RefinedFormat const& format, std::string const& path, Step const& step) {
  try {
    return step();
  } catch (std::invalid_argument const& error) {
    refuse("cannot read the ", format.name, " file '", path, "': ", reason_of(error));
  }
}

std::vector<std::string> variable_names(StoredGrid const& stored_grid) {
  std::vector<std::string> names;
  for (StoredVariable const& variable : stored_grid.variables) names.push_back(variable.info.name);
  return names;
}

/// Where each variable is a dataset, as in FLASH, its path names it too.
std::optional<std::size_t> find_variable(std::vector<std::string> const& names, std::string const& name) {
  auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end() && name[0] == '/') found = std::find(names.begin(), names.end(), name.substr(1));
  if (found == names.end()) return std::nullopt;
  return static_cast<std::size_t>(found - names.begin());
}

/// Checks part of a box of `cells`, and gives it along the file's axes.
BoxPart in_file_order(SampleBox const& part, Triple const& cells,
                      std::vector<std::size_t> const& source_axes) {
  BoxPart spans;
  for (std::size_t a = 0; a < source_axes.size(); ++a) spans[source_axes[a]] = span_of(part, a, cells[a]);
  return spans;
}

/// Along the grid's axes, for values that are packed with the file's first axis fastest.
Triple packed_strides(BoxPart const& spans, std::vector<std::size_t> const& source_axes) {
  Triple const in_file{1, spans[0].count, spans[0].count * spans[1].count};
  Triple strides{};
  for (std::size_t a = 0; a < source_axes.size(); ++a) strides[a] = in_file[source_axes[a]];
  return strides;
}

}  // namespace

void refuse_if_refined(std::string const& path, std::string const& dataset) {
  RefinedFormat const* const format = find_refined_format(path);
  if (format == nullptr) return;
  refuse("'", dataset, "' is part of the ", format->name, " file '", path,
         "', whose blocks are not one array; it is read as a refined grid");
}

}  // namespace reading

using reading::refuse;

struct RefinedReader::State {
  std::string path;
  reading::RefinedFormat const* format;
  std::string format_name;
  bool round_down;
  reading::StoredGrid stored_grid;
  PlacedGrid placed;
  std::vector<RefinedVariable> variables;
};

bool is_refined(std::string const& path) { return reading::find_refined_format(path) != nullptr; }

bool asks_for_refined(std::string const& path, ReadOptions const& options) {
  return !options.raw && is_refined(path);
}

RefinedReader::RefinedReader(std::string const& path, ReadOptions const& options) {
  reading::RefinedFormat const* const format = reading::find_refined_format(path);
  if (format == nullptr) {
    reading::recognise(path, options);
    refuse("'", path, "' is not an Athena, Parthenon, FLASH, Chombo or AMReX file");
  }
  if (!options.slice.empty() || !options.axes.empty()) {
    refuse("option slice and option axes do not apply to the variables of the ", format->name, " file '",
           path, "', whose blocks have their own places");
  }
  State state{path, format, format->name, options.round_down, {}, {}, {}};
  reading::naming_file(*format, path, [&] {
    state.stored_grid = format->read(path);
    if (options.max_level) reading::drop_levels_above(*options.max_level, state.stored_grid);
    reading::check_boxes(state.stored_grid);
    reading::choose_nodes(options, state.stored_grid);
    state.placed = reading::place_grid(state.stored_grid, options);
  });
  reading::StoredGrid& stored_grid = state.stored_grid;
  for (reading::StoredVariable const& variable : stored_grid.variables)
    state.variables.push_back(variable.info);
  if (stored_grid.nodes) state.placed.grid.coordinates += ", moved by " + stored_grid.nodes->name;
  if (state.placed.has_gaps)
    stored_grid.notes.emplace_back("the file's blocks cover only part of its domain");
  state_ = std::make_shared<State>(std::move(state));
}

std::string const& RefinedReader::format() const { return state_->format_name; }
RefinedGrid const& RefinedReader::grid() const { return state_->placed.grid; }
std::vector<RefinedVariable> const& RefinedReader::variables() const { return state_->variables; }
std::vector<std::string> const& RefinedReader::failures() const { return state_->stored_grid.failures; }
std::vector<std::string> const& RefinedReader::notes() const { return state_->stored_grid.notes; }

std::size_t RefinedReader::variable(std::string const& name) const {
  std::vector<std::string> const names = reading::variable_names(state_->stored_grid);
  std::string const file = reading::text("the ", format(), " file '", state_->path, "'");
  if (names.empty()) refuse(file, " has no variable with one value for each cell");
  if (name.empty()) {
    if (names.size() == 1) return 0;
    refuse(file, " holds ", names.size(),
           " variables; choose one with option dataset: ", reading::listing(names));
  }
  if (auto const found = reading::find_variable(names, name)) return *found;
  refuse(file, " has no variable '", name, "'; its variables are ", reading::listing(names));
}

void RefinedReader::read(std::size_t variable, std::size_t box, SampleData& samples) const {
  if (box >= grid().boxes.size()) refuse("box must be below ", grid().boxes.size());
  read(variable, box, {{}, grid().boxes[box].cells, {1, 1, 1}}, samples);
}

void RefinedReader::read(std::size_t variable, std::size_t box, SampleBox const& part,
                         SampleData& samples) const {
  if (variable >= variables().size()) refuse("variable must be below ", variables().size());
  if (box >= grid().boxes.size()) refuse("box must be below ", grid().boxes.size());
  std::vector<std::size_t> const& source_axes = state_->placed.source_axes;
  reading::BoxPart const spans = reading::in_file_order(part, grid().boxes[box].cells, source_axes);
  reading::naming_file(*state_->format, state_->path, [&] {
    state_->stored_grid.variables[variable].read(box, spans, state_->round_down, samples);
  });
  samples.strides = reading::packed_strides(spans, source_axes);
}

bool RefinedReader::is_curvilinear() const { return state_->stored_grid.nodes.has_value(); }

void RefinedReader::read_nodes(std::size_t coordinate, SampleBox const& box, SampleData& nodes) const {
  if (!is_curvilinear()) refuse("read_nodes needs a curvilinear grid");
  std::vector<std::size_t> const& source_axes = state_->placed.source_axes;
  if (coordinate >= source_axes.size()) refuse("coordinate must be below ", source_axes.size());
  reading::Triple cells{};
  for (std::size_t a = 0; a < source_axes.size(); ++a) cells[a] = grid().axes[a].cells;
  reading::BoxPart const spans = reading::in_file_order(box, cells, source_axes);
  nodes.values = reading::naming_file(*state_->format, state_->path, [&] {
    return reading::moved_centres(state_->stored_grid, source_axes[coordinate], spans);
  });
  nodes.strides = reading::packed_strides(spans, source_axes);
}

FiniteRange RefinedReader::finite_range(std::size_t variable) const {
  constexpr std::int64_t piece_samples = std::int64_t{1} << 21;
  std::size_t const last = grid().axes.size() - 1;
  FiniteRange range;
  SampleData samples;
  for (std::size_t box = 0; box < grid().boxes.size(); ++box) {
    SampleBox part{{}, grid().boxes[box].cells, {1, 1, 1}};
    std::int64_t const layers = part.count[last];
    std::int64_t at_once = piece_samples;
    for (std::size_t a = 0; a < last; ++a) at_once = std::max<std::int64_t>(at_once / part.count[a], 1);
    for (; part.first[last] < layers; part.first[last] += at_once) {
      part.count[last] = std::min(at_once, layers - part.first[last]);
      read(variable, box, part, samples);
      range.include(samples);
    }
  }
  return range;
}

}  // namespace isoblock::io
