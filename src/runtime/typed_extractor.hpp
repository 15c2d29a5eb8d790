#pragma once

#include "extractor_interface.hpp"
#include "kernels.hpp"
#include "typed_mesh.hpp"

namespace isoblock::runtime {

template <int Dim, class ExecutionSpace>
class TypedExtractor final : public Extractor::Typed {
 public:
  TypedExtractor(Domain const& domain, ExecutionSpace const& exec) : Typed(domain), memory_(exec) {}

  Mesh extract(Domain const& domain, Field const& field, std::vector<double> const& levels,
               Options const& options) override {
    bool const exact = options.real == io::Number::float64;
    require(exact || parts(domain).fits_float,
            "domain has coordinates beyond the range of float; ask for double vertices");
    last_.reset();
    Mesh mesh = with_kernels(domain, field, /*as_formula=*/false,
                             [&](auto const& kernels) { return kernels.extract(levels, options); });
    auto attribute = mesh.attributes.begin();
    if (exact) mesh.vertices = (attribute++)->values;
    if (options.normals) mesh.normals = (attribute++)->values;
    if (options.interpolation) last_ = Last{domain, (attribute++)->values, mesh.vertex_count()};
    if (options.interpolation && options.carries_formulas) last_->places = attribute->values;
    mesh.attributes.clear();
    if (!exact && mesh.normals.data) {
      Array const narrow = output<float>("float normals", mesh.vertex_count(), Dim);
      run_and_wait(memory_.exec, "isoblock::runtime::convert", mesh.vertex_count() * Dim,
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
    with_kernels(last_->domain, field, /*as_formula=*/true, [&](auto const& kernels) {
      kernels.interpolate(samples, places, last_->vertex_count, data_of<double>(values));
    });
    return values;
  }

  std::vector<LevelMeasures> measure(Domain const& domain, Field const& field,
                                     std::vector<double> const& levels,
                                     MeasureOptions const& options) override {
    return with_kernels(domain, field, /*as_formula=*/is_curved(domain),
                        [&](auto const& kernels) { return kernels.measure(levels, options); });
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
  /// What `interpolate` needs of the last extraction.
  struct Last {
    Domain domain;
    Array samples;
    std::int64_t vertex_count;
    std::optional<Array> places{};
    int carried = 0;
  };

  /// One more array in the buffers of the last mesh.
  template <class T>
  Array output(std::string const& name, std::int64_t rows, int components = 1) {
    Array array{detail::number_for<T>(), components};
    if (rows == 0) return array;
    auto& store = detail::ExtractorAccess::outputs(memory_.local())[name];
    T* const data =
        store.template take<T>(detail::ExtractorAccess::workspace(memory_.local()).memory, rows * components);
    array.data = {make_guarded<std::shared_ptr<void>>(store.owner()), data};
    return array;
  }

  [[nodiscard]] TypedDomain<Dim, ExecutionSpace> const& parts(Domain const& domain) const {
    return Parts::of(domain, memory_.exec, Dimension<Dim>());
  }

  /// Floats and doubles have kernels of their own, which run at the speed of memory, where CMakeLists.txt
  /// lists them.
  template <bool OfBlocks, class Work>
  auto with_sample_kernels(Domain const& domain, Field const& field, [[maybe_unused]] bool as_formula,
                           Work const& work) {
    if constexpr (Dim == 3 || (Dim == 2 && !OfBlocks)) {
      if (!as_formula && !field.formula && field.type == io::Number::float32)
        return work(Kernels<Dim, ExecutionSpace, OfBlocks, float>{memory_, domain, field});
      if (!as_formula && !field.formula && field.type == io::Number::float64)
        return work(Kernels<Dim, ExecutionSpace, OfBlocks, double>{memory_, domain, field});
    }
    return work(Kernels<Dim, ExecutionSpace, OfBlocks, Computed>{memory_, domain, field});
  }

  template <class Work>
  auto with_kernels(Domain const& domain, Field const& field, bool as_formula, Work const& work) {
    return parts(domain).blocks ? with_sample_kernels<true>(domain, field, as_formula, work)
                                : with_sample_kernels<false>(domain, field, as_formula, work);
  }

  KernelMemory<Dim, ExecutionSpace> memory_;
  std::optional<Last> last_;
};

}  // namespace isoblock::runtime
