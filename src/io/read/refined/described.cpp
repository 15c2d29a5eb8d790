// A grid that another reader describes, brought into the form that the files have.

#include "grid.hpp"

#include <cmath>
#include <map>
#include <set>

namespace isoblock::io {
namespace reading {
namespace {

using AxisOrder = std::array<std::size_t, 3>;

/// Sets the system, and returns the given axes in its order.
AxisOrder choose_system(GridDescription const& description, StoredGrid& stored_grid) {
  using Places = std::map<std::string, std::size_t>;
  std::pair const cylindrical{System::r_z_phi, Places{{"r", 0}, {"z", 1}, {"theta", 2}, {"phi", 2}}};
  std::pair const geographic{System::x_y_z,
                             Places{{"longitude", 0}, {"latitude", 1}, {"altitude", 2}, {"depth", 2}}};
  std::map<std::string, std::pair<System, Places>> const systems{
      {"cartesian", {System::x_y_z, {{"x", 0}, {"y", 1}, {"z", 2}}}},
      {"cylindrical", cylindrical},
      {"polar", cylindrical},
      {"spherical", {System::r_theta_phi, {{"r", 0}, {"theta", 1}, {"phi", 2}}}},
      {"geographic", geographic},
      {"internal_geographic", geographic}};
  stored_grid.system_name = description.system;
  auto const found = systems.find(description.system);
  stored_grid.system = found == systems.end() ? System::unknown : found->second.first;
  AxisOrder order{0, 1, 2};
  std::vector<std::string> labels;
  for (RefinedAxis const& axis : description.axes) labels.push_back(axis.label);
  if (found == systems.end() || joined(labels, "").empty()) return order;

  Places const& places = found->second.second;
  std::set<std::size_t> taken;
  for (std::size_t a = 0; a < 3; ++a) {
    auto const place = places.find(labels[a]);
    if (place == places.end() || !taken.insert(place->second).second)
      refuse("the axes of a ", description.system, " grid cannot be ", listing(labels));
    order[place->second] = a;
  }
  return order;
}

/// A position, counted in cells of the root grid.
double in_root_cells(RefinedAxis const& axis, double position) {
  std::vector<double> const& nodes = axis.nodes;
  if (nodes.empty()) return (position - axis.origin) / axis.spacing;
  bool const rises = nodes.front() < nodes.back();
  auto const upper = std::partition_point(nodes.begin() + 1, nodes.end() - 1,
                                          [&](double node) { return (node < position) == rises; });
  return static_cast<double>(upper - nodes.begin()) - (*upper - position) / (*upper - upper[-1]);
}

/// Whether the boxes are not refined along an axis, which is one cell thick.
template <class Box>
bool is_flat(std::vector<Box> const& boxes, RefinedAxis const& axis, std::size_t a) {
  return axis.cells == 1 &&
         std::all_of(boxes.begin(), boxes.end(), [a](Box const& box) { return box.cells[a] == 1; });
}

/// Sets the place of each box along one axis, and how many times it splits the root grid's cells.
void place_along(GridDescription const& description, std::size_t given, std::size_t a,
                 std::vector<RefinedBox>& boxes, std::vector<Triple>& splits) {
  RefinedAxis const& axis = description.axes[given];
  if (is_flat(description.boxes, axis, given) && is_flat(description.edge_boxes, axis, given)) return;
  for (std::size_t n = 0; n < description.boxes.size(); ++n) {
    RefinedBox const& box = description.boxes[n];
    boxes[n].lower[a] = box.lower[given];
    boxes[n].cells[a] = box.cells[given];
    splits[n][a] = whole_number(std::pow(description.ratio, box.level), "a box's refinement");
  }
  for (std::size_t n = 0; n < description.edge_boxes.size(); ++n) {
    EdgeBox const& box = description.edge_boxes[n];
    double const lower = in_root_cells(axis, box.lower[given]);
    double const upper = in_root_cells(axis, box.upper[given]);
    auto const cells = static_cast<double>(box.cells[given]);
    // Edges that were stored as floats do not give a deep level's split exactly, but they do give its power.
    double const estimate = cells / (upper - lower);
    double const power_of_two = std::exp2(std::round(std::log2(estimate)));
    double const split = std::abs(estimate / power_of_two - 1) < 1e-2 ? power_of_two : std::round(estimate);
    double const first = std::round(lower * split);
    constexpr double rounding = 0.2;
    if (!(split >= 1 && std::abs(lower * split - first) < rounding &&
          std::abs(upper * split - first - cells) < rounding)) {
      refuse("the cells of box ", n, " do not divide those of the root grid evenly along axis ", given);
    }
    boxes[n].lower[a] = whole_number(first, "a box's first cell");
    boxes[n].cells[a] = box.cells[given];
    splits[n][a] = whole_number(split, "a box's refinement");
  }
}

PlacedGrid place_described(GridDescription const& description, ReadOptions const& options) {
  if (!description.boxes.empty() && !description.edge_boxes.empty())
    refuse("it must have boxes or edge_boxes, and not both");
  if (description.ratio < 2) refuse("its ratio must be 2 or more");
  StoredGrid stored_grid;
  stored_grid.states_periodicity = true;
  AxisOrder const order = choose_system(description, stored_grid);
  stored_grid.boxes.resize(description.boxes.size() + description.edge_boxes.size());
  std::vector<Triple> splits(stored_grid.boxes.size(), Triple{1, 1, 1});
  for (std::size_t a = 0; a < 3; ++a) {
    RefinedAxis const& axis = stored_grid.axes[a] = description.axes[order[a]];
    if (axis.cells < 1 ||
        !(axis.nodes.empty() || axis.nodes.size() - 1 == static_cast<std::size_t>(axis.cells)))
      refuse("axis ", order[a], " must have cells, and either no nodes or one more than those");
    place_along(description, order[a], a, stored_grid.boxes, splits);
  }

  std::set<Triple> levels(splits.begin(), splits.end());
  levels.insert({1, 1, 1});
  stored_grid.refinements.assign(levels.begin(), levels.end());
  for (std::size_t n = 0; n < splits.size(); ++n)
    stored_grid.boxes[n].level = static_cast<int>(std::distance(levels.begin(), levels.find(splits[n])));
  PlacedGrid placed = place_grid(stored_grid, options);
  for (std::size_t& axis : placed.source_axes) axis = order[axis];
  return placed;
}

}  // namespace
}  // namespace reading

PlacedGrid place_grid(GridDescription const& description, ReadOptions const& options) try {
  return reading::place_described(description, options);
} catch (std::invalid_argument const& error) {
  reading::refuse("cannot place the grid: ", reading::reason_of(error));
}

}  // namespace isoblock::io
