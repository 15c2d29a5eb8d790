#pragma once

#include <isoblock/detail/domain/simplex.hpp>
#include <isoblock/picture/detail/box_axes.hpp>
#include <isoblock/picture/detail/depth_buffer.hpp>

namespace isoblock::detail::drawing {

/// The colour of a surface under a key light, a fill light and the sky. `normal` is in the camera's axes.
KOKKOS_INLINE_FUNCTION Colour lit(Point<3> const& albedo, Point<3> const& normal, double openness) {
  double const key = math::max(dot(normal, {-0.45, 0.65, 0.61}), 0);
  double const side = math::max(dot(normal, {0.8, -0.2, 0.56}), 0);
  double const light =
      (0.26 + 0.12 * normal[1] + 0.18 * side) * openness + 0.8 * key * (0.35 + 0.65 * openness);
  double const mirrored = math::max(dot(normal, {-0.251, 0.362, 0.897}), 0);
  double gleam = mirrored * mirrored * mirrored;
  for (int n = 0; n < 4; ++n) gleam *= gleam;
  Point<3> rgb{};
  // Light adds up in the squares of the channels, near enough.
  for (int c = 0; c < 3; ++c) rgb[c] = math::sqrt(math::square(albedo[c]) * light + 0.3 * gleam * openness);
  return colour_of(rgb);
}

/// How little stands above the surface near a dot: it darkens creases and what lies just behind an edge.
struct Openness {
  static constexpr int probes = 12;

  double reach;
  /// Steps right and up to the probes. They lie on a spiral, which each dot of a pixel turns differently.
  std::int16_t steps[4][probes][2] = {};

  explicit Openness(double reach_in_dots) : reach(reach_in_dots) {
    for (int turn = 0; turn < 4; ++turn) {
      for (int n = 0; n < probes; ++n) {
        double const radius = reach * (n + 0.25 * (turn + 1)) / probes;
        double const angle = turn * numbers::pi<double> / 2 + 2.39996 * n;  // the golden angle
        steps[turn][n][0] = static_cast<std::int16_t>(rounded(radius * std::cos(angle)));
        steps[turn][n][1] = static_cast<std::int16_t>(rounded(radius * std::sin(angle)));
      }
    }
  }

  [[nodiscard]] KOKKOS_FUNCTION double at(DepthBuffer const& buffer, Camera const& camera,
                                          std::int64_t column, std::int64_t row,
                                          Point<3> const& normal) const {
    float probed[probes];
    auto const& spiral = steps[column % 2 + 2 * (row % 2)];
    for (int n = 0; n < probes; ++n) probed[n] = buffer.nearness(column + spiral[n][0], row - spiral[n][1]);
    float const nearness = buffer.nearness(column, row);
    auto const dots_per_distance = static_cast<float>(camera.scale * Camera::distance);
    auto const fading = static_cast<float>(1 / (16 * reach * reach));
    float const facing[] = {static_cast<float>(normal[0]), static_cast<float>(normal[1]),
                            static_cast<float>(normal[2])};
    float hidden = 0;
    for (int n = 0; n < probes; ++n) {
      float const x = spiral[n][0];
      float const y = spiral[n][1];
      float const z = dots_per_distance * (1 - nearness / probed[n]);
      float const squared = x * x + y * y + z * z + 1;
      float const rise = (x * facing[0] + y * facing[1] + z * facing[2]) / Kokkos::sqrt(squared) - 0.15F;
      hidden += (rise + Kokkos::abs(rise)) / (2 + 2 * squared * fading);
    }
    return math::max(1 - 2.2 * hidden / probes, 0.15);
  }
};

/// Shades each covered dot once. A thread takes a run of dots, which mostly show one triangle.
template <class Real, class Int>
struct Shader {
  static constexpr std::int64_t run_length = 16;
  /// Runs go down one strip of the canvas after another, so that the probes of `Openness` stay in the cache.
  static constexpr std::int64_t runs_per_strip = 8;

  /// What all the dots of a triangle share. Vectors are in the camera's axes.
  struct Face {
    std::int64_t triangle = -1;
    ScreenTriangle shape;
    Point<3> flat{};  ///< Its own normal.
    double towards_eye = 0;
    Kokkos::Array<Point<3>, 3> normals{};
    Kokkos::Array<Point<3>, 3> albedos{};
  };

  analysis::MeshRows<3, Real, Int> mesh;
  ScreenMesh<Int> screen;
  Real const* normals;  ///< May be null.
  Colour const* colours;
  Camera camera;
  DepthBuffer buffer;
  Openness openness;
  std::uint32_t* dots;

