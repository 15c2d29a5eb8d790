#pragma once

#include <isoblock/picture/detail/colours.hpp>
#include <isoblock/picture/pixels.hpp>

namespace isoblock::detail::drawing {

/// A pixel is the mean of this many dots each way. Places on a canvas count dots from its top left.
inline constexpr int supersampling = 2;

/// From front to back. A dot keeps the least of layer and colour, whatever the order of painting.
enum class Layer : std::uint32_t { lettering, marks, lines, guides, backdrop };

KOKKOS_INLINE_FUNCTION std::uint32_t paint_of(Layer layer, Colour colour) {
  return static_cast<std::uint32_t>(layer) << 24 | colour;
}

struct Rectangle {
  Span x, y;
};

/// A line with round ends.
struct Stroke {
  Point<2> from, to;
  double radius;
  std::uint32_t paint;
};

/// The whole numbers in `span` from 0 to `count - 1`.
KOKKOS_INLINE_FUNCTION Range dots_in(Span span, int count) {
  if (!(span.lower <= span.upper)) return {};
  return {static_cast<std::int64_t>(Kokkos::ceil(math::clamp(span.lower, 0, 1.0 * count))),
          static_cast<std::int64_t>(math::clamp(span.upper + 1, 0, 1.0 * count))};
}

template <class ExecutionSpace>
struct Canvas {
  int width;
  int height;
  Array<std::uint32_t, ExecutionSpace> dots;

  Canvas(ExecutionSpace const& exec, PictureOptions const& options)
      : width(supersampling * options.width),
        height(supersampling * options.height),
        dots(allocate<std::uint32_t>(exec, size())) {
    analysis::fill(exec, dots.data(), size(), paint_of(Layer::backdrop, paper));
  }

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t size() const { return std::int64_t{width} * height; }
  [[nodiscard]] KOKKOS_FUNCTION Rectangle whole() const { return {{0, width - 1.0}, {0, height - 1.0}}; }

  /// The height of a digit, to which all other sizes are in proportion.
  [[nodiscard]] KOKKOS_FUNCTION double unit() const { return math::min(width / 84.0, height / 63.0); }

  /// A line's radius as a share of `unit`, but thick enough to leave no gaps.
  [[nodiscard]] KOKKOS_FUNCTION double pen(double share) const { return math::max(share * unit(), 1); }

  KOKKOS_FUNCTION void draw(Stroke const& stroke, Rectangle const& clip) const {
    // The dots within the pen's reach of the stretch from `a` to `b` along one axis.
    auto const reach = [&stroke](double a, double b, Span limit, int count) {
      return dots_in({math::max(math::min(a, b) - stroke.radius, limit.lower),
                      math::min(math::max(a, b) + stroke.radius, limit.upper)},
                     count);
    };
    Range const rows = reach(stroke.from[1], stroke.to[1], clip.y, height);
    double const dx = stroke.to[0] - stroke.from[0];
    double const dy = stroke.to[1] - stroke.from[1];
    double const inverse = 1 / (dx * dx + dy * dy + 1e-30);
    for (std::int64_t row = rows.begin; row < rows.end; ++row) {
      // A row looks only at the part of the stroke that comes near it, so the time follows the length.
      double const y = static_cast<double>(row) - stroke.from[1];
      double const enters = dy == 0 ? 0 : math::clamp((y - stroke.radius) / dy, 0, 1);
      double const leaves = dy == 0 ? 1 : math::clamp((y + stroke.radius) / dy, 0, 1);
      Range const columns = reach(stroke.from[0] + enters * dx, stroke.from[0] + leaves * dx, clip.x, width);
      for (std::int64_t column = columns.begin; column < columns.end; ++column) {
        double const x = static_cast<double>(column) - stroke.from[0];
        double const along = math::clamp((x * dx + y * dy) * inverse, 0, 1);
        if (math::square(x - along * dx) + math::square(y - along * dy) <= math::square(stroke.radius)) {
          Kokkos::atomic_min(&dots(row * width + column), stroke.paint);
        }
      }
    }
  }
};

/// It waits for `exec`.
template <class ExecutionSpace>
ISOBLOCK_LAUNCHER void draw_strokes(ExecutionSpace const& exec, Canvas<ExecutionSpace> const& canvas,
                                    std::vector<Stroke> const& strokes) {
  analysis::Scratch<ExecutionSpace> scratch(exec);
  Stroke const* const on_device = scratch.copy_of(strokes);
  for_each(
      exec, "isoblock::picture::annotate", static_cast<std::int64_t>(strokes.size()),
      KOKKOS_LAMBDA(std::int64_t n) { canvas.draw(on_device[n], canvas.whole()); });
  exec.fence("isoblock::picture::annotate");
}

/// Draws `strokes`, averages the dots and brings the pixels to the host. It waits for `exec`.
template <class ExecutionSpace>
ISOBLOCK_LAUNCHER Picture finish(ExecutionSpace const& exec, Canvas<ExecutionSpace> const& canvas,
                                 std::vector<Stroke> const& strokes, Span const& values) {
  draw_strokes(exec, canvas, strokes);

  int const width = canvas.width / supersampling;
  int const height = canvas.height / supersampling;
  std::int64_t const pixels = std::int64_t{width} * height;
  auto const rgb = allocate<std::uint8_t>(exec, 3 * pixels);
  std::uint8_t* const bytes = rgb.data();
  std::uint32_t const* const dots = canvas.dots.data();
  for_each(
      exec, "isoblock::picture::average", height, KOKKOS_LAMBDA(std::int64_t row) {
        constexpr std::uint32_t count = supersampling * supersampling;
        std::int64_t const across = std::int64_t{supersampling} * width;
        std::uint32_t const* corner = dots + supersampling * row * across;
        for (std::uint8_t *pixel = bytes + 3 * row * width, *const end = pixel + 3 * std::int64_t{width};
             pixel != end; pixel += 3, corner += supersampling) {
          // Red and blue are summed in one word.
          std::uint32_t outer = count / 2 * 0x10001;
          std::uint32_t green = count / 2;
          for (std::uint32_t dot = 0; dot < count; ++dot) {
            std::uint32_t const paint = corner[dot / supersampling * across + dot % supersampling];
            outer += paint & 0xFF00FF;
            green += paint >> 8 & 0xFF;
          }
          pixel[0] = static_cast<std::uint8_t>((outer >> 16) / count);
          pixel[1] = static_cast<std::uint8_t>(green / count);
          pixel[2] = static_cast<std::uint8_t>((outer & 0xFFFF) / count);
        }
      });

  return {width, height, analysis::download(exec, rgb.data(), 3 * pixels), values.ends()};
}

}  // namespace isoblock::detail::drawing
