#pragma once

#include <isoblock/detail/domain/site.hpp>

namespace isoblock::detail {

/// Lines through the samples that a tile's cells touch, in storage axes. A group fills it, and then
/// synchronises.
template <class Sampled, class Line, bool IsOneBlock = Sampled::is_one_block,
          bool IsLine = Sampled::dimension == 1>
struct TileLines {
  static constexpr int Dim = Sampled::dimension;

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void fill(Group const& /*unused*/, Sampled const& /*unused*/,
                                        TileFrame<Dim> const& /*unused*/) {}

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION static Line through(Sampled const& sampled,
                                                                TileFrame<Dim> const& frame,
                                                                Local<Dim> const& at, int axis) {
    return sampled.reader.line(sampled.locator.near(frame, at), pick(frame.order.world, axis));
  }
};

/// In one array, they are a few steps from the tile's first sample.
template <class Sampled, class T, bool IsLine>
struct TileLines<Sampled, StridedLine<T>, true, IsLine> {
  static constexpr int Dim = Sampled::dimension;

  T const* first;
  Index<Dim> strides;

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void fill(Group const& group, Sampled const& sampled,
                                        TileFrame<Dim> const& frame) {
    if (group.rank != 0) return;
    Site<Dim> const origin = sampled.locator.locate(frame, {});
    first = sampled.reader.line(origin, 0).first;
    for (int s = 0; s < Dim; ++s) strides[s] = sampled.reader.line(origin, frame.order.world[s]).stride;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION StridedLine<T> through(Sampled const& /*unused*/,
                                                                   TileFrame<Dim> const& /*unused*/,
                                                                   Local<Dim> const& at, int axis) const {
    std::int64_t element = at[0] * strides[0];
    if constexpr (Dim > 1) element += at[1] * strides[1];
    if constexpr (Dim > 2) element += at[2] * strides[2];
    return {in_device_memory(first) + element, strides[Dim == 1 ? 0 : axis]};
  }
};

/// In the arrays of blocks, they are a few steps from the first sample of one of a few boxes. Most blocks are
/// a multiple of a box wide, and only a box that several supply needs the locator for each sample.
template <class Sampled, class T>
class TileLines<Sampled, StridedLine<T>, false, false> {
 public:
  static constexpr int Dim = Sampled::dimension;
  static constexpr int box_width = 16;

  /// Samples in a row that have one supplier. There is a line only if they are there.
  struct Run {
    SiteKind kind;
    int length;
    StridedLine<T> line;
  };

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void fill(Group const& group, Sampled const& sampled,
                                        TileFrame<Dim> const& frame) {
    ISOBLOCK_ROLLED
    for (int n = group.rank; n < static_cast<int>(boxes_.size()); n += Group::size) {
      Local<Dim> const at = generate<Dim>([&](int s) {
        return width(s) * (s == 0 ? n % 3 : s == 1 ? n / 3 % 3 : n / 9);
      });
      Site<Dim> const site = sampled.locator.near(frame, at);
      Box box{nullptr, {}, site.kind, true};
      ISOBLOCK_UNROLL
      for (int s = 0; s < Dim; ++s) {
        box.is_whole = box.is_whole && (at[s] == Shape<Dim>::extent(s) || site.run[s] >= width(s));
        if (site.kind < SiteKind::sample) continue;
        auto const line = sampled.reader.line(site, frame.order.world[s]);
        box.first = line.first;
        box.strides[s] = static_cast<int>(line.stride);
        box.is_whole = box.is_whole && Kokkos::abs(line.stride) <= longest_stride;
      }
      boxes_[n] = box;
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Run run(Sampled const& sampled, TileFrame<Dim> const& frame,
                                                    Local<Dim> const& at, int axis) const {
    int number = 0;
    for (int s = Dim - 1; s >= 0; --s)
      number = 3 * number + static_cast<int>(static_cast<Word>(at[s]) / width(s));
    Box const& box = boxes_[number];
    if (!box.is_whole) {
      Site<Dim> const site = sampled.locator.near(frame, at);
      return {site.kind, pick(site.run, axis),
              site.kind < SiteKind::sample ? StridedLine<T>{}
                                           : sampled.reader.line(site, pick(frame.order.world, axis))};
    }
    int element = 0;
    for (int s = 0; s < Dim; ++s) element += (at[s] & (width(s) - 1)) * box.strides[s];
    return {box.kind,
            width(axis) - (pick(at, axis) & (width(axis) - 1)),
            {in_device_memory(box.first + element), box.strides[axis]}};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION StridedLine<T> through(Sampled const& sampled,
                                                                   TileFrame<Dim> const& frame,
                                                                   Local<Dim> const& at, int axis) const {
    return run(sampled, frame, at, axis).line;
  }

 private:
  /// Up to this, the steps within a box fit an `int`.
  static constexpr int longest_stride = 1 << 25;

  struct Box {
    T const* first;
    Local<Dim> strides;
    SiteKind kind;
    bool is_whole;  ///< It has one supplier.
  };

  KOKKOS_FORCEINLINE_FUNCTION static constexpr int width(int axis) {
    return least(int{box_width}, Shape<Dim>::extent(axis));
  }

  /// The last along each axis is the layer above the tile.
  Kokkos::Array<Box, Dim == 3 ? 18 : 9> boxes_;
};

}  // namespace isoblock::detail
