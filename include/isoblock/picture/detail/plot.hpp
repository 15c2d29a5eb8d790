#pragma once

#include <isoblock/picture/detail/annotations.hpp>

namespace isoblock::detail::drawing {

/// A region of the plane and where it lies on the canvas.
struct Frame {
  Rectangle shown;
  Rectangle area;

  [[nodiscard]] KOKKOS_FUNCTION Point<2> place(double x, double y) const {
    return {area.x.at(shown.x.share(x)), area.y.at(1 - shown.y.share(y))};
  }
  [[nodiscard]] KOKKOS_FUNCTION double x_at(double column) const { return shown.x.at(area.x.share(column)); }
  [[nodiscard]] KOKKOS_FUNCTION double y_at(double row) const { return shown.y.at(1 - area.y.share(row)); }
};

/// A canvas with axes and a legend. In 2D a circle stays round, unless that would leave a mere strip.
template <class ExecutionSpace>
struct Plot {
  Canvas<ExecutionSpace> canvas;
  Annotations notes;
  Frame frame;

  Plot(ExecutionSpace const& exec, PictureOptions const& options, Rectangle const& shown, int dimension,
       std::optional<Span> const& legend)
      : canvas(exec, options), notes(annotations_for(canvas)), frame{shown, canvas.whole()} {
    double const unit = canvas.unit();
    auto& [x, y] = frame.area;
    x = {8 * unit, x.upper - (legend ? Annotations::legend_units : 4) * unit};
    y = {2 * unit, y.upper - 4 * unit};
    double const stretch = shown.y.radius() / shown.x.radius() * x.radius() / y.radius();
    if (dimension == 2 && stretch > 0.2 && stretch < 5) {
      Span& slack = stretch < 1 ? y : x;
      double const kept = math::min(stretch, 1 / stretch);
      slack = {slack.at(0.5 - kept / 2), slack.at(0.5 + kept / 2)};
    }
    notes.axes(frame.area, shown);
    if (legend) notes.legend(*legend, x.upper, y);
  }
};

template <class ExecutionSpace, class Rows, class Simplices>
void draw_segments(ExecutionSpace const& exec, Canvas<ExecutionSpace> const& canvas, Frame const& frame,
                   Rows const& vertices, Simplices const& segments,
                   Array<Colour, ExecutionSpace> const& colours) {
  Kokkos::parallel_for(
      "isoblock::picture::segments",
      Policy<ExecutionSpace>(exec, 0, static_cast<std::int64_t>(segments.extent(0))),
      KOKKOS_LAMBDA(std::int64_t n) {
        auto const a = segments(n, 0);
        auto const b = segments(n, 1);
        canvas.draw({frame.place(vertices(a, 0), vertices(a, 1)), frame.place(vertices(b, 0), vertices(b, 1)),
                     canvas.pen(0.07), paint_of(Layer::lines, mix(colours(a), colours(b), 0.5))},
                    frame.area);
      });
}

template <class ExecutionSpace, class Rows>
void draw_roots(ExecutionSpace const& exec, Canvas<ExecutionSpace> const& canvas, Frame const& frame,
                Rows const& vertices, LevelRange const& level, Array<Colour, ExecutionSpace> const& colours) {
  double const height = level.level;
  Kokkos::parallel_for(
      "isoblock::picture::roots", Policy<ExecutionSpace>(exec, level.vertices.begin, level.vertices.end),
      KOKKOS_LAMBDA(std::int64_t n) {
        Point<2> const place = frame.place(vertices(n, 0), height);
        if (place[0] < frame.area.x.lower - 1 || place[0] > frame.area.x.upper + 1) return;
        canvas.draw({place, place, canvas.pen(0.33), paint_of(Layer::marks, colours(n))}, canvas.whole());
      });
}

/// A 1D mesh that names no levels has its roots at height 0.
template <class MeshType>
std::vector<LevelRange> levels_of(MeshType const& mesh) {
  if (mesh.levels.empty()) return {{0, {0, mesh.vertex_count()}, {0, mesh.simplex_count()}}};
  return mesh.levels;
}

template <class MeshType>
Span with_levels(Span heights, MeshType const& mesh) {
  for (LevelRange const& level : levels_of(mesh)) heights.include(level.level);
  return heights.padded(0.1);
}

/// Draws the isolines, or the levels and their roots, and finishes the picture.
template <class ExecutionSpace, class MeshType>
Picture finish_plot(ExecutionSpace const& exec, Plot<ExecutionSpace>& plot, MeshType const& mesh,
                    Array<Colour, ExecutionSpace> const& colours) {
  Frame const& frame = plot.frame;
  if constexpr (MeshType::dimension == 2) {
    draw_segments(exec, plot.canvas, frame, mesh.vertices, mesh.simplices, colours);
  } else {
    for (LevelRange const& level : levels_of(mesh)) {
      if (!std::isfinite(level.level)) continue;
      plot.notes.line(frame.place(frame.shown.x.lower, level.level),
                      frame.place(frame.shown.x.upper, level.level), Layer::guides, 0x9AA3AD);
      draw_roots(exec, plot.canvas, frame, mesh.vertices, level, colours);
    }
  }
  return finish(exec, plot.canvas, plot.notes.strokes);
}

template <class ExecutionSpace, class MeshType>
Picture draw_plot(ExecutionSpace const& exec, MeshType const& mesh, PictureOptions const& options) {
  auto const colouring = colour_vertices(exec, mesh, options.colour_by);
  auto const box = spans_of(exec, mesh.vertex_count(), triples(mesh.vertices));
  Span const heights = MeshType::dimension == 2 ? box[1].padded(0.1) : with_levels({}, mesh);
  Plot<ExecutionSpace> plot(exec, options, {box[0].padded(0.1), heights}, MeshType::dimension,
                            colouring.legend);
  return finish_plot(exec, plot, mesh, colouring.colours);
}

}  // namespace isoblock::detail::drawing
