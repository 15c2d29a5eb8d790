#pragma once

#include <isoblock/extract/extractor.hpp>
#include <isoblock/field/samples.hpp>

namespace isoblock {
namespace detail {

template <class HostField, class ExecutionSpace>
struct Streamed {
  HostField field;
  ExecutionSpace copier;
};

template <class T, int Dim>
Samples<T, Dim> const& as_samples(Samples<T, Dim> const& field) {
  return field;
}

/// Copies each round's planes into one of two buffers, while the round before works in the other.
template <class T, int Dim, class ExecutionSpace>
class Stream {
 public:
  Stream(StridedReader<T, Dim> const& on_host, StoredRange<Dim> const& range, ExecutionSpace const& copier)
      : on_host_(on_host), range_(range), copier_(copier), axis_(on_host.order().world[Dim - 1]) {
    for (int a = 0; a < Dim; ++a) {
      require(on_host.strides[a] > 0, "field must have positive strides to be streamed");
      if (a == axis_) continue;
      plane_begin_ += range.lowest[a] * on_host.strides[a];
      plane_span_ += (range.end[a] - 1 - range.lowest[a]) * on_host.strides[a];
    }
  }

  /// Returns the scratch limit to work under: with none given, one that keeps slabs a few hundred megabytes.
  std::size_t add_demand(Layout<Dim> const& layout, Demand& demand, std::size_t limit) {
    constexpr std::int64_t usual_limit = std::int64_t{1} << 30;
    constexpr std::int64_t layers_at_least = 24;
    auto const tiles = Tiling<Dim>::of(layout.order.to_storage(layout.extents)).tiles;
    tiles_per_layer_ = 1;
    for (int s = 0; s < Dim - 1; ++s) tiles_per_layer_ *= tiles[s];
    extent_ = layout.extents[axis_];
    auto const element = static_cast<std::int64_t>(sizeof(T));
    std::int64_t const layer_bytes = Shape<Dim>::extent(Dim - 1) * on_host_.strides[axis_] * element;
    demand.staged_bytes_per_tile = divide_up(layer_bytes, tiles_per_layer_);
    demand.staged_bytes_besides = (2 * on_host_.strides[axis_] + plane_span_) * element;
    return limit != no_limit
               ? limit
               : static_cast<std::size_t>(std::max(usual_limit, 2 * layers_at_least * layer_bytes));
  }

  template <class SomeWorkspace>
  void before_round(SomeWorkspace& workspace, std::size_t n, StridedReader<T, Dim>& reader) const {
    // The last round must be done with the buffer that the next copy fills; and the buffers must exist.
    workspace.exec().fence("isoblock::stream");
    if (n == 0) copy(workspace, 0);
    copier_.fence("isoblock::stream");
    reader.data = reinterpret_cast<T const*>(workspace.schedule.staging[n % 2]);
    reader.offset = -first_element(planes(workspace.schedule.rounds[n]));
  }

  template <class SomeWorkspace>
  void after_round(SomeWorkspace& workspace, std::size_t n) const {
    if (n + 1 < workspace.schedule.rounds.size()) copy(workspace, n + 1);
  }

 private:
  /// The planes of a round's tiles, and at the window's ends the margin that gradients use.
  [[nodiscard]] Range planes(Round<Dim> const& round) const {
    std::int64_t const begin = round.classified_begin / tiles_per_layer_ * Shape<Dim>::extent(Dim - 1);
    std::int64_t const end = round.classified_end / tiles_per_layer_ * Shape<Dim>::extent(Dim - 1);
    return {std::max(begin - 1, range_.lowest[axis_]),
            std::min(std::min(end, extent_) + 1, range_.end[axis_])};
  }

  [[nodiscard]] std::int64_t first_element(Range const& some_planes) const {
    return some_planes.begin * on_host_.strides[axis_] + plane_begin_;
  }

  template <class SomeWorkspace>
  void copy(SomeWorkspace& workspace, std::size_t n) const {
    Range const slab = planes(workspace.schedule.rounds[n]);
    std::int64_t const elements = (slab.size() - 1) * on_host_.strides[axis_] + plane_span_;
    copy_memory<typename SomeWorkspace::MemorySpace, Kokkos::HostSpace>(
        copier_, workspace.schedule.staging[n % 2], on_host_.data + on_host_.offset + first_element(slab),
        static_cast<std::size_t>(elements) * sizeof(T));
  }

  StridedReader<T, Dim> on_host_;
  StoredRange<Dim> range_;
  ExecutionSpace copier_;
  int axis_;
  std::int64_t plane_begin_ = 0;
  std::int64_t plane_span_ = 1;
  std::int64_t tiles_per_layer_ = 1;
  std::int64_t extent_ = 0;
};

template <class HostField, class ExecutionSpace>
struct FieldAccess<Streamed<HostField, ExecutionSpace>> {
  static_assert(
      !std::is_same_v<HostField, HostField>,
      "isoblock: only the field that is extracted can be streamed, and not under a mask or a predicate");
};

template <class HostField, class Copier>
struct Transport<Streamed<HostField, Copier>> {
  template <class ExecutionSpace, class Domain>
  static auto reader(Streamed<HostField, Copier> const& streamed, Domain const& domain) {
    static_assert(std::is_same_v<ExecutionSpace, Copier>,
                  "isoblock: streamed takes a second instance of the extractor's execution space");
    return reader_for<ExecutionSpace>(as_samples(streamed.field), domain);
  }

  template <class Domain>
  static auto mover(Streamed<HostField, Copier> const& streamed, Domain const& domain) {
    return Stream(reader<Copier>(streamed, domain), DomainAccess<Domain>::stored_range(domain),
                  streamed.copier);
  }
};

}  // namespace detail

/// A field that passes through the device slab by slab, however large it is.
/// @param field `samples(...)` in host memory. A call refuses strides that are not positive.
/// @param copier The instance that copies. If it is not the extractor's, the copies overlap its work.
template <class HostField, class ExecutionSpace>
detail::Streamed<HostField, ExecutionSpace> streamed(HostField const& field, ExecutionSpace const& copier) {
  return {field, copier};
}

}  // namespace isoblock
