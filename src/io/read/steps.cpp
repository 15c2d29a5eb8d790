#include "axes.hpp"
#include "coordinates.hpp"
#include "errors.hpp"

#include <isoblock/io/read_refined.hpp>
#include <isoblock/io/read_steps.hpp>

#include <charconv>
#include <cmath>
#include <filesystem>
#include <map>
#include <regex>
#include <set>

namespace isoblock::io {
namespace reading {
namespace {

/// A step, with the time that its file gives.
struct FoundStep {
  TimeStep step;
  std::optional<Moment> moment;
  bool is_whole_file = true;
};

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
  if (letters.size() >= kept.size()) return std::nullopt;  // They are all space.
  for (std::size_t const axis : kept) {
    if (header.axes[axis].meaning.is_time) return axis;
  }
  if (kept.size() == 4 && header.axes[kept[0]].counts.empty() && header.axes[kept[0]].meaning.direction == 0)
    return kept[0];
  return std::nullopt;
}

void add_steps(std::string const& path, ReadOptions options, std::vector<FoundStep>& steps) {
  if (!options.memory && asks_for_refined(path, options)) {
    RefinedReader const file(path, options);
    static_cast<void>(file.variable(options.dataset));
    auto const time = file.grid().time;
    steps.push_back({{path, options}, time ? std::optional(Moment{*time, "", ""}) : std::nullopt});
    return;
  }
  OpenFile const source(path, options);
  FileCoordinates found = find_coordinates(source, source.open_field(options.dataset));
  ArrayHeader& header = found.header;
  Selection selection = select(header, options.slice);
  std::size_t const first = steps.size();
  if (auto const axis = find_time_axis(header, selection, options.axes)) {
    StoredAxis& times = header.axes[*axis];
    if (!times.problem.empty() && !options.index_space) refuse_unplaced(header, times.problem);
    times.meaning.is_time = true;
    Span const span = selection[*axis];
    if (header.shape[*axis] > 1) header.time.reset();
    for (std::int64_t n = 0; n < span.count; ++n) {
      selection[*axis] = span.part({n, 1, 1});
      options.slice = slice_text(selection, header.shape);
      steps.push_back({{path, options, static_cast<double>(selection[*axis].first)},
                       time_of(found, selection),
                       header.shape[*axis] == 1});
    }
  } else {
    steps.push_back({{path, options}, time_of(found, selection)});
  }
  // The first step is opened, to find what is wrong with all of them.
  FieldReader const checked(path, steps[first].step.options);
}

/// Gives the steps the times of their files, from the earliest epoch. Returns whether most have their own.
bool take_stated_times(std::vector<FoundStep>& steps, TimeSteps& listed) {
  auto const has_time = [](FoundStep const& found) {
    return found.moment && std::isfinite(found.moment->value);
  };
  if (!std::all_of(steps.begin(), steps.end(), has_time)) return false;
  FoundStep const* earliest = &steps.front();
  for (FoundStep const& found : steps) {
    if (in_units_of(*earliest->moment, {0, found.moment->units, found.moment->calendar}).value_or(0) < 0)
      earliest = &found;
  }
  Moment const base = *earliest->moment;
  std::vector<double> times;
  for (FoundStep const& found : steps) {
    auto const time = in_units_of(base, *found.moment);
    if (!time && found.step.options.index_space) return false;
    if (!time) {
      auto const units_of = [](FoundStep const& some) {
        std::string const& calendar = some.moment->calendar;
        return text("'", some.step.path, "' has '", some.moment->units, "'",
                    calendar.empty() ? "" : " in the calendar " + calendar);
      };
      refuse("the times of two files cannot be compared: ", units_of(*earliest), ", and ", units_of(found),
             "; option index_space ignores them");
    }
    times.push_back(*time);
  }
  if (2 * std::set(times.begin(), times.end()).size() <= steps.size()) return false;
  for (std::size_t n = 0; n < steps.size(); ++n) steps[n].step.time = times[n];
  listed.units = base.units;
  listed.calendar = base.calendar;
  return true;
}

/// A path as its numbers and the text round them.
struct NumberedPath {
  std::string pattern;
  std::vector<double> numbers;
  bool ends_in_number = false;  ///< The last number is in the file's own name.

