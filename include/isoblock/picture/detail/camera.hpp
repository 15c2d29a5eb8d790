#pragma once

#include <isoblock/picture/detail/canvas.hpp>

namespace isoblock::detail::drawing {

KOKKOS_INLINE_FUNCTION double dot(Point<3> const& a, Point<3> const& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/// A mild perspective from outside the mesh's bounding sphere, so that nothing needs clipping.
struct Camera {
  static constexpr double distance = 4;  ///< In radii of that sphere.

  Point<3> centre{};
  Point<3> radii{};  ///< That radius in the units of each axis, and negative where the axis is reversed.
  Kokkos::Array<Point<3>, 3> axes{};  ///< Right, up, and towards the eye.
  double scale = 1;                   ///< Dots to a radius at the centre.
  Point<2> shift{};

  [[nodiscard]] KOKKOS_FUNCTION Point<3> turned(Point<3> const& v) const {
    return {dot(v, axes[0]), dot(v, axes[1]), dot(v, axes[2])};
  }

  /// In the camera's axes, in radii from the centre.
  [[nodiscard]] KOKKOS_FUNCTION Point<3> seen(Point<3> position) const {
    for (int a = 0; a < 3; ++a) position[a] = (position[a] - centre[a]) / radii[a];
    return turned(position);
  }

  /// The same for a unit normal, which stays on its side of a triangle whose corners are `seen`.
  [[nodiscard]] KOKKOS_FUNCTION Point<3> seen_normal(Point<3> normal) const {
    for (int a = 0; a < 3; ++a) normal[a] *= radii[a] / radii[0];
    double const length = math::sqrt(dot(normal, normal));
    bool const mirrors = (radii[1] < 0) != (radii[2] < 0);
    for (int a = 0; a < 3; ++a) normal[a] /= mirrors ? -length : length;
    return turned(normal);
  }

  /// The place on the canvas, and the depth.
  [[nodiscard]] KOKKOS_FUNCTION Point<3> projected(Point<3> const& position) const {
    Point<3> const p = seen(position);
    double const depth = distance - p[2];
    double const size = scale * distance / depth;
    return {shift[0] + size * p[0], shift[1] - size * p[1], depth};
  }
};

template <class Positions>
struct Projections {
  Camera camera;
  Positions positions;

  KOKKOS_FUNCTION Point<3> operator()(std::int64_t n) const { return camera.projected(positions(n)); }
};

template <class Rows>
KOKKOS_FUNCTION Point<3> position_of(Rows const& mesh, std::int64_t vertex) {
  return {mesh.coordinate(vertex, 0), mesh.coordinate(vertex, 1), mesh.coordinate(vertex, 2)};
}

using Bounds = Kokkos::Array<Span, 3>;

/// A box that holds the vertices and the ranges of the axes.
template <class ExecutionSpace, class Rows>
Bounds bounds_of(ExecutionSpace const& exec, Rows const& vertices, PictureOptions const& options,
                 Painters const& painters) {
  Bounds box =
      painters.united(spans_of(exec, static_cast<std::int64_t>(vertices.extent(0)), triples(vertices)));
  for (int a = 0; a < 3; ++a) {
    box[a].include(range_of(options.axes[a], {}));
    if (box[a].lower > box[a].upper) box[a] = box[a].padded();
  }
  return box;
}

/// Axes with the same units keep their proportions. The longest of each such group gets the same length, but
/// an upward axis with units of its own gets half of that.
inline Point<3> radii_of(Bounds const& box, PictureOptions const& options) {
  Point<3> radii{};
  for (int a = 0; a < 3; ++a) {
    int alike = 0;
    for (int b = 0; b < 3; ++b) {
      if (options.axes[b].units != options.axes[a].units) continue;
      radii[a] = math::max(radii[a], math::max(box[b].radius(), 1e-300));
      ++alike;
    }
    if (alike == 1 && a == options.up_axis) radii[a] *= 2;
  }
  double const diagonal =
      math::hypot(box[0].radius() / radii[0], box[1].radius() / radii[1], box[2].radius() / radii[2]);
  for (int a = 0; a < 3; ++a) radii[a] *= (options.axes[a].reversed ? -1 : 1) * math::max(diagonal, 0.5);
  return radii;
}

/// The camera that the options ask for. It fills `area` with the vertices, or with `box` if that is drawn or
/// given.
template <class ExecutionSpace, class Rows>
Camera aim(ExecutionSpace const& exec, Rows const& vertices, Bounds const& box, PictureOptions const& options,
           Painters const& painters, Rectangle const& area) {
  Camera camera;
  double const azimuth = std::fmod(options.azimuth, 360) * numbers::pi<double> / 180;
  double const elevation = std::fmod(options.elevation, 360) * numbers::pi<double> / 180;
  auto const direction = [up = options.up_axis](double bearing, double height) {
    Point<3> v{};
    v[(up + 1) % 3] = std::cos(bearing) * std::cos(height);
    v[(up + 2) % 3] = std::sin(bearing) * std::cos(height);
    v[up] = std::sin(height);
    return v;
  };
  double const quarter = numbers::pi<double> / 2;
  camera.axes = {direction(azimuth + quarter, 0), direction(azimuth, elevation + quarter),
                 direction(azimuth, elevation)};

  camera.centre = {box[0].middle(), box[1].middle(), box[2].middle()};
  camera.radii = radii_of(box, options);

  Bounds outline{};
  if (!options.box && !options.axes[0].range && !options.axes[1].range && !options.axes[2].range) {
    outline = painters.united(spans_of(exec, static_cast<std::int64_t>(vertices.extent(0)),
                                       Projections<Triples<Rows>>{camera, triples(vertices)}));
  }
  if (!outline[0].ends()) {
    for (unsigned n = 0; n < 8; ++n) {
      Point<3> const corner =
          camera.projected({box[0].at(n & 1U), box[1].at(n >> 1U & 1U), box[2].at(n >> 2U)});
      for (int a = 0; a < 2; ++a) outline[a].include(corner[a]);
    }
  }
  auto const fit = [](Span room, Span needed) { return room.radius() / math::max(needed.radius(), 1e-3); };
  camera.scale = 0.92 * options.zoom * math::min(fit(area.x, outline[0]), fit(area.y, outline[1]));
  camera.shift = {area.x.middle() - camera.scale * outline[0].middle(),
                  area.y.middle() - camera.scale * outline[1].middle()};
  return camera;
}

}  // namespace isoblock::detail::drawing
