#pragma once

#include <isoblock/detail/backend/bit_list.hpp>
#include <isoblock/detail/passes/case_table.hpp>
#include <isoblock/detail/passes/tile_bits.hpp>

namespace isoblock::detail {

/// One thread's share of the cells that a tile has work in. Its words are a group's size apart, so that
/// neighbouring threads read neighbouring rows.
template <int Dim, class Group>
struct FoundCells {
  static constexpr int words_each = Shape<Dim>::words / Group::size;

  Kokkos::Array<Word, words_each> masks;
  Kokkos::Array<int, words_each> ends;  ///< The tile's cells up to each word's last.
  int total = 0;

  /// `cells_of(word)` gives a word's cells. It synchronises.
  template <class CellsOf>
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): the loop fills the arrays
  KOKKOS_FORCEINLINE_FUNCTION FoundCells(Group const& group, CellsOf const& cells_of) {
    // One scan serves two words, as a tile has fewer than 65536 cells.
    constexpr int at_once = least(int{words_each}, 2);
    ISOBLOCK_UNROLL
    for (int first = 0; first < words_each; first += at_once) {
      Word mine = 0;
      for (int n = 0; n < at_once; ++n) {
        masks[first + n] = cells_of((first + n) * Group::size + group.rank);
        mine += count_bits(masks[first + n]) << 16 * n;
      }
      Word totals = 0;
      Word const through = group.sum_before(mine, totals) + mine;
      for (int n = 0; n < at_once; ++n) {
        ends[first + n] = total + static_cast<std::uint16_t>(through >> 16 * n);
        total += static_cast<std::uint16_t>(totals >> 16 * n);
      }
    }
  }
};

/// A tile's cells in order, so that each can have a thread however unevenly the words hold them. Only they
/// are listed bit by bit, which keeps most of a warp waiting.
template <int Dim>
using CellList = BitList<Dim == 3 ? sizes::cell_window : 512>;

/// One thread's share of `Batch` cells and their simplices.
template <int Dim, int Batch, class Group>
class CellBatch {
 public:
  using S = Shape<Dim>;
  static_assert(CellList<Dim>::window % Batch == 0);

  int total = 0;  ///< The batch's simplices.

  /// The batch that starts at cell `first`. Batches must come in order. `simplices_of(case number)` is as
  /// `PackedCases::cases`. It synchronises.
  template <class SimplicesOf>
  KOKKOS_FORCEINLINE_FUNCTION CellBatch(Group const& group, FoundCells<Dim, Group> const& found, int first,
                                        CellList<Dim>& cells, TileBits<Dim> const& bits,
                                        SimplicesOf const& simplices_of) {
    int const in_window = static_cast<int>(static_cast<Word>(first) % cells.window);
    if (in_window == 0) list_cells(group, found, first, cells);
    int const start = group.rank * cells_each;
    int const count = found.total - first - start;
    int sum = 0;
    if (count > 0) {
      ISOBLOCK_UNROLL
      for (int n = 0; n < cells_each; ++n) {
        // A thread repeats its last cell, so that no branch keeps its loads apart.
        Word const cell = cells[in_window + start + (n == 0 ? 0 : least(n, count - 1))];
        auto const row = static_cast<int>(cell / word_bits);
        auto const bit = static_cast<int>(cell % word_bits);
        Word const simplices = simplices_of(bits.case_number(row, bit));
        sizes_[n] = choose<int>(n < count, simplices % next_entry, 0);
        codes_[n] = simplices / next_entry * next_entry + EdgePlaces<Dim>::place(row, 0, bit);
        sum += sizes_[n];
      }
    }
    before_ = group.sum_before(sum, total);
  }

  /// Lists each simplex as a `TileSimplex`. A case's entries are `EntryStep` apart.
  template <int EntryStep>
  KOKKOS_FORCEINLINE_FUNCTION void list(Word* simplices) const {
    simplices += before_;
    ISOBLOCK_UNROLL
    for (int n = 0; n < cells_each; simplices += sizes_[n++]) {
      ISOBLOCK_UNROLL
      for (int k = 0; k < S::most_simplices; ++k) {
        if (k < sizes_[n]) simplices[k] = codes_[n] + k * EntryStep * next_entry;
      }
    }
  }

 private:
  static constexpr int cells_each = Batch / Group::size;
  static constexpr Word next_entry = Word{1} << TileSimplex<Dim>::entry_bit;

  KOKKOS_FORCEINLINE_FUNCTION static void list_cells(Group const& group, FoundCells<Dim, Group> const& found,
                                                     int first, CellList<Dim>& cells) {
    ISOBLOCK_UNROLL
    for (int n = 0; n < found.words_each; ++n)
      cells.put(found.masks[n], S::row_of(n * Group::size + group.rank) * word_bits, found.ends[n] - first);
    group.sync();
  }

  Kokkos::Array<Word, cells_each> codes_{};  ///< Of each cell's first simplex.
  Kokkos::Array<int, cells_each> sizes_{};
  int before_ = 0;
};

/// Lists the simplices of `Batch` cells at a time, with their entries in the whole `CaseTable`.
template <int Dim, int Batch>
class CellLists {
 public:
  using S = Shape<Dim>;
  static constexpr int batch = Batch;

  /// Lists the batch that starts at cell `first`, and gives its number of simplices. It synchronises.
  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION int fill(Group const& group, FoundCells<Dim, Group> const& found, int first,
                                       TileBits<Dim> const& bits, CaseTable<Dim> const& cases) {
    CellBatch<Dim, Batch, Group> const some(group, found, first, cells_, bits, [&](int number) -> Word {
      return number * S::most_simplices << TileSimplex<Dim>::entry_bit | cases.simplices(number);
    });
    some.template list<1>(simplices_.data());
    group.sync();
    return some.total;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION TileSimplex<Dim> simplex(int n) const {
    return TileSimplex<Dim>{simplices_[n]};
  }

 private:
  CellList<Dim> cells_;
  Kokkos::Array<Word, std::size_t{S::most_simplices} * Batch> simplices_;
};

}  // namespace isoblock::detail