  explicit NumberedPath(std::filesystem::path path) {
    // A suffix, a type, a shape and a dimension count no steps. In `out1.00010`, the dot is no decimal point.
    static std::regex const token(
        R"((?:float|int)\d+|\d+(?:x\d+)+|[123]d(?![a-z])|(?:time|[^a-z0-9]t?|^t?)(\d+\.\d+)|(\d+))");
    if (path.filename().empty() || path.filename() == "Header") path = path.parent_path();
    if (path.extension().string().find_first_not_of(".0123456789") != std::string::npos)
      path.replace_extension();
    std::string const name = lower_case(path.generic_string());
    pattern = std::regex_replace(name, std::regex(R"([\d.]+)"), "#");
    for (std::sregex_iterator match(name.begin(), name.end(), token), end; match != end; ++match) {
      std::size_t const group = (*match)[1].matched ? 1 : 2;
      if (!(*match)[group].matched) continue;
      std::string const digits = match->str(group);
      std::from_chars(digits.data(), digits.data() + digits.size(), numbers.emplace_back());
      ends_in_number = name.find('/', static_cast<std::size_t>(match->position(group))) == std::string::npos;
    }
  }
};

/// Gives each step the last number in its path that tells it from all others. Returns whether there is one.
bool take_times_from_names(std::vector<FoundStep>& steps) {
  std::vector<NumberedPath> paths;
  for (FoundStep const& found : steps) {
    if (!found.is_whole_file) return false;
    paths.emplace_back(found.step.path);
  }
  auto const are_all = [&paths](auto const& holds) { return std::all_of(paths.begin(), paths.end(), holds); };
  bool const are_alike =
      paths.size() > 1 && are_all([&](NumberedPath const& path) { return path.pattern == paths[0].pattern; });
  if (!are_alike && !are_all(std::mem_fn(&NumberedPath::ends_in_number))) return false;
  for (std::size_t back = 1;
       are_all([back](NumberedPath const& path) { return back <= path.numbers.size(); }); ++back) {
    std::vector<double> times;
    for (NumberedPath const& path : paths) times.push_back(path.numbers[path.numbers.size() - back]);
    std::size_t const distinct = std::set(times.begin(), times.end()).size();
    if (are_alike && distinct == 1) continue;
    // A number that starts again, as in run1_7 and run2_0, is no time.
    if (distinct < times.size() || (are_alike && !std::is_sorted(times.begin(), times.end()))) return false;
    for (std::size_t n = 0; n < steps.size(); ++n) steps[n].step.time = times[n];
    return true;
  }
  return false;
}

/// Keeps the given order, except among paths that differ only in their numbers.
std::vector<std::string> in_natural_order(std::vector<std::string> const& paths) {
  std::map<std::string, std::size_t> first_of_pattern;
  std::multimap<std::pair<std::size_t, std::vector<double>>, std::string> sorted;
  for (std::string const& path : paths) {
    NumberedPath const numbered(path);
    std::size_t const first = first_of_pattern.emplace(numbered.pattern, sorted.size()).first->second;
    sorted.emplace(std::pair(first, numbered.numbers), path);
  }
  std::vector<std::string> ordered;
  for (auto const& entry : sorted) ordered.push_back(entry.second);
  return ordered;
}

}  // namespace
}  // namespace reading

TimeSteps list_steps(std::vector<std::string> const& paths, ReadOptions const& options) {
  TimeSteps listed;
  std::vector<reading::FoundStep> steps;
  for (std::string const& path : reading::in_natural_order(paths)) reading::add_steps(path, options, steps);
  if (steps.empty()) return listed;

  if (!reading::take_stated_times(steps, listed)) {
    bool const has_names = reading::take_times_from_names(steps);
    for (std::size_t n = 0; n < steps.size() && !has_names; ++n) {
      // The steps of one file keep their indices along its axis.
      if (paths.size() > 1) steps[n].step.time = static_cast<double>(n);
      steps[n].step.has_time = false;
    }
    listed.notes.push_back(reading::text(
        "the steps do not each have a time of their own, so ",
        has_names ? "they take the numbers in their files' names" : "they are numbered from 0"));
  }
  // Of two steps at one time, such as a run's last and its final one, the later counts.
  std::map<double, TimeStep const*> by_time;
  for (reading::FoundStep const& found : steps) by_time[found.step.time] = &found.step;
  for (reading::FoundStep const& found : steps) {
    TimeStep const& step = found.step;
    if (by_time[step.time] == &step) continue;
    listed.notes.push_back(reading::text("time ", step.time, " of '", step.path, "' is left out, since '",
                                         by_time[step.time]->path, "' has it too"));
  }
  for (auto const& entry : by_time) listed.steps.push_back(*entry.second);
  return listed;
}

}  // namespace isoblock::io
