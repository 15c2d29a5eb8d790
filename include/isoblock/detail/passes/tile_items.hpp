#pragma once

#include <isoblock/detail/domain/tile.hpp>

// Short codes for a tile's cells, edges and simplices, so that lists of them fit in shared memory.

namespace isoblock::detail {

/// A cell by its lowest corner, or one of the edges that start there.
struct TileItem {
  static constexpr int axis_bit = 13;

  Word code;

  /// That of a word's first sample.
  KOKKOS_FORCEINLINE_FUNCTION static TileItem of(int word, int axis = 0) {
    return {static_cast<Word>(word * word_bits + (axis << axis_bit))};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int bit() const { return static_cast<int>(code & 31); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int word() const { return static_cast<int>(code >> 5 & 255); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int axis() const {
    return static_cast<int>(code >> axis_bit & 3);
  }
};

/// Numbers the edges that a tile's cells touch, so that each edge of a cell is a fixed step from its first.
/// A row has a run of 32 edges for each axis. Across the bit axis a second run follows, which the row's last
/// cell reaches into.
template <int Dim>
struct EdgePlaces {
  static constexpr int runs_per_row = 2 * Dim - 1;
  static constexpr int runs = runs_per_row * Shape<Dim>::rows;

  KOKKOS_FORCEINLINE_FUNCTION static constexpr int run(int row, int axis) {
    return runs_per_row * row + axis + (axis > 0 ? 1 : 0);
  }

  KOKKOS_FORCEINLINE_FUNCTION static constexpr int place(int row, int axis, int bit) {
    return word_bits * run(row, axis) + bit;
  }
};

/// Numbers for some of those edges, which follow each other within a run.
template <int Dim, class Number>
class EdgeNumbers {
 public:
  struct alignas(8) Run {
    Word edges;
    Number end;  ///< The number after the last edge's.
  };

  KOKKOS_FORCEINLINE_FUNCTION void set_lower(int row, int axis, Word edges, Number first) {
    runs_[EdgePlaces<Dim>::run(row, axis)] = {edges, first + count_bits(edges)};
  }

  /// Of a row's second run, only the first edge is ever asked for.
  KOKKOS_FORCEINLINE_FUNCTION void set_upper(int row, int axis, Number first) {
    runs_[EdgePlaces<Dim>::run(row, axis) + 1] = {0, first};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Run lower(int row, int axis) const {
    return runs_[EdgePlaces<Dim>::run(row, axis)];
  }

  /// The edge at `place` must have a number.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Number at(Word place) const {
    Run const run = runs_[place / word_bits];
    return run.end - count_bits(run.edges >> place % word_bits);
  }

 private:
  Kokkos::Array<Run, EdgePlaces<Dim>::runs> runs_;
};

template <int Dim>
struct TileSimplex {
  static constexpr int entry_bit = 16;

  Word code;

  /// The place of its cell's first edge.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Word place() const { return code & low_bits(entry_bit); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Word place_after(Word steps) const {
    return (code + steps) & low_bits(entry_bit);
  }
  /// Its row in the case table.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Word entry() const { return code >> entry_bit; }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Local<Dim> cell() const {
    return Shape<Dim>::sample_in_row(static_cast<int>(place() / EdgePlaces<Dim>::place(1, 0, 0)),
                                     static_cast<int>(code & 31));
  }
};

}  // namespace isoblock::detail
