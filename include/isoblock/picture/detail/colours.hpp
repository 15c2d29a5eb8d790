#pragma once

#include <isoblock/mesh/mesh.hpp>
#include <isoblock/picture/detail/painters.hpp>

#include <algorithm>
#include <optional>

namespace isoblock::detail::drawing {

/// 0xRRGGBB.
using Colour = std::uint32_t;

inline constexpr Colour paper = 0xFFFFFF;
inline constexpr Colour ink = 0x1C2430;
inline constexpr Colour missing_colour = 0xB4B4B4;

KOKKOS_INLINE_FUNCTION double channel(Colour colour, int c) {
  return (colour >> (16 - 8 * c) & 0xFF) * (1 / 255.0);
}

KOKKOS_INLINE_FUNCTION Colour colour_of(Point<3> const& rgb) {
  Colour colour = 0;
  for (int c = 0; c < 3; ++c) {
    colour = colour << 8 | static_cast<Colour>(rgb[c] > 0 ? rounded(255 * math::min(rgb[c], 1)) : 0);
  }
  return colour;
}

KOKKOS_INLINE_FUNCTION Colour mix(Colour from, Colour to, double share) {
  Point<3> rgb{};
  for (int c = 0; c < 3; ++c) rgb[c] = channel(from, c) * (1 - share) + channel(to, c) * share;
  return colour_of(rgb);
}

/// From indigo through teal to yellow, ever lighter, so that it reads in grey too.
KOKKOS_INLINE_FUNCTION Colour colour_at(double share) {
  if (Kokkos::isnan(share)) return missing_colour;
  Kokkos::Array<Colour, 5> const stops{0x4A3C94, 0x3476C0, 0x2BABA8, 0x8FD064, 0xFBE55C};
  double const place = 4 * math::clamp(share, 0, 1);
  int const stop = math::min(static_cast<int>(place), 3);
  return mix(stops[stop], stops[stop + 1], place - stop);
}

inline constexpr int distinct_colours = 12;

/// For a whole number. Numbers that are close get colours that are not.
KOKKOS_INLINE_FUNCTION Colour category_colour(double number) {
  if (!(math::abs(number) < 0x1p62)) return missing_colour;
  Kokkos::Array<Colour, distinct_colours> const colours{0x2468C8, 0xE8710A, 0x1E9447, 0xD0243C,
                                                        0x8A4FC4, 0x0FA8B8, 0xC9A400, 0xE060B0,
                                                        0x7A4A28, 0x84B81C, 0x1F2F70, 0xF09078};
  return colours[(rounded(number) % distinct_colours + distinct_colours) % distinct_colours];
}

/// An attribute of any numeric format.
struct AttributeNumbers {
  std::byte const* bytes;
  ValueFormat::Kind kind;
  int components;
  int size;  ///< Of one component.

  [[nodiscard]] KOKKOS_FUNCTION double at(std::int64_t vertex, int component) const {
    std::int64_t const n = vertex * components + component;
    if (kind == ValueFormat::Kind::floating) return size == 4 ? as<float>(n) : as<double>(n);
    bool const has_sign = kind == ValueFormat::Kind::signed_integer;
    if (size == 1) return has_sign ? as<std::int8_t>(n) : as<std::uint8_t>(n);
    if (size == 2) return has_sign ? as<std::int16_t>(n) : as<std::uint16_t>(n);
    if (size == 4) return has_sign ? as<std::int32_t>(n) : as<std::uint32_t>(n);
    return has_sign ? as<std::int64_t>(n) : as<std::uint64_t>(n);
  }

  template <class T>
  [[nodiscard]] KOKKOS_FUNCTION double as(std::int64_t n) const {
    return static_cast<double>(reinterpret_cast<T const*>(bytes)[n]);
  }

