#pragma once

#include <isoblock/detail/backend/compiler.hpp>
#include <isoblock/detail/support/bits.hpp>

namespace isoblock::detail {

/// A window on the list of some words' set bits, so that each bit can have a thread however unevenly the
/// words hold them. A longer list goes window by window.
template <int Window>
class BitList {
 public:
  static constexpr int window = Window;

  /// Lists `code` plus the position of each bit of `mask`, with the last just before the window's place
  /// `end`.
  KOKKOS_FORCEINLINE_FUNCTION void put(Word mask, Word code, int end) {
    if (static_cast<Word>(end - 1) >= Window + word_bits - 1) return;
    // Backwards, because finding the highest bit is one instruction on a GPU.
    auto const take = [&] {
      int const bit = highest_bit(mask);
      mask ^= Word{1} << bit;
      return static_cast<std::uint16_t>(code + bit);
    };
    ISOBLOCK_ROLLED
    for (std::uint16_t* next = codes_.data() + word_bits + end; mask != 0; next -= 2) {
      next[-1] = take();
      if (mask == 0) break;
      next[-2] = take();
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION Word operator[](int n) const { return codes_[word_bits + n]; }

 private:
  /// A word that is partly in the window is written whole.
  Kokkos::Array<std::uint16_t, Window + 2 * word_bits> codes_;
};

}  // namespace isoblock::detail
