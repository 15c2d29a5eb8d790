// Choosing the arrays that hold a field's coordinates: those that the caller names, or the file's.

#include "coordinates.hpp"

#include "axes.hpp"
#include "cf.hpp"
#include "errors.hpp"

#include <cmath>
#include <limits>
#include <map>

namespace isoblock::io::reading {
namespace {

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
  choice.header.geometry.clear();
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

/// Its positions are indices, or a scale that only numbers the samples.
bool is_unplaced(StoredAxis const& axis) {
  return axis.source.empty() || (axis.meaning.direction == 0 && is_numbered(axis));
}

/// Removes the coordinates that do not change within a slice, as z does not in a horizontal plane.
void drop_constants(std::vector<Window>& windows) {
  std::vector<double> widths;
  for (Window const& window : windows) {
    SampleData samples;
    read_values(*window.array, window.selection, false, samples);
    FiniteRange range;
    range.include(samples);
    double const rounding = fits_float(window.array->header()) ? std::numeric_limits<float>::epsilon() : 0;
    double const width = range.greatest - range.least;
    widths.push_back(width > 2 * rounding * std::abs(range.least) ? width : 0);
  }
  constexpr double negligible = 1e-9;
  for (std::size_t n = windows.size(); n-- > 0;) {
    if (widths[n] <= negligible * *std::max_element(widths.begin(), widths.end()))
      windows.erase(windows.begin() + static_cast<std::ptrdiff_t>(n));
  }
}

using ByDirection = std::array<Window const*, 3>;

/// Gives each array an axis of the field along which it runs. The other axes stand for coordinates
/// themselves. Returns whether that makes as many coordinates as axes.
bool place_arrays(ByDirection const& arrays, CoordinateChoice& choice) {
  // For each coordinate, its array or else the place of its axis in `choice.order`. Those with no direction
  // are last.
  std::multimap<char, std::pair<Window const*, std::size_t>> coordinates;
  std::vector<std::size_t> free;
  for (std::size_t c = 0; c < 3; ++c) {
    if (arrays[c] != nullptr) coordinates.insert({"xyz" [c], { arrays[c], 0 }});
  }
  for (std::size_t a = 0; a < choice.order.size(); ++a) {
    char const direction = choice.header.axes[choice.order[a]].meaning.direction;
    bool const is_spanned = std::any_of(arrays.begin(), arrays.end(), [a](Window const* window) {
      return window != nullptr && window->axes[a] != Window::absent;
    });
    if (is_spanned && (direction == 0 || arrays[direction - 'x'] != nullptr)) {
      free.push_back(a);
    } else {
      coordinates.insert({direction == 0 ? '~' : direction, {nullptr, a}});
    }
  }
  if (coordinates.size() != choice.order.size()) return false;
  do {
    std::vector<int> order;
    std::array<ArrayPointer, 3> node_arrays;
    auto next = free.begin();
    for (auto const& [direction, coordinate] : coordinates) {
      Window const* const window = coordinate.first;
      std::size_t const a = window == nullptr ? coordinate.second : *next++;
      // A height over terrain yields to a vertical scale that has units.
      bool const yields = direction == 'z' && has_physical_scale(choice.header.axes[choice.order[a]]);
      if (window != nullptr && (window->axes[a] == Window::absent || yields)) break;
      if (window != nullptr) node_arrays[order.size()] = window->array;
      order.push_back(choice.order[a]);
    }
    if (order.size() < choice.order.size()) continue;
    choice.order = order;
    choice.node_arrays = node_arrays;
    return true;
  } while (std::next_permutation(free.begin(), free.end()));
  return false;
}

/// Among arrays of several axes: longitudes and latitudes, a height over terrain, or the nodes of a whole
/// grid.
void choose_arrays(std::vector<Window> const& windows, CoordinateChoice& choice) {
  ByDirection arrays{};
  bool cuts_a_volume = false;
  for (Window const& window : windows) {
    ArrayHeader const& header = window.array->header();
    AxisMeaning const meaning = meaning_of_array(*window.array);
    // A rotated pole or a projection has coordinates of its own, in which the grid is straight.
    bool is_needed = false;
    for (std::size_t a = 0; a < choice.order.size(); ++a)
      is_needed = is_needed || (window.axes[a] != Window::absent &&
                                !has_physical_scale(choice.header.axes[choice.order[a]]));
    if (meaning.direction == 0 || !is_needed || arrays[meaning.direction - 'x'] != nullptr) continue;
    // Longitudes are continued past a turn only on a map.
    if (meaning.is_longitude && window.dimension() == 3) return;
    arrays[meaning.direction - 'x'] = &window;
    std::size_t spatial = 0;
    for (std::size_t axis = 0; axis < header.shape.size(); ++axis)
      spatial += header.shape[axis] > 1 && !header.axes[axis].meaning.is_time ? 1 : 0;
    cuts_a_volume = cuts_a_volume || (meaning.direction != 'z' && spatial > 2);
  }
  if (arrays == ByDirection{} || place_arrays(arrays, choice) || cuts_a_volume) return;
  arrays[2] = nullptr;
  if (arrays != ByDirection{}) place_arrays(arrays, choice);
}

/// Refuses to take indices along an axis for which the file has positions, or has lost them.
void check_unused(std::vector<Window> const& windows, std::vector<int> const& window_order,
                  std::vector<std::string> const& absent, CoordinateChoice& choice) {
  auto const lacks_positions = [&choice](int axis) {
    auto const a = std::find(choice.order.begin(), choice.order.end(), axis) - choice.order.begin();
    return !choice.node_arrays[a] && is_unplaced(choice.header.axes[axis]);
  };
  std::vector<std::string> unused;
  bool is_needed = false;
  for (Window const& window : windows) {
    if (std::count(choice.node_arrays.begin(), choice.node_arrays.end(), window.array) > 0) continue;
    unused.push_back(window.array->header().name);
    char const direction = meaning_of_array(*window.array).direction;
    bool lacks = false;
    bool has_height = false;
    for (std::size_t a = 0; a < window_order.size(); ++a) {
      if (window.axes[a] == Window::absent) continue;
      StoredAxis const& axis = choice.header.axes[window_order[a]];
      bool const is_horizontal = axis.meaning.direction == 'x' || axis.meaning.direction == 'y';
      lacks = lacks || (lacks_positions(window_order[a]) && !(direction == 'z' && is_horizontal));
      has_height = has_height || (!is_horizontal && has_physical_scale(axis));
    }
    is_needed = is_needed || (direction != 0 && lacks && !(direction == 'z' && has_height));
  }
  if (is_needed) {
    refuse_unplaced(choice.header,
                    text("its coordinates ", listing(unused), " do not give one position for each of the ",
                         choice.order.size(), " axes that it keeps"));
  }
  if (!unused.empty())
    choice.notes.push_back("the coordinates " + listing(unused) +
                           " are not used; option coordinates chooses among them");
  for (std::string const& name : absent) {
    char const direction = parse_coordinate_name(base_name(name)).direction;
    auto const runs_so = [&](int axis) {
      return choice.header.axes[axis].meaning.direction == direction && !lacks_positions(axis);
    };
    if (direction == 0 || choice.node_arrays[0] ||
        std::any_of(choice.order.begin(), choice.order.end(), runs_so))
      continue;
    if (std::any_of(choice.order.begin(), choice.order.end(), lacks_positions))
      refuse_unplaced(choice.header, "the file lacks its coordinates " + listing(absent));
  }
}

}  // namespace

CoordinateChoice choose_coordinates(OpenFile const& source, ArrayPointer const& field,
                                    Selection const& selection) {
  ReadOptions const& options = source.options();
  FileCoordinates const found = find_coordinates(source, field);
  CoordinateChoice choice{found.header,
                          order_axes(found.header, selection, options.axes),
                          {},
                          found.notes,
                          time_of(found, selection)};
  Window const window{field, selection, choice.order};
  if (!options.coordinates.empty()) choose_named(source, window, options, choice);
  if (!asks_file_for_positions(options)) return choice;

  std::vector<Window> windows;
  for (ArrayPointer const& array : found.arrays) {
    Window const matched = window.matched(array).value();
    if (matched.dimension() > 0 && !lone_axis(array->header())) windows.push_back(matched);
  }
  if (choice.order.size() < 3) drop_constants(windows);
  choose_arrays(windows, choice);
  check_unused(windows, window.axes, found.absent, choice);
  return choice;
}

}  // namespace isoblock::io::reading
