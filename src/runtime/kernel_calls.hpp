#pragma once

// The members of `Kernels`. One kernel serves many calls:
//   - every kind of coordinates, through `AnyCoordinates`, and every map, through `AnyMap`;
//   - a grid and a batch of it, through `GridOrBatch`;
//   - formulas, and every number type that has no kernels of its own, through `ComputedReader`;
//   - both precisions and all requests: on a grid small kernels serve them afterwards, and on blocks
//     attributes that are turned on at run time;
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

/// Calls `work(domain, stored)` with the core's domain, once the halos are there. `stored` is the field, or
/// for `Computed` its `Inputs`.
template <int Dim, class ExecutionSpace, bool OfBlocks, class Sample, class Work>
void with_stored(Kernels<Dim, ExecutionSpace, OfBlocks, Sample> const& call,
                 std::vector<double> const& levels, Options const& options, Work const& work,
                 [[maybe_unused]] bool needs_halos = true) {
  Field const& field = call.field;
  auto& computer = call.memory.computer;
  Rounding const rounding = levels.empty() ? Rounding::nearest : rounding_for(options.inside);
  auto const& typed = Parts::of(call.domain, call.memory.exec, Dimension<Dim>());
  auto const finish = [&](auto const& samples, auto const& begun, auto const&... /*rest*/) {
    work(samples, begun);
  };
  auto const begin = [&](auto const& samples, auto const& next) {
    if constexpr (std::is_same_v<Sample, Computed>) {
      next(computer.begin(call.domain, samples, field, rounding));
    } else {
      next(computer.readers().template field<Sample>(field, samples, rounding,
                                                     call.domain.description().batch));
    }
  };
  if constexpr (!OfBlocks) {
    using Coordinates = typename TypedDomain<Dim, ExecutionSpace>::Coordinates;
    GridOrBatch<Dim, Coordinates> const grid{typed.grid, call.domain.problem_count()};
    begin(typed.grid, [&](auto const& begun) { finish(grid, begun); });
  } else {
#ifdef ISOBLOCK_HAS_MPI
    auto const with_halos = [&](auto const& begun) {
      if (!typed.spread || !needs_halos) return finish(*typed.blocks, with_no_halos<Dim>(begun));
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

/// Calls `work(domain, field)` with the core's types.
template <int Dim, class ExecutionSpace, bool OfBlocks, class Sample, class Work>
void with_field(Kernels<Dim, ExecutionSpace, OfBlocks, Sample> const& call, std::vector<double> const& levels,
                Options const& options, Work const& work) {
  with_stored(call, levels, options, [&](auto const& samples, auto const& stored) {
    work(samples, call.memory.computer.finish(samples, stored));
  });
}

/// Extracts with the attributes that `options` need and that cannot be found afterwards. They slow a kernel
/// down even when they are off, so a stored field has one without them.
template <int Dim, bool OfBlocks, bool IsComputed, class Extractor, class SomeDomain, class SomeField>
auto extract_with_attributes(Extractor& extractor, SomeDomain const& domain, SomeField const& field,
                             std::vector<double> const& levels, [[maybe_unused]] Options const& options) {
  using detail::OptionalAttribute;
  isoblock::Options const& common = options;
  [[maybe_unused]] OptionalAttribute<detail::NormalEvaluator<Dim, double, true>> const directions{
      "normals", {options.inside == Inside::above}, options.normals};
  if constexpr (OfBlocks) {
    OptionalAttribute<detail::PropertyEvaluator<Dim, ExactPosition<Dim>>> const positions{
        "positions", {}, options.real == io::Number::float64};
    OptionalAttribute<NoteSamples<Dim>> const samples{"samples", {}, options.interpolation};
    OptionalAttribute<NotePlaces<Dim>> const places{
        "places", {}, options.interpolation && options.carries_formulas};
    if constexpr (!IsComputed) {
      if (!directions.wanted && !positions.wanted && !samples.wanted)
        return extractor.extract(domain, field, levels, common);
    }
    return extractor.extract(domain, field, levels, common, positions, directions, samples, places);
  } else if constexpr (IsComputed) {
    return extractor.extract(domain, field, levels, common, directions);
  } else {
    return extractor.extract(domain, field, levels, common);
  }
}

template <int Dim, class ExecutionSpace, bool OfBlocks, class Sample>
Extracted Kernels<Dim, ExecutionSpace, OfBlocks, Sample>::extract(std::vector<double> const& levels,
                                                                  Options const& options) const {
  Mesh mesh;
  with_field(*this, levels, options, [&](auto const& typed_domain, auto const& typed_field) {
    mesh =
        erased(domain.execution(), extract_with_attributes<Dim, OfBlocks, std::is_same_v<Sample, Computed>>(
                                       memory.local(), typed_domain, typed_field, levels, options));
  });
  std::vector<Attribute> const attributes = std::exchange(mesh.attributes, {});
  auto const named = [&](char const* name) {
    auto const found = std::find_if(attributes.begin(), attributes.end(),
                                    [&](Attribute const& some) { return some.name == name; });
    return found != attributes.end() ? found->values : Array{io::Number::float64, Dim};
  };
  return {mesh, named("normals"), named("positions"), named("samples"), named("places")};
}

template <int Dim, class ExecutionSpace, bool OfBlocks>
auto vertices_of([[maybe_unused]] Domain const& domain, [[maybe_unused]] ExecutionSpace const& exec,
                 VertexNotes const& notes) {
  if constexpr (OfBlocks) {
    return NotedVertices<Dim>{static_cast<VertexSamples<Dim> const*>(notes.samples.data.get()),
                              static_cast<VertexPlaces<Dim> const*>(notes.places.data.get())};
  } else {
    return GridVertices<Dim, ExecutionSpace>::of(domain, exec, notes.rows);
  }
}

template <int Dim, class ExecutionSpace, bool OfBlocks, class Sample>
void Kernels<Dim, ExecutionSpace, OfBlocks, Sample>::interpolate([[maybe_unused]] VertexNotes const& notes,
                                                                 [[maybe_unused]] double* values) const {
  if constexpr (std::is_same_v<Sample, Computed>) {
    auto const vertices = vertices_of<Dim, ExecutionSpace, OfBlocks>(domain, memory.exec, notes);
    using Vertices = std::decay_t<decltype(vertices)>;
    with_stored(*this, {}, {}, [&](auto const& samples, auto const& inputs) {
      char const* const label = "isoblock::interpolate";
      std::int64_t const count = notes.rows.vertex_count();
      if (!field.formula)
        return run_and_wait(memory.exec, label, count,
                            interpolation(vertices, count, input_reader(inputs.parts.front()), values));
      auto reader = memory.computer.finish(samples, inputs).reader;
      run_and_wait(memory.exec, label, count,
                   InterpolateFormula<Dim, Vertices, decltype(reader)>{
                       vertices, reader, values, field.inputs->empty(), field.formula->dimension() > 0,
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
  [[maybe_unused]] auto const add_up = [&](auto const& typed_domain, auto const& typed_field) {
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
  if constexpr (!std::is_integral_v<Sample>) with_field(*this, levels, side, add_up);

  std::vector<LevelMeasures> measures(levels.size());
  for (std::size_t n = 0; n < levels.size() && !workspace.schedule.rounds.empty(); ++n) {
    double const* const sums = workspace.total_sums() + n * FlatGoal<Dim>::sums_per_tile;
    measures[n].area = sums[0];
    measures[n].volume = sums[1];
    std::copy_n(sums + 2, Dim, measures[n].moment.begin());
    if constexpr (FlatGoal<Dim>::sums_per_tile > 2 + Dim) measures[n].wall_area = sums[2 + Dim];
  }
  return measures;
}

template <int Dim, class ExecutionSpace, bool OfBlocks, class Sample>
detail::census::LeafField Kernels<Dim, ExecutionSpace, OfBlocks, Sample>::leaf_field(
    [[maybe_unused]] std::optional<Inside> compared) const {
  detail::census::LeafField found;
  if constexpr (Dim > 1) {
    Options side;
    side.inside = compared.value_or(Inside::below);
    auto const erase = [&](auto const& samples, auto const& stored) {
      found = detail::census::leaf_field<detail::most_levels_per_round>(
          memory.exec, samples, memory.computer.finish(samples, stored));
    };
    // With a level, long integers are rounded so that they compare exactly.
    with_stored(*this, std::vector<double>(compared ? 1 : 0), side, erase, /*needs_halos=*/false);
  }
  return found;
}

}  // namespace isoblock::runtime
