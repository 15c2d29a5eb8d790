#pragma once

#include <isoblock/detail/passes/host/tile_masks.hpp>

namespace isoblock::detail::host {

/// `number / Divisor` as the upper half of a product, for which every kind of vector has an instruction.
template <Word Divisor>
KOKKOS_FORCEINLINE_FUNCTION std::uint16_t quotient(std::uint16_t number) {
  constexpr Word factor = divide_up<Word>(1 << 16, Divisor);
  static_assert(factor * Divisor - (1 << 16) <= 2, "it is exact below 32768");
  return static_cast<std::uint16_t>(number * factor >> 16);
}

/// An edge that a tile's cells touch. Its place numbers it so that each edge of a cell is a fixed step from
/// the cell's first. All is in 16 bits, of which a vector holds the most.
template <int Dim>
struct PlacedEdge {
  using Small = std::uint16_t;
  static constexpr int row_samples = word_bits + 1;
  static constexpr int places = Shape<Dim>::rows * row_samples * Dim;

  Small row;
  Small bit;
  Small axis;

  KOKKOS_FORCEINLINE_FUNCTION static constexpr Small place(int in_row, int at_bit, int along) {
    return static_cast<Small>((in_row * row_samples + at_bit) * Dim + along);
  }

  KOKKOS_FORCEINLINE_FUNCTION static PlacedEdge at(Small some_place) {
    auto const sample = quotient<Dim>(some_place);
    auto const in_row = quotient<row_samples>(sample);
    return {in_row, static_cast<Small>(sample - in_row * row_samples),
            static_cast<Small>(some_place - sample * Dim)};
  }

  /// Its lower end along a storage axis.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Small start(int s) const {
    if (Dim == 1) return static_cast<Small>(row * word_bits + bit);
    auto const plane = quotient<Shape<Dim>::plane_rows>(row);
    return s == 0 ? static_cast<Small>(row - plane * Shape<Dim>::plane_rows) : s == 1 ? bit : plane;
  }
};

/// The places of the crossed edges that a tile's cells touch: its own in the output's order, and then those
/// of the tiles above.
template <int Dim>
struct TileEdges {
  using S = Shape<Dim>;
  using Placed = PlacedEdge<Dim>;

  /// The rows in other tiles: in 3D the plane above comes first, and then the end of each plane.
  static constexpr int top_rows = Dim == 3 ? 32 : 0;
  static constexpr int outer_rows = top_rows + planes<Dim>;

  List<std::uint16_t, Placed::places> places;
  int own;      ///< Where the tile's own end.
  int in_rows;  ///< Where those of the outer rows' words end, and those of the upper face begin.
  int count;
  /// Each outer row has two runs of edges: along the bit axis, and `across`.
  Kokkos::Array<Word, 2 * std::size_t{outer_rows}> outer_runs;
  List<std::uint16_t, 2 * outer_rows * word_bits> run_of;  ///< For each edge from `own` to `in_rows`.

  KOKKOS_FORCEINLINE_FUNCTION static int outer_row(int n) {
    return n < top_rows ? S::rows - S::plane_rows + n : S::plane_rows * (n - top_rows) + 32;
  }

  /// The other axis that stays within the rows. The last row has none.
  KOKKOS_FORCEINLINE_FUNCTION static int across(int n) { return n < top_rows ? 0 : Dim - 1; }

  ISOBLOCK_LOOP void list(TileMasks<Dim> const& masks) {
    Kokkos::Array<Word, std::size_t{Dim} * S::words> runs;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    for (int word = 0; word < S::words; ++word) {
      for (int axis = 0; axis < Dim; ++axis) runs[Dim * word + axis] = masks.edges[axis][word];
    }
    count = 0;
    append(runs, [](int /*n*/, std::uint16_t run, int bit) {
      auto const word = quotient<Dim>(run);
      return Placed::place(S::row_of(word), bit, run - Dim * word);
    });
    own = count;
    if constexpr (Dim > 1) {
      list_outer_rows(masks);
      in_rows = count;
      list_upper_face(masks);
    }
  }

 private:
  template <class Runs, class PlaceOf>
  KOKKOS_FORCEINLINE_FUNCTION void append(Runs const& runs, PlaceOf const& place_of) {
    std::uint16_t* const added = &places[count];
    int const length = list_bits(runs, added);
    for (int n = 0; n < padded(length); ++n)
      added[n] = place_of(n, added[n] / word_bits, added[n] % word_bits);
    count += length;
  }

  KOKKOS_FORCEINLINE_FUNCTION void list_outer_rows(TileMasks<Dim> const& masks) {
    for (int n = 0; n < top_rows; ++n) fill_runs(masks, n, outer_row(0) + n, 0);
    for (int n = top_rows; n + 1 < outer_rows; ++n) fill_runs(masks, n, outer_row(n), Dim - 1);
    fill_runs(masks, outer_rows - 1, S::rows - 1, S::bit_axis);
    outer_runs[2 * outer_rows - 1] = 0;
    append(outer_runs, [&](int n, int run, int bit) {
      run_of[n] = static_cast<std::uint16_t>(run);
      return Placed::place(outer_row(run / 2), bit, run % 2 == 0 ? S::bit_axis : across(run / 2));
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void fill_runs(TileMasks<Dim> const& masks, int n, int row, int axis) {
    outer_runs[2 * n] = static_cast<Word>(masks.crossed(row, S::bit_axis));
    outer_runs[2 * n + 1] = static_cast<Word>(masks.crossed(row, axis));
  }

  /// The edges between the samples that follow the rows' words. A plane has 64 bits for each of two axes.
  KOKKOS_FORCEINLINE_FUNCTION void list_upper_face(TileMasks<Dim> const& masks) {
    Kokkos::Array<Word, 4 * std::size_t{planes<Dim>}> runs{};
    WordPair inside_above = 0;
    WordPair present_above = 0;
    for (int plane = planes<Dim> - 1; plane >= 0; --plane) {
      WordPair const inside = masks.inside.face(plane);
      WordPair const present = masks.complete ? ~WordPair{0} : masks.present.face(plane);
      WordPair const upwards = (inside ^ inside_above) & present & present_above;
      runs[4 * plane] = static_cast<Word>((inside ^ inside >> 1) & present & present >> 1);
      runs[4 * plane + 2] = static_cast<Word>(upwards);
      runs[4 * plane + 3] = static_cast<Word>(upwards >> word_bits);
      inside_above = inside;
      present_above = present;
    }
    append(runs, [](int /*n*/, int run, int bit) {
      return Placed::place(S::plane_rows * (run / 4) + word_bits * (run & 1) + bit, word_bits, run & 2);
    });
  }
};

}  // namespace isoblock::detail::host
