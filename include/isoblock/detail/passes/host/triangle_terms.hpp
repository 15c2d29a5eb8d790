#pragma once

#include <isoblock/detail/passes/host/roots.hpp>
#include <isoblock/detail/passes/host/tile_surface.hpp>

namespace isoblock::detail::host {

/// What `TileMeasures::add_simplex` adds for each triangle of some cells, without a map. Most of it is worked
/// out in loops that vectorise.
class TriangleTerms {
 public:
  using Columns = CellColumns<3, true>;

  /// Adds the triangles of the cells from `begin` to `end` in the surface's batch. `sign` is their
  /// orientation, and `lanes` has a row of lanes for each number.
  ISOBLOCK_LOOP void add(TileSurface<3> const& surface, int begin, int end, CellCases<3> const& cases,
                         CaseTable<3> const& table, Columns const& columns, bool has_all_cells, double sign,
                         double* __restrict__ lanes) {
    first_ = surface.batch.firsts[begin];
    int const total = surface.batch.firsts[end] - first_;
    double const floor = surface.coordinates.at(2, 0);
    for (int n = 0; n < padded(total); ++n) floors_[n] = floor;
    find_tops(surface, begin, end, cases, columns, has_all_cells);
    for (int first = 0; first < total; first += chunk) {
      int const count = least(total - first, int{chunk});
      gather(surface, first, count);
      compute(corners_, &floors_[first], count, sign, terms_);
      take_roots(terms_[0].data(), count, &areas_[first]);
      add_tops(surface, table, sign, first_ + first + count);
      for (int lane = 0; lane < padded(count); ++lane) {
        lanes[lane] += areas_[first + lane];
        for (int n = 1; n < numbers; ++n) lanes[chunk * n + lane] += terms_[n][lane];
      }
    }
  }

  /// Of one of the simplices that were last added.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double area(int simplex) const {
    return areas_[simplex - first_];
  }

 private:
  static constexpr int most_cells = SumOrder<3>::batch;
  static constexpr int most = most_cells * Shape<3>::most_simplices;
  static constexpr int chunk = SumOrder<3>::lanes;
  static constexpr int numbers = 5;

  /// For each corner, three coordinates of each triangle. A vertex's spare number is overwritten by the next.
  using Corners = Kokkos::Array<List<double, 3 * (chunk + vector_step)>, 3>;
  /// Of a chunk's triangles: the area's square, the volume and its first moments.
  using Terms = Kokkos::Array<Kokkos::Array<double, chunk>, numbers>;

  /// A simplex of the batch, and its cell.
  struct Found {
    std::uint16_t cell;
    std::uint16_t simplex;
  };

  /// Lists what the cells at the top of their boxes add: the triangles with a side there, and the first
  /// triangles of those whose highest corner is inside. Both lists run backwards.
  ISOBLOCK_LOOP void find_tops(TileSurface<3> const& surface, int begin, int end, CellCases<3> const& cases,
                               Columns const& columns, bool has_all_cells) {
    int sides = 0;
    int boxes = 0;
    for (int cell = end - 1; cell >= begin; --cell) {
      int const code = surface.cells.codes[surface.first_cell + cell];
      auto const is_in = [code](Word cells) { return (cells >> code % word_bits & 1) != 0; };
      if (!is_in(columns.tops(code / word_bits, has_all_cells))) {
        if (has_all_cells) break;
        continue;
      }
      int const number = surface.batch.cases[cell];
      int const first = surface.batch.firsts[cell];
      auto const found = [&](int n) {
        return Found{static_cast<std::uint16_t>(cell), static_cast<std::uint16_t>(first + n)};
      };
      Word const in_top = cases.in_top[number];
      sides_[sides] = found(highest_bit(in_top | 1));
      sides_[sides + 1] = found(lowest_bit(in_top | 32));
      sides += (in_top != 0 ? 1 : 0) + ((in_top & (in_top - 1)) != 0 ? 1 : 0);
      boxes_[boxes] = found(0);
      boxes += number >> 7;
      if (is_in(columns.members(code / word_bits, has_all_cells))) continue;
      for (int n = first; n < surface.batch.firsts[cell + 1]; ++n)
        floors_[n - first_] = surface.coordinates.at(2, code / (32 * word_bits));
    }
    side_count_ = sides;
    box_count_ = boxes;
  }

