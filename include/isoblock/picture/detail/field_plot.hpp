#pragma once

#include <isoblock/field/sample.hpp>
#include <isoblock/picture/detail/plot.hpp>

namespace isoblock::detail::drawing {

/// A place along one axis of a grid.
struct Between {
  std::int64_t lower;
  std::int64_t upper;
  double share;
};

/// A field's samples on a grid of one or two dimensions.
template <class GridType, class Samples>
struct SampledField {
  GridType grid;
  Samples samples;

  [[nodiscard]] KOKKOS_FUNCTION double node(int axis, std::int64_t index) const {
    return grid.coordinates().node(axis, grid.start()[axis] + index);
  }

  [[nodiscard]] KOKKOS_FUNCTION double value(std::int64_t i, std::int64_t j = 0) const {
    return static_cast<double>(samples.data()[i + grid.extents()[0] * j]);
  }

  /// The position and the value of sample `n`.
  KOKKOS_FUNCTION Point<3> operator()(std::int64_t n) const {
    std::int64_t const width = grid.extents()[0];
    return {node(0, n % width), GridType::dimension == 2 ? node(GridType::dimension - 1, n / width) : 0,
            value(n)};
  }

  /// The nodes may be uneven, and may fall.
  [[nodiscard]] KOKKOS_FUNCTION Between locate(int axis, double coordinate) const {
    std::int64_t const last = grid.extents()[axis] - 1;
    bool const rises = node(axis, 0) < node(axis, last);
    std::int64_t const upper = partition_point(
        std::int64_t{1}, last, [&](std::int64_t n) { return (node(axis, n) <= coordinate) == rises; });
    Between cell{upper - 1, Kokkos::min(upper, last), 0};
    double const share = Span{node(axis, cell.lower), node(axis, cell.upper)}.share(coordinate);
    cell.share = Kokkos::fmin(Kokkos::fmax(share, 0.0), 1.0);
    return cell;
  }

