#pragma once

#include <isoblock/detail/tile_bits.hpp>

namespace isoblock::detail {

/// A vertex or a simplex of a tile: a bit of one of a word's masks.
struct TileItem {
  Word code;

  KOKKOS_FORCEINLINE_FUNCTION static Word encode(int word, int mask) { return mask << 13 | word << 5; }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int bit() const { return static_cast<int>(code & 31); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int word() const { return static_cast<int>(code >> 5 & 255); }
  /// The axis of a vertex, or which of its cell's simplices this is.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int mask() const { return static_cast<int>(code >> 13); }
};

struct Ignore {
  KOKKOS_FORCEINLINE_FUNCTION void operator()(TileItem /*unused*/) const {}
};

/// Deals the set bits of a tile's masks out to a group, one to a thread, however unevenly the words hold
/// them.
template <int Dim, int Capacity>
class Spread {
 public:
  /// `masks_of(word)` gives an array of masks. `visit(item, number, end)` is called by whole warps: where
  /// `number >= end` it gets a stand-in item, whose result it must drop. Writes to shared storage before the
  /// call are seen by `visit`. A lone thread also gives each item to `announce` some visits early.
  template <class Group, class MasksOf, class Visit, class Announce = Ignore>
  KOKKOS_FORCEINLINE_FUNCTION void run(Group const& group, MasksOf masks_of, Visit visit,
                                       [[maybe_unused]] Announce announce = {}) {
    constexpr int words_each = Shape<Dim>::words / Group::size;
    Kokkos::Array<decltype(masks_of(0)), words_each> masks;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    Kokkos::Array<int, words_each> counts;                   // NOLINT(cppcoreguidelines-pro-type-member-init)
    int mine = 0;
    ISOBLOCK_UNROLL
    for (int n = 0; n < words_each; ++n) {
      masks[n] = masks_of(group.rank * words_each + n);
      mine += counts[n] = count_bits(masks[n]);
    }
    int total = 0;
    int const before = group.sum_before(mine, total);
    for (int first = 0; first < total; first += Capacity) {
      if (first > 0) group.sync();
      int next = before + mine - first;
      ISOBLOCK_UNROLL
      for (int n = words_each - 1; n >= 0; --n) {
        if (counts[n] > 0 && next > 0 && next - counts[n] < Capacity)
          list(masks[n], group.rank * words_each + n, next);
        next -= counts[n];
      }
      group.sync();
      int const end = least(total, first + Capacity);
      int const lane = group.rank & 31;
      [[maybe_unused]] int announced = first;
      for (int number = first + group.rank; number - lane < end; number += Group::size) {
        if constexpr (Group::size == 1) {
          for (; announced < least(number + lead, end); ++announced)
            announce(TileItem{codes_[overhang + announced - first]});
        }
        visit(TileItem{codes_[overhang + least(number, end - 1) - first]}, number, end);
      }
    }
  }

 private:
  static constexpr int lead = 24;
  /// A word that is partly in the list is written whole.
  static constexpr int overhang = word_bits * Shape<Dim>::most_simplices;
  /// Fills the list backwards, because finding the highest bit is one instruction on a GPU.
  template <std::size_t Masks>
  KOKKOS_FORCEINLINE_FUNCTION void list(Kokkos::Array<Word, Masks> const& masks, int word, int end) {
    std::uint16_t* next = codes_.data() + overhang + end;
    ISOBLOCK_UNROLL
    for (int mask = static_cast<int>(Masks) - 1; mask >= 0; --mask) {
      Word const code = TileItem::encode(word, mask);
      for (Word rest = masks[mask]; rest != 0;) {
        int const bit = highest_bit(rest);
        rest ^= Word{1} << bit;
        *--next = static_cast<std::uint16_t>(code + bit);
      }
    }
  }

  Kokkos::Array<std::uint16_t, Capacity + 2 * overhang> codes_;
};

}  // namespace isoblock::detail
