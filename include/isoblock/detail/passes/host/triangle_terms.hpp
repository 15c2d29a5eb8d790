#pragma once

#include <isoblock/detail/passes/host/tile_surface.hpp>

namespace isoblock::detail::host {

/// What `TileMeasures::add_simplex` adds for each triangle of some cells, without a map. Most of it is worked
/// out in loops that vectorise.
class TriangleTerms {
 public:
  static constexpr int numbers = 5;  ///< Area, volume and the volume's first moments.
  using Columns = CellColumns<3, true>;

  /// Takes the cells of the surface's batch from `begin` to `end`. `sign` is the triangles' orientation.
  ISOBLOCK_LOOP void fill(TileSurface<3> const& surface, int begin, int end, CaseTable<3> const& cases,
                          Columns const& columns, bool has_all_cells, double sign) {
    first_ = surface.batch.firsts[begin];
    count_ = surface.batch.firsts[end] - first_;
    double const floor = surface.coordinates.at(2, 0);
    for (int n = 0, filled = padded(count_); n < filled; ++n) floors_[n] = floor;
    find_tops(surface, begin, end, cases, columns, has_all_cells);
    for (int first = 0; first < count_; first += chunk) {
      gather(surface, first);
      compute(first, sign);
    }
    add_tops(surface, cases, sign);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double area(int simplex) const {
    return terms_[0][simplex - first_];
  }

  /// `lanes` has a row of them for each number.
  ISOBLOCK_LOOP void add_to(double* __restrict__ lanes) const {
    constexpr int width = SumOrder<3>::lanes;
    for (int first = 0; first < count_; first += width) {
      int const end = padded(least(count_ - first, width));
      for (int lane = 0; lane < end; ++lane) {
        for (int n = 0; n < numbers; ++n) lanes[width * n + lane] += terms_[n][first + lane];
      }
    }
  }

 private:
  static constexpr int most_cells = SumOrder<3>::batch;
  static constexpr int most = most_cells * Shape<3>::most_simplices;
  static constexpr int chunk = 64;

  /// A simplex of the batch, and its cell.
  struct Found {
    std::uint16_t cell;
    std::uint16_t simplex;
  };

  /// Lists what the cells at the top of their boxes add: the triangles with a side there, and the first
  /// triangles of those whose highest corner is inside.
  ISOBLOCK_LOOP void find_tops(TileSurface<3> const& surface, int begin, int end, CaseTable<3> const& cases,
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
      for (int n = 0; n < Shape<3>::most_simplices; ++n) {
        CaseEntry const entry = cases.entries[number * Shape<3>::most_simplices + n];
        int const on_top =
            (entry.corner(0) & entry.corner(1)) | (entry.corner(2) & (entry.corner(0) | entry.corner(1)));
        sides_[sides] = found(n);
        sides += on_top >> 2;
      }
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
  ISOBLOCK_LOOP void gather(TileSurface<3> const& surface, int first) {
    int const count = least(count_ - first, int{chunk});
    std::size_t const start = first_ + first;
    for (int n = 0; n < count; ++n) {
      for (int v = 0; v < 3; ++v)
        std::memcpy(&corners_[v][n], &surface.vertex(start + n, v), sizeof corners_[v][n]);
    }
    for (int n = count; n < padded(count); ++n) {
      for (int v = 0; v < 3; ++v) corners_[v][n] = {0, 0, floors_[first + n], 0};
    }
  }

  ISOBLOCK_LOOP void compute(int first, double sign) {
    using Number = StrictInVectors;
    int const end = padded(least(count_ - first, int{chunk}));
    for (int n = 0; n < end; ++n) {
      auto const vertex = [&](int v) { return generate<3>([&](int s) { return corners_[v][n][s]; }); };
      auto const vertices =
          generate<3>([&](int v) { return generate<3>([&](int s) { return Number(vertex(v)[s]); }); });
      auto const moments = Moments<3, Number>::of(vertices, floors_[first + n], sign);
      auto const twice = simplex_normal<Number>(generate<3>(vertex));
      auto const square = [&](int s) { return twice[s] * 0.5 * (twice[s] * 0.5); };
      // A root that could set `errno` would not vectorise.
      terms_[0][first + n] = Kokkos::sqrt(Kokkos::fabs((square(0) + square(1) + square(2)).value));
      terms_[1][first + n] = moments.volume.value;
      for (int s = 0; s < 3; ++s) terms_[2 + s][first + n] = moments.first[s].value;
    }
  }

  /// Calls `change(moments, the lower end of the triangle's box, its upper end)`.
  template <class Change>
  KOKKOS_FORCEINLINE_FUNCTION void amend(TileSurface<3> const& surface, Found found, Change const& change) {
    int const n = found.simplex - first_;
    Local<3> const cell = surface.cells.cell(surface.first_cell + found.cell);
    auto const place = [&](int s, int step) { return Strict(surface.coordinates.at(s, cell[s] + step)); };
    Moments<3> moments{terms_[1][n], generate<3>([&](int s) { return Strict(terms_[2 + s][n]); })};
    change(moments, Moments<3>::Vector{place(0, 0), place(1, 0), floors_[n]},
           generate<3>([&](int s) { return place(s, 1); }));
    terms_[1][n] = moments.volume.value;
    for (int s = 0; s < 3; ++s) terms_[2 + s][n] = moments.first[s].value;
  }

  ISOBLOCK_LOOP void add_tops(TileSurface<3> const& surface, CaseTable<3> const& cases, double sign) {
    using Vector = Moments<3>::Vector;
    for (int n = 0; n < side_count_; ++n) {
      Found const side = sides_[n];
      CaseEntry const entry = cases.entries[surface.batch.cases[side.cell] * Shape<3>::most_simplices +
                                            side.simplex - surface.batch.firsts[side.cell]];
      auto const vertices = generate<3>([&](int v) {
        return generate<3>([&](int s) { return Strict(surface.vertex(side.simplex, v)[s]); });
      });
      amend(surface, side, [&](Moments<3>& moments, Vector const& lower, Vector const& upper) {
        moments.add_top(vertices, generate<3>([&](int v) { return entry.corner(v); }), lower, upper, sign);
      });
    }
    for (int n = 0; n < box_count_; ++n) {
      amend(surface, boxes_[n], [](Moments<3>& moments, Vector const& lower, Vector const& upper) {
        moments.add_box(lower, upper);
      });
    }
  }

  int first_;  ///< The first triangle, in the surface's batch.
  int count_;
  List<double, most> floors_;  ///< Of each triangle's box.
  alignas(64) Kokkos::Array<Kokkos::Array<TileSurface<3>::Vertex, chunk>, 3> corners_;
  alignas(64) Kokkos::Array<List<double, most>, numbers> terms_;
  List<Found, most> sides_;
  List<Found, most_cells> boxes_;
  int side_count_;
  int box_count_;
};

}  // namespace isoblock::detail::host
