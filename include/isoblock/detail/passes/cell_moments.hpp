#pragma once

#include <isoblock/detail/backend/strict.hpp>
#include <isoblock/detail/support/bits.hpp>

namespace isoblock::detail {

/// The size and first moments of the inside part of a box of cells, by the divergence theorem along the last
/// axis. Only the simplices and the box's top contribute. The top is a cell of one dimension less, whose
/// simplices are the sides that the box's own have in it; and so on down to the highest corner.
template <int Dim, class Number = Strict>
struct Moments {
  using Vector = Kokkos::Array<Number, Dim>;
  using Simplex = Kokkos::Array<Vector, Dim>;
  enum : int { up = Dim - 1 };  // Device code could not pass a static member to an array's subscript.

  Number volume = 0.0;
  Vector first{};

  /// The share of the highest corner, if it is inside: that of a full box.
  KOKKOS_FORCEINLINE_FUNCTION void add_box(Vector const& lower, Vector const& upper) {
    Number size = 1.0;
    for (int s = 0; s < Dim; ++s) size = size * Kokkos::fabs((upper[s] - lower[s]).value);
    volume += size;
    for (int s = 0; s < Dim; ++s) first[s] += size * (0.5 * (lower[s] + upper[s]));
  }

  /// A simplex's own share, in a box that stands on `floor`. `sign` is its orientation, and in 1D the way
  /// that it faces.
  KOKKOS_FORCEINLINE_FUNCTION static Moments of(Simplex const& v, Number floor, double sign) {
    Number facing = sign;
    if constexpr (Dim == 2) facing = facing * (v[0][0] - v[1][0]);
    if constexpr (Dim == 3) {
      facing = facing * 0.5 *
               ((v[1][0] - v[0][0]) * (v[2][1] - v[0][1]) - (v[1][1] - v[0][1]) * (v[2][0] - v[0][0]));
    }
    Vector const heights = generate<Dim>([&](int n) { return v[n][up] - floor; });
    Number height = heights[0];
    for (int n = 1; n < Dim; ++n) height += heights[n];
    Moments moments{facing * height * (1.0 / Dim), {}};
    Number const scale = facing * (1.0 / (Dim * (Dim + 1)));
    moments.first = generate<Dim>([&](int s) {
      Vector const places = generate<Dim>([&](int n) { return choose(s == up, heights[n], v[n][s]); });
      Number sum = (height + heights[0]) * places[0];
      for (int n = 1; n < Dim; ++n) sum += (height + heights[n]) * places[n];
      return s == up ? scale * sum * 0.5 + floor * moments.volume : scale * sum;
    });
    return moments;
  }

  /// The share of what a simplex of the box's highest cell has in the top. `corners` are the lower ends of
  /// its vertices' edges, with a bit for each axis.
  KOKKOS_FORCEINLINE_FUNCTION void add_top([[maybe_unused]] Simplex const& v,
                                           [[maybe_unused]] Kokkos::Array<int, Dim> const& corners,
                                           [[maybe_unused]] Vector const& lower,
                                           [[maybe_unused]] Vector const& upper,
                                           [[maybe_unused]] double sign) {
    if constexpr (Dim > 1) {
      auto const is_on_top = [&](int n) { return (corners[n] >> up & 1) != 0; };
      if constexpr (Dim == 2) {
        // No segment lies along the top.
        if (!is_on_top(0) && !is_on_top(1)) return;
        Number const end = choose(is_on_top(1), v[1][0], v[0][0]);
        add_face(Moments<1, Number>::of({{{end}}}, lower[0], is_on_top(1) ? sign : -sign), lower[up],
                 upper[up]);
      } else {
        int const below = !is_on_top(0) ? 0 : !is_on_top(1) ? 1 : 2;
        // The top's own segment runs against the triangle's side.
        Kokkos::Array<int, 2> const ends{below == 0 ? 2 : below - 1, below == 2 ? 0 : below + 1};
        auto const side_corners = generate<2>([&](int n) { return pick(corners, ends[n]); });
        if (((side_corners[0] & side_corners[1]) >> up & 1) == 0) return;
        auto const flat = [](Vector const& point) {
          return typename Moments<2, Number>::Vector{point[0], point[1]};
        };
        auto const side = generate<2>([&](int n) { return flat(pick(v, ends[n])); });
        auto top = Moments<2, Number>::of(side, lower[1], sign);
        top.add_top(side, side_corners, flat(lower), flat(upper), sign);
        add_face(top, lower[up], upper[up]);
      }
    }
  }

 private:
  template <class Face>
  KOKKOS_FORCEINLINE_FUNCTION void add_face(Face const& face, Number floor, Number top) {
    Number const size = (top - floor) * face.volume;
    volume += size;
    for (int s = 0; s < up; ++s) first[s] += (top - floor) * face.first[s];
    first[up] += size * (0.5 * (floor + top));
  }
};

}  // namespace isoblock::detail
