#pragma once

#include <isoblock/extract/extractor.hpp>

#include <array>
#include <limits>

namespace isoblock {

/// The numbers of one level set. In 2D `area` is a length and `volume` an area; in 1D, a count and a length.
template <int Dim, int Integrals = 0>
struct Measures {
  double area = 0;
  double volume = 0;                          ///< Of the inside region, within the cells that the domain has.
  Point<Dim> moment{};                        ///< The integral of position over that region.
  std::array<double, Integrals> integrals{};  ///< In the order asked for.

  /// Of the inside region; NaN where there is none.
  [[nodiscard]] Point<Dim> centroid() const {
    Point<Dim> centre{};
    for (int a = 0; a < Dim; ++a)
      centre[a] = volume > 0 ? moment[a] / volume : std::numeric_limits<double>::quiet_NaN();
    return centre;
  }
};

namespace detail {

template <class Field, bool IsFlux>
struct Integrand {
  Field field;

  template <class ExecutionSpace, class Domain>
  [[nodiscard]] auto evaluator(Domain const& domain) const {
    constexpr int Dim = DomainAccess<Domain>::dimension;
    auto const made = [&] {
      if constexpr (OfVertex<Dim>::value) {
        return PropertyEvaluator<Dim, Field>{field};
      } else {
        return FieldEvaluator<ReaderFor<ExecutionSpace, Field, Domain>>{
            reader_for<ExecutionSpace>(field, domain)};
      }
    }();
    using Value = typename decltype(made)::value_type;
    static_assert(IsFlux || std::is_arithmetic_v<Value>,
                  "isoblock: integral takes something that gives a number");
    static_assert(!IsFlux || (!std::is_arithmetic_v<Value> && Components<Value>::count == Dim),
                  "isoblock: flux takes something that gives a Kokkos::Array with a component for each axis");
    return made;
  }

  template <int Dim>
  using OfVertex = std::is_invocable<Field const&, Vertex<Dim> const&>;
};

/// A predicate for measuring, which also keeps what may add to the volume. One sample tells on which side a
/// rejected box lies. An outside box adds nothing, but an inside one must be read: it may hold missing data.
template <int Dim, class Reader, class Predicate>
struct CutOrInside {
  Predicate may_be_cut;
  GridLocator<Dim> locator;
  Reader reader;
  Index<Dim> start;
  Inside inside;

  KOKKOS_FORCEINLINE_FUNCTION bool operator()(Box<Dim> const& box, double level) const {
    Index<Dim> corner{};
    for (int a = 0; a < Dim; ++a) corner[a] = box.first[a] - start[a];
    double const sample = to_double(read(reader, locator.at_index(corner)));
    bool const is_outside = inside == Inside::below ? sample > level : sample < level;  // NaN is not.
    return !is_outside || may_be_cut(box, level);
  }
};

template <int Dim, class Reader, class Predicate>
bool prunes(CutOrInside<Dim, Reader, Predicate> const& predicate) {
  return prunes(predicate.may_be_cut);
}

template <class ExecutionSpace, class Domain, class Field, class Levels>
auto inputs_to_measure(Domain const& domain, Field const& field, Levels const& levels, Inside inside) {
  auto inputs = make_inputs<ExecutionSpace>(domain, field, levels, inside);
  using Given = decltype(inputs);
  if constexpr (Given::has_predicate) {
    using Widened = CutOrInside<Given::Dim, typename Given::Reader, decltype(inputs.predicate)>;
    Widened const predicate{inputs.predicate, inputs.sampled.locator, inputs.sampled.reader,
                            inputs.layout.start, inside};
    return Inputs<typename Given::sampled_type, Widened, decltype(inputs.mover), Given::most_levels>{
        inputs.sampled, predicate, inputs.mover, inputs.layout, inputs.levels, inside};
  } else {
    return inputs;
  }
}

/// The pipeline's goal for `measure`.
template <int Dim, class Evaluators, class Cells = AllCells>
struct MeasureGoal {
  static constexpr Result result = Result::measures;
  static constexpr int sums_per_tile = sums_in_a_row<Dim, Evaluators, Cells>;

  Evaluators evaluators;
  Cells cells{};

  template <class SomeWorkspace, class SomeInputs>
  [[nodiscard]] auto measurement(SomeWorkspace const& workspace, SomeInputs const& inputs,
                                 Round<Dim> const& round) const {
    return measurement_on(inputs.sampled, workspace, inputs, round);
  }

