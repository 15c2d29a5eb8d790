#pragma once

#include <isoblock/bodies/detail/frame.hpp>
#include <isoblock/detail/domain/jacobian.hpp>

// The volume, the faces and the corners of one leaf in the world. A `Map` takes and gives three coordinates.
namespace isoblock::detail::census {

inline constexpr double full_turn = 6.283185307179586;

struct NoMap {
  KOKKOS_FORCEINLINE_FUNCTION Point<3> operator()(Point<3> const& point) const { return point; }
};

/// A map of either dimension as one of three.
template <int Dim, class Map>
struct PaddedMap {
  Map map;

  /// Kernels would hold dozens of copies.
  ISOBLOCK_OUT_OF_LINE Point<3> operator()(Point<3> point) const {
    Point<Dim> const mapped = map(generate<Dim>([&](int a) { return point[a]; }));
    for (int a = 0; a < Dim; ++a) point[a] = mapped[a];
    return point;
  }
};

using Vector = Kokkos::Array<Strict, 3>;

KOKKOS_FORCEINLINE_FUNCTION Vector difference(Point<3> const& to, Point<3> const& from) {
  return {to[0] - from[0], to[1] - from[1], to[2] - from[2]};
}

KOKKOS_FORCEINLINE_FUNCTION double length_of(Vector const& v) {
  return Kokkos::sqrt((v[0] * v[0] + v[1] * v[1] + v[2] * v[2]).value);
}

/// A leaf before any map.
struct LeafShape {
  Point<3> centre{};
  Point<3> widths{1, 1, 1};
  Point<3> lower{}, upper{};  ///< Its faces. They are known only if `needs_faces`.

  KOKKOS_FORCEINLINE_FUNCTION static bool needs_faces(Frame const& frame) {
    return frame.map != MapKind::none || frame.radial_axis >= 0;
  }

  /// Moves it to `leaf` along the axes that have a bit in `axes`.
  KOKKOS_FORCEINLINE_FUNCTION void move(Frame const& frame, Cell const& leaf, double fineness, int axes) {
    ISOBLOCK_UNROLL
    for (int a = 0; a < 3; ++a) {
      if ((axes >> a & 1) == 0 || a >= frame.dimension) continue;
      LeafAxis const& axis = frame.axes[a];
      centre[a] = axis.centre(leaf[a], fineness);
      widths[a] = axis.width(leaf[a], fineness);
      if (!needs_faces(frame)) continue;
      lower[a] = axis.face(leaf[a], fineness);
      upper[a] = axis.face(leaf[a] + 1, fineness);
      // The cell round a sample on a pole ends there.
      bool const is_polar = frame.map == MapKind::spherical && a == 1;
      bool const is_radius =
          frame.map == MapKind::none ? a == frame.radial_axis : a == 0 && frame.map != MapKind::other;
      double const most = is_polar ? full_turn / 2 : DBL_MAX;
      if (!(is_polar || is_radius) ||
          (least(lower[a], upper[a]) >= 0 && greatest(lower[a], upper[a]) <= most))
        continue;
      lower[a] = least(greatest(lower[a], 0.0), most);
      upper[a] = least(greatest(upper[a], 0.0), most);
      widths[a] = Kokkos::fabs(upper[a] - lower[a]);
    }
  }

