#pragma once

#include "copier.hpp"
#include "extractor_interface.hpp"
#include "kernels.hpp"
#include "typed_mesh.hpp"

#include <isoblock/runtime/derived.hpp>

#include <tuple>

namespace isoblock::runtime {

template <int Dim, class ExecutionSpace>
class TypedExtractor final : public Extractor::Typed {
 public:
  TypedExtractor(Domain const& domain, ExecutionSpace const& exec)
      : Typed(domain), memory_(exec), copier_(exec) {}

  Mesh extract(Domain const& domain, Field const& given, std::vector<double> const& levels,
               Options const& options) override {
    bool const exact = options.real == io::Number::float64;
    bool const is_placed = exact || is_curved(domain);
    require(is_placed || parts(domain).fits_float,
            "domain has coordinates beyond the range of float; ask for double vertices");
    last_.reset();
    Field const field = deriver_.stored(domain, given);
    bool const of_blocks = parts(domain).blocks.has_value();
    std::optional<Field> const other = in_place_of(field, domain, Task::extract, options.inside);
    Field const& read = other ? *other : field;
    bool const finds_normals = options.normals && !of_blocks && has_kernels(domain, read, Task::extract);
    Options needed = options;
    needed.real = is_placed ? io::Number::float64 : io::Number::float32;
    needed.edges |= !of_blocks && (is_placed || finds_normals || options.interpolation);
    // A curved domain's vertices are moved afterwards.
    tell_of_rows(is_curved(domain) ? nullptr : options.on_rows);
    Extracted found = with_kernels(domain, read, Task::extract,
                                   [&](auto const& kernels) { return kernels.extract(levels, needed); });

    Mesh& mesh = found.mesh;
    std::int64_t const count = mesh.vertex_count();
    if (finds_normals) {
      found.normals =
          is_placed ? output<double>("normals", count, Dim) : output<float>("float normals", count, Dim);
      find_normals(mesh, domain, read, options.inside, found.normals);
    }
    mesh.normals = found.normals;
    if (exact) mesh.vertices = of_blocks ? found.positions : output<double>("positions", count, Dim);
    if (mesh.normals.data && mesh.normals.type != options.real) {
      mesh.normals = output<float>("float normals", count, Dim);
      if (!is_placed) {
        run_and_wait(memory_.exec, "isoblock::runtime::convert", count * Dim,
                     Convert<double, float>{data_of<double>(found.normals), data_of<float>(mesh.normals)});
      }
    }
    mesh.normals.type = options.real;
    if (is_curved(domain) || (exact && !of_blocks))
      place_in_world(mesh, domain, found.positions, found.normals);

    if (options.interpolation) {
      last_ = Last{domain, {{}, found.samples, found.places}, options.carries_formulas};
      Mesh& rows = last_->notes.rows;
      rows.levels = {{0, count, 0}};
      if (!of_blocks) std::tie(rows.edge_ids, rows.weights) = std::tie(mesh.edge_ids, mesh.weights);
    }
    if (!options.edges) mesh.edge_ids.data = mesh.weights.data = nullptr;
    return mesh;
  }

  Array interpolate(Field const& given) override {
    require(last_.has_value(), "interpolate must follow an extraction with Options::interpolation");
    Field const field = deriver_.stored(last_->domain, given);
    require(
        last_->has_places || !field.formula || field.formula->dimension() == 0,
        "interpolate must follow an extraction with Options::carries_formulas, for a formula of x, y or z");
    Array const values =
        output<double>("carried " + std::to_string(last_->carried++), last_->notes.rows.vertex_count());
    with_kernels(last_->domain, field, Task::interpolate,
                 [&](auto const& kernels) { kernels.interpolate(last_->notes, data_of<double>(values)); });
    return values;
  }

  std::vector<LevelMeasures> measure(Domain const& domain, Field const& given,
                                     std::vector<double> const& levels,
                                     MeasureOptions const& options) override {
    Field const field = deriver_.stored(domain, given);
    std::optional<Field> const other = in_place_of(field, domain, Task::measure, options.inside);
    return with_kernels(domain, other ? *other : field, Task::measure,
                        [&](auto const& kernels) { return kernels.measure(levels, options); });
  }

