#pragma once

#include <isoblock/detail/passes/case_table.hpp>
#include <isoblock/detail/passes/host/tile_edges.hpp>

namespace isoblock::detail::host {

/// The case table, with all of a case's corners side by side.
template <int Dim>
struct CellCases {
  using S = Shape<Dim>;
  using Steps = Kokkos::Array<std::uint16_t, Dim == 3 ? 16 : 4>;

  /// For each corner of each simplex, its edge's place less that of the cell's first edge.
  Kokkos::Array<Steps, CaseTable<Dim>::cases> steps{};
  Kokkos::Array<std::uint16_t, CaseTable<Dim>::cases> simplices{};
  /// A bit for each triangle that has a side in the cell's top. A face holds at most two sides.
  Kokkos::Array<std::uint8_t, CaseTable<Dim>::cases> in_top{};

  explicit CellCases(CaseTable<Dim> const& table) {
    for (std::size_t number = 0; number < table.cases; ++number) {
      simplices[number] = static_cast<std::uint16_t>(table.simplices(number));
      for (int n = 0; n < simplices[number]; ++n) {
        CaseEntry const entry = table.entries[number * S::most_simplices + n];
        int top_corners = 0;
        for (int v = 0; v < Dim; ++v) {
          int const corner = entry.corner(v);
          top_corners += corner >> 2;
          steps[number][Dim * n + v] =
              PlacedEdge<Dim>::place(S::corner_rows(corner), S::corner_shift(corner), entry.axis(v));
        }
        if (top_corners >= 2) in_top[number] |= 1U << n;
      }
    }
  }
};

/// A tile's cut cells, in the output's order.
template <int Dim>
class TileCells {
 public:
  using S = Shape<Dim>;

  List<std::uint16_t, S::words * word_bits> codes;  ///< `32 * word + bit`.
  int count;

  ISOBLOCK_LOOP void list(TileMasks<Dim> const& masks) {
    RowBits<Dim> const& inside = masks.inside;
    typename TileMasks<Dim>::Words cut;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    for_each_word<Dim>(
        [&](int word, int row) { cut[word] = inside.any(row) & ~inside.all(row) & masks.cells[word]; });
    count = list_bits(cut, codes.data());
    pack(inside, quarters_.data());
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Local<Dim> cell(int n) const {
    return S::sample(codes[n] / word_bits, codes[n] % word_bits);
  }

  /// The place of a cell's first edge.
  KOKKOS_FORCEINLINE_FUNCTION static std::uint16_t place(std::uint16_t code) {
    return PlacedEdge<Dim>::place(S::row_of(code / word_bits), code % word_bits, 0);
  }

  /// Where the bits of a cell's corners are kept.
  KOKKOS_FORCEINLINE_FUNCTION static std::uint16_t quarter(std::uint16_t code) {
    return static_cast<std::uint16_t>((code >> 3 & 3) * rows + S::row_of(code / word_bits));
  }

  /// One load has the cell's four lines along the bit axis, and one product gathers two bits of each.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int case_number(int some_quarter, int code) const {
    constexpr WordPair wanted = Dim == 3 ? 0x0003000300030003U : Dim == 2 ? 0x0000000300000003U : 3;
    constexpr WordPair one = 1;
    constexpr WordPair to_top = one << 56 | one << (60 - 16) | one << (58 - 32) | one << (62 - 48);
    return static_cast<int>((pair_at(&quarters_[some_quarter]) >> (code & 7) & wanted) * to_top >> 56);
  }

 private:
  /// Those that hold a cell's lowest corner, and the next.
  static constexpr int rows = Dim == 3 ? S::rows - S::plane_rows : S::rows;

  KOKKOS_FORCEINLINE_FUNCTION static void pack(RowBits<Dim> const& inside, Word* __restrict__ quarters) {
    for (int row = 0; row < rows; ++row) {
      constexpr int up = Dim == 3 ? S::plane_rows : 0;
      constexpr int next = 1 << S::bit_axis;
      auto const halves = [](Word low, Word high) { return (low & 0xFFFFU) | high << 16; };
      Word const below = inside.lower[row];
      Word const above = inside.lower[row + up];
      quarters[row] = halves(below, above);
      quarters[rows + row] = halves(below >> 8, above >> 8);
      quarters[2 * rows + row] = halves(below >> 16, above >> 16);
      quarters[3 * rows + row] = halves(inside.at(row, next) >> 23, inside.at(row + up, next) >> 23);
    }
    quarters[4 * rows] = 0;
  }

  /// For each quarter of a word and each row: nine or more bits, and in the upper half those of the next
  /// plane.
  Kokkos::Array<Word, 4 * rows + 1> quarters_;
};

/// The simplices of up to `Most` cells, as the places of their corners.
template <int Dim, int Most>
struct CellBatch {
  List<std::uint16_t, Most> cases;
  List<std::uint16_t, Most + 1> firsts;  ///< Each cell's first simplex, and the end of the last cell's.
  List<std::uint16_t, Most * Dim * Shape<Dim>::most_simplices> corners;
  int cell_count;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int simplices() const { return firsts[cell_count]; }

  /// Takes `count` cells from `first` on. The loop is bound by arithmetic, so it has time to call
  /// `meanwhile(n)` for each.
  template <class Meanwhile>
  KOKKOS_FORCEINLINE_FUNCTION void list(TileCells<Dim> const& cells, int first, int count,
                                        CellCases<Dim> const& table, Meanwhile const& meanwhile) {
    std::uint16_t const* const codes = &cells.codes[first];
    List<std::uint16_t, Most> places;    // NOLINT(cppcoreguidelines-pro-type-member-init)
    List<std::uint16_t, Most> quarters;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    for (int n = 0; n < padded(count); ++n) {
      places[n] = cells.place(codes[n]);
      quarters[n] = cells.quarter(codes[n]);
    }
    std::size_t listed = 0;
    for (int n = 0; n < count; ++n) {
      meanwhile(n);
      std::size_t const number = cells.case_number(quarters[n], codes[n]);
      // A cell writes as much as any could hold, and the next overwrites the excess.
      // One addition moves four places.
      constexpr int parts = sizeof table.steps[0] / 8;
      Kokkos::Array<std::uint64_t, parts> fours{};
      for (int k = 0; k < parts; ++k) std::memcpy(&fours[k], &table.steps[number][4 * k], 8);
      for (int k = 0; k < parts; ++k) {
        std::uint64_t const moved = fours[k] + places[n] * std::uint64_t{0x0001000100010001};
        std::memcpy(&corners[Dim * listed] + 4 * k, &moved, 8);
      }
      firsts[n] = static_cast<std::uint16_t>(listed);
      listed += table.simplices[number];
      cases[n] = static_cast<std::uint16_t>(number);
    }
    firsts[count] = static_cast<std::uint16_t>(listed);
    cell_count = count;
  }
};

}  // namespace isoblock::detail::host
