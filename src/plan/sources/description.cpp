// What a grid and a reader say about a field, for reports, pictures and the choice of precision.

#include "stored_fields.hpp"

#include <cmath>
#include <set>

namespace isoblock::plan {
namespace {

/// An edge along each axis at the grid's first node and at its last, each as an axis of one cell: as long as
/// the edge, and as far out as its furthest coordinate.
std::vector<io::Axis> corner_cells(BoxGrid const& grid) {
  std::vector<io::Axis> cells;
  for (bool const at_end : {false, true}) {
    runtime::Index corner{};
    for (std::size_t a = 0; a < grid.dimension(); ++a) corner[a] = at_end ? grid.samples()[a].count - 1 : 0;
    runtime::Point const from = grid.node(corner);
    for (std::size_t a = 0; a < grid.dimension(); ++a) {
      runtime::Index beside = corner;
      beside[a] += at_end ? -1 : 1;
      runtime::Point const to = grid.node(beside);
      io::Axis& cell = cells.emplace_back();
      cell.count = 2;
      cell.origin = std::max({std::abs(from[0]), std::abs(from[1]), std::abs(from[2])});
      cell.spacing = std::hypot(to[0] - from[0], to[1] - from[1], to[2] - from[2]);
      // An edge at a pole has no length, and one on land may have no ends.
      if (!(cell.spacing > 0) || !std::isfinite(cell.spacing)) cell = {};
    }
  }
  return cells;
}

/// One spelling for each unit. Degrees east and north keep their proportions.
std::string unit_name(std::string const& units) {
  std::string const word = io::reading::lower_case(units);
  if (word.rfind("degree", 0) == 0) return "degrees";
  if (word.rfind("meter", 0) == 0 || word.rfind("metre", 0) == 0) return word.size() <= 6 ? "m" : units;
  return units;
}

}  // namespace

void describe(BoxGrid const& grid, Description& about) {
  about.axes = grid.samples();
  about.is_flat_array = !grid.storage_order().empty() && !grid.is_curvilinear() &&
                        grid.boxes().geometry == io::Geometry::cartesian;
  about.finest_cells = grid.is_curvilinear() ? corner_cells(grid) : about.axes;
  runtime::Index middle{};
  for (std::size_t a = 0; a < grid.dimension(); ++a) {
    middle[a] = about.axes[a].count / 2;
    about.middle[a] = about.axes[a].position(middle[a]);
  }
  if (grid.is_curvilinear()) about.middle = grid.node(middle);
  for (double& coordinate : about.middle) coordinate = std::isfinite(coordinate) ? coordinate : 0;
}

void describe(io::FieldReader const& field, Description& about) {
  about.remarks.include(field.warnings(), field.notes());
  std::set<std::string> units;
  for (std::size_t a = 0; a < field.axes().size(); ++a) {
    io::Axis const& axis = field.axes()[a];
    bool const has_nodes = !field.curvilinear().empty();
    io::NodeSource const source =
        has_nodes ? field.curvilinear()[a] : io::NodeSource{axis.source, axis.units};
    PictureScale& scale = about.axis_scales[a];
    scale = {axis.label.empty() ? std::string(1, "xyz"[a]) : axis.label,
             unit_name(source.units),
             {},
             axis.points_down};
    if (source.name != axis.source && source.name != "Direction")
      scale.name = printable(source.name.substr(source.name.rfind('/') + 1));
    // Positions with no stated unit may be in any, but indices are in none.
    if (!scale.units.empty() || source.name == "index") units.insert(scale.units);
  }
  about.length_unit = units.size() > 1 ? std::nullopt : std::optional(units.empty() ? "" : *units.begin());
}

}  // namespace isoblock::plan
