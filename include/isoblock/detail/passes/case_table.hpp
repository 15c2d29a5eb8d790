#pragma once

#include <isoblock/detail/passes/tile_items.hpp>

#include <array>
#include <limits>

// The simplices of a cell, derived from one rule: on a face with two inside corners across a diagonal, those
// corners stay apart. Corners have a bit for each axis, and an edge is `3 * lower corner + axis`.

namespace isoblock::detail {

struct CellCase {
  int count = 0;
  std::array<std::array<int, 3>, 5> simplices{};
};

KOKKOS_FORCEINLINE_FUNCTION constexpr int edge_between(int corner, int other) {
  return 3 * (corner & other) + (corner ^ other) / 2;
}

/// The corner `step` steps round the cube's face `2 * axis + side`, counterclockwise seen from outside.
KOKKOS_FORCEINLINE_FUNCTION constexpr int corner_round(int face, int step) {
  int const axis = face / 2;
  int const side = face % 2;
  int const first = 1 << (axis + 2 - side) % 3;
  int const second = 1 << (axis + 1 + side) % 3;
  return side << axis | ((step + 1) / 2 % 2) * first | (step / 2 % 2) * second;
}

/// A square's corners are those of this face of the cube, less the bit for z.
inline constexpr int face_of_square = 5;

/// Calls `visit(entry, exit)` with the edges on which a walk round a face enters and leaves each run of
/// inside corners. `corner_mask` drops axes from the corners.
template <class Visit>
constexpr void for_each_inside_run(int inside, int face, int corner_mask, Visit visit) {
  auto const corner = [&](int step) { return corner_round(face, step) & corner_mask; };
  auto const is_inside = [&](int step) { return (inside >> corner(step) & 1) != 0; };
  for (int before = 0; before < 4; ++before) {
    if (is_inside(before) || !is_inside(before + 1)) continue;
    int last = before + 1;
    while (is_inside(last + 1)) ++last;
    visit(edge_between(corner(before), corner(before + 1)), edge_between(corner(last), corner(last + 1)));
  }
}

/// A closed contour on a cube's faces, to be filled with triangles.
class Loop {
 public:
  constexpr void add(int edge) { edges_[size_++] = edge; }

  /// Takes the shortest diagonals among those that do not lie in a face of the cube. One that did could meet
  /// its twin from the neighbouring cell, and four triangles would share it.
  constexpr void triangulate(CellCase& cell) const {
    Table cost{};
    Table apex{};
    for (int span = 2; span < size_; ++span) {
      for (int from = 0, to = span; to < size_; ++from, ++to) {
        cost[from][to] = std::numeric_limits<int>::max();
        for (int middle = from + 1; middle < to; ++middle) {
          int const total = cost[from][middle] + cost[middle][to] + diagonal_cost(from, to);
          if (total >= cost[from][to]) continue;
          cost[from][to] = total;
          apex[from][to] = middle;
        }
      }
    }
    std::array<std::array<int, 2>, longest> open{{{0, size_ - 1}}};
    for (int count = 1; count > 0;) {
      --count;
      int const from = open[count][0];
      int const to = open[count][1];
      if (to - from < 2) continue;
      cell.simplices[cell.count++] = {edges_[from], edges_[apex[from][to]], edges_[to]};
      open[count++] = {apex[from][to], to};
      open[count++] = {from, apex[from][to]};
    }
  }

  [[nodiscard]] constexpr bool is_longest() const { return size_ == longest; }

  constexpr void fan(CellCase& cell, int centre_edge) const {
    int centre = 0;
    while (edges_[centre] != centre_edge) ++centre;
    for (int n = 1; n < size_ - 1; ++n) {
      cell.simplices[cell.count++] = {centre_edge, edges_[(centre + n) % size_],
                                      edges_[(centre + n + 1) % size_]};
    }
  }

 private:
  static constexpr int longest = 7;
  using Table = std::array<std::array<int, longest>, longest>;

  [[nodiscard]] constexpr int diagonal_cost(int from, int to) const {
    constexpr int in_a_face = 1000;
    if (to - from == size_ - 1) return 0;
    int squared_length = 0;
    for (int axis = 0; axis < 3; ++axis) {
      int const a = twice_midpoint(edges_[from], axis);
      int const b = twice_midpoint(edges_[to], axis);
      if (a == b && a != 1) return in_a_face;
      squared_length += (a - b) * (a - b);
    }
    return squared_length;
  }

  static constexpr int twice_midpoint(int edge, int axis) {
    return edge % 3 == axis ? 1 : 2 * (edge / 3 >> axis & 1);
  }

