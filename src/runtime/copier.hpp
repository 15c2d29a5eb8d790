#pragma once

// A formula of stored fields, or samples of a type that has no kernels of its own, as an array of floats or
// doubles. Writing that once costs much less than interpreting each sample wherever the passes read it.

#include "computed.hpp"
#include "pointwise.hpp"

namespace isoblock::runtime {

/// The narrowest floating type that gives the same mesh.
inline io::Number copy_type(Field const& field) {
  bool const is_narrow = field.type == io::Number::float32 || detail::bytes_of(field.type) <= 2;
  return is_narrow ? io::Number::float32 : io::Number::float64;
}

/// The coordinates along one axis of a grid, as a formula in either precision sees them.
template <class Geometry>
struct ListCoordinates {
  Geometry geometry;
  int axis;
  std::int64_t first;
  bool is_in_float;
  double* listed;

  KOKKOS_FUNCTION void operator()(std::int64_t n) const {
    listed[n] = is_in_float ? detail::wrapped_coordinate<float>(geometry, axis, first + n, 0)
                            : detail::wrapped_coordinate<double>(geometry, axis, first + n, 0);
  }
};

template <int Dim, class ExecutionSpace>
class Copier {
 public:
  explicit Copier(ExecutionSpace const& exec) : exec_(exec) {}

  /// A copy that lasts until the next, and gives the same mesh. There is none if it would not, or if it would
  /// take too much memory; across ranks that is the same on all. `computer` lends its readers.
  std::optional<Field> copy(Computer<Dim, ExecutionSpace>& computer, Domain const& domain, Field const& field,
                            Rounding rounding) {
    auto const& typed = Parts::of(domain, exec_, Dimension<Dim>());
    std::vector<std::int64_t> const& batch = domain.description().batch;
    std::uint8_t axes = 0;
    if (field.formula) {
      require_formula_fits(typed.lattice(), field);
      axes = formula::Access::parsed(*field.formula).assembly.axes;
      // A sample on a wall repeats a stored value, but has coordinates of its own.
      if (field.inputs->empty() || (axes != 0 && (typed.blocks || is_curved(domain)))) return {};
    }
    std::vector<Field const*> inputs;
    for (std::size_t n = 0; n < (field.formula ? field.inputs->size() : 1); ++n) {
      inputs.push_back(field.formula ? &(*field.inputs)[n] : &field);
      Readers<Dim, ExecutionSpace>::require_stored(*inputs.back(),
                                                   typed.blocks ? typed.blocks->blocks().size() : 1);
    }

    Field copied{copy_type(field), space_of<ExecutionSpace>,
                 parts_of(typed, *inputs.front(), inputs.front()->arrays)};
    std::int64_t const samples = pack(copied.arrays, batch);
    char* const memory = make_room(domain, copied, samples, inputs, axes);
    if (memory == nullptr && samples > 0) return {};

    std::vector<Pointwise::Input> slots;
    std::vector<std::vector<Samples>> parts;
    for (Field const* const input : inputs) {
      auto const bytes = static_cast<std::int64_t>(detail::bytes_of(input->type));
      slots.push_back({input->type, formula::first_field_slot + static_cast<int>(parts.size())});
      parts.push_back(
          parts_of(typed, *input,
                   computer.readers(parts.size()).reachable(*input, copied.arrays.size(), bytes, batch)));
    }
    if (field.formula) refuse_large_integers(exec_, field, Dim, batch);
    for (int a = 0; a < Dim; ++a) {
      if ((axes >> a & 1) == 0) continue;
      slots.push_back({io::Number::float64, a});
      parts.push_back({coordinates_along(a, typed, copied)});
    }
    pointwise_.begin(copied.type,
                     field.formula ? formula::bind(*field.formula) : std::vector<formula::Instruction>(),
                     slots, field.formula ? Rounding::nearest : rounding);
    add_boxes(copied, memory, batch, slots, parts);
    pointwise_.run(domain.execution());
    return copied;
  }

 private:
  using Typed = TypedDomain<Dim, ExecutionSpace>;

  /// What the kernels read of a field's `arrays`.
  static std::vector<Samples> parts_of(Typed const& typed, Field const& field, std::vector<Samples> arrays) {
    if (!typed.blocks) {
      Samples const& array = arrays.front();
      // Making a reader checks the extents.
      detail::reader_for<ExecutionSpace>(
          samples<Dim>(static_cast<char const*>(array.data), first_of<Dim>(array.extents), {}), typed.grid);
      return arrays;
    }
    auto const bytes = static_cast<std::int64_t>(detail::bytes_of(field.type));
    for (std::size_t n = 0; n < arrays.size(); ++n)
      arrays[n] = valid_part(arrays[n], bytes, typed.blocks->blocks()[n], typed.blocks->layout());
    return arrays;
  }

