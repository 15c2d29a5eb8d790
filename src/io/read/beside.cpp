// Plain files often keep positions beside the field, with nothing but their names to say so.

#include "alignment.hpp"
#include "axes.hpp"
#include "cf.hpp"
#include "coordinates.hpp"
#include "errors.hpp"

#include <cmath>
#include <map>
#include <set>

namespace isoblock::io::reading {
namespace {

/// Arrays whose names go together, for x, y, z and time.
using Family = std::array<ArrayPointer, 4>;
constexpr std::size_t time_member = 3;

/// How a family would place the field.
struct Fit {
  FileCoordinates found;
  std::vector<std::string> names;
  int staggered = 0;  ///< How many of its arrays hold faces or corners.
};

/// Other groups than these have x, y and z as the components of vectors.
bool may_hold_coordinates(std::string const& group) {
  std::string const name = lower_case(base_name(group));
  return name.find("coord") != std::string::npos || is_any_of(name, {"grid", "mesh", "geometry", "axes"});
}

void add_families(OpenFile const& source, std::vector<std::string> const& paths, std::string const& field,
                  std::vector<Family>& families) {
  std::map<std::string, std::array<std::string, 3>> named;
  std::string time;
  for (std::string const& path : paths) {
    CoordinateName const name = parse_coordinate_name(base_name(path));
    if (name.direction != 0) named[name.family][name.direction - 'x'] = path;
    if (is_any_of(base_name(path), {"t", "time", "times", "Time"}) && path != field) time = path;
  }
  for (auto const& entry : named) {
    std::array<std::string, 3> const& members = entry.second;
    if (members[0].empty() || std::count(members.begin(), members.end(), field) > 0) continue;
    Family& family = families.emplace_back();
    for (std::size_t c = 0; c < family.size(); ++c) {
      std::string const& path = c == time_member ? time : members[c];
      if (!path.empty()) family[c] = source.find_coordinate(path);
    }
  }
}

/// For each member of a family, the axis along which it holds positions or faces, if any.
struct Assignment {
  std::array<int, 4> axes{Window::absent, Window::absent, Window::absent, Window::absent};
  int count = 0;
  int faces = 0;
};

/// Assigns the members from `member` on: as many as possible, then as few faces, and then x to the last axis.
/// `letters` has the direction that the caller gives each axis, or is empty.
Assignment assign(Family const& lines, ArrayHeader const& header, std::string const& letters,
                  std::size_t member, Assignment const& so_far) {
  if (member == lines.size()) return so_far;
  std::optional<Assignment> best;
  auto const consider = [&](Assignment const& next) {
    Assignment const whole = assign(lines, header, letters, member + 1, next);
    if (!best || std::pair(whole.count, -whole.faces) > std::pair(best->count, -best->faces)) best = whole;
  };
  for (auto axis = static_cast<int>(header.shape.size()) - 1; axis >= 0 && lines[member]; --axis) {
    ArrayHeader const& line = lines[member]->header();
    std::size_t const along = lone_axis(line).value();
    StoredAxis const& own = header.axes[axis];
    auto const faces = line.shape[along] - header.shape[axis];
    bool const is_labelled = !own.label.empty() && !line.axes[along].label.empty();
    char const direction = !letters.empty()      ? letters[axis]
                           : own.meaning.is_time ? 't'
                                                 : own.meaning.direction;
    bool const suits = is_labelled && faces == 0 ? own.label == line.axes[along].label
                                                 : direction == 0 || direction == "xyzt"[member];
    if (!suits || !own.source.empty() || header.shape[axis] == 1 || faces < 0 ||
        faces > (member == time_member ? 0 : 1) ||
        std::count(so_far.axes.begin(), so_far.axes.end(), axis) > 0)
      continue;
    Assignment next = so_far;
    next.axes[member] = axis;
    next.count += 1;
    next.faces += static_cast<int>(faces);
    consider(next);
  }
  consider(so_far);
  return *best;
}

/// An array of several axes on the field's samples. The corners of cells are averaged to their centres.
ArrayPointer on_samples(ArrayPointer const& array, ArrayHeader const& field, Fit& fit) {
  if (match_axes(field, array->header(), true)) return array;
  Alignment const alignment = align(field, select_all(field.shape), array->header(), false);
  if (!alignment.problem.empty() || alignment.extrapolates || meaning_of_array(*array).is_longitude)
    return nullptr;
  ++fit.staggered;
  return resampled(array, field, alignment, false);
}

/// Whether the cells along the diagonal all turn the same way. Those of fields that are only called X, Y and
/// Z, such as mass fractions, seldom do.
bool may_be_nodes(std::vector<ArrayPointer> const& arrays) {
  std::vector<std::int64_t> const& shape = arrays[0]->header().shape;
  std::vector<std::size_t> axes;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] > 1) axes.push_back(axis);
  }
  auto const differs = [&shape](ArrayPointer const& array) { return array->header().shape != shape; };
  if (axes.size() != arrays.size() || std::any_of(arrays.begin(), arrays.end(), differs)) return true;
  constexpr std::int64_t probes = 12;
  std::set<int> turns;
  for (std::int64_t n = 0; n < probes; ++n) {
    Selection cell(shape.size());
    for (std::size_t const axis : axes) cell[axis] = {(2 * n + 1) * (shape[axis] - 1) / (2 * probes), 2, 1};
    std::array<Point, 3> steps{Point{}, Point{}, Point{0, 0, 1}};  // A row for each coordinate.
    double size = 1;
    for (std::size_t c = 0; c < arrays.size(); ++c) {
      std::vector<double> const corners = read_doubles(*arrays[c], cell);
      for (std::size_t a = 0; a < axes.size(); ++a) steps[c][a] = corners[std::size_t{1} << a] - corners[0];
      size *= std::hypot(steps[c][0], steps[c][1], steps[c][2]);
    }
    double volume = 0;
    for (std::size_t a = 0; a < 3; ++a)
      volume += steps[0][a] * (steps[1][(a + 1) % 3] * steps[2][(a + 2) % 3] -
                               steps[1][(a + 2) % 3] * steps[2][(a + 1) % 3]);
    constexpr double flat = 1e-9;
    if (std::isfinite(volume)) turns.insert(std::abs(volume) <= flat * size ? 0 : volume > 0 ? 1 : -1);
  }
  return turns.count(1) + turns.count(-1) == 1;
}

