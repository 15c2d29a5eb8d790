#pragma once

#include <isoblock/base/axes.hpp>
#include <isoblock/base/errors.hpp>
#include <isoblock/detail/field/field.hpp>

#include <cstdlib>
#include <limits>

namespace isoblock {

/// A stored field: elements with a stride for each axis. `samples` makes one.
template <class T, int Dim>
struct Samples {
  T const* data;
  Index<Dim> extents;
  Index<Dim> strides;  ///< In elements.
};

namespace detail {

template <class View, int Dim>
struct ViewSamples : Samples<typename View::non_const_value_type, Dim> {
  View view;  ///< Keeps the elements alive.
};

template <int Dim>
Order<Dim> order_of(Index<Dim> const& strides) {
  // A broadcast axis is not contiguous, however small its stride.
  auto const size = [&](int axis) {
    return strides[axis] == 0 ? std::numeric_limits<std::int64_t>::max() : std::abs(strides[axis]);
  };
  Order<Dim> order{};
  for (int a = 0; a < Dim; ++a) {
    int faster = 0;
    for (int other = 0; other < Dim; ++other)
      faster += size(other) < size(a) || (size(other) == size(a) && other < a);
    order.world[faster] = a;
  }
  return order;
}

template <class T, int Dim>
struct StridedReader {
  using value_type = T;
  using position_type = double;
  static constexpr int batch = sizes::stored_batch;
  static constexpr bool is_computed = false;

  T const* data;
  std::int64_t offset;  ///< Of index 0.
  Index<Dim> strides;
  std::int64_t block_stride;
  Order<Dim> storage_order;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Order<Dim> order() const { return storage_order; }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION StridedLine<T> line(Site<Dim> const& site, int axis) const {
    std::int64_t element = offset + site.block * block_stride + site.index[0] * strides[0];
    if constexpr (Dim > 1) element += site.index[1] * strides[1];
    if constexpr (Dim > 2) element += site.index[2] * strides[2];
    return {data + element, pick(strides, axis)};
  }
};

template <int Dim>
std::string spell(Index<Dim> const& extents) {
  std::string text = std::to_string(extents[0]);
  for (int a = 1; a < Dim; ++a) text += " x " + std::to_string(extents[a]);
  return text;
}

/// The View's axes from `first_axis` on, in world order.
template <class View, int Dim>
ViewSamples<View, Dim> describe_view(View const& view, Axes<Dim> const& axes, int first_axis) {
  ViewSamples<View, Dim> field{{view.data(), {}, {}}, view};
  int seen = 0;
  for (int n = 0; n < Dim; ++n) {
    int const axis = axes.world[n];
    require(axis >= 0 && axis < Dim && (seen >> axis & 1) == 0, "axes must name each axis once");
    seen |= 1 << axis;
    field.extents[axis] = static_cast<std::int64_t>(view.extent(first_axis + n));
    field.strides[axis] = static_cast<std::int64_t>(view.stride(first_axis + n));
  }
  return field;
}

template <class ExecutionSpace, class View>
constexpr void require_readable() {
  static_assert(Kokkos::SpaceAccessibility<ExecutionSpace, typename View::memory_space>::accessible,
                "isoblock: the execution space cannot read this View; copy it there, or pass a host field "
                "through isoblock::streamed");
}

template <class T, int Dim>
struct FieldAccess<Samples<T, Dim>> {
  template <class ExecutionSpace, class Domain>
  static StridedReader<T, Dim> reader(Samples<T, Dim> const& field, Domain const& domain) {
    using Access = DomainAccess<Domain>;
    static_assert(Access::dimension == Dim, "isoblock: the field must have as many axes as the domain");
    static_assert(!Access::has_blocks, "isoblock: Blocks and a Batch take block_samples, not samples");
    StoredRange<Dim> const range = Access::stored_range(domain);
    Index<Dim> expected{};
    std::int64_t offset = 0;
    bool fits = true;
    for (int a = 0; a < Dim; ++a) {
      expected[a] = range.end[a] - range.lowest[a];
      fits = fits && expected[a] == field.extents[a];
      offset -= range.lowest[a] * field.strides[a];
    }
    if (!fits) {
      throw std::invalid_argument("isoblock: field has " + spell<Dim>(field.extents) +
                                  " samples (x first), but the grid has " + spell<Dim>(expected) +
                                  "; check the field's axis order");
    }
    require(field.data != nullptr, "field has no data");
    return {field.data, offset, field.strides, 0, order_of<Dim>(field.strides)};
  }
};

template <class View, int Dim>
struct FieldAccess<ViewSamples<View, Dim>> {
  template <class ExecutionSpace, class Domain>
  static auto reader(ViewSamples<View, Dim> const& field, Domain const& domain) {
    require_readable<ExecutionSpace, View>();
    return reader_for<ExecutionSpace, Samples<typename View::non_const_value_type, Dim>>(field, domain);
  }
};

}  // namespace detail

/// A View of any layout as a field, without a copy.
/// @param view Of numbers, with exactly the grid's samples, which is checked when the field is used.
/// @param axes The order of the View's axes, such as `axes::zyx`.
/// @throws std::invalid_argument if `axes` does not name each axis once.
template <class View, int Dim>
detail::ViewSamples<View, Dim> samples(View const& view, Axes<Dim> const& axes) {
  static_assert(Kokkos::is_view_v<View>, "isoblock: samples(view, axes) takes a Kokkos::View");
  static_assert(static_cast<int>(View::rank) == Dim,
                "isoblock: the axis order must name each of the View's axes");
  return detail::describe_view(view, axes, 0);
}

/// An array as a field, without a copy.
/// @param data Its first sample, in memory that the execution space can read. The caller keeps it alive.
/// @param extents Its samples along each axis, x first.
/// @param strides In elements, x first. They may be negative or 0.
template <int Dim, class T>
Samples<T, Dim> samples(T const* data, Index<Dim> const& extents, Index<Dim> const& strides) {
  return {data, extents, strides};
}

/// Says along which axis a callable field is fastest. Without this, it is taken to be x.
/// @tparam Axis That axis, 0 for x.
/// @param function A device callable of a sample's indices.
template <int Axis, class Function>
detail::ContiguousAlong<Axis, Function> contiguous_along(Function const& function) {
  return {function};
}

}  // namespace isoblock
