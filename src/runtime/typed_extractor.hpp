#pragma once

// The extraction kernels. They are most of the build time, so one kernel serves many calls:
//   - every kind of coordinates, through `AnyCoordinates`;
//   - formulas, and every number type but those that `reads_natively` names, through `ComputedReader`;
//   - both precisions and all requests, through attributes that are turned on at run time;
//   - any number of interpolated fields, which a small kernel of their own reads afterwards;
//   - blocks with and without MPI.

#include "computed.hpp"
#include "extractor_interface.hpp"
#include "interpolation.hpp"
#include "typed_mesh.hpp"

#include <isoblock/measure.hpp>

#ifdef ISOBLOCK_HAS_MPI
#include <isoblock/mpi/extractor.hpp>
#endif

namespace isoblock::runtime {

/// Whether floats and doubles get kernels of their own, which run at the speed of memory.
template <int Dim, class SomeDomain>
inline constexpr bool reads_natively = Dim == 3 || (Dim == 2 && detail::DomainAccess<SomeDomain>::is_grid);

template <int Dim>
struct ExactPosition {
  KOKKOS_FUNCTION isoblock::Point<Dim> operator()(Vertex<Dim> const& vertex) const { return vertex.position; }
};

/// Measures through a map. The passes before the last keep the kernels that they have without one.
template <class Source, int Dim = Source::dimension>
struct CurvedGoal : detail::MeasureGoal<Source, detail::EvaluatorList<>> {
  AnyMap<Dim> map;

  template <class Workspace, class SomeInputs>
  [[nodiscard]] auto measurement(Workspace const& workspace, SomeInputs const& inputs) const {
    auto const flat = detail::MeasureGoal<Source, detail::EvaluatorList<>>::measurement(workspace, inputs);
    using Curved =
        detail::Source<Dim, decltype(Source::locator), CurvedGeometry<Dim, typename Source::geometry_type>,
                       typename Source::reader_type>;
    return detail::Measurement<Curved, detail::EvaluatorList<>>{
        {flat.source.locator, {flat.source.geometry, map}, flat.source.reader},
        {},
        flat.cases,
        flat.level,
        flat.mirrored,
        flat.orientation,
        flat.rows};
  }
};

template <int Dim, class ExecutionSpace>
class TypedExtractor final : public Extractor::Typed {
 public:
  TypedExtractor(Domain const& domain, ExecutionSpace const& exec)
      : Typed(domain), exec_(exec), computer_(exec), extractor_(exec, lender<ExecutionSpace>) {}

  Mesh extract(Domain const& domain, Field const& field, std::vector<double> const& levels,
               Options const& options) override {
    bool const exact = options.real == io::Number::float64;
    require(exact || parts(domain).fits_float,
            "domain has coordinates beyond the range of float; ask for double vertices");
    last_.reset();
    spare_what_is_held();
    using detail::OptionalAttribute;
    OptionalAttribute<detail::PropertyEvaluator<Dim, ExactPosition<Dim>>> const positions{
        "positions", {}, exact};
    OptionalAttribute<detail::NormalEvaluator<Dim, double, true>> const directions{
        "normals", {options.inside == Inside::above}, options.normals};
    OptionalAttribute<NoteSamples<Dim>> const samples{"samples", {}, options.interpolation};
    OptionalAttribute<NotePlaces<Dim>> const places{
        "places", {}, options.interpolation && options.carries_formulas};
    isoblock::Options const& common = options;
    Mesh mesh;
    with_field<true>(domain, field, levels, options, [&](auto const& typed_domain, auto const& typed_field) {
      mesh = erased(domain.execution(), local().extract(typed_domain, typed_field, levels, common, positions,
                                                        directions, samples, places));
    });
    auto attribute = mesh.attributes.begin();
    if (exact) mesh.vertices = (attribute++)->values;
    if (options.normals) mesh.normals = (attribute++)->values;
    if (samples.wanted) last_ = Last{domain, (attribute++)->values, mesh.vertex_count()};
    if (places.wanted) last_->places = attribute->values;
    mesh.attributes.clear();
    if (!exact && mesh.normals.data) {
      Array const narrow = output<float>("float normals", mesh.vertex_count(), Dim);
      run_and_wait(exec_, "isoblock::runtime::convert", mesh.vertex_count() * Dim,
                   Convert<double, float>{data_of<double>(mesh.normals), data_of<float>(narrow)});
      mesh.normals = narrow;
    }
    mesh.normals.type = options.real;
    return mesh;
  }

