#pragma once

#include <isoblock/bodies/detail/runs.hpp>

// The kernels that add up a field are compiled once. They read floats and doubles where those are stored, and
// any other field from a copy.
namespace isoblock::detail::census {

/// The values along one word of a tile.
struct WordValues {
  std::intptr_t first;
  std::int64_t stride;
  bool are_floats;

  template <class T>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double as(int bit) const {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a tile may start before its array does
    return *in_device_memory(reinterpret_cast<T const*>(first + bit * stride));
  }
  KOKKOS_FORCEINLINE_FUNCTION double operator[](int bit) const {
    return are_floats ? as<float>(bit) : as<double>(bit);
  }
};

/// Where a tile's values are. Only those on its runs may be read.
struct TileValues {
  std::intptr_t first;
  Index<3> strides;  ///< In bytes, along the storage axes.
  bool are_floats;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION WordValues along(int word) const {
    return {first + (word & 31) * strides[0] + (word >> 5) * strides[2], strides[1], are_floats};
  }
};

/// Room for one field on a batch.
struct ValueRoom {
  TileValues* tiles = nullptr;
  double* copy = nullptr;  ///< A double for each sample of the batch, or null.

  /// In the copy, from one bit of a word to the next.
  static constexpr std::ptrdiff_t bit_step = 32;

  /// The place in the copy of bit 0 of a word of the batch's tile `item`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double* in_copy(Batch const& batch, int item, int word) const {
    return copy + (std::int64_t{item} * batch.words + (word & ~31)) * word_bits + (word & 31);
  }

  KOKKOS_FORCEINLINE_FUNCTION void point_at_copy(Batch const& batch, int item) const {
    tiles[item] = {reinterpret_cast<std::intptr_t>(in_copy(batch, item, 0)), {8, 8 * bit_step, 8192}, false};
  }
};

}  // namespace isoblock::detail::census
