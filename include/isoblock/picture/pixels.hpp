#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace isoblock {

/// An image in host memory.
struct Picture {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> rgb;  ///< Three bytes a pixel, row by row from the top left.
  /// The least and the greatest value that there was for the colour map; in 1D, for the vertical axis. As a
  /// `range`, they hold that scale still.
  std::optional<std::array<double, 2>> values{};
};

/// The colours that a picture gives a mesh, before any light.
struct VertexColours {
  std::vector<std::uint8_t> rgb;                  ///< Three bytes a vertex.
  std::optional<std::array<double, 2>> values{};  ///< As in `Picture`.
};

/// What an axis or the legend shows.
struct PictureScale {
  std::string name{};
  std::string units{};  ///< Axes with different units are each scaled to fit.
  /// The least and the greatest value, in place of the data's. In 3D, an axis still grows to hold the mesh.
  std::optional<std::array<double, 2>> range{};
  bool reversed = false;  ///< The axis points the other way, as for depth; the colour map runs backwards.
};

enum class Palette {
  continuous,  ///< One colour map from indigo to yellow.
  /// Colours that are easy to tell apart: for the whole numbers of `colour_by`, such as components, or else
  /// for the levels.
  distinct,
};

struct PictureOptions {
  int width = 1200;
  int height = 900;
  std::string colour_by;  ///< The name of a vertex attribute. If it is empty, the colour shows the level.

  // The camera, in 3D. It looks at the middle of the mesh, which fills the picture at a zoom of 1.
  double azimuth = 30;    ///< Degrees round the upward axis, counterclockwise from the axis that follows it.
  double elevation = 25;  ///< Degrees above the horizon.
  double zoom = 1;
  int up_axis = 2;

  bool box = false;                    ///< In 3D, a box with axes round the surface.
  std::array<PictureScale, 3> axes{};  ///< For x, y and z. In 1D the second is for the field's values.
  PictureScale legend{};
  Palette palette = Palette::continuous;
  std::string caption{};  ///< A line of text at the top left, such as the time.
};

namespace detail::drawing {
/// Of a surface that has nothing to show, as 0xRRGGBB.
inline constexpr std::uint32_t plain_colour = 0x4C8FD6;
}  // namespace detail::drawing

}  // namespace isoblock