  /// `sampled` may have another map than the inputs' own.
  template <class Sampled, class SomeWorkspace, class SomeInputs>
  [[nodiscard]] Measurement<Sampled, Evaluators, SomeInputs::most_levels, Cells> measurement_on(
      Sampled const& sampled, SomeWorkspace const& workspace, SomeInputs const& inputs,
      Round<Dim> const& round) const {
    Kokkos::Array<double, SomeInputs::most_levels> levels{};
    for (int n = 0; n < round.level_count; ++n) levels[n] = inputs.levels[round.first_level_index + n];
    bool const mirrored = inputs.layout.footprint.mirrored;
    double const orientation = mirrored == inputs.layout.order.is_odd() ? 1 : -1;
    return {sampled,  evaluators,  workspace.tables.cases(), levels, cells,
            mirrored, orientation, workspace.schedule.sums};
  }
};

template <int Dim, class ExecutionSpace, class Domain, class Field, class... Integrands>
Measures<Dim, sizeof...(Integrands)> measure_in(Workspace<Dim, ExecutionSpace>& workspace,
                                                Domain const& domain, Field const& field, double level,
                                                Options const& options, Integrands const&... integrands) {
  Kokkos::Profiling::ScopedRegion const region("isoblock::measure");
  GuestScope const scope(workspace.exec());
  auto inputs = inputs_to_measure<ExecutionSpace>(domain, field, level, options.inside);
  auto const evaluators = list_evaluators(integrands.template evaluator<ExecutionSpace>(domain)...);
  run_passes(workspace, inputs, MeasureGoal<Dim, std::decay_t<decltype(evaluators)>>{evaluators});

  Measures<Dim, sizeof...(Integrands)> measures;
  if (workspace.schedule.rounds.empty()) return measures;
  double const* sum = workspace.total_sums();
  measures.area = *sum++;
  measures.volume = *sum++;
  for (int a = 0; a < Dim; ++a) measures.moment[a] = *sum++;
  for (double& integral : measures.integrals) integral = *sum++;
  return measures;
}

template <int Dim, class ExecutionSpace, class Domain, class Field, class... Fields, bool... IsFlux>
auto measure_in(Workspace<Dim, ExecutionSpace>& workspace, Domain const& domain, Field const& field,
                double level, Integrand<Fields, IsFlux> const&... integrands) {
  return measure_in(workspace, domain, field, level, Options{}, integrands...);
}

}  // namespace detail

/// Asks `measure` for an integral over the surface.
/// @param field A field of the domain, or a device callable of a `Vertex`, that gives a number.
template <class Field>
detail::Integrand<Field, false> integral(Field const& field) {
  return {field};
}

/// Asks `measure` for an outward flux through the surface.
/// @param field As for `integral`, but it gives a `Kokkos::Array` of world components.
template <class Field>
detail::Integrand<Field, true> flux(Field const& field) {
  return {field};
}

/// The `Measures` of the mesh that `extract` would give, without storing it. It waits for the extractor's
/// instance.
/// @param extractor Lends its scratch. Its last mesh is left alone.
/// @param domain A `Grid`, `Blocks` or a `Batch`.
/// @param field The samples on it: `samples`, `block_samples`, `analytic`, a device callable, and so on.
/// @param level The field's value on the surface.
/// @param extras `Options`, if any, and then any of `integral` and `flux`.
/// @throws std::invalid_argument if `level` is not finite, or a field does not fit the domain.
/// @throws CapacityError if the scratch or its limit is too small.
template <int Dim, class ExecutionSpace, class Real, class Int, class Domain, class Field, class... Extras>
auto measure(Extractor<Dim, ExecutionSpace, Real, Int>& extractor, Domain const& domain, Field const& field,
             double level, Extras const&... extras) {
  return detail::measure_in(detail::ExtractorAccess::workspace(extractor), domain, field, level, extras...);
}

/// The same, with scratch for this call only.
/// @param exec The instance that does the work.
/// @param domain,field,level,extras As above, with the same errors.
template <class ExecutionSpace, class Domain, class Field, class... Extras,
          std::enable_if_t<Kokkos::is_execution_space_v<ExecutionSpace>, int> = 0>
auto measure(ExecutionSpace const& exec, Domain const& domain, Field const& field, double level,
             Extras const&... extras) {
  auto extractor = detail::one_shot_extractor<float, std::int32_t, Domain>(exec);
  return measure(extractor, domain, field, level, extras...);
}

}  // namespace isoblock