  KOKKOS_FUNCTION void load(Face& face, std::int64_t triangle) const {
    face.triangle = triangle;
    face.shape = screen[triangle];
    Kokkos::Array<Point<3>, 3> p{};
    for (int n = 0; n < 3; ++n) {
      auto const vertex = mesh.template corner<std::int64_t>(triangle, n);
      p[n] = camera.seen(position_of(mesh, vertex));
      for (int c = 0; c < 3; ++c) face.albedos[n][c] = channel(colours[vertex], c);
      if (normals != nullptr)
        face.normals[n] =
            camera.seen_normal({normals[3 * vertex], normals[3 * vertex + 1], normals[3 * vertex + 2]});
    }
    auto const flat = simplex_normal(p);
    for (int a = 0; a < 3; ++a) face.flat[a] = flat[a].value;
    face.towards_eye = Camera::distance * face.flat[2] - dot(face.flat, p[0]);
  }

  [[nodiscard]] KOKKOS_FUNCTION Colour shade(Face const& face, std::int64_t column, std::int64_t row) const {
    Point<3> weights{};
    for (int n = 0; n < 3; ++n)
      weights[n] = static_cast<double>(face.shape.shares[n].at(column, row)) * face.shape.weights[n];
    double const depth = 1 / (weights[0] + weights[1] + weights[2]);
    Point<3> albedo{};
    Point<3> normal{};
    for (int n = 0; n < 3; ++n) {
      for (int a = 0; a < 3; ++a) {
        albedo[a] += weights[n] * depth * face.albedos[n][a];
        normal[a] += weights[n] * depth * face.normals[n][a];
      }
    }
    if (!(dot(normal, face.flat) > 0)) normal = face.flat;
    // The side that the eye sees is the lit one.
    double const scale = Kokkos::copysign(1 / math::sqrt(dot(normal, normal) + 1e-300), face.towards_eye);
    for (int a = 0; a < 3; ++a) normal[a] *= scale;
    return lit(albedo, normal, openness.at(buffer, camera, column, row, normal));
  }

  [[nodiscard]] std::int64_t runs() const {
    return divide_up<std::int64_t>(buffer.width, runs_per_strip * run_length) * runs_per_strip *
           buffer.height;
  }

  KOKKOS_FUNCTION void operator()(std::int64_t run) const {
    std::int64_t const row = run / runs_per_strip % buffer.height;
    std::int64_t const first =
        (run / runs_per_strip / buffer.height * runs_per_strip + run % runs_per_strip) * run_length;
    Face face;
    for (std::int64_t column = first; column < first + run_length && column < buffer.width; ++column) {
      std::int64_t const triangle = buffer.triangle(column, row);
      if (triangle < 0) continue;
      if (triangle != face.triangle) load(face, triangle);
      dots[row * buffer.width + column] = paint_of(Layer::lines, shade(face, column, row));
    }
  }
};

template <class ExecutionSpace, class MeshType>
Picture draw_surface(ExecutionSpace const& exec, MeshType const& mesh, PictureOptions const& options) {
  require(mesh.simplex_count() <= 0xFFFFFFFF, "mesh has more triangles than a picture can number (2^32)");
  require(mesh.normals.extent(0) == 0 || mesh.normals.extent(0) == mesh.vertices.extent(0),
          "mesh must have one normal for each vertex, or none");
  auto const colouring = colour_vertices(exec, mesh, options);
  Canvas<ExecutionSpace> const canvas(exec, options);
  Annotations notes = annotations_for(canvas);
  Rectangle area = canvas.whole();
  if (colouring.legend) {
    area.x.upper -= Annotations::legend_units(options.legend) * canvas.unit();
    notes.legend(*colouring.legend, options.legend, area.x.upper, {area.y.at(0.25), area.y.at(0.75)});
  }
  Bounds const box = bounds_of(exec, mesh.vertices, options);
  double const margin = options.box ? BoxAxes::margin_units * canvas.unit() : 0;
  Camera const camera =
      aim(exec, mesh.vertices, box, options,
          {{area.x.lower + margin, area.x.upper - margin}, {area.y.lower, area.y.upper - margin}});
  if (options.box) {
    Annotations behind = annotations_for(canvas);
    for (int axis = 0; axis < 3; ++axis) BoxAxes(behind, camera, box).draw(axis, options);
    draw_strokes(exec, canvas, behind.strokes);
  }

  analysis::Scratch<ExecutionSpace> scratch(exec);
  if (auto const rows = analysis::level_rows<ExecutionSpace>(mesh); rows.simplex_count > 0) {
    auto const screen = project(scratch, camera, rows, canvas.width, canvas.height);
    Shader<typename MeshType::real_type, typename MeshType::index_type> const shader{
        rows,
        screen,
        mesh.normals.extent(0) > 0 ? mesh.normals.data() : nullptr,
        colouring.colours.data(),
        camera,
        find_nearest(scratch, screen, first_stride(exec, screen)),
        Openness(3 * canvas.unit()),
        canvas.dots.data()};
    for_each(exec, "isoblock::picture::shade", shader.runs(), shader);
  }
  return finish(exec, canvas, notes.strokes);
}

}  // namespace isoblock::detail::drawing
