// Choosing the arrays that hold a field's coordinates: those that the caller names, or CF's auxiliary ones.

#include "axes.hpp"
#include "cf.hpp"
#include "errors.hpp"
#include "longitudes.hpp"
#include "placement.hpp"

namespace isoblock::io::reading {
namespace {

/// The only axis that is longer than 1.
std::optional<std::size_t> lone_axis(ArrayHeader const& header) {
  auto const is_long = [](std::int64_t extent) { return extent > 1; };
  if (std::count_if(header.shape.begin(), header.shape.end(), is_long) != 1) return std::nullopt;
  return std::find_if(header.shape.begin(), header.shape.end(), is_long) - header.shape.begin();
}

void use_as_scale(ArrayPointer const& array, bool holds_faces, StoredAxis& axis) {
  axis.meaning = meaning_of_array(*array);
  axis.source = (holds_faces ? "middles of " : "") + array->header().name;
  axis.origin = 0;
  axis.spacing = 1;
  axis.scale = array;
  axis.scale_holds_faces = holds_faces;
}

/// How badly an array suits one axis of a window; lower is better, and nothing means not at all.
std::optional<int> misfit(ArrayPointer const& array, Window const& field, std::size_t a) {
  ArrayHeader const& own = field.array->header();
  ArrayHeader const& header = array->header();
  auto const lone = lone_axis(header);
  if (!lone) {
    auto const window = field.matched(array);
    return window && window->axes[a] != Window::absent ? std::optional(0) : std::nullopt;
  }
  std::int64_t const extra = header.shape[*lone] - own.shape[field.axes[a]];
  if (extra != 0 && extra != 1) return std::nullopt;
  StoredAxis const& axis = own.axes[field.axes[a]];
  bool const is_its_own = (axis.scale && axis.scale->header().name == header.name) ||
                          (!axis.label.empty() && axis.label == header.axes[*lone].label);
  return is_its_own ? 0 : 1 + static_cast<int>(extra);
}

/// The order of the axes that suits the arrays best. Of equals, the order that the field has anyway.
std::vector<int> order_for(std::vector<ArrayPointer> const& arrays, Window field, bool is_fixed) {
  std::vector<int> const usual = field.axes;
  std::vector<std::size_t> permutation{0, 1, 2};
  permutation.resize(usual.size());
  std::optional<int> least;
  std::vector<int> best;
  do {
    std::optional<int> total = 0;
    for (std::size_t a = 0; a < usual.size(); ++a) field.axes[a] = usual[permutation[a]];
    for (std::size_t a = 0; a < usual.size() && total; ++a) {
      auto const part = misfit(arrays[a], field, a);
      total = part ? std::optional(*total + *part) : std::nullopt;
    }
    if (total && (!least || *total < *least)) {
      least = total;
      best = field.axes;
    }
  } while (!is_fixed && std::next_permutation(permutation.begin(), permutation.end()));
  if (least) return best;

  std::vector<std::string> shapes;
  for (ArrayPointer const& array : arrays) shapes.push_back(shape_text(array->header().shape));
  refuse("the arrays of option coordinates have the shapes ", joined(shapes, ", "), ", which do not fit '",
         field.array->header().name, "' of shape ", shape_text(field.array->header().shape),
         "; each needs one of its axes, or several");
}

void choose_named(OpenFile const& source, Window const& field, ReadOptions const& options,
                  CoordinateChoice& choice) {
  if (options.index_space) refuse("option coordinates and option index_space contradict each other");
  if (options.coordinates.size() != field.axes.size()) {
    refuse("option coordinates needs a name for each of the field's ", field.axes.size(),
           " axes, x first, but has ", options.coordinates.size());
  }
  std::vector<ArrayPointer> arrays;
  for (std::string const& name : options.coordinates) {
    if (name.empty()) refuse("option coordinates has an empty name");
    arrays.push_back(source.open_other(name, Use::coordinate));
  }
  choice.order = order_for(arrays, field, !options.axes.empty());
  choice.header.frame.reset();
  for (std::size_t a = 0; a < arrays.size(); ++a) {
    ArrayHeader const& header = arrays[a]->header();
    if (auto const lone = lone_axis(header)) {
      int const axis = choice.order[a];
      use_as_scale(arrays[a], header.shape[*lone] > choice.header.shape[axis], choice.header.axes[axis]);
    } else {
      choice.node_arrays[a] = arrays[a];
      if (!options.origin.empty() || !options.spacing.empty())
        refuse("option origin and option spacing do not apply to coordinates that have several axes");
    }
  }
}

/// A scale with no units only numbers the samples.
bool has_physical_scale(StoredAxis const& axis) {
  std::string const units = lower_case(axis.meaning.units);
  return !axis.source.empty() && !units.empty() && units != "1" && units != "none" && units != "count";
}

bool holds_monotonic(StoredArray const& array) {
  return is_monotonic(read_doubles(array, select_all(array.header().shape)));
}

/// The windows of the arrays that the field's `coordinates` attribute names. A scalar time sets the time.
std::vector<Window> open_auxiliaries(ArrayFile const& file, Window const& field, CoordinateChoice& choice) {
  std::vector<Window> windows;
  ArrayHeader const& header = field.array->header();
  for (std::string const& name : named_arrays(header.name, header.attributes.word("coordinates"))) {
    try {
      ArrayPointer const array = file.open(name, Use::coordinate);
      auto const window = array ? field.matched(array) : std::nullopt;
      if (!window || sample_count(select_all(array->header().shape)) == 0) continue;
      if (window->dimension() > 0) windows.push_back(*window);
      if (window->dimension() == 0 && meaning_of_array(*array).is_time)
        choice.time = read_doubles(*array, window->selection)[0];
    } catch (std::invalid_argument const&) {
      continue;  // CF also lists labels here, which are text.
    }
  }
  return windows;
}

/// An axis with no scale takes the one auxiliary coordinate that runs along it alone.
void choose_auxiliary_scales(std::vector<Window> const& windows, Window const& field,
                             CoordinateChoice& choice) {
  for (std::size_t a = 0; a < field.axes.size(); ++a) {
    std::vector<ArrayPointer> along;
    for (Window const& window : windows) {
      if (lone_axis(window.array->header()) && window.axes[a] != Window::absent)
        along.push_back(window.array);
    }
    StoredAxis& axis = choice.header.axes[field.axes[a]];
    if (!axis.source.empty() || along.size() != 1) continue;
    AxisMeaning const meaning = meaning_of_array(*along[0]);
    if ((meaning.direction != 0 || meaning.is_time) && holds_monotonic(*along[0]))
      use_as_scale(along[0], false, axis);
  }
}

/// Longitudes and latitudes, or other horizontal coordinates, that both depend on the same two axes.
void choose_auxiliary_map(std::vector<Window> const& windows, Window const& field, CoordinateChoice& choice) {
  std::array<Window const*, 2> map{};
  for (Window const& window : windows) {
    char const direction = meaning_of_array(*window.array).direction;
    bool const is_horizontal = direction == 'x' || direction == 'y';
    if (is_horizontal && window.dimension() == 2 && map[direction - 'x'] == nullptr)
      map[direction - 'x'] = &window;
  }
  if (map[0] == nullptr || map[1] == nullptr) return;
  std::vector<int> spanned;
  for (std::size_t a = 0; a < field.axes.size(); ++a) {
    if (map[0]->axes[a] != Window::absent && map[1]->axes[a] != Window::absent)
      spanned.push_back(field.axes[a]);
  }
  if (spanned.size() != 2) return;
  // A rotated pole or a projection has coordinates of its own, in which the grid is straight.
  if (has_physical_scale(choice.header.axes[spanned[0]]) &&
      has_physical_scale(choice.header.axes[spanned[1]]))
    return;
  std::stable_partition(choice.order.begin(), choice.order.end(),
                        [&spanned](int axis) { return axis == spanned[0] || axis == spanned[1]; });
  choice.node_arrays = {map[0]->array, map[1]->array, nullptr};
}

/// Coordinates that change along all three axes, as a height that follows the terrain does. Longitudes are
/// continued past a turn only on a map, so they are left to the caller.
void choose_auxiliary_volumes(std::vector<Window> const& windows, CoordinateChoice& choice) {
  std::array<ArrayPointer, 3> arrays = choice.node_arrays;
  for (Window const& window : windows) {
    AxisMeaning const meaning = meaning_of_array(*window.array);
    if (window.dimension() != 3 || meaning.direction == 0) continue;
    auto const a = static_cast<std::size_t>(meaning.direction - 'x');
    StoredAxis const& axis = choice.header.axes[choice.order[a]];
    if (meaning.is_longitude || axis.meaning.is_time) return;
    if (!arrays[a] && !has_physical_scale(axis)) arrays[a] = window.array;
  }
  // An axis that stands for a coordinate must say so, or it might be the one along which the array runs.
  for (std::size_t a = 0; a < choice.order.size(); ++a) {
    if (!arrays[a] && choice.header.axes[choice.order[a]].meaning.direction != "xyz"[a]) return;
  }
  choice.node_arrays = arrays;
}

/// The axes that have neither a scale nor an array of positions.
std::size_t count_unplaced(CoordinateChoice const& choice) {
  std::size_t count = 0;
  for (std::size_t a = 0; a < choice.order.size(); ++a)
    count += !choice.node_arrays[a] && choice.header.axes[choice.order[a]].source.empty() ? 1 : 0;
  return count;
}

/// A variable that was copied by itself still names the coordinates of its first file.
void note_absent_auxiliaries(ArrayFile const& file, CoordinateChoice& choice) {
  std::vector<std::string> absent =
      named_arrays(choice.header.name, choice.header.attributes.word("coordinates"));
  if (absent.empty()) return;
  for (Entry const& entry : file.entries())
    absent.erase(std::remove(absent.begin(), absent.end(), entry.name), absent.end());
  if (absent.empty()) return;
  choice.notes.push_back("some positions are indices, since the file lacks the coordinates " +
                         listing(absent));
}

/// Plain files often keep positions beside the field, with nothing but their names to say so.
void suggest_coordinates(ArrayFile const& file, Window const& field, CoordinateChoice& choice) {
  for (char const* const usual :
       {"x y z", "X Y Z", "lon lat", "longitude latitude", "lon2d lat2d", "nav_lon nav_lat", "XLONG XLAT"}) {
    std::vector<std::string> names = named_arrays(choice.header.name, usual);
    if (names.size() < field.axes.size() || std::count(names.begin(), names.end(), choice.header.name) > 0)
      continue;
    names.resize(field.axes.size());
    try {
      std::vector<ArrayPointer> arrays;
      for (std::string const& name : names) arrays.push_back(file.open(name, Use::coordinate));
      if (std::count(arrays.begin(), arrays.end(), nullptr) > 0) continue;
      order_for(arrays, field, false);
    } catch (std::exception const&) {
      continue;  // They are something else, or cannot be read, and the field does not need them.
    }
    return choice.notes.push_back(
        "positions are indices; if these datasets hold the real ones, give option coordinates = " +
        joined(names, ","));
  }
}

}  // namespace

std::vector<std::string> auxiliaries_along(ArrayFile const& file, ArrayPointer const& field, int axis) {
  Window const window{field, select_all(field->header().shape), {axis}};
  CoordinateChoice unused;
  std::vector<std::string> names;
  for (Window const& auxiliary : open_auxiliaries(file, window, unused))
    names.push_back(auxiliary.array->header().name);
  return names;
}

CoordinateChoice choose_coordinates(OpenFile const& source, ArrayPointer const& field,
                                    Selection const& selection, ReadOptions const& options) {
  CoordinateChoice choice{field->header(), order_axes(field->header(), selection, options.axes), {}, {}, {}};
  Window const window{field, selection, choice.order};
  if (!options.coordinates.empty()) {
    choose_named(source, window, options, choice);
    return choice;
  }
  if (source.file() == nullptr) return choice;
  std::vector<Window> const auxiliaries = open_auxiliaries(*source.file(), window, choice);
  bool const is_placed_by_caller = options.index_space || !options.origin.empty() || !options.spacing.empty();
  if (is_placed_by_caller) return choice;

  choose_auxiliary_scales(auxiliaries, window, choice);
  choice.order = order_axes(choice.header, selection, options.axes);
  if (options.axes.empty()) {
    choose_auxiliary_map(auxiliaries, window, choice);
    choose_auxiliary_volumes(auxiliaries, choice);
  }
  std::vector<std::string> unused;
  for (Window const& auxiliary : auxiliaries) {
    bool const is_used =
        std::count(choice.node_arrays.begin(), choice.node_arrays.end(), auxiliary.array) > 0;
    if (!is_used && !lone_axis(auxiliary.array->header())) unused.push_back(auxiliary.array->header().name);
  }
  if (!unused.empty())
    choice.notes.push_back("the coordinates " + listing(unused) +
                           " are not used; option coordinates chooses among them");
  std::size_t const unplaced = unused.empty() ? count_unplaced(choice) : 0;
  if (unplaced > 0) note_absent_auxiliaries(*source.file(), choice);
  if (unplaced == choice.order.size()) suggest_coordinates(*source.file(), window, choice);
  return choice;
}

}  // namespace isoblock::io::reading
