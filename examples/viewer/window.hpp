#pragma once

#include "renderer.hpp"

#include <memory>
#include <string>

struct GLFWwindow;

namespace viewer {

/// A GLFW window whose context is current while it lives, and whose input changes `settings`.
class Window {
 public:
  Window(int width, int height, Settings& settings);

  /// Handles input, and moves time on unless paused. False once the user has closed the window.
  bool next_frame(int& width, int& height);

  void show(std::string const& title) const;

 private:
  std::shared_ptr<GLFWwindow> window_;
  Settings& settings_;
  double clock_ = 0;
  double cursor_x_ = 0;
  double cursor_y_ = 0;
};

}  // namespace viewer
