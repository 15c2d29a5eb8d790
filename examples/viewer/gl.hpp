#pragma once

// libOpenGL exports the whole core profile, so no loader is needed.
#define GL_GLEXT_PROTOTYPES 1
#include <GL/glcorearb.h>

#include <stdexcept>
#include <string>

namespace viewer {

/// This machine can give no OpenGL context of the kind asked for.
struct NoContext : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void check_gl(char const* task) {
  if (GLenum const error = glGetError(); error != GL_NO_ERROR) {
    throw std::runtime_error("OpenGL error " + std::to_string(error) + " while " + task);
  }
}

}  // namespace viewer
