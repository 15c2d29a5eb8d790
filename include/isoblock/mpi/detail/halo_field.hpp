#pragma once

#include <isoblock/detail/support/search.hpp>
#include <isoblock/field/masked.hpp>
#include <isoblock/field/samples.hpp>
#include <isoblock/mpi/detail/halo_routes.hpp>

// The device's side of a halo exchange: packing samples, and reading a field together with those that came.
namespace isoblock::detail {

/// A sample as it travels. A masked float goes as NaN, which halves its size.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T for_sending(T sample) {
  return sample;
}

template <class T, std::enable_if_t<std::is_floating_point_v<T>, int> = 0>
KOKKOS_FORCEINLINE_FUNCTION T for_sending(Maybe<T> sample) {
  return sample.missing ? static_cast<T>(NAN) : sample.value;
}

template <class Reader>
using Sent = decltype(for_sending(std::declval<typename Reader::value_type>()));

/// One launch packs all boxes: each sample finds its own by bisection.
template <int Dim, class Reader>
struct PackHalos {
  Reader reader;
  PackedBox<Dim> const* boxes;
  int box_count;
  Sent<Reader>* packed;

  KOKKOS_FUNCTION void operator()(std::int64_t sample) const {
    PackedBox<Dim> const box =
        boxes[partition_point(1, box_count, [&](int n) { return boxes[n].offset <= sample; }) - 1];
    // Stored fields look at the block and the index only.
    Site<Dim> site{SiteKind::sample, 0, box.block, {}, {}, box.start};
    std::int64_t rest = sample - box.offset;
    for (int a = 0; a < Dim; ++a) {
      site.index[a] += rest % box.extents[a];
      rest /= box.extents[a];
    }
    packed[sample] = for_sending(read(reader, site));
  }
};

/// A stored field on a domain with halos. It is its own reader.
template <int Dim, class Reader>
struct WithHalos {
  using value_type = Sent<Reader>;
  using position_type = typename Reader::position_type;
  static constexpr int batch = Reader::batch;
  static constexpr bool is_computed = Reader::is_computed;

  Reader own;
  int own_blocks;
  PackedBox<Dim> const* boxes;
  value_type const* received;

  template <class OwnLine>
  struct EitherLine {
    OwnLine own_line;
    StridedLine<value_type> halo_line;

    KOKKOS_FORCEINLINE_FUNCTION value_type operator()(int n) const {
      return halo_line.first != nullptr ? halo_line(n) : for_sending(own_line(n));
    }
  };

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION auto order() const { return own.order(); }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION auto line(Site<Dim> const& site, int axis) const {
    using OwnLine = decltype(own.line(site, axis));
    bool const is_own = site.block < own_blocks;
    if constexpr (std::is_same_v<OwnLine, StridedLine<value_type>>) {
      return is_own ? own.line(site, axis) : in_halo(site, axis);
    } else {
      // Making a line reads no sample, but it may look its block up: so a halo borrows the first block's.
      return is_own ? EitherLine<OwnLine>{own.line(site, axis), {nullptr, 0}}
                    : EitherLine<OwnLine>{own.line(Site<Dim>{}, axis), in_halo(site, axis)};
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION StridedLine<value_type> in_halo(Site<Dim> const& site,
                                                                            int axis) const {
    PackedBox<Dim> const& box = boxes[site.block - own_blocks];
    Index<Dim> strides{1};
    for (int a = 1; a < Dim; ++a) strides[a] = strides[a - 1] * box.extents[a - 1];
    return StridedReader<value_type, Dim>{received, box.offset, strides, 0, {}}.line(site, axis);
  }
};

template <int Dim, class Reader>
struct FieldAccess<WithHalos<Dim, Reader>> {
  template <class ExecutionSpace, class Domain>
  static WithHalos<Dim, Reader> reader(WithHalos<Dim, Reader> const& field, Domain const& /*unused*/) {
    return field;
  }
};

}  // namespace isoblock::detail
