#pragma once

// Formulas of position, and whatever else is not copied for the kernels of stored fields (`copier.hpp`). A
// stored field is read as the formula that only names it. The whole of such a field lies in the device's
// memory, and kernels call it out of line. So they are small, and one set of them serves every formula,
// precision and type of sample.

#include "large_integers.hpp"
#include "maps.hpp"
#include "readers.hpp"

#ifdef ISOBLOCK_HAS_MPI
#include <isoblock/mpi/detail/halo_field.hpp>
#endif

#include <cstring>
#include <deque>

namespace isoblock::runtime {

namespace formula = detail::formula;

/// The stored fields of a formula, on the host. Under MPI each is given its halos.
template <class Part>
struct Inputs {
  std::vector<Part> parts;

  template <class Change>
  [[nodiscard]] auto with_parts(Change const& change) const {
    Inputs<decltype(change(parts.front()))> changed;
    for (Part const& part : parts) changed.parts.push_back(change(part));
    return changed;
  }
};

template <class Reader>
Reader input_reader(Ready<Reader> const& part) {
  return part.reader;
}

#ifdef ISOBLOCK_HAS_MPI
/// To an `AnyLine`, a halo is only one more array, of doubles.
template <int Dim, class Reader>
struct HaloReader {
  detail::WithHalos<Dim, Reader> whole;

  [[nodiscard]] auto order() const { return whole.order(); }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION AnyLine line(detail::Site<Dim> const& site, int axis) const {
    if (site.block < whole.own_blocks) return whole.own.line(site, axis);
    detail::StridedLine<double> const halo = whole.in_halo(site, axis);
    return {{reinterpret_cast<char const*>(halo.first), halo.stride * std::int64_t{sizeof(double)}},
            io::Number::float64,
            Rounding::nearest};
  }
};

template <int Dim, class Reader>
HaloReader<Dim, Reader> input_reader(detail::WithHalos<Dim, Reader> const& part) {
  return {part};
}
#endif

/// One world coordinate of a curved domain's samples, as a reader and as its own line.
template <int Dim, class Geometry>
struct WorldCoordinate {
  CurvedGeometry<Dim, Geometry> const* geometry;
  int coordinate;
  detail::Site<Dim> site{};
  int axis = 0;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION WorldCoordinate line(detail::Site<Dim> const& from,
                                                                 int along) const {
    return {geometry, coordinate, from, along};
  }
};

template <int Dim, class Geometry, class Real, int N>
ISOBLOCK_OUT_OF_LINE void load_row(WorldCoordinate<Dim, Geometry> const& line, detail::Steps const& steps,
                                   formula::Row<Real, N>& row) {
  AnyMap<Dim> const& map = line.geometry->map;
  detail::Site<Dim> const& site = line.site;
  if (!map.has_nodes()) {
    ISOBLOCK_ROLLED
    for (int n = 0; n < N; ++n) {
      isoblock::Point<Dim> logical{};
      for (int a = 0; a < Dim; ++a)
        logical[a] = detail::wrapped_coordinate<double>(
            *line.geometry, a, site.global[a] + (a == line.axis ? steps(n) : 0), site.sheet);
      row.lanes[n] = static_cast<Real>(map.turned(map.map, logical)[line.coordinate]);
    }
    return;
  }
  auto const& nodes = map.nodes.coordinates[line.coordinate];
  // A sample on a wall repeats the last one, and so does its node.
  auto const offset = [&](int a, int step) {
    std::int64_t const index = detail::least(site.global[a] + step - map.first_node[a], nodes.extents[a] - 1);
    return detail::greatest<std::int64_t>(0, index) * nodes.strides[a];
  };
  double const* first = nodes.data;
  for (int a = 0; a < Dim; ++a) first += a == line.axis ? 0 : offset(a, 0);
  for (int n = 0; n < N; ++n) row.lanes[n] = static_cast<Real>(first[offset(line.axis, steps(n))]);
}

/// A formula's inputs on the device: its stored fields, and on a curved domain its coordinates.
template <int Dim, class Geometry, class Reader>
struct InputReaders {
  CurvedGeometry<Dim, Geometry> curved;
  int curved_axes;
  Kokkos::Array<Reader, formula::most_fields> readers{};
  int count = 0;

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each(Visit const& visit) const {
    ISOBLOCK_ROLLED
    for (int a = 0; Dim > 1 && a < curved_axes; ++a) visit(WorldCoordinate<Dim, Geometry>{&curved, a}, a);
    ISOBLOCK_ROLLED
    for (int n = 0; n < count; ++n) visit(readers[n], formula::first_field_slot + n);
  }
};

template <int Dim, class Evaluation>
struct ComputedReader {
  using value_type = double;
  using position_type = double;
  static constexpr int batch = detail::sizes::formula_batch;
  static constexpr bool is_computed = true;

