#pragma once

namespace isoblock::detail {

/// How the passes are dealt out to a GPU, in waves of as many groups as run at once; 0 is a group for each
/// item. No choice changes the output.
struct LaunchShape {
  int classify_waves = 0;
  int tile_waves = 4;
};

}  // namespace isoblock::detail
