#pragma once

// The module isoblock._core: the runtime and the engine, as they are. The package round it turns users'
// objects into these.

#include "../plan/step.hpp"

#include <isoblock/runtime.hpp>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

/// A column of numbers becomes an array that owns them, since a list of a million would be slow.
template <>
struct nanobind::detail::type_caster<isoblock::Table::Values> {
  NB_TYPE_CASTER(isoblock::Table::Values, const_name("typing.Any"))

  static handle from_cpp(Value values, rv_policy /*policy*/, cleanup_list* cleanup) noexcept {
    return std::visit([cleanup](auto& cells) { return from_cells(std::move(cells), cleanup); }, values);
  }

 private:
  static handle from_cells(std::vector<std::string> const& texts, cleanup_list* cleanup) {
    return make_caster<std::vector<std::string>>::from_cpp(texts, rv_policy::copy, cleanup);
  }

  template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
  static handle from_cells(std::vector<Number> numbers, cleanup_list* cleanup) {
    auto* const held = new std::vector<Number>(std::move(numbers));
    capsule const owner(held,
                        [](void* column) noexcept { delete static_cast<std::vector<Number>*>(column); });
    using Array = ndarray<numpy, Number>;
    return make_caster<Array>::from_cpp(Array(held->data(), {held->size()}, owner), rv_policy::reference,
                                        cleanup);
  }
};

namespace isoblock::python {

namespace nb = nanobind;

/// While a call runs, Python's other threads go on. Calls take turns, as they share extractors and instances.
class Turn {
 public:
  /// Ctrl-C ends the wait.
  Turn();
  Turn(Turn const&) = delete;
  Turn& operator=(Turn const&) = delete;
  ~Turn();

 private:
  PyThreadState* thread_;
};
using InTurn = nb::call_guard<Turn>;

/// Whether some thread has the turn.
bool is_busy();
/// Keeps the object until that call ends. It needs the GIL.
void retire(std::shared_ptr<void> object);

/// Binds a class that holds Kokkos' memory, freeing which would wait for another thread's kernel.
template <class T>
nb::class_<T> class_with_memory(nb::module_& module, char const* name) {
  nb::class_<T> bound(module, name);
  auto* const type = reinterpret_cast<PyTypeObject*>(bound.ptr());
  static destructor const usual = type->tp_dealloc;
  type->tp_dealloc = [](PyObject* self) {
    if (is_busy() && nb::inst_ready(self)) retire(std::make_shared<T>(std::move(*nb::inst_ptr<T>(self))));
    usual(self);
  };
  return bound;
}

/// Starts Kokkos if need be, since a mesh may have come from another process.
struct Running {
  Running();
};
using OnMesh = nb::call_guard<Turn, Running>;

/// A field, with the arrays that it reads.
struct HeldField {
  runtime::Field field;
  std::vector<nb::ndarray<nb::ro>> arrays;
};

/// The count, the origin, the spacing, and perhaps the positions.
using AxisTuple = std::tuple<std::int64_t, double, double, std::vector<double>>;
/// The lower corner, the cells and the level.
using BlockTuple = std::tuple<runtime::Index, runtime::Index, int>;
using Columns = std::vector<std::tuple<std::string, std::string, Table::Values>>;

/// The name, NumPy's type and the values of each.
Columns columns_of(Table const& table);

/// Checks and runs a step by itself, given a field for each of its expressions. It is collective.
plan::Outcome run_alone(plan::Step& step, runtime::Domain const& domain, plan::Description const& about,
                        std::vector<HeldField const*> const& fields, plan::Ranks const& ranks);

void bind_session(nb::module_& module);
void bind_arrays(nb::module_& module);
void bind_ranks(nb::module_& module);
void bind_domains(nb::module_& module);
void bind_formulas(nb::module_& module);
void bind_sources(nb::module_& module);
void bind_meshes(nb::module_& module);
void bind_plans(nb::module_& module);
void bind_bodies(nb::module_& module);

}  // namespace isoblock::python
