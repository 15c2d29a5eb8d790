#pragma once

#include <isoblock/detail/passes/measurement.hpp>

namespace isoblock::detail {

/// The size and first moments of a part of a seam cell, as a sum of cones from the cell's centre. A face is
/// not flat, so its outline is fanned about the mean of its corners. The cell beside it does the same, and so
/// the cells tile the domain.
template <int Dim>
class Cones {
 public:
  static constexpr int corners = Shape<Dim>::corners;
  static constexpr int first_face = Dim == 3 ? 0 : face_of_square;
  /// Places before any map.
  using Corners = Kokkos::Array<Point<Dim>, corners>;

  /// With no cone yet.
  KOKKOS_FORCEINLINE_FUNCTION static Cones about_centre(Corners const& places) {
    Cones cones;
    for (int a = 0; a < Dim; ++a) {
      for (int corner = 0; corner < corners; ++corner) cones.centre_[a] += places[corner][a];
      cones.centre_[a] = product(cones.centre_[a], 1.0 / corners);
    }
    return cones;
  }

  ISOBLOCK_STEP static Cones of_whole_cell(Corners const& places) {
    Cones cones = about_centre(places);
    if constexpr (Dim == 1) {
      cones.add({places[1]}, 1);
      cones.add({places[0]}, -1);
    } else {
      ISOBLOCK_UNROLL
      for (int face = first_face; face < 6; ++face) {
        Point<Dim> const middle = middle_of(places, face);
        ISOBLOCK_UNROLL
        for (int step = 0; step < 4; ++step)
          cones.add_side(middle, places[corner_of(face, step)], places[corner_of(face, step + 1)]);
      }
    }
    return cones;
  }

  KOKKOS_FORCEINLINE_FUNCTION static int corner_of(int face, int step) {
    return corner_round(face, step) & (corners - 1);
  }

  KOKKOS_FORCEINLINE_FUNCTION static Point<Dim> middle_of(Corners const& places, int face) {
    Point<Dim> middle{};
    for (int a = 0; a < Dim; ++a) {
      for (int step = 0; step < 4; ++step) middle[a] += places[corner_of(face, step)][a];
      middle[a] = product(middle[a], 0.25);
    }
    return middle;
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_side([[maybe_unused]] Point<Dim> const& middle, Point<Dim> const& from,
                                            Point<Dim> const& to) {
    if constexpr (Dim == 3) {
      add({middle, from, to}, 1);
    } else {
      add({from, to}, 1);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void add(Kokkos::Array<Point<Dim>, Dim> const& base, double sign) {
    Jacobian<Dim> cone{};
    for (int v = 0; v < Dim; ++v) {
      for (int a = 0; a < Dim; ++a) cone.columns[v][a] = base[v][a] - centre_[a];
    }
    Strict const size = Strict(cone.determinant()) * sign;
    volume_ += size;
    for (int a = 0; a < Dim; ++a) {
      Strict sum = 0.0;
      for (int v = 0; v < Dim; ++v) sum += cone.columns[v][a];
      first_[a] += size * sum;
    }
  }

  /// `widths` are those of a cell of the finest leaf's level, and tell which way each axis runs.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Region<Dim> region(Point<Dim> const& widths) const {
    double sign = 1;
    // Not integers: icpx 2025.3 makes +1.0 of `condition ? -1 : 0` on a device.
    for (int a = 0; a < Dim; ++a) sign *= widths[a] > 0 ? 1.0 : widths[a] < 0 ? -1.0 : 0.0;
    constexpr double cone_share = Dim == 3 ? 1.0 / 6 : 1.0 / Dim;
    return {centre_, widths, sign == 0 ? 0 : cone_share, volume_ * sign,
            generate<Dim>([&](int a) { return first_[a] * (sign / (Dim + 1)); })};
  }

 private:
  Point<Dim> centre_{};
  Strict volume_ = 0.0;
  Kokkos::Array<Strict, Dim> first_{};
};

/// The cones of a cut seam cell's inside part: to its simplices, and to the inside outline of each face.
template <int Dim>
class SeamMoments {
 public:
  static constexpr int corners = Shape<Dim>::corners;
  /// Only those on crossed edges are read.
  struct Vertices {
    Kokkos::Array<Point<Dim>, Dim * corners / 2> places;

    /// An edge's lower corner has no bit for its axis, so that bit can go.
    KOKKOS_FORCEINLINE_FUNCTION static int number(int edge) {
      int const lower_axes = (1 << edge % 3) - 1;
      return edge % 3 * corners / 2 + (edge / 3 & lower_axes) + (edge / 3 >> 1 & ~lower_axes);
    }
    KOKKOS_FORCEINLINE_FUNCTION Point<Dim>& operator[](int edge) { return places[number(edge)]; }
    KOKKOS_FORCEINLINE_FUNCTION Point<Dim> const& operator[](int edge) const { return places[number(edge)]; }
  };

  typename Cones<Dim>::Corners places;
  Vertices vertices;
  Cones<Dim> cones;

  /// Call it once the places are filled, and then `add_triangle` for each of a 3D cell's.
  ISOBLOCK_OUT_OF_LINE void add_faces(int inside_corners, int joined_faces) {
    inside_ = inside_corners;
    cones = Cones<Dim>::about_centre(places);
    if constexpr (Dim == 1) {
      cones.add({end_towards(1, 0)}, 1);
      cones.add({end_towards(0, 1)}, -1);
    } else {
      ISOBLOCK_ROLLED
      for (int face = Cones<Dim>::first_face; face < 6; ++face)
        add_outline(face, (joined_faces >> face & 1) != 0);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_triangle(Local<Dim> const& edges) {
    cones.add(generate<Dim>([&](int v) { return vertices[edges[v]]; }), 1);
  }

 private:
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_inside(int corner) const {
    return (inside_ >> corner & 1) != 0;
  }

  /// `corner` if it is inside, else the vertex on the way from it to `other`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Point<Dim> const& end_towards(int corner, int other) const {
    return is_inside(corner) ? places[corner] : vertices[edge_between(corner, other)];
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_outline(int face, bool is_joined) {
    auto const corner = [face](int step) { return Cones<Dim>::corner_of(face, step); };
    Point<Dim> const middle = Cones<Dim>::middle_of(places, face);
    ISOBLOCK_ROLLED
    for (int step = 4; step < 8; ++step) {
      int const from = corner(step);
      int const to = corner(step + 1);
      if (!is_inside(from) && !is_inside(to)) continue;
      cones.add_side(middle, end_towards(from, to), end_towards(to, from));
      if (is_inside(to)) continue;
      // The contour leads back to where this run of inside corners began, or on to the next run.
      int entry = step;
      while (is_inside(corner(entry - 1))) --entry;
      if (is_joined) entry = step + 2;
      cones.add_side(middle, end_towards(to, from), end_towards(corner(entry - 1), corner(entry)));
    }
  }

  int inside_ = 0;
};

}  // namespace isoblock::detail