std::optional<Fit> fit_of(Family const& family, FileCoordinates const& found, std::string const& letters) {
  Fit fit{found, {}, 0};
  ArrayHeader& header = fit.found.header;
  Family lines;
  std::array<bool, 4> is_used{};
  for (std::size_t c = 0; c < family.size(); ++c) {
    if (!family[c] || sample_count(select_all(family[c]->header().shape)) < 2) continue;
    if (lone_axis(family[c]->header())) {
      lines[c] = family[c];
    } else if (ArrayPointer const array =
                   c == time_member ? nullptr : on_samples(family[c], found.header, fit)) {
      fit.found.arrays.push_back(array);
      is_used[c] = true;
    }
  }
  Assignment const assignment = assign(lines, header, letters, 0, {});
  for (std::size_t c = 0; c < family.size(); ++c) {
    if (int const axis = assignment.axes[c]; axis != Window::absent) {
      ArrayHeader const& line = lines[c]->header();
      use_as_scale(lines[c], line.shape[lone_axis(line).value()] > header.shape[axis], header.axes[axis]);
      is_used[c] = true;
    }
    if (is_used[c]) fit.names.push_back(family[c]->header().name);
  }
  fit.staggered += assignment.faces;
  // One array of the right length is weak evidence, unless the field has no other axis in space.
  std::size_t spatial = 0;
  for (std::size_t axis = 0; axis < header.shape.size(); ++axis)
    spatial += header.shape[axis] > 1 && !header.axes[axis].meaning.is_time ? 1 : 0;
  auto const used =
      static_cast<std::size_t>(std::count(is_used.begin(), is_used.begin() + time_member, true));
  return used > 0 && used >= std::min<std::size_t>(spatial, 2) ? std::optional(fit) : std::nullopt;
}

/// The fits of the families in a group and in its groups of coordinates. Positions come before faces.
std::vector<Fit> best_fits(OpenFile const& source, std::string const& group, FileCoordinates const& found) {
  std::vector<Family> families;
  std::vector<std::string> const members = source.file()->members(group);
  add_families(source, members, found.header.name, families);
  for (std::string const& member : members) {
    if (may_hold_coordinates(member) && found.header.name.rfind(member + "/", 0) != 0)
      add_families(source, source.file()->members(member), found.header.name, families);
  }
  std::string letters = axis_letters(source.options().axes);
  if (letters.size() != found.header.shape.size()) letters.clear();
  std::vector<Fit> best;
  for (Family const& family : families) {
    auto fit = fit_of(family, found, letters);
    if (!fit || (!best.empty() && fit->staggered > best[0].staggered)) continue;
    if (!best.empty() && fit->staggered < best[0].staggered) best.clear();
    best.push_back(std::move(*fit));
  }
  return best;
}

}  // namespace

void add_coordinates_beside(OpenFile const& source, FileCoordinates& found) {
  ArrayHeader& header = found.header;
  std::vector<std::size_t> unplaced;
  for (std::size_t axis = 0; axis < header.axes.size(); ++axis) {
    StoredAxis const& stored = header.axes[axis];
    bool const is_free = stored.source.empty() || (is_numbered(stored) && stored.meaning.direction == 0);
    if (is_free && header.shape[axis] > 1 && !stored.meaning.is_time && stored.problem.empty() &&
        stored.counts.empty())
      unplaced.push_back(axis);
  }
  bool const names_a_grid =
      std::any_of(found.arrays.begin(), found.arrays.end(), [](ArrayPointer const& array) {
        return !lone_axis(array->header()) && meaning_of_array(*array).direction != 0;
      });
  if (unplaced.empty() || names_a_grid) return;

  std::string group = group_of(header.name);
  std::vector<Fit> fits = best_fits(source, group, found);
  while (fits.empty() && !group.empty()) fits = best_fits(source, group = group_of(group), found);
  if (fits.empty()) return;
  std::vector<std::string> choices;
  for (Fit const& fit : fits) choices.push_back(joined(fit.names, ","));
  std::vector<ArrayPointer> const nodes(
      fits[0].found.arrays.begin() + static_cast<std::ptrdiff_t>(found.arrays.size()),
      fits[0].found.arrays.end());
  // Longitudes jump, and their names leave no doubt.
  bool const is_grid = nodes.empty() ||
                       parse_coordinate_name(base_name(nodes[0]->header().name)).is_geographic ||
                       may_be_nodes(nodes);
  if (fits.size() == 1 && is_grid) {
    found = std::move(fits[0].found);
    found.absent.clear();
    found.notes.push_back("the positions are those of " + listing(fits[0].names) +
                          ", which lie beside the field");
    return;
  }
  for (std::size_t const axis : unplaced) {
    header.axes[axis].problem =
        fits.size() > 1 ? "each of " + listing(choices) + " may hold its positions"
                        : listing(choices) + " have the names of positions, but their cells fold over";
  }
}

}  // namespace isoblock::io::reading