  /// Infinite samples count as the ends of `limits`. It is NaN in a cell with missing data.
  [[nodiscard]] KOKKOS_FUNCTION double along_x(Between const& cell, std::int64_t j,
                                               Span const& limits) const {
    return Span{math::clamp(value(cell.lower, j), limits.lower, limits.upper),
                math::clamp(value(cell.upper, j), limits.lower, limits.upper)}
        .at(cell.share);
  }
};

/// Stripes, for missing data.
KOKKOS_INLINE_FUNCTION std::uint32_t hatching(std::int64_t column, std::int64_t row) {
  return paint_of(Layer::backdrop, (column + row) % 20 < 4 ? missing_colour : 0xF0F0F0);
}

template <class ExecutionSpace, class Field>
ISOBLOCK_LAUNCHER void draw_backdrop(ExecutionSpace const& exec, Canvas<ExecutionSpace> const& canvas,
                                     Viewport const& viewport, Field const& field, Rectangle const& area,
                                     Span const& values, bool in_grey, bool reversed) {
  Range const columns = dots_in(area.x, canvas.width);
  Range const rows = dots_in(area.y, canvas.height);
  auto const places = allocate<Between>(exec, canvas.width + canvas.height);
  for_each(
      exec, "isoblock::picture::locate", canvas.width + canvas.height, KOKKOS_LAMBDA(std::int64_t n) {
        places(n) = n < canvas.width ? field.locate(0, viewport.x_at(static_cast<double>(n)))
                                     : field.locate(1, viewport.y_at(static_cast<double>(n - canvas.width)));
      });
  for_each(
      exec, "isoblock::picture::field", columns.size() * rows.size(), KOKKOS_LAMBDA(std::int64_t n) {
        std::int64_t const column = columns.begin + n % columns.size();
        std::int64_t const row = rows.begin + n / columns.size();
        Between const x = places(column);
        Between const y = places(canvas.width + row);
        double const share = values.share(
            Span{field.along_x(x, y.lower, values), field.along_x(x, y.upper, values)}.at(y.share));
        Colour const colour = in_grey ? mix(0xA0A0A0, 0xF8F8F8, share) : colour_at(flipped(share, reversed));
        canvas.dots(row * canvas.width + column) =
            Kokkos::isnan(share) ? hatching(column, row) : paint_of(Layer::backdrop, colour);
      });
}

/// One thread for each column of dots, which covers all the samples in it: no spike is lost on a fine grid.
template <class ExecutionSpace, class Field>
ISOBLOCK_LAUNCHER void draw_curve(ExecutionSpace const& exec, Canvas<ExecutionSpace> const& canvas,
                                  Viewport const& viewport, Field const& field, Rectangle const& area) {
  Range const columns = dots_in(area.x, canvas.width);
  Range const rows = dots_in(viewport.area.y, canvas.height);
  for_each(
      exec, "isoblock::picture::curve", columns.size(), KOKKOS_LAMBDA(std::int64_t n) {
        std::int64_t const column = columns.begin + n;
        auto const x = static_cast<double>(column);
        Span const limits = viewport.shown.y;
        Between const left = field.locate(0, viewport.x_at(x - 0.5));
        Between const right = field.locate(0, viewport.x_at(x + 0.5));
        Span heights;
        bool has_gap = false;
        auto const include = [&](double height) {
          has_gap = has_gap || Kokkos::isnan(height);
          heights.include(math::clamp(height, limits.lower, limits.upper));
        };
        include(field.along_x(left, 0, limits));
        include(field.along_x(right, 0, limits));
        for (auto i = math::min(left.upper, right.upper); i <= math::max(left.lower, right.lower); ++i) {
          include(field.value(i));
        }
        for (std::int64_t row = rows.begin; has_gap && row < rows.end; ++row) {
          Kokkos::atomic_min(&canvas.dots(row * canvas.width + column), hatching(column, row));
        }
        if (heights.lower > heights.upper) return;
        canvas.draw({{x, viewport.place(0, heights.lower)[1]},
                     {x, viewport.place(0, heights.upper)[1]},
                     canvas.pen(0.07),
                     paint_of(Layer::lines, ink)},
                    viewport.area);
      });
}

template <class ExecutionSpace, class MeshType, class GridType, class Samples>
Picture draw_over_field(ExecutionSpace const& exec, MeshType const& mesh, GridType const& grid,
                        Samples const& samples, PictureOptions const& options) {
  SampledField<GridType, Samples> const field{grid, samples};
  auto const spans = spans_of(exec, static_cast<std::int64_t>(samples.size()), field);
  if constexpr (MeshType::dimension == 2) {
    // One colour map to a picture: it is the field's, unless the lines were given something to show.
    auto const colouring = colour_vertices(exec, mesh, options, {}, ink);
    bool const in_grey = !options.colour_by.empty() || colouring.legend;
    Span const values = in_grey ? spans[2].padded() : range_of(options.legend, spans[2].padded());
    Rectangle const region{spans[0].padded(), spans[1].padded()};
    Plot<ExecutionSpace> plot(exec, options, region, 2, in_grey ? colouring.legend : Legend{values});
    draw_backdrop(exec, plot.canvas, plot.viewport, field, plot.viewport.area_of(region), values, in_grey,
                  options.legend.reversed);
    return finish_plot(exec, plot, mesh, colouring.colours, options, {},
                       in_grey ? colouring.values : spans[2]);
  } else {
    auto const colouring = colour_vertices(exec, mesh, options, {}, 0xE0532F);
    Span const heights = with_levels(spans[2], mesh);
    Plot<ExecutionSpace> plot(exec, options, {spans[0].padded(), heights}, 1, colouring.legend);
    draw_curve(exec, plot.canvas, plot.viewport, field,
               plot.viewport.area_of({spans[0].padded(), plot.viewport.shown.y}));
    return finish_plot(exec, plot, mesh, colouring.colours, options, {}, heights);
  }
}

}  // namespace isoblock::detail::drawing
