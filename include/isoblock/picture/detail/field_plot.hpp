#pragma once

#include <isoblock/picture/detail/plot.hpp>
#include <isoblock/sample.hpp>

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

  /// By bisection, as the nodes may be uneven and may fall.
  [[nodiscard]] KOKKOS_FUNCTION Between locate(int axis, double coordinate) const {
    Between cell{0, grid.extents()[axis] - 1, 0};
    bool const rises = node(axis, cell.lower) < node(axis, cell.upper);
    while (cell.upper - cell.lower > 1) {
      std::int64_t const middle = (cell.lower + cell.upper) / 2;
      ((node(axis, middle) <= coordinate) == rises ? cell.lower : cell.upper) = middle;
    }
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
void draw_backdrop(ExecutionSpace const& exec, Canvas<ExecutionSpace> const& canvas, Frame const& frame,
                   Field const& field, Span const& values, bool in_grey) {
  Range const columns = dots_in(frame.area.x, canvas.width);
  Range const rows = dots_in(frame.area.y, canvas.height);
  Kokkos::parallel_for(
      "isoblock::picture::field", Policy<ExecutionSpace>(exec, 0, columns.size() * rows.size()),
      KOKKOS_LAMBDA(std::int64_t n) {
        std::int64_t const column = columns.begin + n % columns.size();
        std::int64_t const row = rows.begin + n / columns.size();
        Between const x = field.locate(0, frame.x_at(static_cast<double>(column)));
        Between const y = field.locate(1, frame.y_at(static_cast<double>(row)));
        double const share = values.share(
            Span{field.along_x(x, y.lower, values), field.along_x(x, y.upper, values)}.at(y.share));
        Colour const colour = in_grey ? mix(0xA0A0A0, 0xF8F8F8, share) : colour_at(share);
        canvas.dots(row * canvas.width + column) =
            Kokkos::isnan(share) ? hatching(column, row) : paint_of(Layer::backdrop, colour);
      });
}

/// One thread for each column of dots, which covers all the samples in it: no spike is lost on a fine grid.
template <class ExecutionSpace, class Field>
void draw_curve(ExecutionSpace const& exec, Canvas<ExecutionSpace> const& canvas, Frame const& frame,
                Field const& field) {
  Range const columns = dots_in(frame.area.x, canvas.width);
  Range const rows = dots_in(frame.area.y, canvas.height);
  Kokkos::parallel_for(
      "isoblock::picture::curve", Policy<ExecutionSpace>(exec, columns.begin, columns.end),
      KOKKOS_LAMBDA(std::int64_t column) {
        auto const x = static_cast<double>(column);
        Span const limits = frame.shown.y;
        Between const left = field.locate(0, frame.x_at(x - 0.5));
        Between const right = field.locate(0, frame.x_at(x + 0.5));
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
        canvas.draw({{x, frame.place(0, heights.lower)[1]},
                     {x, frame.place(0, heights.upper)[1]},
                     canvas.pen(0.07),
                     paint_of(Layer::lines, ink)},
                    frame.area);
      });
}

template <class ExecutionSpace, class MeshType, class GridType, class Samples>
Picture draw_over_field(ExecutionSpace const& exec, MeshType const& mesh, GridType const& grid,
                        Samples const& samples, PictureOptions const& options) {
  SampledField<GridType, Samples> const field{grid, samples};
  auto const spans = spans_of(exec, static_cast<std::int64_t>(samples.size()), field);
  if constexpr (MeshType::dimension == 2) {
    // One colour map to a picture: it is the field's, unless the lines were given something to show.
    bool const in_grey = !options.colour_by.empty();
    auto const colouring = colour_vertices(exec, mesh, options.colour_by, ink);
    Span const values = spans[2].padded();
    Plot<ExecutionSpace> plot(exec, options, {spans[0].padded(), spans[1].padded()}, 2,
                              in_grey ? colouring.legend : values);
    draw_backdrop(exec, plot.canvas, plot.frame, field, values, in_grey);
    return finish_plot(exec, plot, mesh, colouring.colours);
  } else {
    auto const colouring = colour_vertices(exec, mesh, options.colour_by, 0xE0532F);
    Plot<ExecutionSpace> plot(exec, options, {spans[0].padded(), with_levels(spans[2], mesh)}, 1,
                              colouring.legend);
    draw_curve(exec, plot.canvas, plot.frame, field);
    return finish_plot(exec, plot, mesh, colouring.colours);
  }
}

}  // namespace isoblock::detail::drawing
