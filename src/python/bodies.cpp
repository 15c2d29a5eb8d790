// One census by itself, and what it can tell afterwards.

#include "../plan/steps/bodies.hpp"
#include "../plan/sources/box_grid.hpp"
#include "bindings.hpp"

#include <isoblock/plan/analysis.hpp>

namespace isoblock::python {
namespace {

/// A column of numbers as an array that owns them, since a list of a million would be slow.
nb::object array_of(Table::Values values) {
  auto* const held = new Table::Values(std::move(values));
  nb::capsule const owner(held, [](void* column) noexcept { delete static_cast<Table::Values*>(column); });
  auto const cast = [&owner](auto& numbers) {
    using Number = typename std::decay_t<decltype(numbers)>::value_type;
    return nb::cast(nb::ndarray<nb::numpy, Number>(numbers.data(), {numbers.size()}, owner));
  };
  return held->index() == 0 ? cast(std::get<0>(*held)) : cast(std::get<1>(*held));
}

class LoneCensus {
 public:
  /// `toml` has the options of a `[[bodies]]`, whose fields all differ in their names.
  LoneCensus(std::string const& toml, bool keeps_bodies)
      : step_(std::make_shared<plan::BodiesStep>(
            plan::Settings(plan::parse_toml(toml), plan::bodies_kind().options), plan::Client::simulation)) {
    if (keeps_bodies) step_->keep_bodies();
  }

  /// Gives the rest.
  Columns take(runtime::Domain const& domain, plan::Description about,
               std::map<std::string, HeldField const*> const& named, plan::Ranks const& ranks) {
    std::vector<HeldField const*> fields;
    for (plan::Expression const& expression : step_->expressions) fields.push_back(named.at(expression.text));
    about.part_count = 1;  // It was read whole.
    plan::Outcome outcome = run_alone(*step_, domain, about, fields, ranks);
    table_ = std::move(outcome.table);
    return columns_of(outcome.others.at("rest"));
  }

  /// It hands the columns over.
  nb::dict columns() {
    nb::dict arrays;
    for (auto& [name, values] : table_.columns) arrays[name.c_str()] = array_of(std::move(values));
    table_ = {};
    return arrays;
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
          on_gpu ? array : plan::moved_array(array, count, domain.execution(), {runtime::Space::host}),
          extents);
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
  Table table_;
};

}  // namespace

void bind_bodies(nb::module_& module) {
  class_with_memory<LoneCensus>(module, "Census")
      .def(nb::init<std::string const&, bool>())
      .def("take", &LoneCensus::take, InTurn())
      .def("columns", &LoneCensus::columns)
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
