// One census by itself, and what it can tell afterwards.

#include "../plan/steps/bodies.hpp"
#include "../plan/sources/box_grid.hpp"
#include "bindings.hpp"

#include <isoblock/plan/analysis.hpp>

namespace isoblock::python {
namespace {

/// An array of `count` rows in the memory of another space. It is copied only if it is not there yet.
runtime::Array moved_array(runtime::Array const& array, std::int64_t count, runtime::Execution const& from,
                           runtime::Execution const& to) {
  runtime::Mesh carrier;
  carrier.exec = from;
  carrier.levels = {{0, count, 0}};
  carrier.attributes = {{"", array}};
  return runtime::moved_to(to, carrier).attributes.front().values;
}

class LoneCensus {
 public:
  /// `toml` has the options of a `[[bodies]]`, whose fields all differ in their names.
  LoneCensus(std::string const& toml, bool keeps_bodies)
      : step_(std::make_shared<plan::BodiesStep>(
            plan::Settings(plan::parse_toml(toml), plan::bodies_kind().options), plan::Client::simulation)) {
    if (keeps_bodies) step_->keep_bodies();
  }

  /// Gives the bodies and the rest.
  auto take(runtime::Domain const& domain, plan::Description about,
            std::map<std::string, HeldField const*> const& named, plan::Ranks const& ranks) {
    std::vector<HeldField const*> fields;
    for (plan::Expression const& expression : step_->expressions) fields.push_back(named.at(expression.text));
    about.part_count = 1;  // It was read whole.
    plan::Outcome const outcome = run_alone(*step_, domain, about, fields, ranks);
    return std::tuple(columns_of(outcome.table), columns_of(outcome.others.at("rest")));
  }

  /// For the grid or for each block, a packed array with x fastest, and its extents.
  [[nodiscard]] auto labels(runtime::Domain const& domain, bool on_gpu) const {
    runtime::BodyLabels const found = step_->labels(domain);
    std::vector<std::tuple<runtime::Array, runtime::Index>> arrays;
    for (runtime::Samples const& samples : found.field.arrays) {
      runtime::Array const array{found.field.type, 1, {found.owner, const_cast<void*>(samples.data)}};
      runtime::Index const& extents = samples.extents;
      std::int64_t const count = extents[0] * extents[1] * (domain.dimension() == 3 ? extents[2] : 1);
      arrays.emplace_back(
          on_gpu ? array : moved_array(array, count, domain.execution(), {runtime::Space::host}), extents);
    }
    return arrays;
  }

  [[nodiscard]] runtime::Mesh onto(runtime::Mesh const& mesh, runtime::Domain const& domain,
                                   std::vector<std::string> const& names) const {
    runtime::Mesh beside_census = runtime::moved_to(domain.execution(), mesh);
    step_->add_arrays(beside_census, domain, names);
    return runtime::moved_to(mesh.exec, beside_census);
  }

 private:
  std::shared_ptr<plan::BodiesStep> step_;
};

}  // namespace

void bind_bodies(nb::module_& module) {
  class_with_memory<LoneCensus>(module, "Census")
      .def(nb::init<std::string const&, bool>())
      .def("take", &LoneCensus::take, InTurn())
      .def("labels", &LoneCensus::labels, InTurn())
      .def("onto", &LoneCensus::onto, InTurn());
  module.def(
      "publish_cells",
      [](Analysis& analysis, runtime::Domain const& cells, plan::Description const& about) {
        analysis.publish_cells(cells, about.is_axisymmetric);
      },
      InTurn());
  module.def("with_faces", [](plan::BoxGrid const& grid) {
    return grid.has_faces() ? std::optional(grid.with_faces()) : std::nullopt;
  });
}

}  // namespace isoblock::python
