#pragma once

#include <isoblock/picture/detail/annotations.hpp>
#include <isoblock/picture/detail/camera.hpp>

namespace isoblock::detail::drawing {

/// A triangle on the canvas. Its corners are snapped to integers, so that neighbours leave no gap.
struct Facet {
  static constexpr std::int64_t steps_per_dot = 256;

  Kokkos::Array<std::int64_t, 3> x{}, y{};
  Point<3> nearness{};  ///< One over the depth, which is linear on the canvas.
  Rectangle bounds;
  std::int64_t area = 0;

  KOKKOS_FUNCTION explicit Facet(Kokkos::Array<Point<3>, 3> const& corners) {
    for (int n = 0; n < 3; ++n) {
      if (!Kokkos::isfinite(corners[n][0] + corners[n][1])) return;
      x[n] = static_cast<std::int64_t>(Kokkos::round(corners[n][0] * steps_per_dot));
      y[n] = static_cast<std::int64_t>(Kokkos::round(corners[n][1] * steps_per_dot));
      nearness[n] = 1 / corners[n][2];
      bounds.x.include(static_cast<double>(x[n]) / steps_per_dot);
      bounds.y.include(static_cast<double>(y[n]) / steps_per_dot);
    }
    area = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0]);
  }

  /// The corners' shares of a dot, each times its nearness. None is negative if the dot is in the triangle.
  [[nodiscard]] KOKKOS_FUNCTION Point<3> weights(std::int64_t column, std::int64_t row) const {
    std::int64_t const px = column * steps_per_dot;
    std::int64_t const py = row * steps_per_dot;
    Point<3> shares{};
    for (int n = 0; n < 3; ++n) {
      int const a = (n + 1) % 3;
      int const b = (n + 2) % 3;
      std::int64_t const part = (x[a] - px) * (y[b] - py) - (x[b] - px) * (y[a] - py);
      shares[n] = static_cast<double>(part) * (nearness[n] / static_cast<double>(area));
    }
    return shares;
  }
};

/// The colour of a surface under a key light, a fill light and the sky. `normal` is in the camera's axes.
KOKKOS_INLINE_FUNCTION Colour lit(Point<3> const& albedo, Point<3> const& normal, double openness) {
  double const key = math::max(dot(normal, {-0.45, 0.65, 0.61}), 0);
  double const side = math::max(dot(normal, {0.8, -0.2, 0.56}), 0);
  double const light =
      (0.26 + 0.12 * normal[1] + 0.18 * side) * openness + 0.8 * key * (0.35 + 0.65 * openness);
  double const gleam = 0.3 * math::pow(math::max(dot(normal, {-0.251, 0.362, 0.897}), 0), 48) * openness;
  Point<3> rgb{};
  // Light adds up in the squares of the channels, near enough.
  for (int c = 0; c < 3; ++c) rgb[c] = math::sqrt(math::square(albedo[c]) * light + gleam);
  return colour_of(rgb);
}

/// Finds the nearest triangle at each dot, and then shades each dot once.
template <class ExecutionSpace, class Rows, class Simplices>
struct SurfacePainter {
  struct Cover {};
  struct Shade {};
  static constexpr std::uint64_t uncovered = ~std::uint64_t{0};

  Canvas<ExecutionSpace> canvas;
  Camera camera;
  Triples<Rows> vertices;
  Triples<Rows> normals;
  Simplices triangles;
  Array<Colour, ExecutionSpace> colours;
  Array<std::uint64_t, ExecutionSpace> nearest;  ///< The bits of the depth, then the triangle.

  [[nodiscard]] KOKKOS_FUNCTION Facet facet(std::int64_t triangle) const {
    Kokkos::Array<Point<3>, 3> corners{};
    for (int n = 0; n < 3; ++n) corners[n] = camera.projected(vertices(triangles(triangle, n)));
    return Facet(corners);
  }

  KOKKOS_FUNCTION void operator()(Cover /*pass*/, std::int64_t triangle) const {
    Facet const shape = facet(triangle);
    if (shape.area == 0) return;
    Range const columns = dots_in(shape.bounds.x, canvas.width);
    Range const rows = dots_in(shape.bounds.y, canvas.height);
    for (std::int64_t row = rows.begin; row < rows.end; ++row) {
      for (std::int64_t column = columns.begin; column < columns.end; ++column) {
        Point<3> const w = shape.weights(column, row);
        if (w[0] < 0 || w[1] < 0 || w[2] < 0) continue;
        std::uint64_t const depth =
            Kokkos::bit_cast<std::uint32_t>(static_cast<float>(1 / (w[0] + w[1] + w[2])));
        Kokkos::atomic_min(&nearest(row * canvas.width + column),
                           depth << 32 | static_cast<std::uint64_t>(triangle));
      }
    }
  }

  KOKKOS_FUNCTION void operator()(Shade /*pass*/, std::int64_t place) const {
    if (nearest(place) == uncovered) return;
    auto const triangle = static_cast<std::int64_t>(nearest(place) & 0xFFFFFFFF);
    std::int64_t const column = place % canvas.width;
    std::int64_t const row = place / canvas.width;
    Point<3> shares = facet(triangle).weights(column, row);
    double const total = shares[0] + shares[1] + shares[2];
    Point<3> albedo{};
    for (int n = 0; n < 3; ++n) {
      shares[n] /= total;
      for (int c = 0; c < 3; ++c) albedo[c] += shares[n] * channel(colours(triangles(triangle, n)), c);
    }
    Point<3> const normal = normal_at(triangle, shares);
    canvas.dots(place) = paint_of(Layer::backdrop, lit(albedo, normal, openness(column, row, normal)));
  }

