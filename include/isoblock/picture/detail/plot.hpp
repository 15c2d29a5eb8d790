#pragma once

#include <isoblock/picture/detail/annotations.hpp>

namespace isoblock::detail::drawing {

/// A region of the plane and where it lies on the canvas.
struct Viewport {
  Rectangle shown;
  Rectangle area;
  bool leftwards;  ///< Whether x grows so.
  bool downwards;  ///< Whether y does.

  [[nodiscard]] KOKKOS_FUNCTION Point<2> place(double x, double y) const {
    return {area.x.at(flipped(shown.x.share(x), leftwards)),
            area.y.at(flipped(shown.y.share(y), !downwards))};
  }
  [[nodiscard]] KOKKOS_FUNCTION double x_at(double column) const {
    return shown.x.at(flipped(area.x.share(column), leftwards));
  }
  [[nodiscard]] KOKKOS_FUNCTION double y_at(double row) const {
    return shown.y.at(flipped(area.y.share(row), !downwards));
  }

  /// The part of `area` that shows `region`.
  [[nodiscard]] Rectangle area_of(Rectangle const& region) const {
    Point<2> const a = place(region.x.lower, region.y.lower);
    Point<2> const b = place(region.x.upper, region.y.upper);
    auto const within = [](Span limits, double from, double to) {
      return Span{math::max(math::min(from, to), limits.lower), math::min(math::max(from, to), limits.upper)};
    };
    return {within(area.x, a[0], b[0]), within(area.y, a[1], b[1])};
  }
};

/// A canvas with axes and a legend. In 2D a circle stays round, unless the units differ or that would leave a
/// mere strip.
template <class ExecutionSpace>
struct Plot {
  Canvas<ExecutionSpace> canvas;
  Annotations notes;
  Viewport viewport;

  Plot(ExecutionSpace const& exec, PictureOptions const& options, Rectangle const& data, int dimension,
       std::optional<Legend> const& legend)
      : canvas(exec, options),
        notes(annotations_for(canvas)),
        viewport{{range_of(options.axes[0], data.x), range_of(options.axes[1], data.y)},
                 canvas.whole(),
                 options.axes[0].reversed,
                 options.axes[1].reversed} {
    std::string const x_title = title_of(options.axes[0]);
    std::string const y_title = title_of(options.axes[1]);
    double const unit = canvas.unit();
    auto& [x, y] = viewport.area;
    x = {(8 + (y_title.empty() ? 0 : Annotations::title_units)) * unit,
         x.upper - (legend ? Annotations::legend_units(options.legend) : 4) * unit};
    y = {2 * unit, y.upper - (4 + (x_title.empty() ? 0 : Annotations::title_units)) * unit};
    double const stretch = viewport.shown.y.radius() / viewport.shown.x.radius() * x.radius() / y.radius();
    if (dimension == 2 && options.axes[0].units == options.axes[1].units && stretch > 0.2 && stretch < 5) {
      Span& slack = stretch < 1 ? y : x;
      double const kept = math::min(stretch, 1 / stretch);
      slack = {slack.at(0.5 - kept / 2), slack.at(0.5 + kept / 2)};
    }
    add_axes(x_title, y_title);
    notes.caption(options.caption, x);
    if (legend) notes.legend(*legend, options.legend, x.upper, y);
  }