  /// Triangles with no size fill the last vector.
  ISOBLOCK_LOOP void gather(TileSurface<3> const& surface, int first, std::size_t count) {
    std::size_t const start = first_ + first;
    for (std::size_t n = 0; n < count; ++n) {
      for (int v = 0; v < 3; ++v)
        std::memcpy(&corners_[v][3 * n], &surface.vertex(start + n, v), sizeof(TileSurface<3>::Vertex));
    }
    for (int v = 0; count < chunk && v < 3; ++v) {
      for (std::size_t n = 0; n < 3 * vector_step; ++n) corners_[v][3 * count + n] = 0;
    }
  }

  ISOBLOCK_LOOP static void compute(Corners const& __restrict__ corners, double const* __restrict__ floors,
                                    int count, double sign, Terms& __restrict__ terms) {
    using Number = StrictInVectors;
    for (std::size_t n = 0; n < static_cast<std::size_t>(padded(count)); ++n) {
      auto const vertex = [&](int v) { return generate<3>([&](int s) { return corners[v][3 * n + s]; }); };
      auto const vertices =
          generate<3>([&](int v) { return generate<3>([&](int s) { return Number(vertex(v)[s]); }); });
      auto const moments = Moments<3, Number>::of(vertices, floors[n], sign);
      auto const twice = simplex_normal<Number>(generate<3>(vertex));
      auto const square = [&](int s) { return twice[s] * 0.5 * (twice[s] * 0.5); };
      terms[0][n] = (square(0) + square(1) + square(2)).value;
      terms[1][n] = moments.volume.value;
      for (int s = 0; s < 3; ++s) terms[2 + s][n] = moments.first[s].value;
    }
  }

  /// Calls `change(moments, the lower end of the triangle's box, its upper end)`.
  template <class Change>
  KOKKOS_FORCEINLINE_FUNCTION void amend(TileSurface<3> const& surface, Found found, Change const& change) {
    int const n = found.simplex - first_;
    Local<3> const cell = surface.cells.cell(surface.first_cell + found.cell);
    auto const place = [&](int s, int step) { return Strict(surface.coordinates.at(s, cell[s] + step)); };
    Moments<3> moments{terms_[1][n % chunk],
                       generate<3>([&](int s) { return Strict(terms_[2 + s][n % chunk]); })};
    change(moments, Moments<3>::Vector{place(0, 0), place(1, 0), floors_[n]},
           generate<3>([&](int s) { return place(s, 1); }));
    terms_[1][n % chunk] = moments.volume.value;
    for (int s = 0; s < 3; ++s) terms_[2 + s][n % chunk] = moments.first[s].value;
  }

  /// For the triangles before `end`.
  ISOBLOCK_LOOP void add_tops(TileSurface<3> const& surface, CaseTable<3> const& cases, double sign,
                              int end) {
    using Vector = Moments<3>::Vector;
    while (side_count_ > 0 && sides_[side_count_ - 1].simplex < end) {
      Found const side = sides_[--side_count_];
      CaseEntry const entry = cases.entries[surface.batch.cases[side.cell] * Shape<3>::most_simplices +
                                            side.simplex - surface.batch.firsts[side.cell]];
      auto const vertices = generate<3>([&](int v) {
        return generate<3>([&](int s) { return Strict(surface.vertex(side.simplex, v)[s]); });
      });
      amend(surface, side, [&](Moments<3>& moments, Vector const& lower, Vector const& upper) {
        moments.add_top(vertices, generate<3>([&](int v) { return entry.corner(v); }), lower, upper, sign);
      });
    }
    while (box_count_ > 0 && boxes_[box_count_ - 1].simplex < end) {
      amend(surface, boxes_[--box_count_], [](Moments<3>& moments, Vector const& lower, Vector const& upper) {
        moments.add_box(lower, upper);
      });
    }
  }

  int first_;                              ///< The first triangle, in the surface's batch.
  alignas(64) List<double, most> floors_;  ///< Of each triangle's box.
  alignas(64) Corners corners_;
  Terms terms_;
  List<double, most> areas_;
  List<Found, 2 * most_cells> sides_;
  List<Found, most_cells> boxes_;
  int side_count_;
  int box_count_;
};

}  // namespace isoblock::detail::host
