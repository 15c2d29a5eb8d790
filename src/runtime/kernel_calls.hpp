#pragma once

// The members of `Kernels`. One kernel serves many calls:
//   - every kind of coordinates, through `AnyCoordinates`, and every map, through `AnyMap`;
//   - formulas, and every number type that has no kernels of its own, through `ComputedReader`;
//   - both precisions and all requests, through attributes that are turned on at run time;
//   - any number of interpolated fields, which a small kernel of their own reads afterwards;
//   - blocks with and without MPI.

#include "kernels.hpp"
#include "typed_mesh.hpp"

#include <isoblock/measure.hpp>

namespace isoblock::runtime {

template <int Dim>
struct ExactPosition {
  KOKKOS_FUNCTION isoblock::Point<Dim> operator()(Vertex<Dim> const& vertex) const { return vertex.position; }
};

template <int Dim>
using FlatGoal = detail::MeasureGoal<Dim, detail::EvaluatorList<>, detail::CellRange<Dim>>;

/// Measures through a map. The passes before the last keep the kernels that they have without one.
template <int Dim>
struct CurvedGoal : FlatGoal<Dim> {
  AnyMap<Dim> map;

  template <class Workspace, class SomeInputs>
  [[nodiscard]] auto measurement(Workspace const& workspace, SomeInputs const& inputs,
                                 detail::Round<Dim> const& round) const {
    using Flat = typename SomeInputs::sampled_type;
    using Curved =
        detail::SampledField<Dim, decltype(Flat::locator), CurvedGeometry<Dim, typename Flat::geometry_type>,
                             typename Flat::reader_type>;
    Flat const& flat = inputs.sampled;
    return this->measurement_on(Curved{flat.locator, {flat.geometry, map}, flat.reader}, workspace, inputs,
                                round);
  }
};

#ifdef ISOBLOCK_HAS_MPI
/// Blocks on one rank use the kernels of those on many.
template <int Dim, class Reader>
detail::WithHalos<Dim, Reader> with_no_halos(Ready<Reader> const& field) {
  return {field.reader, INT_MAX, nullptr, nullptr};
}

template <int Dim, class Part>
auto with_no_halos(Inputs<Part> const& inputs) {
  return inputs.with_parts([](Part const& part) { return with_no_halos<Dim>(part); });
}
#endif

/// Calls `work(domain, field)` with the core's types.
template <int Dim, class ExecutionSpace, bool OfBlocks, class Sample, class Work>
void with_field(Kernels<Dim, ExecutionSpace, OfBlocks, Sample> const& call, std::vector<double> const& levels,
                Options const& options, Work const& work) {
  Field const& field = call.field;
  auto& computer = call.memory.computer;
  Rounding const rounding = levels.empty() ? Rounding::nearest : rounding_for(options.inside);
  auto const& typed = Parts::of(call.domain, call.memory.exec, Dimension<Dim>());
  auto const finish = [&](auto const& samples, auto const& begun, auto const&... /*rest*/) {
    work(samples, computer.finish(samples, begun));
  };
  auto const begin = [&](auto const& samples, auto const& next) {
    if constexpr (std::is_same_v<Sample, Computed>) {
      next(computer.begin(call.domain, samples, field, rounding));
    } else {
      next(computer.readers().template field<Sample>(field, samples, rounding));
    }
  };
  if constexpr (!OfBlocks) {
    begin(typed.grid, [&](auto const& begun) { finish(typed.grid, begun); });
  } else {
#ifdef ISOBLOCK_HAS_MPI
    auto const with_halos = [&](auto const& begun) {
      if (!typed.spread) return finish(*typed.blocks, with_no_halos<Dim>(begun));
      detail::HaloAccess::run(call.memory.extractor, finish, false, *typed.spread, begun, levels,
                              isoblock::Options{options.inside}, normals(options.normals));
    };
    // A field that is refused on one rank must not leave the others waiting.
    together(call.domain, [&] { begin(*typed.blocks, with_halos); });
#else
    begin(*typed.blocks, [&](auto const& begun) { finish(*typed.blocks, begun); });
#endif
  }
}

template <int Dim, class ExecutionSpace, bool OfBlocks, class Sample>
Mesh Kernels<Dim, ExecutionSpace, OfBlocks, Sample>::extract(std::vector<double> const& levels,
                                                             Options const& options) const {
  using detail::OptionalAttribute;
  OptionalAttribute<detail::PropertyEvaluator<Dim, ExactPosition<Dim>>> const positions{
      "positions", {}, options.real == io::Number::float64};
  OptionalAttribute<detail::NormalEvaluator<Dim, double, true>> const directions{
      "normals", {options.inside == Inside::above}, options.normals};
  OptionalAttribute<NoteSamples<Dim>> const samples{"samples", {}, options.interpolation};
  OptionalAttribute<NotePlaces<Dim>> const places{
      "places", {}, options.interpolation && options.carries_formulas};
  isoblock::Options const& common = options;
  Mesh mesh;
  with_field(*this, levels, options, [&](auto const& typed_domain, auto const& typed_field) {
    mesh = erased(domain.execution(), memory.local().extract(typed_domain, typed_field, levels, common,
                                                             positions, directions, samples, places));
  });
  return mesh;
}

template <int Dim, class ExecutionSpace, bool OfBlocks, class Sample>
void Kernels<Dim, ExecutionSpace, OfBlocks, Sample>::interpolate(
    [[maybe_unused]] VertexSamples<Dim> const* samples, [[maybe_unused]] VertexPlaces<Dim> const* places,
    [[maybe_unused]] std::int64_t count, [[maybe_unused]] double* values) const {
  if constexpr (std::is_same_v<Sample, Computed>) {
    with_field(*this, {}, {}, [&](auto const& typed_domain, auto const& typed_field) {
      auto reader = detail::reader_for<ExecutionSpace>(typed_field, typed_domain);
      run_and_wait(memory.exec, "isoblock::interpolate", count,
                   Interpolate<Dim, decltype(reader)>{reader, samples, places, values,
                                                      field.formula && field.inputs->empty(),
                                                      AnyMap<Dim>::of(domain)});
    });
  }
}

template <int Dim, class ExecutionSpace, bool OfBlocks, class Sample>
std::vector<LevelMeasures> Kernels<Dim, ExecutionSpace, OfBlocks, Sample>::measure(
    std::vector<double> const& levels, MeasureOptions const& options) const {
  Kokkos::Profiling::ScopedRegion const region("isoblock::measure");
  auto& workspace = detail::ExtractorAccess::workspace(memory.local());
  FlatGoal<Dim> const goal{{}, Parts::of(domain, memory.exec, Dimension<Dim>()).cells_in(options.region)};
  auto const add_up = [&](auto const& typed_domain, auto const& typed_field) {
    auto inputs =
        detail::inputs_to_measure<ExecutionSpace>(typed_domain, typed_field, levels, options.inside);
    if constexpr (Dim > 1 && std::is_same_v<Sample, Computed>) {
      if (is_curved(domain))
        detail::run_passes(workspace, inputs, CurvedGoal<Dim>{goal, AnyMap<Dim>::of(domain)});
    }
    if (!is_curved(domain)) detail::run_passes(workspace, inputs, goal);
  };
  Options side;
  side.inside = options.inside;
  with_field(*this, levels, side, add_up);

  std::vector<LevelMeasures> measures(levels.size());
  for (std::size_t n = 0; n < levels.size() && !workspace.schedule.rounds.empty(); ++n) {
    double const* const sums = workspace.total_sums() + n * FlatGoal<Dim>::sums_per_tile;
    measures[n].area = sums[0];
    measures[n].volume = sums[1];
    std::copy_n(sums + 2, Dim, measures[n].moment.begin());
  }
  return measures;
}

}  // namespace isoblock::runtime