  /// The number or the vector's length, and the least and the greatest component.
  KOKKOS_FUNCTION Point<3> operator()(std::int64_t vertex) const {
    Point<3> summary{at(vertex, 0), at(vertex, 0), at(vertex, 0)};
    for (int c = 1; c < components; ++c) {
      double const value = at(vertex, c);
      summary = {math::hypot(summary[0], value), math::min(summary[1], value), math::max(summary[2], value)};
    }
    return summary;
  }
};

template <class MeshType>
AttributeNumbers attribute_numbers(MeshType const& mesh, std::string const& name) {
  auto const found = std::find_if(mesh.attributes.begin(), mesh.attributes.end(),
                                  [&name](auto const& attribute) { return attribute.name == name; });
  if (found == mesh.attributes.end()) {
    throw std::invalid_argument("isoblock: colour_by names '" + name +
                                "', which is no attribute of the mesh");
  }
  ValueFormat const& format = found->format;
  int const size = static_cast<int>(format.bytes) / format.components;
  require(format.kind != ValueFormat::Kind::opaque && size <= 8,
          "colour_by must name an attribute of numbers");
  require(found->bytes.size() == format.bytes * mesh.vertices.extent(0),
          "colour_by must name an attribute with one value for each vertex");
  return {found->bytes.data(), format.kind, format.components, size};
}

struct Legend {
  Span values;                   ///< At the ends of the colour map.
  std::vector<double> levels{};  ///< In its place, those that have distinct colours.
};

/// A colour for each vertex, and a legend if the colours need one.
template <class ExecutionSpace>
struct Colouring {
  Array<Colour, ExecutionSpace> colours;
  std::optional<Legend> legend;
  Span values{};  ///< That the colour map is for, unless it shows the levels.
};

template <class ExecutionSpace>
ISOBLOCK_LAUNCHER Colouring<ExecutionSpace> colour_by_attribute(
    ExecutionSpace const& exec, AttributeNumbers const& numbers, PictureOptions const& options,
    Painters const& painters, Array<Colour, ExecutionSpace> const& colours) {
  auto const count = static_cast<std::int64_t>(colours.size());
  auto const spans = painters.united(spans_of(exec, count, numbers));
  bool const is_bytes = numbers.kind == ValueFormat::Kind::unsigned_integer && numbers.size == 1;
  bool const is_shares =
      numbers.kind == ValueFormat::Kind::floating && spans[1].lower >= 0 && spans[2].upper <= 1;
  bool const is_rgb = (numbers.components == 3 || numbers.components == 4) && (is_bytes || is_shares);
  bool const distinct = options.palette == Palette::distinct;
  bool const reversed = options.legend.reversed;
  double const full = is_bytes ? 255 : 1;
  Span const span = range_of(options.legend, spans[0].padded());
  for_each(
      exec, "isoblock::picture::colour", count, KOKKOS_LAMBDA(std::int64_t n) {
        colours(n) =
            is_rgb ? colour_of({numbers.at(n, 0) / full, numbers.at(n, 1) / full, numbers.at(n, 2) / full})
            : distinct ? category_colour(numbers(n)[0])
                       : colour_at(flipped(span.share(numbers(n)[0]), reversed));
      });
  if (is_rgb || distinct) return {colours, std::nullopt};
  // An empty mesh has a legend too, so that the pictures of a series are laid out alike.
  return {colours, Legend{span}, spans[0]};
}

/// By `colour_by`; else by level, unless `single` is given and the palette is continuous.
template <class ExecutionSpace, class MeshType>
Colouring<ExecutionSpace> colour_vertices(ExecutionSpace const& exec, MeshType const& mesh,
                                          PictureOptions const& options, Painters const& painters,
                                          std::optional<Colour> single = std::nullopt) {
  auto const colours = allocate<Colour>(exec, mesh.vertex_count());
  if (!options.colour_by.empty())
    return colour_by_attribute(exec, attribute_numbers(mesh, options.colour_by), options, painters, colours);
  analysis::fill(exec, colours.data(), mesh.vertex_count(), single.value_or(plain_colour));
  Legend legend;
  for (LevelRange const& level : mesh.levels) {
    legend.values.include(level.level);
    if (!std::isnan(level.level)) legend.levels.push_back(level.level);
  }
  bool const distinct = options.palette == Palette::distinct;
  if ((single && !distinct) || !(legend.values.lower < legend.values.upper)) return {colours, std::nullopt};
  legend.values = range_of(options.legend, legend.values.padded());
  auto& listed = legend.levels;
  std::sort(listed.begin(), listed.end());
  listed.erase(std::unique(listed.begin(), listed.end()), listed.end());
  if (!distinct || listed.size() > distinct_colours) listed.clear();
  for (LevelRange const& level : mesh.levels) {
    auto const place = std::find(listed.begin(), listed.end(), level.level) - listed.begin();
    analysis::fill(exec, colours.data() + level.vertices.begin, level.vertices.size(),
                   listed.empty()
                       ? colour_at(flipped(legend.values.share(level.level), options.legend.reversed))
                       : category_colour(static_cast<double>(place)));
  }
  return {colours, legend};
}

}  // namespace isoblock::detail::drawing
