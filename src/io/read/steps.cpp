#include "axes.hpp"
#include "errors.hpp"
#include "file.hpp"

#include <isoblock/io/read_refined.hpp>
#include <isoblock/io/read_steps.hpp>

#include <cmath>
#include <limits>
#include <map>

namespace isoblock::io {
namespace reading {
namespace {

constexpr double unknown_time = std::numeric_limits<double>::quiet_NaN();

std::optional<std::size_t> find_time_axis(ArrayHeader const& header, Selection const& selection,
                                          std::string const& stated) {
  std::vector<std::size_t> kept;
  for (std::size_t axis = 0; axis < selection.size(); ++axis) {
    if (selection[axis].count > 1) kept.push_back(axis);
  }
  std::string const letters = axis_letters(stated);
  if (std::size_t const place = letters.find('t'); place != std::string::npos) {
    if (letters.size() != selection.size())
      refuse("option axes '", stated, "' names time, so it must name all ", selection.size(), " axes of '",
             header.name, "'");
    return place;
  }
  for (std::size_t const axis : kept) {
    if (header.axes[axis].meaning.is_time) return axis;
  }
  if (kept.size() == 4 && header.axes[kept[0]].counts.empty() && header.axes[kept[0]].meaning.direction == 0)
    return kept[0];
  return std::nullopt;
}

void add_steps(std::string const& path, ReadOptions options, std::vector<TimeStep>& steps) {
  if (!options.memory && asks_for_refined(path, options)) {
    RefinedReader const file(path, options);
    static_cast<void>(file.variable(options.dataset));
    steps.push_back({path, options, file.grid().time.value_or(unknown_time)});
    return;
  }
  ArrayPointer const array = OpenFile(path, options).open_field(options.dataset);
  ArrayHeader const& header = array->header();
  Selection selection = select(header, options.slice);
  auto const axis = find_time_axis(header, selection, options.axes);
  if (!axis) {
    steps.push_back({path, options, FieldReader(path, options).time().value_or(unknown_time)});
    return;
  }
  Span const times = selection[*axis];
  Axis const scale = file_axis(header, static_cast<int>(*axis), times, false);
  bool const may_have_auxiliary =
      header.axes[*axis].source.empty() && header.attributes.find("coordinates") != nullptr;
  for (std::int64_t n = 0; n < times.count; ++n) {
    selection[*axis] = times.part({n, 1, 1});
    options.slice = slice_text(selection, header.shape);
    TimeStep& step = steps.emplace_back(TimeStep{path, options, scale.position(n)});
    // The first step is opened in any case, to find what is wrong with all of them.
    if (n > 0 && !may_have_auxiliary) continue;
    FieldReader const field(path, options);
    if (may_have_auxiliary) step.time = field.time().value_or(step.time);
  }
}

}  // namespace
}  // namespace reading

TimeSteps list_steps(std::vector<std::string> const& paths, ReadOptions const& options) {
  TimeSteps found;
  std::vector<TimeStep>& steps = found.steps;
  for (std::string const& path : paths) reading::add_steps(path, options, steps);

  // Of two steps at one time, such as a run's last and its final one, the later counts.
  std::map<double, TimeStep const*> by_time;
  bool has_all_times = true;
  for (TimeStep const& step : steps) {
    has_all_times = has_all_times && std::isfinite(step.time);
    if (has_all_times) by_time[step.time] = &step;
  }
  if (!has_all_times || 2 * by_time.size() <= steps.size()) {
    for (std::size_t n = 0; n < steps.size(); ++n) steps[n].time = static_cast<double>(n);
    found.notes.emplace_back(
        "the steps do not each have a time of their own, so they are numbered from 0 in the order given");
    return found;
  }
  std::vector<TimeStep> ordered;
  for (TimeStep const& step : steps) {
    if (by_time[step.time] == &step) continue;
    found.notes.push_back(reading::text("time ", step.time, " of '", step.path, "' is left out, since '",
                                        by_time[step.time]->path, "' has it too"));
  }
  for (auto const& entry : by_time) ordered.push_back(*entry.second);
  steps = std::move(ordered);
  return found;
}

}  // namespace isoblock::io
