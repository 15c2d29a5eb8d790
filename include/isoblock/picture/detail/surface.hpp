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

  /// For `dots` of one triangle round the given one. They share the mean of up to four turns, or the first
  /// alone if that finds nothing.
  [[nodiscard]] KOKKOS_FUNCTION double at(DepthBuffer const& buffer, Camera const& camera,
                                          std::int64_t column, std::int64_t row, Point<3> const& normal,
                                          int dots) const {
    auto const first = static_cast<int>(column % 2 + 2 * (row % 2));
    double sum = by_turn(first, buffer, camera, column, row, normal);
    int const turns = sum == 1 ? 1 : least(dots, 4);
    for (int n = 1; n < turns; ++n) sum += by_turn((first + n) % 4, buffer, camera, column, row, normal);
    return sum / turns;
  }

  [[nodiscard]] KOKKOS_FUNCTION double by_turn(int turn, DepthBuffer const& buffer, Camera const& camera,
                                               std::int64_t column, std::int64_t row,
                                               Point<3> const& normal) const {
    float probed[probes];
    auto const& spiral = steps[turn];
    for (int n = 0; n < probes; ++n) probed[n] = buffer.nearness(column + spiral[n][0], row - spiral[n][1]);
    float const nearness = buffer.nearness(column, row);
    auto const dots_per_distance = static_cast<float>(camera.scale * Camera::distance);
    auto const fading = static_cast<float>(1 / (16 * reach * reach));
    float const facing[] = {static_cast<float>(normal[0]), static_cast<float>(normal[1]),
                            static_cast<float>(normal[2])};
    constexpr float least_rise = 0.15F;
    float heights[probes];
    float squares[probes];
    int above = 0;
    for (int n = 0; n < probes; ++n) {
      float const x = spiral[n][0];
      float const y = spiral[n][1];
      float const z = dots_per_distance * (1 - nearness / probed[n]);
      heights[n] = x * facing[0] + y * facing[1] + z * facing[2];
      squares[n] = x * x + y * y + z * z + 1;
      above |= heights[n] * Kokkos::abs(heights[n]) > least_rise * least_rise * squares[n] ? 1 : 0;
    }
    if (above == 0) return 1;
    float hidden = 0;
    for (int n = 0; n < probes; ++n) {
      float const squared = squares[n];
      float const rise = heights[n] / Kokkos::sqrt(squared) - least_rise;
      hidden += (rise + Kokkos::abs(rise)) / (2 + 2 * squared * fading);
    }
    return math::max(1 - 2.2 * hidden / probes, 0.15);
  }
};

/// Shades the covered dots. A thread takes a run of the depth buffer's least tiles, which mostly show one
/// triangle. In a large picture, the dots of a tile that show the same one share the work.
template <class Real, class Int>
struct Shader {
  /// Runs go along the rows, so that each probe of `Openness` reads memory in order.
  static constexpr std::int64_t run_length = 16;
  /// Of `Openness`, in dots. Below it, sharing would show as steps.
  static constexpr double least_reach_to_share = 40;

