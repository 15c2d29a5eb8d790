// CF's auxiliary coordinates: the arrays that a field names in its `coordinates` attribute.

#include "axes.hpp"
#include "cf.hpp"
#include "coordinates.hpp"
#include "errors.hpp"
#include "longitudes.hpp"

namespace isoblock::io::reading {
namespace {

/// When a forecast started, and not the time that it is for.
bool is_reference_time(StoredArray const& array) {
  return array.header().attributes.word("standard_name") == "forecast_reference_time";
}

bool runs_along(ArrayHeader const& field, StoredArray const& array, std::size_t axis) {
  return match_axes(field, array.header(), true).value()[axis] != Window::absent;
}

void open_auxiliaries(OpenFile const& source, FileCoordinates& found) {
  ArrayHeader const& header = found.header;
  for (std::string const& name : words_of(header.attributes.word("coordinates"))) {
    ArrayPointer array;
    try {
      for (std::string const& path : places_of(header.name, name)) {
        if (!array) array = source.find_coordinate(path);
      }
    } catch (std::invalid_argument const&) {
      if (asks_file_for_positions(source.options())) throw;
    }
    if (!array) found.absent.push_back(name);
    if (array && match_axes(header, array->header(), true)) found.arrays.push_back(array);
  }
}

/// Whether an axis counts the cells of an unstructured mesh, by UGRID's attributes or by a model's usual
/// name.
bool counts_cells(ArrayHeader const& header, std::size_t index) {
  StoredAxis const& axis = header.axes[index];
  std::string const label = lower_case(axis.label);
  std::string const location = lower_case(header.attributes.word("location"));
  bool const is_ugrid = header.attributes.find("mesh") != nullptr && !location.empty();
  auto const names_location = [&](StoredAxis const& some) {
    return lower_case(some.label).find(location) != std::string::npos;
  };
  bool const is_named = std::any_of(header.axes.begin(), header.axes.end(), names_location);
  return (is_ugrid && (is_named ? names_location(axis) : index + 1 == header.axes.size())) ||
         is_any_of(label,
                   {"ncells", "ncol", "nedges", "nvertices", "nele", "nod2", "num_nodes", "num_elem"}) ||
         (axis.scale && axis.scale->header().attributes.find("compress") != nullptr);
}

/// An axis with no scale takes the one auxiliary coordinate that runs along it alone.
void choose_scale(std::size_t index, bool wants_positions, FileCoordinates& found) {
  StoredAxis& axis = found.header.axes[index];
  std::vector<ArrayPointer> times;
  std::vector<ArrayPointer> directed;
  std::vector<ArrayPointer> others;
  std::string directions;
  for (ArrayPointer const& array : found.arrays) {
    if (!lone_axis(array->header()) || !runs_along(found.header, *array, index)) continue;
    AxisMeaning const meaning = meaning_of_array(*array);
    directions += meaning.direction;
    if (meaning.is_time) {
      times.insert(is_reference_time(*array) ? times.end() : times.begin(), array);
    } else if (meaning.direction != 0) {
      directed.push_back(array);
    } else if (wants_positions && !meaning.units.empty() &&
               is_monotonic(read_doubles(*array, select_all(array->header().shape)))) {
      others.push_back(array);
    }
  }
  bool const lists_points =
      directions.find('x') != std::string::npos && directions.find('y') != std::string::npos;
  if (!has_physical_scale(axis) && !axis.meaning.is_time &&
      (lists_points || counts_cells(found.header, index))) {
    axis.problem = text("axis ", index, " (", axis.label,
                        ") lists the points of an unstructured mesh or a track, and is no axis of a grid");
    return;
  }
  if (!axis.source.empty()) return;
  if (!times.empty() && (directed.empty() || axis.meaning.is_time))
    return use_as_scale(times[0], false, axis);
  std::vector<ArrayPointer> const& fitting = directed.empty() ? others : directed;
  if (!wants_positions || axis.meaning.is_time) return;
  if (fitting.size() == 1) use_as_scale(fitting[0], false, axis);
  if (fitting.size() < 2) return;
  std::vector<std::string> names;
  for (ArrayPointer const& array : fitting) names.push_back(array->header().name);
  axis.problem = text("each of ", listing(names), " may hold the positions along axis ", index);
}

}  // namespace

std::optional<std::size_t> lone_axis(ArrayHeader const& header) {
  auto const is_long = [](std::int64_t extent) { return extent > 1; };
  if (std::count_if(header.shape.begin(), header.shape.end(), is_long) != 1) return std::nullopt;
  return std::find_if(header.shape.begin(), header.shape.end(), is_long) - header.shape.begin();
}

void use_as_scale(ArrayPointer const& array, bool holds_faces, StoredAxis& axis) {
  axis.meaning = meaning_of_array(*array);
  axis.source = (holds_faces ? "middles of " : "") + array->header().name;
  axis.problem.clear();
  axis.origin = 0;
  axis.spacing = 1;
  axis.scale = array;
  axis.scale_holds_faces = holds_faces;
}

bool has_physical_scale(StoredAxis const& axis) {
  return !axis.source.empty() && !is_any_of(lower_case(axis.meaning.units), {"", "1", "none", "count"});
}

bool is_numbered(StoredAxis const& axis) { return axis.scale && !has_physical_scale(axis); }

bool asks_file_for_positions(ReadOptions const& options) {
  return !options.index_space && options.origin.empty() && options.spacing.empty() &&
         options.coordinates.empty();
}

FileCoordinates named_coordinates(OpenFile const& source, ArrayPointer const& field) {
  FileCoordinates found{field->header(), {}, {}, {}};
  if (source.file() == nullptr) return found;
  open_auxiliaries(source, found);
  for (std::size_t axis = 0; axis < found.header.axes.size(); ++axis)
    choose_scale(axis, asks_file_for_positions(source.options()), found);
  return found;
}

FileCoordinates find_coordinates(OpenFile const& source, ArrayPointer const& field) {
  FileCoordinates found = named_coordinates(source, field);
  if (source.file() != nullptr && asks_file_for_positions(source.options()))
    add_coordinates_beside(source, found);
  return found;
}

std::optional<Moment> time_of(FileCoordinates const& found, Selection const& selection) {
  ArrayHeader const& header = found.header;
  std::optional<Moment> time;
  if (header.time) time = Moment{*header.time, "", ""};
  bool has_times = false;
  for (std::size_t axis = 0; axis < selection.size(); ++axis) {
    AxisMeaning const& meaning = header.axes[axis].meaning;
    if (!meaning.is_time || selection[axis].count > 1 || header.axes[axis].source.empty()) continue;
    time = Moment{file_axis(header, static_cast<int>(axis), selection[axis], false).position(0),
                  meaning.units, meaning.calendar};
    has_times = has_times || header.shape[axis] > 1;
  }
  // An auxiliary time comes first, since the scale may only count the steps.
  for (ArrayPointer const& array : found.arrays) {
    AxisMeaning const meaning = meaning_of_array(*array);
    if (!meaning.is_time || (time && is_reference_time(*array))) continue;
    std::vector<int> const matches = match_axes(header, array->header(), true).value();
    Selection part(array->header().shape.size());
    for (std::size_t axis = 0; axis < matches.size(); ++axis) {
      if (matches[axis] != Window::absent) part[matches[axis]] = selection[axis];
    }
    if (sample_count(part) == 1 && (!has_times || lone_axis(array->header())))
      time = Moment{read_doubles(*array, part)[0], meaning.units, meaning.calendar};
  }
  return time;
}

std::vector<std::string> auxiliaries_along(OpenFile const& source, ArrayPointer const& field, int axis) {
  std::vector<std::string> names;
  for (ArrayPointer const& array : named_coordinates(source, field).arrays) {
    if (runs_along(field->header(), *array, static_cast<std::size_t>(axis)))
      names.push_back(array->header().name);
  }
  return names;
}

}  // namespace isoblock::io::reading
