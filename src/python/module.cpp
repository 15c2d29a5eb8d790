// The module, and the calls of an extractor.

#include "bindings.hpp"

#include <isoblock/version.hpp>

#include <system_error>

namespace isoblock::python {
namespace {

void bind_choices(nb::module_& module) {
  nb::enum_<Inside>(module, "Inside").value("below", Inside::below).value("above", Inside::above);
  nb::enum_<Centring>(module, "Centring").value("cell", Centring::cell).value("node", Centring::node);
  nb::enum_<Seams>(module, "Seams").value("open", Seams::open).value("stitched", Seams::stitched);
  nb::enum_<Boundary>(module, "Boundary")
      .value("open", Boundary::open)
      .value("to_wall", Boundary::to_wall)
      .value("closed", Boundary::closed)
      .value("periodic", Boundary::periodic);
  nb::enum_<runtime::Map>(module, "Map")
      .value("none", runtime::Map::none)
      .value("cylindrical", runtime::Map::cylindrical)
      .value("spherical", runtime::Map::spherical);
}

runtime::Mesh extract_mesh(runtime::Extractor& extractor, runtime::Domain const& domain,
                           HeldField const& field, std::vector<double> const& levels, Inside inside,
                           io::Number real, bool normals, bool edges, bool cells,
                           std::vector<std::tuple<std::string, HeldField const*>> const& others) {
  std::vector<runtime::Carried> carried;
  for (auto const& [name, other] : others) carried.push_back({name, other->field});
  return extractor.extract(domain, field.field, levels, {{inside, edges, cells}, real, normals}, carried);
}

/// Python makes the subclass that the number stands for, such as `FileNotFoundError`.
void raise_os_errors(std::exception_ptr const& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (std::system_error const& error) {
    PyErr_SetObject(PyExc_OSError, nb::make_tuple(error.code().value(), error.what()).ptr());
  }
}

}  // namespace
}  // namespace isoblock::python

NB_MODULE(_core, module) {
  using namespace isoblock::python;
  using isoblock::runtime::Extractor;
  // A mesh may outlive the interpreter in another library's array.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(raise_os_errors);
  module.attr("version") =
      nb::make_tuple(ISOBLOCK_VERSION_MAJOR, ISOBLOCK_VERSION_MINOR, ISOBLOCK_VERSION_PATCH);
  bind_choices(module);
  bind_session(module);
  bind_arrays(module);
  bind_ranks(module);
  bind_domains(module);
  bind_formulas(module);
  bind_sources(module);
  bind_meshes(module);
  bind_plans(module);
  bind_bodies(module);
  class_with_memory<Extractor>(module, "Extractor")
      .def(nb::init<>())
      .def("extract", extract_mesh, InTurn())
      .def("release", &Extractor::release, InTurn());
}
