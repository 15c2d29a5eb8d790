// The engine's agreement of ranks, for work that is done in Python.

#include "bindings.hpp"

#include <system_error>

namespace isoblock::python {
namespace {

/// What the other ranks get of an exception.
std::exception_ptr as_standard(nb::python_error const& error) {
  std::string const message = nb::str(error.value()).c_str();
  if (error.matches(PyExc_TypeError) || error.matches(PyExc_ValueError))
    return std::make_exception_ptr(std::invalid_argument(message));
  if (error.matches(PyExc_MemoryError)) return std::make_exception_ptr(std::bad_alloc());
  return std::make_exception_ptr(std::runtime_error(message));
}

nb::object run_together(plan::Ranks const& ranks, nb::callable const& work) {
  std::exception_ptr own, standard;
  int error_number = 0;
  nb::object result;
  try {
    result = work();
  } catch (nb::python_error const& error) {
    own = std::current_exception();
    standard = as_standard(error);
    if (error.matches(PyExc_OSError)) nb::try_cast(error.value().attr("errno"), error_number);
  }
  try {
    Turn const turn;
    ranks.together([&] {
      if (standard) std::rethrow_exception(standard);
    });
  } catch (std::exception const& error) {
    error_number = static_cast<int>(ranks.greatest(error_number));
    if (!own && error_number > 0)
      throw std::system_error(error_number, std::generic_category(), error.what());
    if (!own) throw;
  }
  if (own) std::rethrow_exception(own);
  return result;
}

/// A rank without blocks must still exchange halos of the others' types. The ranks' names must be the same.
void agree_on_types(plan::Ranks const& ranks, std::map<std::string, HeldField*> const& named) {
  std::vector<runtime::Field*> stored;
  std::vector<std::string> names;
  for (auto const& [name, held] : named) {
    runtime::Field& field = held->field;
    names.push_back(plan::text('\'', name, '\'', field.formula ? " = " + field.formula->text() : ""));
    if (!field.formula) {
      stored.push_back(&field);
      continue;
    }
    auto const inputs = std::make_shared<std::vector<runtime::Field>>(*field.inputs);
    field.inputs = inputs;
    for (runtime::Field& input : *inputs) stored.push_back(&input);
  }
  ranks.require_same({{"the fields", plan::printable(plan::joined(names, ", "))},
                      {"the number of stored fields", plan::text(stored.size())}});
  for (runtime::Field* const field : stored) {
    auto const own = field->arrays.empty() ? -1 : static_cast<std::int64_t>(field->type);
    if (std::int64_t const type = ranks.greatest(own); own < 0 && type >= 0)
      field->type = static_cast<io::Number>(type);
  }
  std::vector<int> types;
  for (runtime::Field const* const field : stored) types.push_back(static_cast<int>(field->type));
  ranks.require_same({{"the types of the arrays", plan::joined(types, ",")}});
}

}  // namespace

void bind_ranks(nb::module_& module) {
  nb::class_<plan::Ranks>(module, "Ranks")
      .def(nb::init<>())
      .def_prop_ro("is_first", &plan::Ranks::is_first)
      .def_prop_ro("size", &plan::Ranks::size)
      .def("count_on_this_machine", &plan::Ranks::count_on_this_machine, InTurn())
      .def("together", run_together,
           nb::sig("def together(self, work: collections.abc.Callable[[], object], /) -> typing.Any"))
      .def("agree_on_types", agree_on_types, InTurn());
  module.def(
      "ranks_of", [](int handle) { return plan::Ranks(runtime::Communicator{handle}); }, InTurn());
}

}  // namespace isoblock::python
