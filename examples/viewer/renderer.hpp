#pragma once

#include "gl.hpp"

#include <cstdint>

namespace viewer {

/// What the user can change.
struct Settings {
  static constexpr int fewest_cells = 16;
  static constexpr int most_cells = 4096;

  double time = 0.123;
  double yaw = 0.35;  ///< In radians, as is the pitch.
  double pitch = 0.75;
  double distance = 15;
  int cells = 256;
  bool paused = false;
  bool wireframe = false;
};

/// The names of the buffers that hold a mesh: three floats a vertex, and three indices a triangle.
struct DrawnMesh {
  GLuint positions = 0;
  GLuint normals = 0;
  GLuint colours = 0;
  GLuint triangles = 0;
  std::int64_t triangle_count = 0;
};

/// Draws into the current framebuffer. Its OpenGL objects go with the context.
class Renderer {
 public:
  Renderer();

  void draw(DrawnMesh const& mesh, Settings const& settings, int width, int height) const;

 private:
  GLuint program_;
  GLuint vertex_array_ = 0;
};

}  // namespace viewer
