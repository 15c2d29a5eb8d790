#include "window.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <algorithm>
#include <cmath>

namespace viewer {
namespace {

Settings& settings_of(GLFWwindow* window) {
  return *static_cast<Settings*>(glfwGetWindowUserPointer(window));
}

void on_key(GLFWwindow* window, int key, int /*scan_code*/, int action, int /*modifiers*/) {
  if (action != GLFW_PRESS) return;
  Settings& settings = settings_of(window);
  if (key == GLFW_KEY_ESCAPE) glfwSetWindowShouldClose(window, GLFW_TRUE);
  if (key == GLFW_KEY_SPACE) settings.paused = !settings.paused;
  if (key == GLFW_KEY_W) settings.wireframe = !settings.wireframe;
  if (key == GLFW_KEY_UP) settings.cells = std::min(2 * settings.cells, Settings::most_cells);
  if (key == GLFW_KEY_DOWN) settings.cells = std::max(settings.cells / 2, Settings::fewest_cells);
}

void on_scroll(GLFWwindow* window, double /*sideways*/, double notches) {
  double& distance = settings_of(window).distance;
  distance = std::clamp(distance * std::pow(0.9, notches), 2.0, 60.0);
}

GLFWwindow* open_window(int width, int height) {
  GLFWwindow* window = nullptr;
  if (glfwInit() == GLFW_TRUE) {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_SAMPLES, 4);
    window = glfwCreateWindow(width, height, "isoblock", nullptr, nullptr);
  }
  if (window != nullptr) return window;
  char const* reason = nullptr;
  glfwGetError(&reason);
  std::string const message =
      std::string("no window: ") + (reason != nullptr ? reason : "") + "; try --offscreen";
  glfwTerminate();
  throw NoContext(message);
}

}  // namespace

Window::Window(int width, int height, Settings& settings)
    : window_(open_window(width, height), [](GLFWwindow* /*destroyed_too*/) { glfwTerminate(); }),
      settings_(settings),
      clock_(glfwGetTime()) {
  glfwMakeContextCurrent(window_.get());
  glfwSwapInterval(1);
  glfwSetWindowUserPointer(window_.get(), &settings);
  glfwSetKeyCallback(window_.get(), on_key);
  glfwSetScrollCallback(window_.get(), on_scroll);
}

bool Window::next_frame(int& width, int& height) {
  glfwPollEvents();
  double x = 0;
  double y = 0;
  glfwGetCursorPos(window_.get(), &x, &y);
  if (glfwGetMouseButton(window_.get(), GLFW_MOUSE_BUTTON_LEFT) == GLFW_PRESS) {
    settings_.yaw -= 0.006 * (x - cursor_x_);
    settings_.pitch = std::clamp(settings_.pitch + 0.006 * (y - cursor_y_), -1.57, 1.57);
  }
  cursor_x_ = x;
  cursor_y_ = y;
  double const now = glfwGetTime();
  if (!settings_.paused) settings_.time += now - clock_;
  clock_ = now;
  glfwGetFramebufferSize(window_.get(), &width, &height);
  return glfwWindowShouldClose(window_.get()) == GLFW_FALSE;
}

void Window::show(std::string const& title) const {
  glfwSetWindowTitle(window_.get(), title.c_str());
  glfwSwapBuffers(window_.get());
}

}  // namespace viewer
