#pragma once

#include <isoblock/detail/domain/tile.hpp>

namespace isoblock::detail {

/// The cells of a 3D tile that stand on each other from its floor up. `Moments` takes such a column as one
/// box, so the faces within it cost nothing. Any other cell is a box by itself, as all are without `Wanted`.
template <int Dim, bool Wanted>
class CellColumns {
 public:
  using S = Shape<Dim>;
  static constexpr bool exist = Wanted && Dim == 3;

  /// `cells_of(word)` gives a word's cells. The group must synchronise before it asks.
  template <class Group, class CellsOf>
  KOKKOS_FORCEINLINE_FUNCTION void fill(Group const& group, bool complete, CellsOf const& cells_of) {
    for (int first = group.rank; exist && !complete && first < layer_words; first += Group::size) {
      Word standing = all_bits;
      ISOBLOCK_ROLLED
      for (int word = first; word < S::words; word += layer_words) cells_[word] = standing &= cells_of(word);
    }
  }

  /// The cells of `word` that are in a column.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Word members(int word, bool complete) const {
    return !exist ? 0 : complete ? all_bits : cells_[word];
  }

  /// Those whose top is their box's.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Word tops(int word, bool complete) const {
    return word + layer_words >= S::words ? all_bits : ~members(word + layer_words, complete);
  }

 private:
  static constexpr int layer_words = 32;

  Kokkos::Array<Word, S::words> cells_;  ///< Not filled for a complete job.
};

}  // namespace isoblock::detail
