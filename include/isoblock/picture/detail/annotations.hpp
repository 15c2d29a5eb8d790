#pragma once

#include <isoblock/picture/detail/canvas.hpp>
#include <isoblock/picture/detail/font.hpp>

#include <cstdio>

namespace isoblock::detail::drawing {

inline std::string number_text(double value, int digits) {
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.*g", digits, value);
  return text.data();
}

struct Tick {
  double value;
  std::string label;
};

/// Round numbers in `span`, about `count` of them.
inline std::vector<Tick> ticks_in(Span const& span, double count = 6) {
  double const rough = span.radius() / (count / 2);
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
    ticks.push_back({value, number_text(value, digits)});
  }
  return ticks;
}

/// "name (units)", or whichever there is.
inline std::string title_of(PictureScale const& scale) {
  return scale.name.empty() || scale.units.empty() ? scale.name + scale.units
                                                   : scale.name + " (" + scale.units + ")";
}

/// Axes, legends and their lettering, gathered on the host as strokes.
struct Annotations {
  static constexpr double title_units = 2.5;  ///< The room for a line of text beside the numbers.

  double unit;  ///< The height of a digit, in dots.
  double pen;
  std::vector<Stroke> strokes = {};

  void line(Point<2> from, Point<2> to, Layer layer = Layer::lettering, Colour colour = ink) {
    strokes.push_back({from, to, pen, paint_of(layer, colour)});
  }

  /// `anchor` is at the text's half height, and at its start for an `alignment` of 0, its end for 1. The text
  /// runs along the unit vector `heading`, and shrinks to fit `room` units.
  void text(std::string characters, Point<2> anchor, double alignment, double room,
            Point<2> heading = {1, 0}) {
    // A character of several bytes in UTF-8 takes one place.
    auto const continues = [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; };
    characters.erase(std::remove_if(characters.begin(), characters.end(), continues), characters.end());
    double const length = 6 * static_cast<double>(characters.size()) - 2;
    double const step = unit * math::min(1.0 / 8, room / length);
    double start = -alignment * length;
    for (char const character : characters) {
      std::string_view const path = glyph(character);
      auto const point = [&](std::size_t n) {
        double const along = (start + path[n] - '0') * step;
        double const down = ('4' - path[n + 1]) * step;
        return Point<2>{anchor[0] + along * heading[0] - down * heading[1],
                        anchor[1] + along * heading[1] + down * heading[0]};
      };
      for (std::size_t n = 2; n < path.size(); n += path[n] == ' ' ? 3 : 2) {
        if (path[n] == ' ') continue;
        line(point(n - 2), point(n));
        if (path.substr(n - 2, 2) == path.substr(n, 2)) strokes.back().radius *= 1.5;  // a dot
      }
      start += 6;
    }
  }

  void caption(std::string const& characters, Span const& columns) {
    text(characters, {columns.lower, 1.1 * unit}, 0, 2 * columns.radius() / unit);
  }

  /// Text that runs upwards, centred on `rows`.
  void upright_text(std::string const& characters, double x, Span const& rows) {
    text(characters, {x, rows.middle()}, 0.5, 2 * rows.radius() / unit, {0, -1});
  }

  static double legend_units(PictureScale const& scale) {
    return title_of(scale).empty() ? 10 : 10 + title_units;
  }

  /// Fills the `legend_units` to the right of `left`: with a sample of each level's colour if `legend` lists
  /// levels, and else with the colour map as an upright bar.
  void legend(Legend const& legend, PictureScale const& scale, double left, Span const& rows) {
    double const from = left + 1.5 * unit;
    double const to = from + 1.3 * unit;
    std::size_t longest = 0;
    auto const label = [&](std::string const& number, double y) {
      text(number, {to + 0.8 * unit, y}, 0, 6);
      longest = std::max(longest, number.size());
    };
    for (std::size_t n = 0; n < legend.levels.size(); ++n) {
      double const y =
          rows.middle() +
          (static_cast<double>(legend.levels.size() - 1) - 2.0 * static_cast<double>(n)) * 1.1 * unit;
      strokes.push_back({{from, y},
                         {to, y},
                         math::max(0.25 * unit, 2),
                         paint_of(Layer::marks, category_colour(static_cast<double>(n)))});
      label(number_text(legend.levels[n], 8), y);
    }
    if (legend.levels.empty()) {
      for (auto row = static_cast<int>(rows.lower); row <= rows.upper; ++row) {
        double const y = row;
        Colour const colour = colour_at(flipped(1 - rows.share(y), scale.reversed));
        strokes.push_back({{from, y}, {to, y}, 0.5, paint_of(Layer::marks, colour)});
      }
      for (Tick const& tick : ticks_in(legend.values)) {
        double const y = rows.at(1 - legend.values.share(tick.value));
        line({to, y}, {to + unit / 3, y});
        label(tick.label, y);
      }
    }
    upright_text(title_of(scale), to + (2.3 + math::min(0.75 * static_cast<double>(longest), 6)) * unit,
                 rows);
  }
};

template <class ExecutionSpace>
Annotations annotations_for(Canvas<ExecutionSpace> const& canvas) {
  return {canvas.unit(), canvas.pen(0.055)};
}

}  // namespace isoblock::detail::drawing
