// Which axis of a file is x, y and z, and where its samples lie.

#include "axes.hpp"

#include "errors.hpp"
#include "longitudes.hpp"
#include "periodic.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace isoblock::io::reading {
namespace {

/// One letter for each kept axis, from the user's letters for the kept axes or for all of the file's.
std::string stated_letters(std::string const& stated, std::vector<int> const& kept, std::size_t rank) {
  std::string const given = axis_letters(stated);
  std::string letters = given;
  if (given.size() == rank) {
    letters.clear();
    for (int const axis : kept) letters += given[axis];
  }
  bool valid = letters.size() == kept.size();
  for (char const letter : letters) {
    valid =
        valid && letter >= 'x' && letter <= 'z' && std::count(letters.begin(), letters.end(), letter) == 1;
  }
  if (!valid) {
    refuse("option axes '", stated, "' must name the field's ", kept.size(),
           " axes from first to last with different letters of x, y and z, as in '",
           std::string("zyx").substr(3 - kept.size()), "'");
  }
  return letters;
}

/// The directions that the file names; the other axes take the free ones, x last.
std::string file_letters(ArrayHeader const& header, std::vector<int> const& kept) {
  std::string letters;
  std::string free = "xyz";
  for (int const axis : kept) {
    char const direction = header.axes[axis].meaning.direction;
    auto const place = free.find(direction);
    letters += place == std::string::npos ? '?' : direction;
    if (place != std::string::npos) free.erase(place, 1);
  }
  // In a plane such as (height, latitude), y alone does not say which of the two runs sideways.
  if (letters == "?y") return "yx";
  for (auto letter = letters.rbegin(); letter != letters.rend(); ++letter) {
    if (*letter != '?') continue;
    *letter = free.front();
    free.erase(0, 1);
  }
  return letters;
}

void read_scale(StoredAxis const& stored, Span const& span, Axis& axis) {
  auto const read = [&stored](Span const& part) {
    // A list of positions may have further axes of length 1.
    Selection selection;
    for (std::int64_t const extent : stored.scale->header().shape)
      selection.push_back(extent > 1 ? part : Span{});
    return read_doubles(*stored.scale, selection);
  };
  std::vector<double>& positions = axis.coordinates = read(span);
  if (!stored.scale_holds_faces) return;
  std::vector<double> const upper_faces = read({span.first + 1, span.count, span.step});
  for (std::size_t n = 0; n < positions.size(); ++n) {
    if (span.step == 1) axis.widths.push_back(upper_faces[n] - positions[n]);
    positions[n] = (positions[n] + upper_faces[n]) / 2;
  }
}

void check_triple(std::vector<double> const& values, std::size_t dimension, char const* option) {
  if (values.size() > 3 || (!values.empty() && values.size() < dimension)) {
    refuse(option, " needs a number for each of the field's ", dimension, " axes, x first, but has ",
           values.size());
  }
  for (double const value : values) {
    if (!std::isfinite(value)) refuse(option, " must be finite");
  }
}

void check_positions(Axis const& axis, std::string const& name) {
  bool valid =
      std::isfinite(axis.position(0)) && std::isfinite(axis.position(axis.count - 1)) && axis.spacing != 0;
  bool const rising = axis.position(1) > axis.position(0);
  for (std::size_t n = 1; n < axis.coordinates.size(); ++n) {
    double const step = axis.coordinates[n] - axis.coordinates[n - 1];
    valid = valid && (rising ? step > 0 : step < 0);
  }
  if (!valid) {
    refuse("the coordinates of axis ", axis.file_axis, " of '", name, "' (", axis.source,
           ") must be finite and strictly increasing or decreasing; option index_space ignores a file's "
           "coordinates");
  }
}

}  // namespace

std::string axis_letters(std::string const& stated) {
  std::string letters;
  for (char const letter : lower_case(stated)) {
    if (letter != ',' && letter != ' ') letters += letter;
  }
  return letters;
}

std::vector<int> order_axes(ArrayHeader const& header, Selection const& selection,
                            std::string const& stated) {
  std::vector<int> kept;
  for (std::size_t axis = 0; axis < selection.size(); ++axis) {
    if (selection[axis].count > 1) kept.push_back(static_cast<int>(axis));
  }
  for (int const axis : kept) {
    std::string const& counted = header.axes[axis].counts;
    if (counted.empty()) continue;
    Selection one = selection;
    one[axis].count = 1;
    refuse("axis ", axis, " of '", header.name, "' is no coordinate: it counts ", counted, "s; choose one ",
           counted, ", as with option slice = ", suggest_slice(one, header.shape));
  }
  if (kept.empty()) refuse("'", header.name, "' leaves a single sample, and a field needs two or more");
  if (kept.size() > 3) {
    refuse("'", header.name, "' of shape ", shape_text(header.shape), " leaves ", kept.size(),
           " axes, and a field has at most 3; try option slice = ", suggest_slice(selection, header.shape));
  }
  std::string const letters =
      stated.empty() ? file_letters(header, kept) : stated_letters(stated, kept, selection.size());
  std::map<char, int> by_letter;
  for (std::size_t n = 0; n < kept.size(); ++n) by_letter[letters[n]] = kept[n];
  kept.clear();
  for (auto const& entry : by_letter) kept.push_back(entry.second);
  return kept;
}

