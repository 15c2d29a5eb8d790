#pragma once

#include <isoblock/detail/support/bits.hpp>

namespace isoblock::detail {

/// The vertices that one tile has parked, in the output's order. It parks all or none.
struct ParkedRange {
  /// Ranges start at a multiple of this, so that no two share a sector of memory.
  static constexpr int alignment = 16;

  std::uint32_t start;  ///< In units of `alignment`.
  int count;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t first() const {
    return std::int64_t{start} * alignment;
  }
};

/// Where classification leaves each vertex while it has the samples, so that emission need not read them
/// again. Atomics choose where a tile's vertices lie; no result depends on it.
struct Parking {
  std::int64_t capacity = 0;
  std::uint64_t* cursor = nullptr;  ///< The room that tiles have asked for. It is 0 between calls.
  std::uint16_t* edges = nullptr;   ///< Each a `TileItem`.
  /// One of these is null. A float mesh with no map, ids or attributes needs only the coordinate along the
  /// edge.
  float* coordinates = nullptr;
  double* weights = nullptr;

  static constexpr std::int64_t bytes_each(bool with_weights) { return with_weights ? 10 : 6; }

  /// Shares `bytes` out among the arrays.
  static Parking within(std::byte* base, std::int64_t bytes, bool with_weights, std::uint64_t* cursor) {
    constexpr std::int64_t most_ranges = std::int64_t{1} << 32;
    Parking parking{least(bytes / bytes_each(with_weights) / ParkedRange::alignment, most_ranges) *
                        ParkedRange::alignment,
                    cursor, reinterpret_cast<std::uint16_t*>(base)};
    if (with_weights) {
      parking.weights = reinterpret_cast<double*>(parking.edges + parking.capacity);
    } else {
      parking.coordinates = reinterpret_cast<float*>(parking.edges + parking.capacity);
    }
    return parking;
  }

  /// Room for `count` vertices, or for none if too little is left.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION ParkedRange take(int count) const {
    if (capacity == 0) return {0, 0};
    std::uint64_t const units = divide_up(count, int{ParkedRange::alignment});
    std::uint64_t const start = Kokkos::atomic_fetch_add(cursor, units);
    bool const fits = (start + units) * ParkedRange::alignment <= static_cast<std::uint64_t>(capacity);
    return {static_cast<std::uint32_t>(start), fits ? count : 0};
  }
};

}  // namespace isoblock::detail
