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
  double radius = 1;
  Kokkos::Array<Point<3>, 3> axes{};  ///< Right, up, and towards the eye.
  double scale = 1;                   ///< Dots to a radius at the centre.
  Point<2> shift{};

  [[nodiscard]] KOKKOS_FUNCTION Point<3> turned(Point<3> const& v) const {
    return {dot(v, axes[0]), dot(v, axes[1]), dot(v, axes[2])};
  }

  /// In the camera's axes, in radii from the centre.
  [[nodiscard]] KOKKOS_FUNCTION Point<3> seen(Point<3> position) const {
    for (int a = 0; a < 3; ++a) position[a] = (position[a] - centre[a]) / radius;
    return turned(position);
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

/// The camera that the options ask for, with the vertices filling `area`.
template <class ExecutionSpace, class Rows>
Camera aim(ExecutionSpace const& exec, Rows const& vertices, PictureOptions const& options,
           Rectangle const& area) {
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

  auto const count = static_cast<std::int64_t>(vertices.extent(0));
  auto const box = spans_of(exec, count, triples(vertices));
  camera.centre = {box[0].middle(), box[1].middle(), box[2].middle()};
  camera.radius = math::max(math::hypot(box[0].radius(), box[1].radius(), box[2].radius()), 1e-300);

  auto const outline = spans_of(exec, count, Projections<Triples<Rows>>{camera, triples(vertices)});
  auto const fit = [](Span room, Span needed) { return room.radius() / math::max(needed.radius(), 1e-3); };
  camera.scale = 0.92 * options.zoom * math::min(fit(area.x, outline[0]), fit(area.y, outline[1]));
  camera.shift = {area.x.middle() - camera.scale * outline[0].middle(),
                  area.y.middle() - camera.scale * outline[1].middle()};
  return camera;
}

}  // namespace isoblock::detail::drawing
