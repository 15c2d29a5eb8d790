#include "grid.hpp"

#include "../axes.hpp"

#include <algorithm>
#include <cmath>

namespace isoblock::io::reading {
namespace {

constexpr double quarter_turn = 1.57079632679489661923;
constexpr double float_error = 1e-5;

std::vector<std::size_t> thick_axes(StoredGrid const& stored_grid) {
  std::vector<std::size_t> axes;
  for (std::size_t a = 0; a < 3; ++a) {
    if (stored_grid.axes[a].cells * stored_grid.refinements.back()[a] > 1) axes.push_back(a);
  }
  if (axes.empty()) refuse("its grid has a single cell, and a field needs two or more");
  return axes;
}

/// The exponent of each factor, or nothing if one is no power of `ratio` or no greater than the last.
std::optional<std::vector<int>> exponents(std::vector<std::int64_t> const& factors, int ratio) {
  std::vector<int> found;
  for (std::int64_t factor : factors) {
    int exponent = 0;
    for (; factor % ratio == 0; factor /= ratio) ++exponent;
    if (factor != 1 || (!found.empty() && exponent <= found.back())) return std::nullopt;
    found.push_back(exponent);
  }
  return found;
}

/// Finds the greatest ratio of which every level's refinement is a power.
void number_levels(StoredGrid const& stored_grid, std::vector<std::size_t> const& axes, RefinedGrid& grid) {
  std::vector<std::int64_t> factors;
  for (Triple const& refinement : stored_grid.refinements) {
    for (std::size_t const a : axes) {
      if (refinement[a] == refinement[axes[0]]) continue;
      refuse("level ", factors.size(), " is refined ", refinement[axes[0]], " times along one axis and ",
             refinement[a],
             " times along another; only levels that refine all axes alike can be joined, and option "
             "max_level = ",
             factors.size() - 1, " reads those before it");
    }
    factors.push_back(refinement[axes[0]]);
  }
  constexpr std::int64_t max_ratio = 1024;
  for (auto ratio = static_cast<int>(std::clamp<std::int64_t>(factors.back(), 2, max_ratio)); ratio >= 2;
       --ratio) {
    if (auto levels = exponents(factors, ratio)) {
      grid.ratio = ratio;
      grid.levels = std::move(*levels);
      return;
    }
  }
  refuse("its levels are ", joined(factors, ", "),
         " times as fine as the root grid, and only powers of one ratio can be joined, as when levels refine "
         "by 2 and then 4; option max_level leaves out the finer ones");
}

void label_axes(std::array<RefinedAxis, 3>& axes, System system) {
  // In the order of System.
  constexpr std::array<std::array<char const*, 3>, 5> labels{
      {{"x", "y", "z"}, {"r", "phi", "z"}, {"r", "z", "phi"}, {"r", "theta", "phi"}, {"x1", "x2", "x3"}}};
  for (std::size_t a = 0; a < 3; ++a) axes[a].label = labels[static_cast<std::size_t>(system)][a];
}

/// A full turn wraps round whatever its source says, and a radius or an angle from the pole never does.
void settle_periodicity(RefinedAxis& axis) {
  double const turns = std::abs(axis.node(axis.cells) - axis.node(0)) / (4 * quarter_turn);
  if (axis.label == "phi" && std::abs(turns - 1) < float_error) axis.periodic = true;
  if (axis.label == "r" || axis.label == "theta") axis.periodic = false;
}

bool touches_equator(RefinedAxis const& theta) {
  return theta.node(0) < quarter_turn + float_error && theta.node(1) > quarter_turn - float_error;
}

/// Chooses the map, and brings the axes into the order and the form that it takes.
void apply_system(StoredGrid const& stored_grid, std::array<RefinedAxis, 3>& axes, PlacedGrid& placed) {
  RefinedGrid& grid = placed.grid;
  std::vector<std::string> labels;
  for (std::size_t const a : placed.source_axes) labels.push_back(axes[a].label);
  std::string const kept = joined(labels, ", ");
  grid.coordinates = text(stored_grid.system_name, " (", kept, ")");
  auto const cannot = [&grid](std::string const& reason) {
    refuse("its coordinates are ", grid.coordinates, ", ", reason,
           "; option index_space takes its cells as even cubes");
  };
  if (!stored_grid.placement_problem.empty()) cannot(stored_grid.placement_problem);
  if (stored_grid.system == System::unknown) cannot("which it does not relate to space");
  if (stored_grid.system == System::x_y_z || labels.size() == 1) return;
  grid.is_axisymmetric = kept == "r, z" || kept == "r, theta";
  if (kept == "r, z") {
    grid.coordinates += ", as a plane through the axis";
  } else if (kept == "r, theta, phi") {
    grid.geometry = Geometry::spherical;
  } else if (kept == "r, theta") {
    // Measured from the equator, the angle is that of polar coordinates in a plane through the axis.
    RefinedAxis& theta = axes[1];
    theta.label = "pi/2 - theta";
    theta.origin = quarter_turn - theta.origin;
    theta.spacing = -theta.spacing;
    for (double& node : theta.nodes) node = quarter_turn - node;
    grid.geometry = Geometry::cylindrical;
    grid.coordinates += ", as a plane through the axis, which is y";
  } else if (labels[0] != "r" || (stored_grid.system == System::r_theta_phi && !touches_equator(axes[1]))) {
    cannot("on a surface that is not flat");
  } else {
    if (kept == "r, z, phi") std::swap(placed.source_axes[1], placed.source_axes[2]);
    grid.geometry = Geometry::cylindrical;
  }
}

void apply_options(ReadOptions const& options, RefinedGrid& grid) {
  check_placement(options, grid.axes.size());
  if (grid.geometry != Geometry::cartesian && !(options.origin.empty() && options.spacing.empty()))
    refuse("its coordinates are ", grid.coordinates,
           ", so option origin and option spacing need option index_space");
  for (std::size_t a = 0; a < grid.axes.size(); ++a) {
    RefinedAxis& axis = grid.axes[a];
    auto const space_evenly = [&axis](double first_centre, double spacing) {
      axis.nodes.clear();
      axis.origin = first_centre - spacing / 2;
      axis.spacing = spacing;
    };
    auto const first_centre = [&axis] { return (axis.node(0) + axis.node(1)) / 2; };
    if (options.index_space) space_evenly(0, 1);
    if (!options.spacing.empty()) space_evenly(first_centre(), options.spacing[a]);
    if (options.origin.empty()) continue;
    double const shift = options.origin[a] - first_centre();
    axis.origin += shift;
    for (double& node : axis.nodes) node += shift;
  }
}

void check_nodes(RefinedAxis const& axis) {
  double const length = axis.node(axis.cells) - axis.node(0);
  bool valid = std::isfinite(length) && length != 0;
  for (std::size_t n = 1; n < axis.nodes.size(); ++n)
    valid = valid && (axis.nodes[n] - axis.nodes[n - 1]) / length > 0;
  if (!valid) {
    refuse("the nodes of its axis ", axis.label,
           " must be finite and strictly increasing or decreasing; option index_space ignores a file's "
           "coordinates");
  }
}

/// Leaves fill the domain together, and where levels overlap, the coarsest fills it alone.
bool has_gaps(StoredGrid const& stored_grid) {
  long double filled = 0;
  for (RefinedBox const& box : stored_grid.boxes) {
    long double share = 1;
    for (std::size_t a = 0; a < 3; ++a)
      share *= static_cast<long double>(box.cells[a]) / stored_grid.axes[a].cells /
               stored_grid.refinements[box.level][a];
    filled += share;
  }
  return filled < 1 - 1e-9L;
}

}  // namespace

void check_boxes(StoredGrid const& stored_grid) {
  if (stored_grid.boxes.empty()) refuse("it holds no box of cells");
  for (Triple const& refinement : stored_grid.refinements) {
    for (std::size_t a = 0; a < 3; ++a) {
      std::int64_t const root = stored_grid.axes[a].cells;
      if (root < 1 || refinement[a] < 1 || refinement[a] > max_cells / root)
        refuse_damaged("its root grid has ", root, " cells along an axis, each split into ", refinement[a]);
    }
  }
  for (std::size_t n = 0; n < stored_grid.boxes.size(); ++n) {
    RefinedBox const& box = stored_grid.boxes[n];
    for (std::size_t a = 0; a < 3; ++a) {
      std::int64_t const end = stored_grid.axes[a].cells * stored_grid.refinements.at(box.level)[a];
      if (box.lower[a] < 0 || box.cells[a] < 1 || box.cells[a] > end - box.lower[a])
        refuse_damaged("box ", n, ", on level ", box.level, ", does not lie within the domain");
    }
  }
}

void drop_levels_above(int max_level, StoredGrid& stored_grid) {
  if (max_level < 0) refuse("option max_level must be 0 or more");
  auto const levels = static_cast<std::size_t>(max_level) + 1;
  if (levels >= stored_grid.refinements.size()) return;
  if (!stored_grid.levels_overlap) {
    refuse(
        "it has no values under its finer blocks, so option max_level would leave holes; its finest level "
        "is ",
        stored_grid.refinements.size() - 1);
  }
  stored_grid.refinements.resize(levels);
  while (stored_grid.boxes.back().level > max_level) stored_grid.boxes.pop_back();
}

PlacedGrid place_grid(StoredGrid const& stored_grid, ReadOptions const& options) {
  check_boxes(stored_grid);
  PlacedGrid placed{{}, thick_axes(stored_grid), has_gaps(stored_grid)};
  if (placed.has_gaps && stored_grid.must_fill_domain)
    refuse_damaged("its ", stored_grid.boxes.size(), " blocks cover only part of its domain");
  RefinedGrid& grid = placed.grid;
  grid.states_periodicity = stored_grid.states_periodicity;
  grid.time = stored_grid.time;
  number_levels(stored_grid, placed.source_axes, grid);

  std::array<RefinedAxis, 3> axes = stored_grid.axes;
  label_axes(axes, stored_grid.system);
  for (RefinedAxis& axis : axes) settle_periodicity(axis);
  if (options.index_space) {
    grid.coordinates = "index";
  } else {
    apply_system(stored_grid, axes, placed);
  }
  for (std::size_t const a : placed.source_axes) grid.axes.push_back(std::move(axes[a]));
  apply_options(options, grid);
  for (RefinedAxis const& axis : grid.axes) check_nodes(axis);

  for (RefinedBox const& stored : stored_grid.boxes) {
    RefinedBox& box = grid.boxes.emplace_back();
    box.level = grid.levels[stored.level];
    for (std::size_t a = 0; a < grid.axes.size(); ++a) {
      box.lower[a] = stored.lower[placed.source_axes[a]];
      box.cells[a] = stored.cells[placed.source_axes[a]];
    }
  }
  return placed;
}

}  // namespace isoblock::io::reading