  /// Shrinks it to one of its faces, so that `measure` gives that face's area.
  KOKKOS_FORCEINLINE_FUNCTION void flatten(int axis, int side) {
    for (int a = 0; a < 3; ++a) {
      if (a != axis) continue;
      lower[a] = upper[a] = side == 0 ? lower[a] : upper[a];
      widths[a] = 1;
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Point<3> corner(int n) const {
    return generate<3>([&](int a) { return choose((n >> a & 1) == 0, lower[a], upper[a]); });
  }

  /// The volume, or with `flat_axis` the area, unless the map is `MapKind::other`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double measure(Frame const& frame, int flat_axis = -1) const {
    Strict const plain = Strict(widths[0]) * widths[1] * widths[2];
    if (!needs_faces(frame)) return plain.value;
    int const radial = frame.map == MapKind::none ? frame.radial_axis : 0;
    Strict const inner = pick(lower, radial);
    Strict const outer = pick(upper, radial);
    Strict const radius = (inner + outer) * 0.5;
    if (frame.map == MapKind::none) return (plain * radius * full_turn).value;
    if (frame.map == MapKind::cylindrical && frame.radial_axis < 0)
      return (flat_axis == 1 ? plain : plain * radius).value;
    if (flat_axis == 2) return (plain * radius).value;
    // A polar grid that is revolved is a spherical one whose cells go all the way round.
    double const angle = (lower[1] + upper[1]) / 2;
    Strict const round =
        Strict(Kokkos::fabs(frame.radial_axis == 0 ? Kokkos::cos(angle) : Kokkos::sin(angle))) *
        (frame.dimension == 2 ? full_turn : widths[2]);
    if (flat_axis == 1) return (round * widths[0] * radius).value;
    Strict const mean_square = (inner * inner + inner * outer + outer * outer) / 3;
    return (round * widths[0] * mean_square * (2 * Kokkos::sin(widths[1] / 2))).value;
  }
};

/// Of the multilinear cell between 4 or 8 corners.
KOKKOS_INLINE_FUNCTION double volume_between(Kokkos::Array<Point<3>, 8> const& corners, Frame const& frame) {
  auto const edge = [&](int to, int from) { return difference(corners[to], corners[from]); };
  if (frame.dimension == 2) {
    // Of the two triangles beside a diagonal.
    auto const part = [&](int third) {
      int const radial = frame.radial_axis;
      Strict const area = cross(edge(3, 0), edge(third, 0))[2] * 0.5;
      return radial < 0 ? area
                        : area * (corners[0][radial] + corners[3][radial] + corners[third][radial]) *
                              (full_turn / 3);
    };
    return Kokkos::fabs((part(2) - part(1)).value);
  }
  auto const both = [](Vector const& a, Vector const& b) {
    return Vector{a[0] + b[0], a[1] + b[1], a[2] + b[2]};
  };
  auto const triple = [](Vector const& a, Vector const& b, Vector const& c) {
    return Jacobian<3>{{a, b, c}}.determinant();
  };
  return Kokkos::fabs(triple(both(edge(7, 1), edge(6, 0)), edge(7, 2), edge(3, 0)) +
                      triple(edge(6, 0), both(edge(7, 2), edge(5, 0)), edge(7, 4)) +
                      triple(edge(7, 1), edge(5, 0), both(edge(7, 4), edge(3, 0)))) /
         12;
}

/// A segment's length, or with a radial axis the area that it sweeps.
KOKKOS_INLINE_FUNCTION double segment_area(Point<3> const& from, Point<3> const& to, int radial_axis) {
  Strict const length = length_of(difference(to, from));
  if (radial_axis < 0) return length.value;
  return (length * Kokkos::fabs(pick(from, radial_axis) + pick(to, radial_axis)) * (full_turn / 2)).value;
}

/// The area of a leaf that was flattened along `axis`.
template <class Map>
KOKKOS_FUNCTION double face_area(Frame const& frame, Map const& map, LeafShape const& face, int axis) {
  if (frame.map != MapKind::other) return face.measure(frame, axis);
  Point<3> const from = map(face.corner(0));
  Point<3> const to = map(face.corner(7));
  if (frame.dimension == 2) return segment_area(from, to, frame.radial_axis);
  Vector const diagonal = difference(to, from);
  int const beside = axis == 0 ? 2 : 1;
  return length_of(cross(diagonal, difference(map(face.corner(7 - beside)), map(face.corner(beside))))) / 2;
}

template <class Map>
struct MapAsGeometry {
  Map const* map;

  [[nodiscard]] KOKKOS_FUNCTION Point<3> to_world(Point<3> const& point) const { return (*map)(point); }
};

/// The step along the axes that moves a leaf's centre by `step` in the world.
template <class Map>
KOKKOS_FUNCTION Point<3> step_along_axes(Frame const& frame, Map const& map, LeafShape const& leaf,
                                         Point<3> const& step) {
  if (step[0] == 0 && step[1] == 0 && step[2] == 0) return step;
  Point<3> const start = map(leaf.centre);
  Point<3> const goal = generate<3>([&](int a) { return start[a] + step[a]; });
  Point<3> found = leaf.centre;
  if (frame.map == MapKind::other) {
    constexpr int newton_steps = 8;
    ISOBLOCK_ROLLED
    for (int n = 0; n < newton_steps; ++n) {
      auto const slopes = Jacobian<3>::at(MapAsGeometry<Map>{&map}, found, leaf.widths);
      Vector const miss = difference(goal, map(found));
      double moved = 0;
      for (int a = 0; a < 3; ++a) {
        Vector const across = slopes.cofactors(a);
        double const change =
            (across[0] * miss[0] + across[1] * miss[1] + across[2] * miss[2]).value / slopes.determinant();
        found[a] += change;
        moved = greatest(moved, Kokkos::fabs(change) / leaf.widths[a]);
      }
      if (moved < 1e-6) break;
    }
  } else {
    double const from_axis = Kokkos::hypot(goal[0], goal[1]);
    // Of all the angles of that point, the nearest.
    double const angle = frame.map == MapKind::spherical ? found[2] : found[1];
    double const turn = Kokkos::atan2(goal[1], goal[0]) - angle;
    double const round = angle + turn - full_turn * Kokkos::floor(turn / full_turn + 0.5);
    found = frame.map == MapKind::spherical
                ? Point<3>{Kokkos::hypot(from_axis, goal[2]), Kokkos::atan2(from_axis, goal[2]), round}
                : Point<3>{from_axis, round, goal[2]};
  }
  return generate<3>([&](int a) { return found[a] - leaf.centre[a]; });
}

}  // namespace isoblock::detail::census