  std::array<int, longest> edges_{};
  int size_ = 0;
};

/// The longest loop goes round three outside corners, one of which is alone across a saddle face from
/// another. This is the edge that leaves that face at the lone corner. In a seam cell whose corners coincide,
/// diagonals from any other could fall into a face.
constexpr int fan_edge(int inside) {
  auto const is_outside = [inside](int corner) { return (inside >> corner & 1) == 0; };
  int lone = 0;
  while (!is_outside(lone) || is_outside(lone ^ 1) || is_outside(lone ^ 2) || is_outside(lone ^ 4)) ++lone;
  int step = 1;
  while (!is_outside(lone ^ 7 ^ step)) step *= 2;
  return edge_between(lone, lone ^ step);
}

constexpr CellCase derive_cube(int inside, bool in_seam) {
  std::array<int, 24> next{};
  std::array<bool, 24> pending{};
  for (int face = 0; face < 6; ++face) {
    for_each_inside_run(inside, face, 7, [&](int entry, int exit) {
      next[entry] = exit;
      pending[entry] = true;
    });
  }
  CellCase cell;
  for (int first = 0; first < 24; ++first) {
    if (!pending[first]) continue;
    Loop loop;
    for (int edge = first; pending[edge]; edge = next[edge]) {
      loop.add(edge);
      pending[edge] = false;
    }
    if (in_seam && loop.is_longest()) {
      loop.fan(cell, fan_edge(inside));
    } else {
      loop.triangulate(cell);
    }
  }
  return cell;
}

/// The simplices of a cell whose inside corners are the bits of `inside`, in right-handed world axes.
constexpr CellCase derive_case(int dimension, int inside, bool in_seam = false) {
  if (dimension == 3) return derive_cube(inside, in_seam);
  CellCase cell;
  if (dimension == 1) {
    cell.count = inside == 1 || inside == 2 ? 1 : 0;
  } else {
    for_each_inside_run(inside, face_of_square, 3, [&](int entry, int exit) {
      cell.simplices[cell.count++] = {exit, entry, 0};
    });
  }
  return cell;
}

/// One simplex of one case, as the kernels read it.
struct alignas(8) CaseEntry {
  /// For each vertex, its edge's place less that of the cell's first edge.
  Kokkos::Array<std::uint16_t, 3> steps;
  /// For each vertex, five bits with its edge in storage axes.
  std::uint16_t edges;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int axis(int vertex) const { return edges >> (5 * vertex) & 3; }
  /// The lower end of a vertex's edge, with a bit for each axis.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int corner(int vertex) const {
    return edges >> (5 * vertex + 2) & 7;
  }
  /// The same as a sample of the tile.
  template <int Dim>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Local<Dim> edge_start(Local<Dim> const& cell, int vertex) const {
    return generate<Dim>([&](int s) { return cell[s] + (corner(vertex) >> s & 1); });
  }
};

/// The part of the case table that emission needs, packed so that it fits a group's shared memory.
template <int Dim>
struct alignas(8) PackedCases {
  static constexpr std::size_t simplices = Dim == 3 ? 820 : 16;

  /// For each case, its simplices as a `TileSimplex` counts them: the first's entry, and their number in
  /// the bits of a place.
  Kokkos::Array<Word, 1 << Shape<Dim>::corners> cases;
  /// As in a `CaseEntry`. An entry is the place of its first step.
  Kokkos::Array<std::uint16_t, Dim * simplices> steps;
};

template <int Dim>
struct CaseTable {
  static constexpr std::size_t cases = 1 << Shape<Dim>::corners;

  Kokkos::Array<CaseEntry, cases * Shape<Dim>::most_simplices> entries;
  PackedCases<Dim> packed;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int simplices(int number) const {
    return static_cast<int>(TileSimplex<Dim>{packed.cases[number]}.place());
  }
};

/// The world's cases renumbered for a storage order, so that every layout gives the same simplices.
template <int Dim>
void fill_case_table(CaseTable<Dim>& table, Order<Dim> const& order, bool mirrored) {
  using S = Shape<Dim>;
  auto const to_storage = [&](int corner) {
    int stored = 0;
    for (int s = 0; s < Dim; ++s) stored |= (corner >> order.world[s] & 1) << s;
    return stored;
  };
  table = {};
  Word packed = 0;
  for (int inside = 0; inside < 1 << S::corners; ++inside) {
    int number = 0;
    for (int corner = 0; corner < S::corners; ++corner) {
      number |= (inside >> corner & 1) << S::case_bit(to_storage(corner));
    }
    CellCase const cell = derive_case(Dim, inside);
    table.packed.cases[number] = packed << TileSimplex<Dim>::entry_bit | cell.count;
    for (int n = 0; n < cell.count; ++n) {
      CaseEntry& entry = table.entries[number * S::most_simplices + n];
      for (int v = 0; v < Dim; ++v) {
        int const edge = cell.simplices[n][mirrored ? Dim - 1 - v : v];
        int const corner = to_storage(edge / 3);
        int const axis = to_storage(1 << edge % 3) / 2;
        entry.steps[v] = static_cast<std::uint16_t>(
            EdgePlaces<Dim>::place(S::corner_rows(corner), axis, S::corner_shift(corner)));
        table.packed.steps[packed++] = entry.steps[v];
        entry.edges |= static_cast<std::uint16_t>((4 * corner + axis) << (5 * v));
      }
    }
  }
}

}  // namespace isoblock::detail