Axis file_axis(ArrayHeader const& header, int axis, Span const& span, bool index_space) {
  StoredAxis const& stored = header.axes[axis];
  Axis placed;
  placed.file_axis = axis;
  placed.label = stored.label;
  placed.count = span.count;
  if (!header.chunk.empty())
    placed.chunk = std::clamp<std::int64_t>(header.chunk[axis] / span.step, 1, span.count);
  if (!index_space && !stored.source.empty()) {
    placed.source = stored.source;
    placed.origin = stored.origin;
    placed.spacing = stored.spacing;
    placed.units = stored.meaning.units;
    placed.points_down = stored.meaning.points_down;
    if (stored.scale) read_scale(stored, span, placed);
  }
  placed.is_time = stored.meaning.is_time;
  placed.origin += static_cast<double>(span.first) * placed.spacing;
  placed.spacing *= static_cast<double>(span.step);
  // A part of the globe keeps the attributes of the whole, so angles speak for themselves.
  bool const has_angles = !index_space && !stored.source.empty() && !stored.meaning.turns.empty();
  if (has_angles) placed.period = full_turn(placed, stored.meaning.turns);
  placed.periodic = has_angles ? placed.period != 0
                               : stored.meaning.periodic && span.count * span.step == header.shape[axis];
  return placed;
}

void check_placement(ReadOptions const& options, std::size_t dimension) {
  check_triple(options.origin, dimension, "option origin");
  check_triple(options.spacing, dimension, "option spacing");
  if (std::count(options.spacing.begin(), options.spacing.end(), 0.0) > 0)
    refuse("option spacing must not be zero");
}

void refuse_unplaced(ArrayHeader const& header, std::string const& problem) {
  refuse("cannot place '", header.name, "': ", problem,
         "; option coordinates names its positions, and option index_space takes indices for them");
}

void keep_samples(std::int64_t count, Axis& axis, std::vector<std::string>& notes) {
  if (count == axis.count) return;
  notes.push_back(text("periodic axis ", axis.file_axis, " repeats its first samples at its end, so ", count,
                       " of its ", axis.count, " are used"));
  axis.count = count;
  axis.chunk = std::min(axis.chunk, count);
  if (!axis.coordinates.empty()) axis.coordinates.resize(static_cast<std::size_t>(count));
}

std::vector<Axis> place_axes(ArrayHeader const& header, Selection const& selection,
                             std::vector<int> const& order, ReadOptions const& options,
                             std::vector<std::string>& notes) {
  check_placement(options, order.size());

  std::vector<Axis> axes;
  bool has_rotated = false;
  for (std::size_t a = 0; a < order.size(); ++a) {
    Span const& span = selection[order[a]];
    std::string const& problem = header.axes[order[a]].problem;
    if (!problem.empty() && !options.index_space && options.spacing.empty()) refuse_unplaced(header, problem);
    Axis axis = file_axis(header, order[a], span, options.index_space);
    if (options.wraps) axis.periodic = (*options.wraps)[a];
    if (axis.periodic && axis.period != 0) keep_samples(samples_in_period(axis), axis, notes);
    if (header.axes[order[a]].meaning.is_longitude && options.spacing.empty() && !has_rotated) {
      if (std::string note = order_longitudes(axis); !note.empty()) notes.push_back(std::move(note));
      has_rotated = axis.rotation != 0;
    }
    double const file_origin = file_axis(header, order[a], {}, options.index_space).position(0);
    double const origin = options.origin.empty() ? file_origin : options.origin[a];
    if (!options.spacing.empty()) {
      axis.coordinates.clear();
      axis.units.clear();
      axis.period = 0;
      axis.origin = origin + static_cast<double>(span.first) * options.spacing[a];
      axis.spacing = static_cast<double>(span.step) * options.spacing[a];
      axis.source =
          options.origin.empty() ? axis.source + " with the given spacing" : "the given origin and spacing";
    } else if (!options.origin.empty()) {
      axis.origin = origin + (axis.origin - file_origin);
      for (double& position : axis.coordinates) position = origin + (position - file_origin);
      axis.source += " with the given origin";
    }
    axis.widths.resize(std::min(axis.widths.size(), axis.rotation == 0 ? axis.coordinates.size() : 0));
    check_positions(axis, header.name);
    axes.push_back(std::move(axis));
  }
  return axes;
}

}  // namespace isoblock::io::reading
