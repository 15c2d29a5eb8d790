#include "placement.hpp"

#include "axes.hpp"
#include "cf.hpp"
#include "errors.hpp"
#include "longitudes.hpp"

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
  auto const plane = std::make_shared<std::vector<double>>();
  std::visit(
      [&](auto const& values) {
        for (std::int64_t j = 0; j < placement.axes[1].count; ++j) {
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
    if (window.dimension() == 2 && window.axes[0] != Window::absent && window.axes[1] != Window::absent) {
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
    placement.warnings.emplace_back(
        "the image is tilted, and this part of it is placed along its own axes instead");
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

void find_time(ArrayHeader const& header, Selection const& selection, Placement& placement) {
  placement.time = header.time;
  for (std::size_t axis = 0; axis < selection.size(); ++axis) {
    if (!header.axes[axis].meaning.is_time) continue;
    if (selection[axis].count == 1) {
      if (header.axes[axis].source.empty()) continue;
      placement.time = file_axis(header, static_cast<int>(axis), selection[axis], false).position(0);
    } else if (placement.axes.size() > 1) {
      Selection first = selection;
      first[axis].count = 1;
      placement.warnings.push_back(text(
          "axis ", axis, " (", header.axes[axis].label, ") is time, and is taken for space; option slice = ",
          slice_text(first, header.shape), " picks one time, and a series takes them all"));
    }
  }
}

}  // namespace

Placement place_field(OpenFile const& source, ArrayPointer const& field, Selection const& selection,
                      ReadOptions const& options) {
  CoordinateChoice choice = choose_coordinates(source, field, selection, options);
  bool has_node_arrays = false;
  for (std::size_t a = 0; a < choice.order.size(); ++a) {
    if (!choice.node_arrays[a]) continue;
    has_node_arrays = true;
    StoredAxis& axis = choice.header.axes[choice.order[a]];
    axis.source.clear();
    axis.meaning.is_longitude = false;
  }
  Placement placement;
  placement.notes = choice.notes;
  placement.axes = place_axes(choice.header, selection, choice.order, options, placement.notes);
  for (std::size_t a = 0; a < placement.axes.size(); ++a)
    placement.nodes.push_back(nodes_along(placement.axes[a], a));

  Window const window{field, selection, choice.order};
  bool const is_placed_by_caller =
      options.index_space || !options.origin.empty() || !options.spacing.empty() || !options.axes.empty();
  if (has_node_arrays) place_by_arrays(choice, window, placement);
  if (choice.header.frame && !is_placed_by_caller) place_by_frame(*choice.header.frame, window, placement);
  find_time(choice.header, selection, placement);
  if (choice.time) placement.time = choice.time;
  return placement;
}

}  // namespace isoblock::io::reading