  Array interpolate(Field const& field) override {
    require(last_.has_value(), "interpolate must follow an extraction with Options::interpolation");
    bool const needs_places = field.formula && field.formula->dimension() > 0;
    require(
        !needs_places || last_->places,
        "interpolate must follow an extraction with Options::carries_formulas, for a formula of x, y or z");
    auto const* const places =
        needs_places ? static_cast<VertexPlaces<Dim> const*>(last_->places->data.get()) : nullptr;
    Array const values = output<double>("carried " + std::to_string(last_->carried++), last_->vertex_count);
    auto const* const samples = static_cast<VertexSamples<Dim> const*>(last_->samples.data.get());
    with_field<false>(last_->domain, field, {}, {}, [&](auto const& typed_domain, auto const& typed_field) {
      auto reader = detail::reader_for<ExecutionSpace>(typed_field, typed_domain);
      run_and_wait(exec_, "isoblock::interpolate", last_->vertex_count,
                   Interpolate<Dim, decltype(reader)>{reader, samples, places, data_of<double>(values),
                                                      field.formula && field.inputs->empty(),
                                                      AnyMap<Dim>::of(last_->domain)});
    });
    return values;
  }

  std::vector<LevelMeasures> measure(Domain const& domain, Field const& field,
                                     std::vector<double> const& levels,
                                     MeasureOptions const& given) override {
    Options options;
    options.inside = given.inside;
    std::vector<LevelMeasures> measures(levels.size());
    auto& workspace = detail::ExtractorAccess::workspace(local());
    auto const add_up = [&](auto const& typed_domain, auto const& typed_field) {
      for (std::size_t n = 0; n < levels.size(); ++n) {
        auto inputs =
            detail::inputs_to_measure<ExecutionSpace>(typed_domain, typed_field, levels[n], given.inside);
        using Source = decltype(inputs.source);
        if constexpr (Dim > 1 && detail::is_formula<typename Source::reader_type>) {
          if (is_curved(domain))
            detail::run_passes(workspace, inputs, CurvedGoal<Source>{{}, AnyMap<Dim>::of(domain)});
        }
        if (!is_curved(domain))
          detail::run_passes(workspace, inputs, detail::MeasureGoal<Source, detail::EvaluatorList<>>{});
        if (workspace.schedule.rounds.empty()) continue;
        double const* const sums = workspace.total_sums();
        measures[n].area = sums[0];
        measures[n].volume = sums[1];
        std::copy_n(sums + 2, Dim, measures[n].moment.begin());
      }
    };
    Kokkos::Profiling::ScopedRegion const region("isoblock::measure");
    with_field<true>(domain, field, levels, options, add_up, /*as_formula=*/is_curved(domain));
    return measures;
  }

  void keeping_last(std::function<void()> const& work) override {
    std::optional<Last> const last = last_;
    try {
      work();
    } catch (...) {
      last_ = last;
      throw;
    }
    last_ = last;
  }

 private:
  using Local = isoblock::Extractor<Dim, ExecutionSpace>;

  /// What `interpolate` needs of the last extraction.
  struct Last {
    Domain domain;
    Array samples;
    std::int64_t vertex_count;
    std::optional<Array> places{};
    int carried = 0;
  };

  /// A loop that assigns each mesh to one variable holds the last one during the call, so two sets of buffers
  /// take turns. If both are held, one is left to its mesh.
  void spare_what_is_held() {
    auto& outputs = detail::ExtractorAccess::outputs(local());
    if (outputs.are_in_use()) std::swap(outputs, spare_outputs_);
    if (outputs.are_in_use()) outputs.release(detail::ExtractorAccess::workspace(local()).memory);
  }

