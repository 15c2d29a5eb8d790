#pragma once

#include "../fields/scene.hpp"
#include "renderer.hpp"
#include "shared_buffer.hpp"

namespace viewer {

/// The animated scene, extracted straight into OpenGL buffers: the mesh is never copied.
class SceneMesh {
 public:
  explicit SceneMesh(Exec const& exec)
      : extractor_(exec), positions_(exec), normals_(exec), colours_(exec), triangles_(exec) {
    reserve(1, 1);
  }

  DrawnMesh update(double time, int cells) {
    namespace workloads = isoblock::workloads;
    auto const grid = workloads::scene_grid(cells);
    auto const field = isoblock::pruned(workloads::scene_field(time), workloads::scene_predicate(time));
    std::int64_t triangle_count = 0;
    try {
      triangle_count = extract(grid, field);
    } catch (isoblock::CapacityError const&) {
      isoblock::LevelRange const needed = extractor_.count(grid, field, 0.0).front();
      reserve(needed.vertices.size(), needed.simplices.size());
      triangle_count = extract(grid, field);
    }
    return {positions_.name(), normals_.name(), colours_.name(), triangles_.name(), triangle_count};
  }

 private:
  void reserve(std::int64_t vertices, std::int64_t triangles) {
    for (SharedBuffer* const buffer : {&positions_, &normals_, &colours_}) buffer->reserve(vertices);
    triangles_.reserve(triangles);
  }

  template <class Field>
  std::int64_t extract(isoblock::Grid<3> const& grid, Field const& field) {
    auto const lend = [](SharedBuffer& buffer, isoblock::Buffer<Exec>& output) {
      std::shared_ptr<void> memory = buffer.map();
      output.use(memory.get(), buffer.rows());
      return memory;
    };
    [[maybe_unused]] std::shared_ptr<void> const mapped[] = {
        lend(positions_, extractor_.output(isoblock::Output::vertices)),
        lend(normals_, extractor_.output(isoblock::Output::normals)),
        lend(colours_, extractor_.output("colour")),
        lend(triangles_, extractor_.output(isoblock::Output::simplices))};
    return extractor_
        .extract(grid, field, 0.0, isoblock::normals(),
                 isoblock::property("colour", isoblock::workloads::SceneColour{}))
        .simplex_count();
  }

  isoblock::Extractor<3, Exec> extractor_;
  SharedBuffer positions_;
  SharedBuffer normals_;
  SharedBuffer colours_;
  SharedBuffer triangles_;
};

}  // namespace viewer
