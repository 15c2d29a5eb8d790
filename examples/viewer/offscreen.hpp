#pragma once

#include "gl.hpp"

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace viewer {

/// An OpenGL context and a framebuffer with no display, through EGL. It is current while it lives.
class Offscreen {
 public:
  /// With `cuda_device`, the context is on that GPU, or CUDA could not map its buffers.
  Offscreen(int width, int height, std::optional<int> cuda_device);

  /// Red, green and blue of what was drawn, the top row first.
  [[nodiscard]] std::vector<std::uint8_t> pixels() const;

 private:
  std::shared_ptr<void> display_;
  int width_;
  int height_;
  GLuint drawn_ = 0;     ///< Has several samples a pixel.
  GLuint resolved_ = 0;  ///< Has one.
};

}  // namespace viewer
