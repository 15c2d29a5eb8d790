#pragma once

// From boxes to jobs.

#include "schedule.hpp"

namespace isoblock::runtime::derived {

using Order = std::array<int, 3>;

inline int extent_of(Box const& box, int axis) { return static_cast<int>(box.end[axis] - box.begin[axis]); }

/// A box with its elements in a plane.
struct Buffer {
  Box box;
  Place place;

  [[nodiscard]] Place place_of(Box const& part) const {
    Small3 from_first{};
    for (int a = 0; a < 3; ++a) from_first[a] = static_cast<int>(part.begin[a] - box.begin[a]);
    return {place.of(from_first), place.strides};
  }
};

/// Takes the next elements of a plane that has `used` some.
inline Buffer packed(Box const& box, Order const& order, std::int64_t& used) {
  Buffer buffer{box, {used, {}}};
  std::int64_t stride = 1;
  for (int const a : order) {
    buffer.place.strides[a] = static_cast<int>(stride);
    stride *= extent_of(box, a);
  }
  used += stride;
  return buffer;
}

template <class SomeJob>
Span append(std::vector<SomeJob>& list, std::vector<SomeJob> const& more) {
  Span span{list.size(), static_cast<int>(more.size())};
  for (SomeJob const& job : more) {
    list.emplace_back(job).tiling.first_item = span.items;
    span.items += job.tiling.items();
  }
  return span;
}

struct Tiler {
  Layout const& layout;
  Order storage_order;
  int threads;                       ///< A host's, or 0 for a GPU.
  std::int64_t samples_at_once = 0;  ///< About how many a launch has. With few, a GPU needs short lines.

  /// The storage order, but for thin axes, which would leave a GPU's lanes idle and a host's loops short.
  [[nodiscard]] Order order_for(Box const& box) const {
    constexpr int thin = 8;
    Order order = storage_order;
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) {
      return std::min(extent_of(box, a), thin) > std::min(extent_of(box, b), thin);
    });
    return order;
  }

  /// A host's lines run along the memory, and a GPU's across it.
  [[nodiscard]] Tiling tiling_for(Box const& box) const {
    Order axes = order_for(box);
    Tiling tiling{};
    if (threads > 0) {
      std::rotate(axes.begin(), axes.begin() + 1, axes.end());
      tiling.lane_bits = 3;
      tiling.rows = 2;
      tiling.length = 1024;
    } else {
      if (extent_of(box, axes[2]) == 1) std::swap(axes[1], axes[2]);
      tiling.lane_bits = extent_of(box, axes[1]) == 1 ? group_bits : 5;
      while (tiling.lane_bits > 0 && 1 << (tiling.lane_bits - 1) >= extent_of(box, axes[0]))
        --tiling.lane_bits;
      tiling.rows = static_cast<std::int16_t>(1 << (group_bits - tiling.lane_bits));
      tiling.length = samples_at_once > 1 << 22 ? 32 : 8;
    }
    for (int n = 0; n < 3; ++n) {
      tiling.axes[n] = static_cast<std::int8_t>(axes[n]);
      tiling.extents[n] = extent_of(box, axes[n]);
    }
    return tiling;
  }

  [[nodiscard]] Job job_for(Holding const& holding, Box const& box, Place const& place) const {
    Job job{tiling_for(box),
            holding.block,
            {},
            box.begin,
            layout.refinement(holding.level),
            place,
            -1,
            {},
            {},
            {}};
    for (int a = 0; a < 3; ++a) job.in_block[a] = box.begin[a] - holding.shift[a];
    return job;
  }
};

}  // namespace isoblock::runtime::derived
