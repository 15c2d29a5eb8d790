// Formulas, and their fields.

#include "../plan/derived_fields.hpp"
#include "bindings.hpp"

#include <isoblock/runtime/derived.hpp>

namespace isoblock::python {
namespace {

HeldField field_of(Formula const& formula, std::vector<HeldField const*> const& inputs, io::Number real) {
  HeldField held;
  std::vector<runtime::Field> stored;
  for (HeldField const* const input : inputs) {
    stored.push_back(input->field);
    held.arrays.insert(held.arrays.end(), input->arrays.begin(), input->arrays.end());
  }
  held.field = runtime::formula_field(formula, std::move(stored), real);
  return held;
}

}  // namespace

void bind_formulas(nb::module_& module) {
  nb::class_<Formula>(module, "Formula")
      .def(nb::init<std::string const&, std::map<std::string, double> const&,
                    std::vector<std::string> const&>())
      .def_prop_ro("text", &Formula::text)
      .def_prop_ro("fields", &Formula::fields)
      .def_prop_ro("parameters", &Formula::parameters)
      .def("with_values",
           [](Formula copy, std::map<std::string, double> const& values) {
             for (auto const& [name, value] : values) copy.set(name, value);
             return copy;
           })
      .def("require_derivatives_fit", plan::require_derivatives_fit)
      .def("field", field_of);
  module.def("axes_named", runtime::axes_named);
  module.def("staggered", [](HeldField copy, std::array<bool, 3> const& axes) {
    copy.field.staggered = axes;
    return copy;
  });
}

}  // namespace isoblock::python
