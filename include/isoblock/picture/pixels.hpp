#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace isoblock {

/// An image in host memory.
struct Picture {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> rgb;  ///< Three bytes a pixel, row by row from the top left.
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
};

}  // namespace isoblock
