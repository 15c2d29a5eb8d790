// What a grid and a reader say about a field, for reports, pictures and the choice of precision.

#include "../steps/precision.hpp"
#include "stored_fields.hpp"

#include <cmath>
#include <set>

namespace isoblock::plan {
namespace {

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
  about.is_axisymmetric = grid.boxes().is_axisymmetric;
  runtime::Block nodes;
  for (std::size_t a = 0; a < grid.dimension(); ++a) nodes.cells[a] = about.axes[a].count;
  about.finest_cells = grid.is_curvilinear()
                           ? corner_cells(nodes, static_cast<int>(grid.dimension()),
                                          [&grid](runtime::Index const& index) { return grid.node(index); })
                           : about.axes;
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