  detail::census::LeafField leaf_field(Domain const& domain, Field const& field,
                                       std::optional<Inside> compared) override {
    // The deriver keeps its array until the next call.
    return with_kernels(domain, deriver_.stored(domain, field), Task::extract,
                        [&](auto const& kernels) { return kernels.leaf_field(compared); });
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
  enum class Task { extract, measure, interpolate };

  /// What `interpolate` needs of the last extraction.
  struct Last {
    Domain domain;
    VertexNotes notes;
    bool has_places;
    int carried = 0;
  };

  void tell_of_rows(decltype(Options::on_rows) const& on_rows) {
    auto& told = detail::ExtractorAccess::workspace(memory_.local()).on_rows = nullptr;
    if (!on_rows) return;
    told = [this, on_rows](std::vector<LevelRange> const& ranges, detail::Totals done) {
      auto growing = detail::ExtractorAccess::outputs(memory_.local())
                         .mesh({}, {ranges.back().vertices.end, ranges.back().simplices.end});
      growing.levels = ranges;
      on_rows(erased(execution(), growing), done.vertices, done.simplices);
    };
  }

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

  /// Whether a type has kernels of its own, which run at the speed of memory. CMakeLists.txt lists the same.
  static constexpr bool has_kernels(io::Number type, bool of_blocks, Task task) {
    using io::Number;
    if (task == Task::interpolate) return false;
    if (type == Number::float32 || type == Number::float64) return Dim > 1 || !of_blocks;
    return (type == Number::uint8 || type == Number::int16 || type == Number::uint16) && Dim == 3 &&
           !of_blocks && task == Task::extract;
  }

  [[nodiscard]] bool has_kernels(Domain const& domain, io::Number type, Task task) const {
    return has_kernels(type, parts(domain).blocks.has_value(), task) &&
           (task != Task::measure || !is_curved(domain));
  }

  [[nodiscard]] bool has_kernels(Domain const& domain, Field const& field, Task task) const {
    return !field.formula && has_kernels(domain, field.type, task) &&
           (field.arrays.empty() ||
            ProblemPlaces::of(domain.description().batch, field.arrays.front()).are_even());
  }

  /// What the kernels read, if not `field` itself: a copy that has kernels of its own, or a grid's array on
  /// the device, where it is then sent only once.
  std::optional<Field> in_place_of(Field const& field, Domain const& domain, Task task, Inside inside) {
    require(domain.problem_count() == 0 || !field.formula || !field.formula->fields().empty(),
            "field must be stored, or a formula of stored fields, to differ between the problems of a batch");
    if (!has_kernels(domain, io::Number::float32, task)) return {};
    if (!has_kernels(domain, field, task))
      return copier_.copy(memory_.computer, domain, field, rounding_for(inside));
    if (is_host<ExecutionSpace> || field.memory == Space::device || parts(domain).blocks) return {};
    auto const bytes = static_cast<std::int64_t>(detail::bytes_of(field.type));
    return Field{field.type, Space::device,
                 memory_.computer.readers().reachable(field, 1, bytes, domain.description().batch)};
  }

  /// Calls `work` with the kernels of the field's type if that is among `Sample` and `Others`.
  template <bool OfBlocks, class Sample, class... Others, class Work>
  auto with_sample_kernels(Domain const& domain, Field const& field, Work const& work) {
    if constexpr (has_kernels(detail::number_for<Sample>(), OfBlocks, Task::extract)) {
      if (field.type == detail::number_for<Sample>())
        return work(Kernels<Dim, ExecutionSpace, OfBlocks, Sample>{memory_, domain, field});
    }
    if constexpr (sizeof...(Others) > 0) {
      return with_sample_kernels<OfBlocks, Others...>(domain, field, work);
    } else {
      return work(Kernels<Dim, ExecutionSpace, OfBlocks, Computed>{memory_, domain, field});
    }
  }

  template <bool OfBlocks, class Work>
  auto with_kernels(Domain const& domain, Field const& field, Task task, Work const& work) {
    if (!has_kernels(domain, field, task))
      return work(Kernels<Dim, ExecutionSpace, OfBlocks, Computed>{memory_, domain, field});
    return with_sample_kernels<OfBlocks, float, double, std::uint8_t, std::int16_t, std::uint16_t>(
        domain, field, work);
  }

  template <class Work>
  auto with_kernels(Domain const& domain, Field const& field, Task task, Work const& work) {
    return parts(domain).blocks ? with_kernels<true>(domain, field, task, work)
                                : with_kernels<false>(domain, field, task, work);
  }

  KernelMemory<Dim, ExecutionSpace> memory_;
  Copier<Dim, ExecutionSpace> copier_;
  Deriver deriver_;
  std::optional<Last> last_;
};

}  // namespace isoblock::runtime
