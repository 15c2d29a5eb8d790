#include "placement.hpp"

#include "axes.hpp"
#include "cf.hpp"
#include "errors.hpp"
#include "longitudes.hpp"
#include "periodic.hpp"

#include <cmath>

namespace isoblock::io::reading {
namespace {

/// Nodes from `position(i, j, k)`, which depends on the axes that are marked.
template <class Position>
NodeReader computed_nodes(std::array<bool, 3> const& depends, Position position) {
  return [depends, position](SampleBox const& box, SampleData& nodes) {
    std::array<std::int64_t, 3> count{};
    std::int64_t stride = 1;
    for (std::size_t a = 0; a < 3; ++a) {
      count[a] = depends[a] ? box.count[a] : 1;
      nodes.strides[a] = depends[a] ? stride : 0;
      stride *= count[a];
    }
    auto const index = [&box](std::size_t a, std::int64_t n) { return box.first[a] + n * box.step[a]; };
    auto& values = nodes.values.emplace<std::vector<double>>();
    values.reserve(static_cast<std::size_t>(stride));
    for (std::int64_t k = 0; k < count[2]; ++k) {
      for (std::int64_t j = 0; j < count[1]; ++j) {
        for (std::int64_t i = 0; i < count[0]; ++i)
          values.push_back(position({index(0, i), index(1, j), index(2, k)}));
      }
    }
  };
}

using Indices = std::array<std::int64_t, 3>;

NodeReader nodes_along(Axis const& axis, std::size_t a) {
  return computed_nodes({a == 0, a == 1, a == 2},
                        [axis, a](Indices const& at) { return axis.position(at[a]); });
}

/// A coordinate on the first two axes is small enough to hold, and to mend as a whole.
NodeReader map_nodes(Window const& window, bool is_longitude, Placement& placement) {
  SampleData stored;
  window.read(placement.axes, whole_box(placement.axes), false, stored);
  std::int64_t const width = placement.axes[0].count;
  std::int64_t const height = whole_box(placement.axes).count[1];
  auto const plane = std::make_shared<std::vector<double>>();
  std::visit(
      [&](auto const& values) {
        for (std::int64_t j = 0; j < height; ++j) {
          for (std::int64_t i = 0; i < width; ++i)
            plane->push_back(values[i * stored.strides[0] + j * stored.strides[1]]);
        }
      },
      stored.values);
  std::vector<std::size_t> unplaced;
  if (is_longitude) unplaced = unwrap_longitudes(*plane, static_cast<std::size_t>(width));
  if (!unplaced.empty()) {
    placement.notes.push_back(text("the longitudes jump beside a pole, so ", unplaced.size(),
                                   " samples of each layer are left out there"));
  }
  for (std::size_t n = 0; n < plane->size(); ++n) {
    if (!std::isfinite((*plane)[n])) unplaced.push_back(n);
  }
  for (std::size_t const n : unplaced)
    placement.unplaced.push_back(
        {static_cast<std::int64_t>(n) % width, static_cast<std::int64_t>(n) / width});
  return computed_nodes({true, true, false},
                        [plane, width](Indices const& at) { return (*plane)[at[0] + at[1] * width]; });
}

void place_by_arrays(CoordinateChoice const& choice, Window const& field, Placement& placement) {
  for (std::size_t a = 0; a < placement.axes.size(); ++a) {
    ArrayPointer const& array = choice.node_arrays[a];
    if (!array) {
      placement.curvilinear.push_back({placement.axes[a].source, placement.axes[a].units});
      continue;
    }
    std::string const& name = array->header().name;
    AxisMeaning const meaning = meaning_of_array(*array);
    placement.curvilinear.push_back({name, meaning.units});
    placement.axes[a].points_down = meaning.points_down;
    Window const window = field.matched(array).value();
    if (window.axes.size() < 3 || window.axes[2] == Window::absent) {
      placement.nodes[a] = map_nodes(window, meaning.is_longitude, placement);
    } else {
      placement.nodes[a] = [window, axes = placement.axes](SampleBox const& box, SampleData& nodes) {
        window.read(axes, box, false, nodes);
      };
    }
  }
}

void place_by_frame(TiltedFrame const& frame, Window const& field, Placement& placement) {
  if (field.axes.size() < 3) {
    placement.notes.emplace_back("the image is tilted, and this part of it is placed along its own axes");
    return;
  }
  for (std::size_t c = 0; c < 3; ++c) {
    double origin = frame.origin[c];
    for (std::size_t axis = 0; axis < frame.steps.size(); ++axis)
      origin += static_cast<double>(field.selection[axis].first) * frame.steps[axis][c];
    Point steps{};
    for (std::size_t a = 0; a < 3; ++a)
      steps[a] = static_cast<double>(field.selection[field.axes[a]].step) * frame.steps[field.axes[a]][c];
    placement.nodes[c] = computed_nodes({true, true, true}, [origin, steps](Indices const& at) {
      double position = origin;
      for (std::size_t a = 0; a < 3; ++a) position += static_cast<double>(at[a]) * steps[a];
      return position;
    });
    placement.curvilinear.push_back({"Direction", ""});
  }
}

/// Places cylindrical and spherical coordinates in space, or a flat slice of them in its plane.
void place_by_geometry(ArrayHeader const& header, Selection const& selection, Placement& placement) {
  // In a cylinder, any angle is the azimuth. `kept` has r, then z or the polar angle, then the azimuth.
  bool const is_sphere = header.geometry == "spherical";
  auto const role_of = [is_sphere](std::string const& label) -> std::size_t {
    return label == "r" ? 0 : (is_sphere ? is_any_of(label, {"theta", "t"}) : label == "z") ? 1 : 2;
  };
  std::array<std::optional<std::size_t>, 3> kept;
  for (std::size_t a = 0; a < placement.axes.size(); ++a) kept[role_of(placement.axes[a].label)] = a;
  double polar = radians_in_a_turn / 4;
  for (std::size_t axis = 0; axis < selection.size() && is_sphere && !kept[1]; ++axis) {
    if (role_of(header.axes[axis].label) == 1)
      polar = file_axis(header, static_cast<int>(axis), selection[axis], false).position(0);
  }
  std::size_t const dimension = placement.axes.size();
  if (!kept[2] && (!is_sphere || !kept[1])) return;  // r and z are lengths already.
  bool const has_roles =
      static_cast<std::size_t>(std::count(kept.begin(), kept.end(), std::nullopt)) == 3 - dimension;
  constexpr double rounding = 1e-6;
  if (!kept[0] || !has_roles || std::abs(std::cos(polar)) > rounding)
    refuse_unplaced(header, "this part of its " + header.geometry + " grid is not flat");
  for (std::size_t c = 0; c < dimension; ++c) {
    placement.nodes[c] =
        computed_nodes({true, true, dimension == 3}, [=, axes = placement.axes](Indices const& at) {
          auto const along = [&](std::size_t role, double otherwise) {
            return kept[role] ? axes[*kept[role]].position(at[*kept[role]]) : otherwise;
          };
          if (c == 2 || (c == 1 && !kept[2]))
            return is_sphere ? along(0, 0) * std::cos(along(1, polar)) : along(1, 0);
          double const radius = is_sphere ? along(0, 0) * std::sin(along(1, polar)) : along(0, 0);
          return radius * (c == 0 ? std::cos(along(2, 0)) : std::sin(along(2, 0)));
        });
    placement.curvilinear.push_back({std::string(1, "xyz"[c == 1 && !kept[2] ? 2 : c]), ""});
  }
}

/// Along a line, times are positions like any others.
void refuse_time_axis(ArrayHeader const& header, Selection selection, std::vector<int> const& order) {
  for (int const axis : order) {
    if (!header.axes[axis].meaning.is_time || order.size() == 1) continue;
    selection[axis].count = 1;
    refuse("axis ", axis, " (", header.axes[axis].label, ") of '", header.name,
           "' is time; option slice = ", slice_text(selection, header.shape),
           " picks one time, a series takes them all, and option axes = ",
           std::string("zyx").substr(3 - order.size()), " takes it for space");
  }
}

/// The nodes of a line are the positions along its one axis.
void straighten_line(Placement& placement) {
  Axis& axis = placement.axes[0];
  SampleData nodes;
  placement.nodes[0](whole_box(placement.axes), nodes);
  std::visit([&axis](auto const& values) { axis.coordinates.assign(values.begin(), values.end()); },
             nodes.values);
  axis.source = placement.curvilinear[0].name;
  axis.units = placement.curvilinear[0].units;
  placement.curvilinear.clear();
}

}  // namespace

Placement place_field(OpenFile const& source, ArrayPointer const& field, Selection const& selection) {
  ReadOptions const& options = source.options();
  CoordinateChoice choice = choose_coordinates(source, field, selection);
  if (options.axes.empty() && options.coordinates.empty())
    refuse_time_axis(choice.header, selection, choice.order);
  bool has_node_arrays = false;
  for (std::size_t a = 0; a < choice.order.size(); ++a) {
    if (!choice.node_arrays[a]) continue;
    has_node_arrays = true;
    StoredAxis& axis = choice.header.axes[choice.order[a]];
    axis.source.clear();
    axis.problem.clear();
    axis.meaning.is_longitude = false;
  }
  Placement placement;
  placement.notes = choice.notes;
  if (choice.time) placement.time = choice.time->value;
  placement.axes = place_axes(choice.header, selection, choice.order, options, placement.notes);
  for (std::size_t a = 0; a < placement.axes.size(); ++a)
    placement.nodes.push_back(nodes_along(placement.axes[a], a));

  Window const window{field, selection, choice.order};
  if (has_node_arrays) place_by_arrays(choice, window, placement);
  if (has_node_arrays && placement.axes.size() == 1) {
    straighten_line(placement);
    if (!is_monotonic(placement.axes[0].coordinates))
      refuse_unplaced(choice.header, "'" + placement.axes[0].source + "' turns back along it");
  }
  for (std::size_t a = 0; a < placement.curvilinear.size(); ++a) {
    if (!choice.node_arrays[a] || (options.wraps && !(*options.wraps)[a])) continue;
    bool const has_longitudes =
        choice.node_arrays[0] && meaning_of_array(*choice.node_arrays[0]).is_longitude;
    auto const count = samples_in_ring(placement, a, has_longitudes);
    if (!count) continue;
    placement.axes[a].periodic = true;
    keep_samples(*count, placement.axes[a], placement.notes);
  }
  if (!asks_file_for_positions(options)) return placement;
  if (choice.header.frame) place_by_frame(*choice.header.frame, window, placement);
  if (!choice.header.geometry.empty()) place_by_geometry(choice.header, selection, placement);
  return placement;
}

}  // namespace isoblock::io::reading
