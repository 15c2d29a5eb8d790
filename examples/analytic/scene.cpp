// Frames of an animated scene with normals and colours, as a viewer would ask for them.
// `example_scene FILE.png` also draws a finer frame.

#include "../fields/scene.hpp"

#include <isoblock/io/png.hpp>
#include <isoblock/picture.hpp>

#include <cstdio>

namespace workloads = isoblock::workloads;

int main(int argc, char** argv) {
  Kokkos::ScopeGuard const kokkos(argc, argv);
  Kokkos::DefaultExecutionSpace const exec;
  isoblock::Extractor<3> extractor(exec);

  auto const mesh_of = [&extractor](int frame, std::int64_t cells) {
    double const time = workloads::scene_time(frame);
    auto const field = isoblock::pruned(workloads::scene_field(time), workloads::scene_predicate(time));
    return extractor.extract(workloads::scene_grid(cells), field, 0.0, isoblock::normals(),
                             isoblock::property("colour", workloads::SceneColour{}));
  };

  // A sample very near the level may round to either side, which moves the count by a few.
  if (std::abs(mesh_of(0, 256).vertex_count() - 85600) > 12) return 1;
  for (int frame = 1; frame < 4; ++frame) {
    auto const mesh = mesh_of(frame, 96);
    std::printf("frame %d: %zu triangles\n", frame, mesh.simplices.extent(0));
    if (mesh.vertex_count() == 0 || mesh.normals.extent(0) != mesh.vertices.extent(0)) return 1;
  }

#ifdef ISOBLOCK_HAS_PNG
  if (argc > 1) {
    std::string const path = argv[1];
    auto const mesh = mesh_of(0, 1600);
    isoblock::PictureOptions options;
    options.width = 1100;
    options.height = 600;
    options.colour_by = "colour";
    options.up_axis = 1;
    options.azimuth = 8;
    options.elevation = 33;
    isoblock::io::write_png(path, isoblock::draw(exec, mesh, options));
  }
#endif
}