  /// One more array in the buffers of the last mesh.
  template <class T>
  Array output(std::string const& name, std::int64_t rows, int components = 1) {
    Array array{detail::number_for<T>(), components};
    if (rows == 0) return array;
    auto& store = detail::ExtractorAccess::outputs(local())[name];
    T* const data =
        store.template take<T>(detail::ExtractorAccess::workspace(local()).memory, rows * components);
    array.data = {make_guarded<std::shared_ptr<void>>(store.owner()), data};
    return array;
  }

  [[nodiscard]] TypedDomain<Dim, ExecutionSpace> const& parts(Domain const& domain) const {
    return Parts::of(domain, exec_, Dimension<Dim>());
  }

  /// Calls `work(domain, field)` with the core's types. A field that `IsContoured` is compared with levels.
  template <bool IsContoured, class Work>
  void with_field(Domain const& domain, Field const& field, std::vector<double> const& levels,
                  Options const& options, Work const& work, [[maybe_unused]] bool as_formula = false) {
    Rounding const rounding = IsContoured ? rounding_for(options.inside) : Rounding::nearest;
    auto const& typed = parts(domain);
    auto const finish = [&](auto const& samples, auto const& begun, auto const&... /*rest*/) {
      work(samples, computer_.finish(samples, begun));
    };
    auto const begin = [&](auto const& samples, auto const& next) {
      if constexpr (IsContoured && reads_natively<Dim, std::decay_t<decltype(samples)>>) {
        if (!as_formula && !field.formula && field.type == io::Number::float32)
          return next(computer_.readers().template field<float>(field, samples, rounding));
        if (!as_formula && !field.formula && field.type == io::Number::float64)
          return next(computer_.readers().template field<double>(field, samples, rounding));
      }
      next(computer_.begin(domain, samples, field, rounding));
    };
    if (!typed.blocks) return begin(typed.grid, [&](auto const& begun) { finish(typed.grid, begun); });
#ifdef ISOBLOCK_HAS_MPI
    auto const with_halos = [&](auto const& begun) {
      if (!typed.spread) return finish(*typed.blocks, with_no_halos(begun));
      detail::HaloAccess::run(extractor_, finish, false, *typed.spread, begun, levels,
                              isoblock::Options{options.inside}, normals(options.normals));
    };
    auto const read = [&] { begin(*typed.blocks, with_halos); };
    // A field that is refused on one rank must not leave the others waiting.
    return typed.spread ? detail::SpreadAccess::state(*typed.spread).ranks.together(read) : read();
#else
    static_cast<void>(levels);
    begin(*typed.blocks, [&](auto const& begun) { finish(*typed.blocks, begun); });
#endif
  }

#ifdef ISOBLOCK_HAS_MPI
  /// Blocks on one rank use the kernels of those on many.
  template <class Reader>
  static detail::WithHalos<Dim, Reader> with_no_halos(Ready<Reader> const& field) {
    return {field.reader, INT_MAX, nullptr, nullptr};
  }

  template <class Part>
  static auto with_no_halos(Inputs<Part> const& inputs) {
    return inputs.with_parts([](Part const& part) { return with_no_halos(part); });
  }
#endif

  ExecutionSpace exec_;
  Computer<Dim, ExecutionSpace> computer_;
  std::optional<Last> last_;
  detail::Outputs<Dim, ExecutionSpace, float, std::int32_t> spare_outputs_;
#ifdef ISOBLOCK_HAS_MPI
  Local& local() { return extractor_.local(); }
  mpi::Extractor<Dim, ExecutionSpace> extractor_;
#else
  Local& local() { return extractor_; }
  Local extractor_;
#endif
};

template <int Dim>
std::shared_ptr<Extractor::Typed> make_extractor(Domain const& domain) {
  return with_space(domain.execution(), [&](auto const& space) -> std::shared_ptr<Extractor::Typed> {
    return make_guarded<TypedExtractor<Dim, std::decay_t<decltype(space)>>>(domain, space);
  });
}

}  // namespace isoblock::runtime
