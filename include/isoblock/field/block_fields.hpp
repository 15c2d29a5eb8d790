#pragma once

#include <isoblock/field/samples.hpp>

#include <optional>

namespace isoblock {

/// One block's array, for `block_arrays`.
template <class T, int Dim>
struct BlockArray {
  T const* data;
  Index<Dim> strides;  ///< In elements, in the order x, y, z.
  Index<Dim> lower;    ///< The index in the domain of `data[0]`; below the block's own where it has ghosts.
};

namespace detail {

template <class T, int Dim>
struct BlockStart {
  T const* first;
  Index<Dim> strides;
};

template <class T, int Dim>
struct BlockArrayReader {
  using value_type = T;
  using position_type = double;
  static constexpr int batch = 16;
  static constexpr bool is_computed = false;

  BlockStart<T, Dim> const* starts;
  Order<Dim> storage_order;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Order<Dim> order() const { return storage_order; }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION StridedLine<T> line(Site<Dim> const& site, int axis) const {
    BlockStart<T, Dim> const start = starts[site.block];
    return StridedReader<T, Dim>{in_device_memory(start.first), 0, start.strides, 0, {}}.line(site, axis);
  }
};

template <class View, int Dim>
struct BlockSamples {
  ViewSamples<View, Dim> block;
  std::optional<int> padding;
};

template <class View, int Dim>
struct FieldAccess<BlockSamples<View, Dim>> {
  template <class ExecutionSpace, class Domain>
  static StridedReader<typename View::non_const_value_type, Dim> reader(BlockSamples<View, Dim> const& field,
                                                                        Domain const& domain) {
    using Access = DomainAccess<Domain>;
    static_assert(Access::dimension == Dim, "isoblock: the field must have as many axes as the domain");
    static_assert(Access::has_blocks, "isoblock: a Grid takes samples, not block_samples");
    require_readable<ExecutionSpace, View>();
    auto const& block = field.block;
    StoredRange<Dim> const range = Access::stored_range(domain);
    require(static_cast<std::int64_t>(block.view.extent(0)) >= range.blocks,
            "field has fewer blocks than the domain");
    std::int64_t offset = 0;
    for (int a = 0; a < Dim; ++a) {
      std::int64_t const padding = field.padding.value_or(static_cast<int>(-range.lowest[a]));
      // Spare elements may be ghosts on both sides, or room for larger blocks above.
      if (std::int64_t const spare = block.extents[a] - padding - range.end[a];
          !field.padding && range.blocks > 0 && spare > 0) {
        throw std::invalid_argument(
            "isoblock: padding is left out, and the field has " + std::to_string(spare) +
            " more samples along " + "xyz"[a] +
            " than the largest block and its valid ghosts; give the layers before each block's "
            "first sample, even if they are 0");
      }
      require(range.blocks == 0 || padding >= -range.lowest[a], "padding is less than the valid ghosts");
      require(
          range.blocks == 0 || padding + range.end[a] <= block.extents[a],
          "field is too small for the largest block, its padding and its valid ghosts; check its axis order");
      offset += padding * block.strides[a];
    }
    return {block.data, offset, block.strides, static_cast<std::int64_t>(block.view.stride(0)),
            order_of<Dim>(block.strides)};
  }
};

}  // namespace detail

/// A View as a field on `Blocks` or a `Batch`, without a copy.
/// @param view Indexed `(block, axes...)`. It may have more blocks than the domain.
/// @param axes The order of the axes after the first, such as `axes::zyx`.
/// @param padding The layers before each block's first own sample, valid or not. If it is left out, `view`
///   must have just the largest block's samples and `BlockLayout::valid_ghosts`.
/// @throws std::invalid_argument if `axes` does not name each axis once. Sizes are checked when the field is
///   used.
template <class View, int Dim>
detail::BlockSamples<View, Dim> block_samples(View const& view, Axes<Dim> const& axes,
                                              std::optional<int> padding = {}) {
  static_assert(static_cast<int>(View::rank) == Dim + 1,
                "isoblock: block_samples(view, axes) takes a View with a block axis before the named ones");
  return {detail::describe_view(view, axes, 1), padding};
}

/// The same for one of several variables.
/// @param view Indexed `(block, variable, axes...)`.
/// @param variable The index along its second axis.
/// @param axes The order of the axes after that.
/// @param padding The layers before each block's first own sample, as above.
/// @throws std::invalid_argument if `variable` is not in `view`, or `axes` does not name each axis once.
template <class View, int Dim>
detail::BlockSamples<View, Dim> block_samples(View const& view, int variable, Axes<Dim> const& axes,
                                              std::optional<int> padding = {}) {
  static_assert(
      static_cast<int>(View::rank) == Dim + 2,
      "isoblock: block_samples(view, variable, axes) takes a View with block and variable axes before the "
      "named ones");
  detail::require(variable >= 0 && static_cast<std::size_t>(variable) < view.extent(1),
                  "variable is not in the View");
  detail::BlockSamples<View, Dim> field{detail::describe_view(view, axes, 2), padding};
  if (view.size() > 0) field.block.data += variable * view.stride(1);
  return field;
}

}  // namespace isoblock
