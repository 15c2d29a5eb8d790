#pragma once

#include <isoblock/detail/backend/group.hpp>

#if ISOBLOCK_CUDA_FORMS

#include <cstring>

namespace isoblock::detail {

/// A `Team` with the operations that gain from CUDA's warps. docs/performance.md has the gains.
template <int Size, class Member>
struct Warps : Team<Size, Member> {
  static constexpr bool has_lane_operations = true;
  using Team<Size, Member>::Team;

  __device__ static void sync() { __syncthreads(); }

  /// Hides that the rank is the same from item to item. The compiler would work out all that follows from it
  /// beforehand, and run out of registers.
  __device__ void start_item() {
    asm volatile("mov.u32 %0, %%tid.y;" : "=r"(this->rank));
    __builtin_assume(this->rank >= 0 && this->rank < Size);
  }

  template <class T>
  __device__ T sum_before(T value, T& total) const {
    // Two rows take turns, since a warp may get here again while another still reads.
    __shared__ T rows[2][Size / 32];
    T* const warp_sums = rows[turn_ ^= 1];
    int const warp = this->rank / 32;
    T const running = sum_through_lane(value);
    if (lane() == 31) warp_sums[warp] = running;
    this->sync();
    T before = running - value;
#if __CUDA_ARCH__ >= 800
    if constexpr (Size > 128 && std::is_integral_v<T> && sizeof(T) == sizeof(Word)) {
      T const some = lane() < Size / 32 ? warp_sums[lane()] : 0;
      total = __reduce_add_sync(all_bits, some);
      return before + __reduce_add_sync(all_bits, lane() < warp ? some : 0);
    }
#endif
    total = T{};
    ISOBLOCK_UNROLL
    for (int other = 0; other < Size / 32; ++other) {
      if (other < warp) before += warp_sums[other];
      total += warp_sums[other];
    }
    return before;
  }

  __device__ static Word or_of_lanes(Word value) {
#if __CUDA_ARCH__ >= 800
    return __reduce_or_sync(all_bits, value);
#else
    for (int distance = 1; distance < 32; distance *= 2) value |= __shfl_xor_sync(all_bits, value, distance);
    return value;
#endif
  }

  __device__ Word or_of_all(Word value) const {
    __shared__ Word of_warps[Size / 32];
    value = or_of_lanes(value);
    if (lane() == 0) of_warps[this->rank / 32] = value;
    this->sync();
    return or_of_lanes(lane() < Size / 32 ? of_warps[lane()] : 0);
  }

  using Team<Size, Member>::store_rows;

  /// Rows of three change hands, so that each store of a warp is contiguous.
  template <class T>
  __device__ void store_rows(Kokkos::Array<T, 3>* rows, int first, int count,
                             Kokkos::Array<T, 3> const& row) const {
    // Component c of lane s belongs in lane (3 s + c) % 32, and 3 times 11 leaves 1.
    auto const taken = generate<3>([&](int c) { return __shfl_sync(all_bits, row[c], 11 * (lane() - c)); });
    int const element = 3 * lane_zero(*this) + lane();
    int const component = lane() % 3;
    ISOBLOCK_UNROLL
    for (int turn = 0; turn < 3; ++turn) {
      T const value = component == 0   ? taken[2 * turn % 3]
                      : component == 1 ? taken[(2 * turn + 1) % 3]
                                       : taken[(2 * turn + 2) % 3];
      if (static_cast<Word>(3 * first + element + 32 * turn) < static_cast<Word>(3 * count))
        rows->data()[element + 32 * turn] = value;
    }
  }

  /// Transposes the 32 by 32 bits that a warp holds.
  __device__ Word transpose(Word word) const {
    Word low = 0x0000FFFFU;
    ISOBLOCK_UNROLL
    for (int distance = 16; distance > 0; distance /= 2) {
      Word const other = __shfl_xor_sync(all_bits, word, distance);
      word = (lane() & distance) != 0 ? (word & ~low) | ((other >> distance) & low)
                                      : (word & low) | ((other << distance) & ~low);
      low ^= low << (distance / 2);
    }
    return word;
  }

 private:
  mutable int turn_ = 0;

  __device__ int lane() const { return this->rank & 31; }

  template <class T>
  __device__ T sum_through_lane(T value) const {
    ISOBLOCK_UNROLL
    for (int distance = 1; distance < 32; distance *= 2) {
      if constexpr (std::is_integral_v<T> && sizeof(T) == sizeof(Word)) {
        // The shuffle itself says whether there is such a lane.
        asm volatile("{.reg .u32 r; .reg .pred p; shfl.sync.up.b32 r|p, %0, %1, 0, -1; @p add.u32 %0, %0, r;}"
                     : "+r"(value)
                     : "r"(distance));
      } else {
        T const earlier = shuffle_up(value, distance);
        if (lane() >= distance) value += earlier;
      }
    }
    return value;
  }

  template <class T>
  __device__ static T shuffle_up(T value, int distance) {
    Word parts[sizeof(T) / sizeof(Word)];
    memcpy(parts, &value, sizeof(T));
    for (Word& part : parts) part = __shfl_up_sync(all_bits, part, distance);
    memcpy(&value, parts, sizeof(T));
    return value;
  }
};

}  // namespace isoblock::detail

#endif