  /// Gives the arrays packed strides, and tells their samples. The axes keep their order in memory, since
  /// that is the order of the mesh.
  std::int64_t pack(std::vector<Samples>& arrays, std::vector<std::int64_t> const& batch) {
    if (!arrays.empty()) order_ = detail::order_of<Dim>(first_of<Dim>(arrays.front().strides));
    std::int64_t samples = 0;
    for (Samples& array : arrays) {
      std::int64_t size = 1;
      for (int s = 0; s < Dim; size *= array.extents[order_.world[s++]])
        array.strides[order_.world[s]] = size;
      for (std::size_t a = 0; a < batch.size(); size *= batch[a++]) array.batch_strides[a] = size;
      samples += size;
    }
    return samples;
  }

  /// A broadcast axis takes none.
  static double stored_bytes(Field const& field, std::vector<std::int64_t> const& batch) {
    double samples = 0;
    for (Samples const& array : field.arrays) {
      double size = 1;
      for (int a = 0; a < Dim; ++a) size *= array.strides[a] != 0 ? static_cast<double>(array.extents[a]) : 1;
      for (std::size_t a = 0; a < batch.size(); ++a)
        size *= array.batch_strides[a] != 0 ? static_cast<double>(batch[a]) : 1;
      samples += size;
    }
    return samples * static_cast<double>(detail::bytes_of(field.type));
  }

  /// Null unless the copy is small, or no larger than what it is made from, and the memory is there.
  char* make_room([[maybe_unused]] Domain const& domain, Field const& copied, std::int64_t samples,
                  std::vector<Field const*> const& inputs, std::uint8_t axes) {
    auto const take = [&] {
      for (int a = 0; a < Dim; ++a) {
        if ((axes >> a & 1) != 0)
          coordinates_[a].take(space_of<ExecutionSpace>, copied.arrays.front().extents[a] * sizeof(double));
      }
      return memory_.take(space_of<ExecutionSpace>, samples * detail::bytes_of(copied.type));
    };
#ifdef ISOBLOCK_HAS_MPI
    if (ranks_of(domain) != nullptr) return take();
#endif
    double input_bytes = 0;
    for (Field const* const input : inputs) input_bytes += stored_bytes(*input, domain.description().batch);
    std::size_t const bytes = detail::bytes_of(copied.type) + (Dim == 1 && axes != 0 ? sizeof(double) : 0);
    if (static_cast<double>(samples) * static_cast<double>(bytes) > std::max(input_bytes, small_copy_bytes))
      return nullptr;
    try {
      return take();
    } catch (std::bad_alloc const&) {
      return nullptr;
    }
  }

  Samples coordinates_along(int axis, Typed const& typed, Field const& copied) {
    using Access = detail::DomainAccess<decltype(Typed::grid)>;
    std::int64_t const count = copied.arrays.front().extents[axis];
    auto* const listed =
        reinterpret_cast<double*>(coordinates_[axis].take(space_of<ExecutionSpace>, count * sizeof(double)));
    auto geometry = Access::geometry(typed.grid);
    detail::analysis::for_each(
        exec_, "isoblock::runtime::coordinates", count,
        ListCoordinates<decltype(geometry)>{
            geometry, axis, typed.grid.start()[axis] + Access::stored_range(typed.grid).lowest[axis],
            copied.type == io::Number::float32, listed});
    Samples array{listed};
    array.strides[axis] = 1;
    return array;
  }

  void add_boxes(Field& copied, char* memory, std::vector<std::int64_t> const& batch,
                 std::vector<Pointwise::Input> const& slots, std::vector<std::vector<Samples>> const& parts) {
    int const axes = Dim + static_cast<int>(batch.size());
    std::vector<Pointwise::Source> sources(slots.size());
    for (std::size_t box = 0; box < copied.arrays.size(); ++box) {
      Samples& array = copied.arrays[box];
      Pointwise::Extents extents{};
      std::size_t bytes = detail::bytes_of(copied.type);
      for (int s = 0; s < axes; bytes *= extents[s++])
        extents[s] = s < Dim ? array.extents[order_.world[s]] : batch[s - Dim];
      for (std::size_t n = 0; n < slots.size(); ++n) {
        Samples const& part = parts[n][box];
        auto const number_bytes = static_cast<std::int64_t>(detail::bytes_of(slots[n].type));
        sources[n].first = static_cast<char const*>(part.data);
        for (int s = 0; s < axes; ++s)
          sources[n].strides[s] =
              number_bytes * (s < Dim ? part.strides[order_.world[s]] : part.batch_strides[s - Dim]);
      }
      pointwise_.add_box(memory, axes, extents, sources.data());
      array.data = memory;
      memory += bytes;
    }
  }

  static constexpr double small_copy_bytes = 0x1p31;

  ExecutionSpace exec_;
  Pointwise pointwise_;
  detail::Order<Dim> order_ = detail::Order<Dim>::fastest(0);
  KeptMemory memory_;
  std::array<KeptMemory, Dim> coordinates_;
};

}  // namespace isoblock::runtime
