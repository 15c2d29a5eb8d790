#pragma once

#include <isoblock/detail/backend/lane_sums.hpp>
#include <isoblock/detail/passes/tile_bits.hpp>
#include <isoblock/detail/passes/tile_items.hpp>

namespace isoblock::detail {

/// A number for each vertex that a tile's cells touch, so that the simplices round it need not each read its
/// samples. There is room for most tiles' vertices; the others are left out.
template <int Dim>
class VertexCache {
 public:
  using S = Shape<Dim>;
  static constexpr int capacity = Dim == 3 ? sizes::cached_vertices : 256;

  /// Keeps `value_of(sample, axis)` for the crossed edges. The group must synchronise before it asks for one.
  template <class Group, class ValueOf>
  KOKKOS_FORCEINLINE_FUNCTION void fill(Group const& group, TileBits<Dim> const& bits, bool complete,
                                        ValueOf const& value_of) {
    int const count = least(list(group, bits, complete), int{capacity});
    for (int n = group.rank; n < count; n += Group::size) {
      auto const code = static_cast<int>(Kokkos::bit_cast<std::int64_t>(values_[n]));
      values_[n] = value_of(S::sample_in_row(code >> row_bit, code & 63), code >> axis_bit & 3);
    }
  }

  /// The edge at `place` must be crossed. From `capacity` on, a slot has no value.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int slot(Word place) const { return numbers_.at(place); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double value(int slot) const { return values_[slot]; }

  /// Its memory, for a caller that needs the values no more.
  KOKKOS_FORCEINLINE_FUNCTION double* room() { return values_.data(); }

 private:
  static constexpr int axis_bit = 6;
  static constexpr int row_bit = 8;

  /// Gives each crossed edge a slot, and leaves there a code that says which edge it is.
  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION int list(Group const& group, TileBits<Dim> const& bits, bool complete) {
    int next = 0;
    for_each_run(group, bits, complete, [&](int /*row*/, int /*axis*/, Word edges, Word beyond) {
      next += count_bits(edges) + static_cast<int>(beyond);
    });
    int total = 0;
    next = group.sum_before(next, total);
    for_each_run(group, bits, complete, [&](int row, int axis, Word edges, Word beyond) {
      if ((edges | beyond) == 0) return;
      int const first = next;
      int const end = first + count_bits(edges);
      next = end + static_cast<int>(beyond);
      numbers_.set_lower(row, axis, edges, first);
      if (axis != S::bit_axis) numbers_.set_upper(row, axis, end);
      auto const note = [&](int slot, int bit) {
        if (slot < capacity)
          values_[slot] = Kokkos::bit_cast<double>(std::int64_t{row << row_bit | axis << axis_bit | bit});
      };
      if (beyond != 0) note(end, word_bits);
      // Backwards, because finding the highest bit is one instruction on a GPU.
      for (int slot = end - 1; edges != 0; --slot) {
        int const bit = highest_bit(edges);
        edges ^= Word{1} << bit;
        note(slot, bit);
      }
    });
    group.sync();
    return total;
  }

  /// Deals out `visit(row, axis, its lower half's crossed edges, whether the next is crossed)`.
  template <class Group, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION static void for_each_run(Group const& group, TileBits<Dim> const& bits,
                                                       bool complete, Visit const& visit) {
    auto const visit_row = [&](RowPlace<Dim> const& some) {
      ISOBLOCK_UNROLL
      for (int axis = 0; axis < Dim; ++axis) {
        if ((some.place.axes >> axis & 1) != 0) continue;
        WordPair const crossed = bits.crossed(some.row, axis, complete);
        Word const beyond = axis == S::bit_axis ? 0 : static_cast<Word>(crossed >> word_bits) & 1;
        visit(some.row, axis, static_cast<Word>(crossed), beyond);
      }
    };
    ISOBLOCK_UNROLL
    for (int first = 0; first < S::words; first += Group::size)
      visit_row(RowPlace<Dim>::own(first + group.rank));
    for (int n = group.rank; n < RowPlace<Dim>::outer_rows; n += Group::size)
      visit_row(RowPlace<Dim>::outer(n));
  }

  EdgeNumbers<Dim, int> numbers_;
  Kokkos::Array<double, capacity> values_;
};

}  // namespace isoblock::detail