  /// The unit normal on the side that the eye sees: from the mesh's normals, or else the triangle's own.
  [[nodiscard]] KOKKOS_FUNCTION Point<3> normal_at(std::int64_t triangle, Point<3> const& shares) const {
    Kokkos::Array<Point<3>, 3> p{};
    for (int n = 0; n < 3; ++n) p[n] = camera.seen(vertices(triangles(triangle, n)));
    Point<3> flat{};
    for (int a = 0; a < 3; ++a) {
      int const b = (a + 1) % 3;
      int const c = (a + 2) % 3;
      flat[a] = (p[1][b] - p[0][b]) * (p[2][c] - p[0][c]) - (p[1][c] - p[0][c]) * (p[2][b] - p[0][b]);
    }
    Point<3> normal{};
    for (int n = 0; n < 3 && normals.rows.extent(0) > 0; ++n) {
      Point<3> const corner = camera.turned(normals(triangles(triangle, n)));
      for (int a = 0; a < 3; ++a) normal[a] += shares[n] * corner[a];
    }
    if (!(dot(normal, flat) > 0)) normal = flat;
    double const towards_eye = Camera::distance * flat[2] - dot(flat, p[0]);
    double const scale = Kokkos::copysign(1 / math::sqrt(dot(normal, normal) + 1e-300), towards_eye);
    return {normal[0] * scale, normal[1] * scale, normal[2] * scale};
  }

  [[nodiscard]] KOKKOS_FUNCTION double depth_at(std::int64_t column, std::int64_t row) const {
    if (column < 0 || column >= canvas.width || row < 0 || row >= canvas.height) return 1e3;
    std::uint64_t const entry = nearest(row * canvas.width + column);
    return entry == uncovered ? 1e3 : Kokkos::bit_cast<float>(static_cast<std::uint32_t>(entry >> 32));
  }

  /// How little stands above the surface near a dot: it darkens creases and what lies just behind an edge.
  /// The probes lie on a spiral, which each dot of a pixel turns differently.
  [[nodiscard]] KOKKOS_FUNCTION double openness(std::int64_t column, std::int64_t row,
                                                Point<3> const& normal) const {
    constexpr int probes = 12;
    double const reach = 3 * canvas.unit();
    double const depth = depth_at(column, row);
    double const dots_per_depth = camera.scale * Camera::distance / depth;
    auto const turn = static_cast<int>(column % 2 + 2 * (row % 2));
    Point<2> heading{turn == 0 ? 1.0 : turn == 2 ? -1.0 : 0.0, turn == 1 ? 1.0 : turn == 3 ? -1.0 : 0.0};
    double hidden = 0;
    for (int n = 0; n < probes; ++n) {
      double const radius = reach * (n + 0.25 * (turn + 1)) / probes;
      Point<3> step{Kokkos::round(radius * heading[0]), Kokkos::round(radius * heading[1]), 0};
      step[2] = dots_per_depth *
                (depth - depth_at(column + static_cast<int>(step[0]), row - static_cast<int>(step[1])));
      double const squared = dot(step, step) + 1;
      hidden +=
          math::max(dot(step, normal) / math::sqrt(squared) - 0.15, 0) / (1 + squared / (16 * reach * reach));
      heading = {-0.7374 * heading[0] - 0.6755 * heading[1], 0.6755 * heading[0] - 0.7374 * heading[1]};
    }
    return math::max(1 - 2.2 * hidden / probes, 0.15);
  }
};

template <class ExecutionSpace, class MeshType>
Picture draw_surface(ExecutionSpace const& exec, MeshType const& mesh, PictureOptions const& options) {
  require(mesh.simplex_count() <= 0xFFFFFFFF, "mesh has more triangles than a picture can number (2^32)");
  require(mesh.normals.extent(0) == 0 || mesh.normals.extent(0) == mesh.vertices.extent(0),
          "mesh must have one normal for each vertex, or none");
  auto const colouring = colour_vertices(exec, mesh, options.colour_by);
  Canvas<ExecutionSpace> const canvas(exec, options);
  Annotations notes = annotations_for(canvas);
  Rectangle area = canvas.whole();
  if (colouring.legend) {
    area.x.upper -= Annotations::legend_units * canvas.unit();
    notes.legend(*colouring.legend, area.x.upper, {area.y.at(0.25), area.y.at(0.75)});
  }
  if (mesh.simplex_count() == 0) return finish(exec, canvas, notes.strokes);

  using Painter = SurfacePainter<ExecutionSpace, decltype(mesh.vertices), decltype(mesh.simplices)>;
  using Count = Kokkos::IndexType<std::int64_t>;
  Painter const painter{canvas,
                        aim(exec, mesh.vertices, options, area),
                        {mesh.vertices},
                        {mesh.normals},
                        mesh.simplices,
                        colouring.colours,
                        allocate<std::uint64_t>(exec, canvas.size())};
  fill(exec, painter.nearest, {0, canvas.size()}, +Painter::uncovered);
  Kokkos::parallel_for(
      "isoblock::picture::cover",
      Kokkos::RangePolicy<ExecutionSpace, Count, typename Painter::Cover>(exec, 0, mesh.simplex_count()),
      painter);
  Kokkos::parallel_for(
      "isoblock::picture::shade",
      Kokkos::RangePolicy<ExecutionSpace, Count, typename Painter::Shade>(exec, 0, canvas.size()), painter);
  return finish(exec, canvas, notes.strokes);
}

}  // namespace isoblock::detail::drawing
