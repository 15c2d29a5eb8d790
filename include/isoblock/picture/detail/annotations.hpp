#pragma once

#include <isoblock/picture/detail/canvas.hpp>

#include <array>
#include <cstdio>
#include <string_view>

namespace isoblock::detail::drawing {

struct Tick {
  double share;
  std::string label;
};

/// About five round numbers in `span`.
inline std::vector<Tick> ticks_in(Span const& span) {
  double const rough = span.radius() / 3;
  double const decade = std::pow(10.0, std::floor(std::log10(rough)));
  double const step = decade * (rough < 1.5 * decade   ? 1
                                : rough < 3.5 * decade ? 2
                                : rough < 7.5 * decade ? 5
                                                       : 10);
  int const digits =
      math::clamp(static_cast<int>(std::log10(math::max(-span.lower, span.upper) / step)) + 2, 5, 17);
  std::vector<Tick> ticks;
  for (int n = 0; n < 12; ++n) {
    double const value = (std::ceil(span.lower / step - 1e-6) + n) * step;
    if (!(span.share(value) < 1 + 1e-6)) break;
    std::array<char, 32> label{};
    std::snprintf(label.data(), label.size(), "%.*g", digits, value);
    ticks.push_back({span.share(value), label.data()});
  }
  return ticks;
}

/// A character of a number as one path: pairs of x from 0 to 4 and y from 0 to 8.
inline std::string_view glyph(char character) {
  constexpr std::string_view characters = "0123456789-+.e";
  constexpr std::array<std::string_view, characters.size()> paths{"103041473818070110",
                                                                  "162820",
                                                                  "0718384745010040",
                                                                  "07183847453424344341301001",
                                                                  "30380343",
                                                                  "480805354441301001",
                                                                  "473818070110304144351504",
                                                                  "084810",
                                                                  "14050718384745341403011030414334",
                                                                  "011030414738180704133344",
                                                                  "0444",
                                                                  "0444242622",
                                                                  "2020",
                                                                  "034344351504011040"};
  return paths.at(characters.find(character));
}

/// Axes, legends and their numbers, gathered on the host as strokes.
struct Annotations {
  double unit;
  double pen;
  std::vector<Stroke> strokes = {};

  void line(Point<2> from, Point<2> to, Layer layer = Layer::lettering, Colour colour = ink) {
    strokes.push_back({from, to, pen, paint_of(layer, colour)});
  }

  /// `anchor` is at the text's half height, and at its left for an `alignment` of 0, its right for 1. The
  /// text shrinks to fit `room` units.
  void text(std::string const& characters, Point<2> anchor, double alignment, double room) {
    double const length = 6 * static_cast<double>(characters.size()) - 2;
    double const step = unit * math::min(1.0 / 8, room / length);
    double left = anchor[0] - alignment * length * step;
    for (char const character : characters) {
      std::string_view const path = glyph(character);
      auto const point = [&](std::size_t n) {
        return Point<2>{left + (path[n] - '0') * step, anchor[1] + ('4' - path[n + 1]) * step};
      };
      for (std::size_t n = 2; n < path.size(); n += 2) line(point(n - 2), point(n));
      if (character == '.') strokes.back().radius *= 1.5;
      left += 6 * step;
    }
  }

  void axes(Rectangle const& area, Rectangle const& shown) {
    for (double const x : {area.x.lower, area.x.upper}) line({x, area.y.lower}, {x, area.y.upper});
    for (double const y : {area.y.lower, area.y.upper}) line({area.x.lower, y}, {area.x.upper, y});
    std::vector<Tick> const along_x = ticks_in(shown.x);
    for (Tick const& tick : along_x) {
      double const x = area.x.at(tick.share);
      line({x, area.y.upper}, {x, area.y.upper + unit / 2});
      double const room = 1.6 * area.x.radius() / unit / static_cast<double>(along_x.size());
      text(tick.label, {x, area.y.upper + 1.7 * unit}, 0.5, room);
    }
    for (Tick const& tick : ticks_in(shown.y)) {
      double const y = area.y.at(1 - tick.share);
      line({area.x.lower - unit / 2, y}, {area.x.lower, y});
      text(tick.label, {area.x.lower - unit, y}, 1, 6.5);
    }
  }

  /// The colour map as an upright bar, in the `legend_units` to the right of `left`.
  void legend(Span const& values, double left, Span const& rows) {
    double const from = left + 1.5 * unit;
    double const to = from + 1.3 * unit;
    for (auto row = static_cast<int>(rows.lower); row <= rows.upper; ++row) {
      double const y = row;
      strokes.push_back({{from, y}, {to, y}, 0.5, paint_of(Layer::marks, colour_at(1 - rows.share(y)))});
    }
    for (Tick const& tick : ticks_in(values)) {
      double const y = rows.at(1 - tick.share);
      line({to, y}, {to + unit / 3, y});
      text(tick.label, {to + 0.8 * unit, y}, 0, 6);
    }
  }

  static constexpr double legend_units = 10;
};

template <class ExecutionSpace>
Annotations annotations_for(Canvas<ExecutionSpace> const& canvas) {
  return {canvas.unit(), canvas.pen(0.055)};
}

}  // namespace isoblock::detail::drawing
