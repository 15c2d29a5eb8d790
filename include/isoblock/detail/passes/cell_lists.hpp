#pragma once

#include <isoblock/detail/passes/case_table.hpp>
#include <isoblock/detail/passes/tile_bits.hpp>

namespace isoblock::detail {

/// One thread's share of the cells that a tile has work in.
template <int Dim, class Group>
struct FoundCells {
  static constexpr int words_each = Shape<Dim>::words / Group::size;

  Kokkos::Array<Word, words_each> masks;
  int before = 0;
  int total = 0;

  /// `cells_of(word)` gives a word's cells. It synchronises.
  template <class CellsOf>
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): the loop fills `masks`
  KOKKOS_FORCEINLINE_FUNCTION FoundCells(Group const& group, CellsOf const& cells_of) {
    int mine = 0;
    ISOBLOCK_UNROLL
    for (int n = 0; n < words_each; ++n) {
      masks[n] = cells_of(group.rank * words_each + n);
      mine += count_bits(masks[n]);
    }
    before = group.sum_before(mine, total);
  }
};

/// Lists the vertices and simplices of `Batch` cells at a time, so that each can have a thread however
/// unevenly the words hold them. Only the cells are listed bit by bit, which keeps most of a warp waiting.
template <int Dim, int Batch>
class CellLists {
 public:
  using S = Shape<Dim>;
  static constexpr int batch = Batch;

  /// Lists the batch that starts at cell `first`, and gives its counts. Batches must come in order.
  /// `amend(cell, contents)` may change what the case table says. It synchronises.
  template <class Group, class Amend>
  KOKKOS_FORCEINLINE_FUNCTION Contents fill(Group const& group, FoundCells<Dim, Group> const& found,
                                            int first, TileBits<Dim> const& bits, CaseTable<Dim> const& cases,
                                            Amend const& amend) {
    constexpr int cells_each = Batch / Group::size;
    if (first % window == 0) list_cells(group, found, first);
    int const start = group.rank * cells_each;
    int const count = found.total - first - start;
    Kokkos::Array<Cell, cells_each> mine;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    // A GPU thread repeats its last cell, so that no branch keeps its loads from the table apart.
    int const looked_up = Group::size == 1 || count <= 0 ? count : cells_each;
    ISOBLOCK_UNROLL
    for (int n = 0; n < cells_each && n < looked_up; ++n) {
      TileItem const item{cells_[word_bits + first % window + start + least(n, count - 1)]};
      int const number = bits.case_number(S::row_of(item.word()), item.bit());
      mine[n] = {item, number, cases.contents[number]};
    }
    Word sum = 0;
    ISOBLOCK_UNROLL
    for (int n = 0; n < cells_each && n < count; ++n) {
      mine[n].contents = amend(mine[n].item, mine[n].contents);
      sum += mine[n].contents.code;
    }
    Word total = 0;
    Contents before{group.sum_before(sum, total)};
    ISOBLOCK_UNROLL
    for (int n = 0; n < cells_each && n < count; ++n) {
      list_contents<Group::size == 1>(mine[n], before);
      before.code += mine[n].contents.code;
    }
    group.sync();
    return Contents{total};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION TileItem vertex(int n) const { return TileItem{vertices_[n]}; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION TileSimplex<Dim> simplex(int n) const {
    return TileSimplex<Dim>{simplices_[n]};
  }

 private:
  static constexpr int window = Dim == 3 ? sizes::cell_window : 512;
  static_assert(window % Batch == 0);

  struct Cell {
    TileItem item;
    int case_number;
    Contents contents;
  };

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void list_cells(Group const& group, FoundCells<Dim, Group> const& found,
                                              int first) {
    int end = found.before - first;
    ISOBLOCK_UNROLL
    for (int n = 0; n < found.words_each; ++n) {
      int const start = end;
      end += count_bits(found.masks[n]);
      if (end <= 0 || start >= window) continue;
      Word const code = (group.rank * found.words_each + n) * word_bits;
      // Backwards, because finding the highest bit is one instruction on a GPU.
      std::uint16_t* next = cells_.data() + word_bits + end;
      for (Word rest = found.masks[n]; rest != 0;) {
        int const bit = highest_bit(rest);
        rest ^= Word{1} << bit;
        *--next = static_cast<std::uint16_t>(code + bit);
      }
    }
    group.sync();
  }

  /// A lone thread writes as much as any cell could hold, to save branches. The next cell overwrites the
  /// rest.
  template <bool Alone>
  KOKKOS_FORCEINLINE_FUNCTION void list_contents(Cell const& cell, Contents before) {
    Word const edge = cell.item.code | (cell.case_number & 1) << TileItem::inside_bit;
    std::uint16_t* next = vertices_.data() + before.vertices();
    for (int axis = 0; axis < Dim; ++axis) {
      bool const crossed = cell.contents.has_vertex(axis);
      if (Alone || crossed) *next = static_cast<std::uint16_t>(edge | axis << TileItem::axis_bit);
      next += crossed ? 1 : 0;
    }
    constexpr Word next_entry = Word{1} << TileSimplex<Dim>::entry_bit;
    Word const simplex = EdgePlaces<Dim>::place(S::row_of(cell.item.word()), 0, cell.item.bit()) +
                         cell.case_number * S::most_simplices * next_entry;
    Word* const simplices = simplices_.data() + before.simplices();
    for (int n = 0; n < S::most_simplices; ++n) {
      if (Alone || n < cell.contents.simplices()) simplices[n] = simplex + n * next_entry;
    }
  }

  /// A word that is partly in the window is written whole.
  Kokkos::Array<std::uint16_t, window + 2 * word_bits> cells_;
  Kokkos::Array<std::uint16_t, std::size_t{Dim} * Batch> vertices_;
  Kokkos::Array<Word, std::size_t{S::most_simplices} * Batch> simplices_;
};

}  // namespace isoblock::detail
