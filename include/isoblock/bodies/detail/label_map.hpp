#pragma once

#include <isoblock/bodies/detail/tiles.hpp>

namespace isoblock::detail::census {

inline constexpr int no_piece = -1;
inline constexpr int no_body = -1;

/// Finds the piece that holds an inside leaf, by counting bits, and so its label. Piece 0 has no leaves.
struct LabelMap {
  TileSet tiles;
  RunList list;
  Word const* inside = nullptr;
  std::uint16_t* runs_before = nullptr;         ///< For each word of a tile with runs: those before it.
  std::int64_t const* pieces_before = nullptr;  ///< For each tile, and the end.
  int const* labels = nullptr;                  ///< For each piece.

  /// What a thread found last, which is mostly what it needs next.
  struct Cursor {
    int level = -1;
    Local<3> place{};
    int tile = no_tile;
    bool is_full = false;  ///< As in `TilePlace`.
    int word = -1;
    Word bits = 0;
    int run = -1;
    int label = no_body;
  };

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int first_piece(int tile) const {
    return 1 + static_cast<int>(pieces_before[tile]);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Word bits(int tile, int word) const {
    return inside[std::int64_t{tile} * tiles.words + word];
  }

  /// `bit` must be set.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int piece_of(int tile, int word, int bit) const {
    int const run = runs_before[std::int64_t{tile} * tiles.words + word] + run_holding(bits(tile, word), bit);
    return first_piece(tile) + list.runs[list.first_runs[tile] + run].piece();
  }

  /// Moves to a cell's word, and returns the cell's bit if it is an inside leaf of these tiles, else -1.
  KOKKOS_FORCEINLINE_FUNCTION int seek(Cell const& cell, int level, Cursor& cursor) const {
    Local<3> const at = tiles.order.to_storage(
        generate<3>([&](int a) { return static_cast<int>(cell[a] - tiles.start[a]); }));
    Local<3> const place{at[0] >> 5, at[1] >> 5, tiles.words == Shape<2>::words ? at[2] : at[2] >> 3};
    if (level != cursor.level || place[0] != cursor.place[0] || place[1] != cursor.place[1] ||
        place[2] != cursor.place[2]) {
      cursor = {level, place, (tiles.levels >> level & 1) != 0 ? tiles.find(level, place) : no_tile};
      cursor.is_full = cursor.tile != no_tile && tiles.places[cursor.tile].is_full;
    }
    if (cursor.tile == no_tile) return -1;
    if (int const word = Shape<3>::word_of({at[0] & 31, 0, at[2] & 7}); word != cursor.word) {
      cursor.word = word;
      cursor.bits = bits(cursor.tile, word);
      cursor.run = -1;
    }
    return (cursor.bits >> (at[1] & 31) & 1) != 0 ? at[1] & 31 : -1;
  }

  /// Or `no_piece`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int piece_at(Cell const& cell, int level) const {
    Cursor cursor;
    int const bit = seek(cell, level, cursor);
    return bit < 0 ? no_piece : piece_of(cursor.tile, cursor.word, bit);
  }

  /// Or `no_body`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int label_at(Cell const& cell, int level, Cursor& cursor) const {
    int const bit = seek(cell, level, cursor);
    if (bit < 0) return no_body;
    if (int const run = run_holding(cursor.bits, bit); run != cursor.run) {
      cursor.run = run;
      cursor.label = labels[piece_of(cursor.tile, cursor.word, bit)];
    }
    return cursor.label;
  }
};

/// A rank's own labels, and those that it has fetched from others.
struct KnownLabels {
  LabelMap own, fetched;

  struct Cursor {
    LabelMap::Cursor own, fetched;
  };

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::uint64_t levels() const {
    return own.tiles.levels | fetched.tiles.levels;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int label_at(Cell const& cell, int level, Cursor& cursor) const {
    int const label = own.label_at(cell, level, cursor.own);
    if (label != no_body || cursor.own.is_full || fetched.tiles.count == 0) return label;
    return fetched.label_at(cell, level, cursor.fetched);
  }
};

/// A box whose labels are wanted, x fastest.
struct WantedBox {
  LevelBox cells;
  std::int64_t first_strip;
  std::int64_t first_label;
};

/// Gives a thread a strip of cells along x.
struct LabelBoxes {
  static constexpr int strip_length = 32;

  Frame frame;
  KnownLabels known;
  WantedBox const* boxes;
  int box_count;
  int* labels;

  KOKKOS_FUNCTION void operator()(std::int64_t strip) const {
    WantedBox const& wanted =
        boxes[partition_point(1, box_count, [&](int n) { return boxes[n].first_strip <= strip; }) - 1];
    CellBox const& box = wanted.cells.box;
    std::int64_t const width = box.end[0] - box.begin[0];
    std::int64_t const height = box.end[1] - box.begin[1];
    auto const strips_in_row = divide_up<std::int64_t>(width, strip_length);
    std::int64_t const row = (strip - wanted.first_strip) / strips_in_row;
    std::int64_t const first = (strip - wanted.first_strip) % strips_in_row * strip_length;
    // The last node of a periodic axis is the first again.
    Cell const counts = frame.counts(wanted.cells.level);
    Cell cell{0, (box.begin[1] + row % height) % counts[1], (box.begin[2] + row / height) % counts[2]};
    KnownLabels::Cursor cursor;
    for (std::int64_t x = first; x < least(first + strip_length, width); ++x) {
      cell[0] = box.begin[0] + x == counts[0] ? 0 : box.begin[0] + x;
      labels[wanted.first_label + row * width + x] = known.label_at(cell, wanted.cells.level, cursor);
    }
  }
};

inline std::int64_t cells_in(std::vector<LevelBox> const& boxes) {
  std::int64_t count = 0;
  for (LevelBox const& some : boxes) count += some.box.size();
  return count;
}

/// Fills `labels` with those of the cells of one box after another.
template <class ExecutionSpace>
void label_boxes(Scratch<ExecutionSpace>& scratch, Frame const& frame, KnownLabels const& known,
                 std::vector<LevelBox> const& boxes, int* labels) {
  std::vector<WantedBox> wanted;
  std::int64_t strips = 0;
  std::int64_t cells = 0;
  for (LevelBox const& some : boxes) {
    wanted.push_back({some, strips, cells});
    std::int64_t const width = some.box.end[0] - some.box.begin[0];
    strips += some.box.size() / width * divide_up<std::int64_t>(width, LabelBoxes::strip_length);
    cells += some.box.size();
  }
  analysis::for_each(
      scratch.exec(), "isoblock::bodies::labels", strips,
      LabelBoxes{frame, known, scratch.copy_of(wanted), static_cast<int>(wanted.size()), labels});
}

}  // namespace isoblock::detail::census
