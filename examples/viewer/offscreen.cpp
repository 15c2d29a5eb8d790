#include "offscreen.hpp"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <array>

namespace viewer {
namespace {

template <class Function>
Function extension(char const* name) {
  auto const function = reinterpret_cast<Function>(eglGetProcAddress(name));
  if (function == nullptr) throw NoContext(std::string("EGL lacks ") + name);
  return function;
}

bool make_context_current(EGLDisplay display) {
  if (eglInitialize(display, nullptr, nullptr) == EGL_FALSE) return false;
  EGLint const wishes[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE};
  EGLint const version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
  EGLConfig config = nullptr;
  EGLint configs = 0;
  eglBindAPI(EGL_OPENGL_API);
  eglChooseConfig(display, wishes, &config, 1, &configs);
  EGLContext context =
      configs > 0 ? eglCreateContext(display, config, EGL_NO_CONTEXT, version) : EGL_NO_CONTEXT;
  if (context != EGL_NO_CONTEXT &&
      eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_TRUE) {
    return true;
  }
  eglTerminate(display);
  return false;
}

/// The device platform needs no display server. Mesa lists its software renderer there too.
EGLDisplay open_display(std::optional<int> cuda_device) {
  std::array<EGLDeviceEXT, 64> devices{};
  EGLint count = 0;
  extension<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT")(devices.size(), devices.data(), &count);
  for (EGLint n = 0; n < count; ++n) {
    if (cuda_device) {
      EGLAttrib number = -1;
      extension<PFNEGLQUERYDEVICEATTRIBEXTPROC>("eglQueryDeviceAttribEXT")(devices[n], EGL_CUDA_DEVICE_NV,
                                                                           &number);
      if (number != *cuda_device) continue;
    }
    EGLDisplay display = extension<PFNEGLGETPLATFORMDISPLAYEXTPROC>("eglGetPlatformDisplayEXT")(
        EGL_PLATFORM_DEVICE_EXT, devices[n], nullptr);
    if (make_context_current(display)) return display;
  }
  throw NoContext("none of EGL's " + std::to_string(count) + " devices gives OpenGL 3.3" +
                  (cuda_device ? " on CUDA device " + std::to_string(*cuda_device) : ""));
}

void close_display(EGLDisplay display) {
  eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglTerminate(display);
}

/// A new framebuffer, which is left bound.
GLuint make_framebuffer(int width, int height, int samples) {
  GLuint framebuffer = 0;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  for (auto const& [attachment, format] : {std::pair<GLenum, GLenum>{GL_COLOR_ATTACHMENT0, GL_RGBA8},
                                           {GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24}}) {
    GLuint storage = 0;
    glGenRenderbuffers(1, &storage);
    glBindRenderbuffer(GL_RENDERBUFFER, storage);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, width, height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, storage);
  }
  check_gl("making a framebuffer of this size");
  return framebuffer;
}

}  // namespace

Offscreen::Offscreen(int width, int height, std::optional<int> cuda_device)
    : display_(open_display(cuda_device), close_display), width_(width), height_(height) {
  resolved_ = make_framebuffer(width, height, 0);
  drawn_ = make_framebuffer(width, height, 4);
}

std::vector<std::uint8_t> Offscreen::pixels() const {
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved_);
  glBlitFramebuffer(0, 0, width_, height_, 0, 0, width_, height_, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved_);
  std::ptrdiff_t const row = std::ptrdiff_t{3} * width_;
  std::vector<std::uint8_t> rgb(static_cast<std::size_t>(row * height_));
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, width_, height_, GL_RGB, GL_UNSIGNED_BYTE, rgb.data());
  glBindFramebuffer(GL_FRAMEBUFFER, drawn_);
  check_gl("reading the picture");
  // OpenGL gives the bottom row first.
  for (int y = 0; y < height_ / 2; ++y) {
    std::swap_ranges(rgb.begin() + y * row, rgb.begin() + (y + 1) * row, rgb.end() - (y + 1) * row);
  }
  return rgb;
}

}  // namespace viewer
