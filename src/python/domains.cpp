// Domains, and what the engine says about them.

#include "../plan/sources/published.hpp"
#include "../plan/sources/stored_fields.hpp"
#include "../plan/steps/precision.hpp"
#include "bindings.hpp"

namespace isoblock::python {
namespace {

using plan::BoxGrid;
using plan::Description;
using runtime::DomainDescription;
using LayoutTuple = std::tuple<Centring, int, std::array<Boundary, 3>, int, Seams>;

DomainDescription described(runtime::Execution const& exec, std::vector<AxisTuple> const& axes,
                            runtime::Map map, std::vector<BlockTuple> const& boxes,
                            std::optional<LayoutTuple> const& layout) {
  DomainDescription description{exec, {}};
  description.map = map;
  for (auto const& [count, origin, spacing, nodes] : axes)
    description.axes.push_back({count, origin, spacing, nodes});
  if (!layout) return description;
  auto const& [centring, valid_ghosts, boundaries, ratio, seams] = *layout;
  description.layout = {centring, valid_ghosts, boundaries, ratio, seams};
  description.blocks.emplace();
  for (auto const& [lower, cells, level] : boxes) description.blocks->push_back({lower, cells, level});
  return description;
}

/// What `described` needs for a domain that has no blocks, unless it is curvilinear.
auto outline_of(runtime::Domain const& domain) {
  DomainDescription const& given = domain.description();
  std::vector<AxisTuple> axes;
  for (auto const& [count, origin, spacing, nodes] : given.axes)
    axes.emplace_back(count, origin, spacing, nodes);
  auto const& [centring, valid_ghosts, boundaries, ratio, seams] = given.layout;
  std::tuple const outline(axes, given.map, LayoutTuple(centring, valid_ghosts, boundaries, ratio, seams));
  return domain.nodes() == nullptr ? std::optional(outline) : std::nullopt;
}

std::vector<io::Axis> sample_axes(std::vector<AxisTuple> const& given) {
  std::vector<io::Axis> axes(given.size());
  for (std::size_t a = 0; a < axes.size(); ++a)
    std::tie(axes[a].count, axes[a].origin, axes[a].spacing, axes[a].coordinates) = given[a];
  return axes;
}

std::vector<AxisTuple> axis_tuples(std::vector<io::Axis> const& axes) {
  std::vector<AxisTuple> tuples;
  for (io::Axis const& axis : axes)
    tuples.emplace_back(axis.count, axis.origin, axis.spacing, axis.coordinates);
  return tuples;
}

Description about_domain(runtime::Domain const& domain, plan::Ranks const& ranks) {
  int finest = 0;
  if (auto const& blocks = domain.description().blocks) {
    for (runtime::Block const& block : *blocks) finest = std::max(finest, block.level);
  }
  Description about = plan::describe(domain, static_cast<int>(ranks.greatest(finest)));
  about.is_spread = ranks.communicator().has_value();
  return about;
}

void bind_description(nb::module_& module) {
  nb::class_<Description>(module, "Description")
      .def_prop_ro("axes", [](Description const& about) { return axis_tuples(about.axes); })
      .def_prop_ro("finest_cells", [](Description const& about) { return axis_tuples(about.finest_cells); })
      .def_prop_ro("has_one_unit", [](Description const& about) { return about.length_unit.has_value(); })
      .def_ro("may_wrap", &Description::may_wrap)
      .def_prop_ro("remarks", [](Description const& about) { return about.remarks.lines; })
      .def("choose_precision", plan::choose_precision, nb::arg("asked").none());
}

void bind_box_grid(nb::module_& module) {
  nb::class_<BoxGrid>(module, "BoxGrid")
      .def("__init__",
           [](BoxGrid* grid, std::vector<AxisTuple> const& axes, std::vector<Boundary> const& boundaries) {
             new (grid) BoxGrid(sample_axes(axes), boundaries);
           })
      .def_prop_ro("is_periodic", &BoxGrid::is_periodic)
      .def_prop_ro("is_curvilinear", &BoxGrid::is_curvilinear)
      .def("about",
           [](BoxGrid const& grid) {
             Description about;
             plan::describe(grid, about);
             return about;
           })
      .def(
          "blocks",
          [](BoxGrid const& grid) {
            std::vector<std::tuple<std::size_t, BlockTuple>> blocks;
            for (auto const& [box, block] : grid.around(grid.whole(), false))
              blocks.emplace_back(box, BlockTuple(block.lower, block.cells, block.level));
            return blocks;
          },
          "In the domain's order, each with its place among the boxes that were given.")
      .def(
          "domain",
          [](BoxGrid const& grid, runtime::Execution const& exec) {
            return grid.domain(exec, grid.whole(), grid.around(grid.whole(), false));
          },
          InTurn());
}

void bind_batches(nb::module_& module) {
  module.def("problem_count", [](runtime::Mesh const& mesh) { return mesh.problem_count; });
  module.def("problem_offsets", [](runtime::Mesh const& mesh) { return mesh.problem_offsets; });
  module.def("problem_of", runtime::problem_of, OnMesh());
  module.def("first_roots", runtime::first_roots, OnMesh());
}

}  // namespace

void bind_domains(nb::module_& module) {
  bind_description(module);
  class_with_memory<runtime::Domain>(module, "Domain")
      .def("mapped", &runtime::Domain::mapped)
      .def("batch", &runtime::Domain::batch, InTurn())
      .def("outline", outline_of)
      .def("about", about_domain, InTurn())
      .def_prop_ro("needs_edge_ids", &runtime::Domain::needs_edge_ids);
  nb::class_<DomainDescription>(module, "DomainDescription")
      .def(
          "planned",
          [](DomainDescription const& description, plan::Ranks const& ranks) {
            return runtime::Domain::from(description, ranks.communicator());
          },
          InTurn());
  module.def("described", described, nb::arg("execution"), nb::arg("axes"), nb::arg("map"), nb::arg("boxes"),
             nb::arg("layout").none());
  module.def(
      "curvilinear_domain",
      [](runtime::Execution const& exec, HeldField const& nodes) {
        return runtime::Domain::curvilinear(exec, nodes.field);
      },
      InTurn());
  bind_box_grid(module);
  bind_batches(module);
}

}  // namespace isoblock::python