  void add_axes(std::string const& x_title, std::string const& y_title) {
    Rectangle const& area = viewport.area;
    double const unit = notes.unit;
    for (double const x : {area.x.lower, area.x.upper}) notes.line({x, area.y.lower}, {x, area.y.upper});
    for (double const y : {area.y.lower, area.y.upper}) notes.line({area.x.lower, y}, {area.x.upper, y});
    std::vector<Tick> const along_x = ticks_in(viewport.shown.x);
    for (Tick const& tick : along_x) {
      double const x = viewport.place(tick.value, 0)[0];
      notes.line({x, area.y.upper}, {x, area.y.upper + unit / 2});
      double const room = 1.6 * area.x.radius() / unit / static_cast<double>(along_x.size());
      notes.text(tick.label, {x, area.y.upper + 1.7 * unit}, 0.5, room);
    }
    double widest = 0;
    for (Tick const& tick : ticks_in(viewport.shown.y)) {
      double const y = viewport.place(0, tick.value)[1];
      notes.line({area.x.lower - unit / 2, y}, {area.x.lower, y});
      notes.text(tick.label, {area.x.lower - unit, y}, 1, 6.5);
      widest = math::max(widest, math::min(0.75 * static_cast<double>(tick.label.size()), 6.5));
    }
    notes.text(x_title, {area.x.middle(), area.y.upper + 4.2 * unit}, 0.5, 2 * area.x.radius() / unit);
    notes.upright_text(y_title, area.x.lower - (2.6 + widest) * unit, area.y);
  }
};

template <class ExecutionSpace, class Rows, class Simplices>
ISOBLOCK_LAUNCHER void draw_segments(ExecutionSpace const& exec, Canvas<ExecutionSpace> const& canvas,
                                     Viewport const& viewport, Rows const& vertices,
                                     Simplices const& segments, Array<Colour, ExecutionSpace> const& colours,
                                     double pen) {
  for_each(
      exec, "isoblock::picture::segments", static_cast<std::int64_t>(segments.extent(0)),
      KOKKOS_LAMBDA(std::int64_t n) {
        auto const a = segments(n, 0);
        auto const b = segments(n, 1);
        canvas.draw(
            {viewport.place(vertices(a, 0), vertices(a, 1)), viewport.place(vertices(b, 0), vertices(b, 1)),
             pen, paint_of(Layer::lines, mix(colours(a), colours(b), 0.5))},
            viewport.area);
      });
}

template <class ExecutionSpace, class Rows>
ISOBLOCK_LAUNCHER void draw_roots(ExecutionSpace const& exec, Canvas<ExecutionSpace> const& canvas,
                                  Viewport const& viewport, Rows const& vertices, LevelRange const& level,
                                  Array<Colour, ExecutionSpace> const& colours) {
  double const height = level.level;
  std::int64_t const first = level.vertices.begin;
  for_each(
      exec, "isoblock::picture::roots", level.vertices.size(), KOKKOS_LAMBDA(std::int64_t root) {
        std::int64_t const n = first + root;
        Point<2> const place = viewport.place(vertices(n, 0), height);
        if (place[0] < viewport.area.x.lower - 1 || place[0] > viewport.area.x.upper + 1) return;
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
                    Array<Colour, ExecutionSpace> const& colours,
                    [[maybe_unused]] PictureOptions const& options, Painters const& painters,
                    Span const& values) {
  Viewport const& viewport = plot.viewport;
  if constexpr (MeshType::dimension == 2) {
    draw_segments(exec, plot.canvas, viewport, mesh.vertices, mesh.simplices, colours,
                  plot.canvas.pen(options.palette == Palette::distinct ? 0.1 : 0.07));
  } else {
    for (LevelRange const& level : levels_of(mesh)) {
      if (!(level.level >= viewport.shown.y.lower && level.level <= viewport.shown.y.upper)) continue;
      plot.notes.line(viewport.place(viewport.shown.x.lower, level.level),
                      viewport.place(viewport.shown.x.upper, level.level), Layer::guides, 0x9AA3AD);
      draw_roots(exec, plot.canvas, viewport, mesh.vertices, level, colours);
    }
  }
  painters.merge(exec, plot.canvas.dots.data(), plot.canvas.size());
  return finish(exec, plot.canvas, plot.notes.strokes, values);
}

template <class ExecutionSpace, class MeshType>
Picture draw_plot(ExecutionSpace const& exec, MeshType const& mesh, PictureOptions const& options,
                  Painters const& painters) {
  auto const colouring = colour_vertices(exec, mesh, options, painters);
  auto const box = painters.united(spans_of(exec, mesh.vertex_count(), triples(mesh.vertices)));
  Span const heights = MeshType::dimension == 2 ? box[1].padded(0.1) : with_levels({}, mesh);
  Plot<ExecutionSpace> plot(exec, options, {box[0].padded(0.1), heights}, MeshType::dimension,
                            colouring.legend);
  return finish_plot(exec, plot, mesh, colouring.colours, options, painters,
                     MeshType::dimension == 2 ? colouring.values : heights);
}

}  // namespace isoblock::detail::drawing