  Evaluation const* evaluation;
  detail::Order<Dim> storage_order;
  bool is_of_position;
  bool is_in_float;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION detail::Order<Dim> order() const { return storage_order; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION detail::BatchedLine<Dim, ComputedReader> line(
      detail::Site<Dim> const& site, int axis) const {
    return {this, site, axis};
  }

  /// `site` is a copy: passing on an address within a line would give each thread a copy of the kernel's
  /// arguments.
  template <int Count>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<double, Count> samples(detail::Site<Dim> const site,
                                                                                 int axis,
                                                                                 detail::Steps steps) const {
    return is_in_float ? samples_in<float, Count>(evaluation, site, axis, steps)
                       : samples_in<double, Count>(evaluation, site, axis, steps);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool may_have_poles() const {
    return is_of_position && evaluation->program.may_have_poles;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double value(isoblock::Point<Dim> const& position) const {
    return is_in_float ? evaluation->template value<float>(position)
                       : evaluation->template value<double>(position);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION auto gradient(isoblock::Point<Dim> const& position) const {
    return is_in_float ? gradient_in<float>(evaluation, position) : gradient_in<double>(evaluation, position);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool may_cross(Box<Dim> const& box, double level) const {
    return is_in_float ? may_cross_in<float>(evaluation, box, level)
                       : may_cross_in<double>(evaluation, box, level);
  }

 private:
  // Each has its own slots, which so never take a GPU's private memory at the same time.

  template <class Real, int Count>
  ISOBLOCK_OUT_OF_LINE static Kokkos::Array<double, Count> samples_in(Evaluation const* of,
                                                                      detail::Site<Dim> const& site, int axis,
                                                                      detail::Steps steps) {
    auto const found = of->template samples<Real, Count>(site, axis, steps);
    Kokkos::Array<double, Count> wide{};
    for (int n = 0; n < Count; ++n) wide[n] = found[n];
    return wide;
  }
  template <class Real>
  ISOBLOCK_OUT_OF_LINE static isoblock::Point<Dim> gradient_in(Evaluation const* of,
                                                               isoblock::Point<Dim> position) {
    return of->template gradient<Real>(position);
  }
  template <class Real>
  ISOBLOCK_OUT_OF_LINE static bool may_cross_in(Evaluation const* of, Box<Dim> const& box, double level) {
    return of->template may_cross<Real>(box, level);
  }
};

/// Refuses a formula that does not suit its domain.
template <int Dim>
void require_formula_fits(Lattice<Dim> const& lattice, Field const& field) {
  require(field.inputs && field.inputs->size() == field.formula->fields().size(),
          "field must come from formula_field");
  formula::require_fits(*field.formula, lattice, field.type == io::Number::float32);
}

/// Makes a `ComputedReader` in two steps, between which halos can be fetched. It lasts until the next.
template <int Dim, class ExecutionSpace>
class Computer {
 public:
  explicit Computer(ExecutionSpace const& exec) : exec_(exec) {}

  /// `samples` is the grid or the blocks of `domain`.
  template <class SomeDomain>
  auto begin(Domain const& domain, SomeDomain const& samples, Field const& field, Rounding rounding) {
    Inputs<decltype(readers().template field<char>(field, samples, rounding))> inputs;
    std::vector<std::int64_t> const& batch = domain.description().batch;
    auto const add = [&](Field const& stored) {
      inputs.parts.push_back(
          readers(inputs.parts.size())
              .template field<char>(stored, samples, field.formula ? Rounding::nearest : rounding, batch));
    };
    is_in_float_ = field.formula && field.type == io::Number::float32;
    axes_ = 0;
    may_have_poles_ = field.formula && formula::Access::parsed(*field.formula).assembly.may_have_poles;
    curved_axes_ = 0;
    if (!field.formula) {
      instructions_ = {formula::Instruction::of(formula::Operation::load, formula::first_field_slot)};
      add(field);
      return inputs;
    }
    require_formula_fits(samples.lattice(), field);
    instructions_ = formula::bind(*field.formula);
    for (Field const& stored : *field.inputs) add(stored);
    refuse_large_integers(exec_, field, Dim, batch);
    if (is_curved(domain)) {
      map_ = AnyMap<Dim>::of(domain);
      curved_axes_ = field.formula->dimension();
    } else {
      axes_ = formula::Access::parsed(*field.formula).assembly.axes;
    }
    return inputs;
  }

  template <class SomeDomain, class Part>
  auto finish(SomeDomain const& samples, Inputs<Part> const& inputs) {
    auto const geometry = detail::DomainAccess<SomeDomain>::geometry(samples);
    using Geometry = std::decay_t<decltype(geometry)>;
    using Stored = InputReaders<Dim, Geometry, decltype(input_reader(inputs.parts.front()))>;
    using Evaluation = formula::Evaluation<Dim, Geometry, Stored>;
    std::size_t const program_bytes = instructions_.size() * sizeof(formula::Instruction);
    image_.resize(program_bytes + sizeof(Evaluation));
    char* const memory = memory_.take(space_of<ExecutionSpace>, image_.size());

    Evaluation evaluation{{reinterpret_cast<formula::Instruction const*>(memory),
                           static_cast<int>(instructions_.size()), axes_, may_have_poles_},
                          geometry,
                          {{geometry, map_}, curved_axes_}};
    // A position in the world must not be wrapped by the periods of a curved domain's own axes.
    if (curved_axes_ > 0) evaluation.geometry.lattice.periodic = {};
    Stored& stored = evaluation.stored;
    for (Part const& part : inputs.parts) stored.readers[stored.count++] = input_reader(part);
    // As Kokkos does with a kernel's argument: the bytes of a View serve a kernel while the View lives.
    std::memcpy(image_.data(), instructions_.data(), program_bytes);
    std::memcpy(image_.data() + program_bytes, static_cast<void const*>(&evaluation), sizeof evaluation);
    upload(exec_, memory, image_.data(), image_.size());
    return Ready<ComputedReader<Dim, Evaluation>>{
        {reinterpret_cast<Evaluation const*>(memory + program_bytes),
         stored.count > 0 ? stored.readers[0].order() : detail::Order<Dim>::fastest(0),
         stored.count + curved_axes_ == 0, is_in_float_}};
  }

  /// A field with kernels of its own needs neither step.
  template <class SomeDomain, class Native>
  static Native finish(SomeDomain const& /*unused*/, Native const& field) {
    return field;
  }

  /// Those of a formula's `n`th input. A stored field has the first.
  Readers<Dim, ExecutionSpace>& readers(std::size_t n = 0) {
    while (readers_.size() <= n) readers_.emplace_back(exec_);
    return readers_[n];
  }

 private:
  ExecutionSpace exec_;
  std::deque<Readers<Dim, ExecutionSpace>> readers_;
  std::vector<formula::Instruction> instructions_;
  std::uint8_t axes_ = 0;
  bool may_have_poles_ = false;
  AnyMap<Dim> map_;
  int curved_axes_ = 0;  ///< How many coordinates come through `map_`.
  bool is_in_float_ = false;
  std::vector<char> image_;
  KeptMemory memory_;
};

}  // namespace isoblock::runtime

namespace isoblock::detail {

template <int Dim, class Evaluation>
inline constexpr bool is_formula<runtime::ComputedReader<Dim, Evaluation>> = true;

template <class Part>
inline constexpr bool has_parts<runtime::Inputs<Part>> = true;

}  // namespace isoblock::detail
