// A viewer of the animated scene, which is extracted anew for each frame.

#include "offscreen.hpp"
#include "scene_mesh.hpp"
#include "window.hpp"

#include <isoblock/io/png.hpp>

#include <CLI/CLI.hpp>

#include <array>
#include <cstdio>
#include <filesystem>

namespace viewer {
namespace {

struct Arguments {
  Settings settings;
  int width = 1280;
  int height = 800;
  bool offscreen = false;
  int frames = 1;
  double step = 0.9375;
  std::string output = ".";
};

std::string caption(Settings const& settings, DrawnMesh const& mesh, double seconds) {
  std::array<char, 160> text{};
  std::snprintf(text.data(), text.size(), "time %.2f, %d cells, %lld triangles, extracted in %.2f ms",
                settings.time, settings.cells, static_cast<long long>(mesh.triangle_count), 1e3 * seconds);
  return text.data();
}

void write_frames(Exec const& exec, Arguments const& arguments) {
  std::optional<int> cuda_device;
#if defined(KOKKOS_ENABLE_CUDA)
  cuda_device = exec.cuda_device();
#endif
  Offscreen const screen(arguments.width, arguments.height, cuda_device);
  std::printf("%s\n", reinterpret_cast<char const*>(glGetString(GL_RENDERER)));
  std::filesystem::create_directories(arguments.output);
  Renderer const renderer;
  SceneMesh scene(exec);
  Settings settings = arguments.settings;
  for (int frame = 0; frame < arguments.frames; ++frame, settings.time += arguments.step) {
    Kokkos::Timer const timer;
    DrawnMesh const mesh = scene.update(settings.time, settings.cells);
    std::string const text = caption(settings, mesh, timer.seconds());
    renderer.draw(mesh, settings, arguments.width, arguments.height);
    std::array<char, 32> name{};
    std::snprintf(name.data(), name.size(), "frame_%04d.png", frame);
    std::string const path = std::filesystem::path(arguments.output) / name.data();
    isoblock::io::write_png(path, {arguments.width, arguments.height, screen.pixels()});
    std::printf("%s: %s\n", path.c_str(), text.c_str());
  }
}

void show_window([[maybe_unused]] Exec const& exec, [[maybe_unused]] Arguments arguments) {
#if defined(VIEWER_HAS_WINDOW)
  Settings& settings = arguments.settings;
  Window window(arguments.width, arguments.height, settings);
  Renderer const renderer;
  SceneMesh scene(exec);
  DrawnMesh mesh;
  std::string title;
  for (int extracted_cells = 0; window.next_frame(arguments.width, arguments.height); window.show(title)) {
    if (!settings.paused || settings.cells != extracted_cells) {
      Kokkos::Timer const timer;
      mesh = scene.update(settings.time, settings.cells);
      title = "isoblock: " + caption(settings, mesh, timer.seconds());
      extracted_cells = settings.cells;
    }
    renderer.draw(mesh, settings, arguments.width, arguments.height);
  }
#else
  throw NoContext("this viewer was built without GLFW; use --offscreen");
#endif
}

}  // namespace
}  // namespace viewer

int main(int argc, char** argv) try {
  Kokkos::ScopeGuard const kokkos(argc, argv);
  viewer::Arguments arguments;
  viewer::Settings& settings = arguments.settings;
  CLI::App app("Shows an animated scene, extracted straight into OpenGL buffers.");
  app.footer(
      "In the window: drag to orbit, scroll to zoom, Space to pause, W for wireframe, Up and Down for the\n"
      "resolution, Escape to quit.");
  app.option_defaults()->always_capture_default();
  app.add_option("--cells", settings.cells, "Cells across the scene")
      ->check(CLI::Range(viewer::Settings::fewest_cells, viewer::Settings::most_cells));
  app.add_option("--time", settings.time, "Time of the first frame, in seconds")->check(CLI::Range(0.0, 1e6));
  app.add_option("--yaw", settings.yaw, "Angle around the scene, in radians")->check(CLI::Range(-7.0, 7.0));
  app.add_option("--pitch", settings.pitch, "Angle above the scene, in radians")
      ->check(CLI::Range(-1.57, 1.57));
  app.add_option("--width", arguments.width, "In pixels")->check(CLI::Range(1, 16384));
  app.add_option("--height", arguments.height, "In pixels")->check(CLI::Range(1, 16384));
  app.add_flag("--wireframe", settings.wireframe, "Draw edges only");
  auto* const offscreen =
      app.add_flag("--offscreen", arguments.offscreen, "Write PNG files, and open no window");
  app.add_option("--frames", arguments.frames, "Frames to write")
      ->check(CLI::Range(1, 1000000))
      ->needs(offscreen);
  app.add_option("--step", arguments.step, "Seconds between frames")
      ->check(CLI::Range(0.0, 1e3))
      ->needs(offscreen);
  app.add_option("--output", arguments.output, "Folder for the frames")->needs(offscreen);
  CLI11_PARSE(app, argc, argv);

  if (arguments.offscreen) {
    viewer::write_frames(viewer::Exec(), arguments);
  } else {
    viewer::show_window(viewer::Exec(), arguments);
  }
  return 0;
} catch (viewer::NoContext const& error) {
  std::fprintf(stderr, "viewer: %s\n", error.what());
  return 3;
} catch (std::exception const& error) {
  std::fprintf(stderr, "viewer: %s\n", error.what());
  return 1;
}