  /// What all the dots of a triangle share. Vectors are in the camera's axes.
  struct Face {
    std::int64_t triangle = -1;
    ScreenTriangle shape;
    Point<3> flat{};  ///< Its own normal.
    double towards_eye = 0;
    Kokkos::Array<Point<3>, 3> normals{};
    Kokkos::Array<Point<3>, 3> albedos{};
    bool is_plain = false;  ///< It has one colour and one normal.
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
    face.is_plain = normals == nullptr;
    Kokkos::Array<Point<3>, 3> p{};
    for (int n = 0; n < 3; ++n) {
      auto const vertex = mesh.template corner<std::int64_t>(triangle, n);
      face.is_plain &= colours[vertex] == colours[mesh.template corner<std::int64_t>(triangle, 0)];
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

  struct Spot {
    Point<3> albedo;
    Point<3> normal;
  };

  [[nodiscard]] KOKKOS_FUNCTION static Spot spot_of(Face const& face, std::int64_t column, std::int64_t row) {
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
    return {albedo, normal};
  }

  /// Paints the dots of the tile at `left` and `top` that have a bit in `shown`, row by row.
  KOKKOS_FUNCTION void paint(Face const& face, std::int64_t left, std::int64_t top, Word shown) const {
    int const chosen = lowest_bit(shown >> 5 != 0 ? shown >> 5 << 5 : shown);  // In the middle, if it may be.
    Spot const middle = spot_of(face, left + chosen % 4, top + chosen / 4);
    double const open =
        openness.at(buffer, camera, left + chosen % 4, top + chosen / 4, middle.normal, count_bits(shown));
    Colour const shared = lit(middle.albedo, middle.normal, open);
    if (face.is_plain && shown == 0xFFFF) {
      std::uint32_t* const corner = dots + top * buffer.width + left;
      std::int64_t const width = buffer.width;
      for (int dot = 0; dot < 16; ++dot) corner[dot / 4 * width + dot % 4] = paint_of(Layer::lines, shared);
      return;
    }
    for (; shown != 0; shown &= shown - 1) {
      int const dot = lowest_bit(shown);
      std::int64_t const column = left + dot % 4;
      std::int64_t const row = top + dot / 4;
      Colour colour = shared;
      if (!face.is_plain && dot != chosen) {
        Spot const own = spot_of(face, column, row);
        colour = lit(own.albedo, own.normal, open);
      }
      dots[row * buffer.width + column] = paint_of(Layer::lines, colour);
    }
  }

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t runs_in_a_row() const {
    return divide_up(DepthBuffer::tiles(0, buffer.width), run_length);
  }
  [[nodiscard]] std::int64_t runs() const { return runs_in_a_row() * DepthBuffer::tiles(0, buffer.height); }

  KOKKOS_FUNCTION void operator()(std::int64_t run) const {
    std::int64_t const top = 4 * (run / runs_in_a_row());
    std::int64_t const first = 4 * run_length * (run % runs_in_a_row());
    Face face;
    for (std::int64_t left = first; left < first + 4 * run_length && left < buffer.width; left += 4) {
      // Dots beyond the canvas are never covered.
      std::uint64_t const* const entries = buffer.entry(left, top);
      Word rest = 0;
      for (int dot = 0; dot < 16; ++dot) rest |= Word{DepthBuffer::is_shown(entries[dot])} << dot;
      while (rest != 0) {
        std::int64_t const triangle = DepthBuffer::triangle_in(entries[lowest_bit(rest)]);
        Word shown = 0;
        for (int dot = 0; dot < 16; ++dot)
          shown |= Word{DepthBuffer::triangle_in(entries[dot]) == triangle} << dot;
        shown &= rest;
        rest &= ~shown;
        if (triangle != face.triangle) load(face, triangle);
        if (openness.reach >= least_reach_to_share) {
          paint(face, left, top, shown);
        } else {
          for (; shown != 0; shown &= shown - 1) paint(face, left, top, Word{1} << lowest_bit(shown));
        }
      }
    }
  }
};

template <class ExecutionSpace, class MeshType>
Picture draw_surface(ExecutionSpace const& exec, MeshType const& mesh, PictureOptions const& options,
                     Painters const& painters) {
  require(mesh.simplex_count() <= 0xFFFFFFFF, "mesh has more triangles than a picture can number (2^32)");
  require(mesh.normals.extent(0) == 0 || mesh.normals.extent(0) == mesh.vertices.extent(0),
          "mesh must have one normal for each vertex, or none");
  auto const colouring = colour_vertices(exec, mesh, options, painters);
  Canvas<ExecutionSpace> const canvas(exec, options);
  Annotations notes = annotations_for(canvas);
  Rectangle area = canvas.whole();
  if (colouring.legend) {
    area.x.upper -= Annotations::legend_units(options.legend) * canvas.unit();
    notes.legend(*colouring.legend, options.legend, area.x.upper, {area.y.at(0.25), area.y.at(0.75)});
  }
  notes.caption(options.caption, {1.5 * canvas.unit(), area.x.upper});
  Bounds const box = bounds_of(exec, mesh.vertices, options, painters);
  double const margin = options.box ? BoxAxes::margin_units * canvas.unit() : 0;
  Camera const camera =
      aim(exec, mesh.vertices, box, options, painters,
          {{area.x.lower + margin, area.x.upper - margin}, {area.y.lower, area.y.upper - margin}});
  if (options.box) {
    Annotations behind = annotations_for(canvas);
    for (int axis = 0; axis < 3; ++axis) BoxAxes(behind, camera, box).draw(axis, options);
    draw_strokes(exec, canvas, behind.strokes);
  }

  analysis::Scratch<ExecutionSpace> scratch(exec);
  if (auto const rows = analysis::level_rows<ExecutionSpace>(mesh);
      rows.simplex_count > 0 || painters.are_several()) {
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
    if (painters.are_several()) merge_depths(scratch, painters, shader.buffer, shader.dots);
    for_each(exec, "isoblock::picture::shade", shader.runs(), shader);
  }
  painters.merge(exec, canvas.dots.data(), canvas.size());
  return finish(exec, canvas, notes.strokes, colouring.values);
}

}  // namespace isoblock::detail::drawing
