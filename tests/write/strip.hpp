#pragma once

#include <isoblock/io/mesh_data.hpp>

#include <memory>
#include <vector>

/// A strip of `count` vertices with an array of every kind. vtk_files.py knows the same numbers.
/// `shift` moves it along x, which tells pieces and steps apart.
template <class Real>
isoblock::io::MeshData strip(int dimension, std::int64_t count, double shift = 0) {
  using isoblock::io::Number;
  struct Arrays {
    std::vector<Real> vertices, normals;
    std::vector<std::uint32_t> simplices;
    std::vector<std::int16_t> pairs;
    std::vector<std::int64_t> ids;
  };
  auto const arrays = std::make_shared<Arrays>();
  for (std::int64_t v = 0; v < count; ++v) {
    double const position[] = {shift + 0.1 * static_cast<double>(v), static_cast<double>(v % 2),
                               0.25 * static_cast<double>(v % 3)};
    for (int axis = 0; axis < dimension; ++axis) {
      arrays->vertices.push_back(static_cast<Real>(position[axis]));
      arrays->normals.push_back(axis == v % dimension ? 1 : 0);
      if (v + dimension <= count) arrays->simplices.push_back(static_cast<std::uint32_t>(v + axis));
    }
    arrays->pairs.insert(arrays->pairs.end(), {static_cast<std::int16_t>(v % 100), -7});
    arrays->ids.push_back((std::int64_t{1} << 40) + v);
  }

  isoblock::io::MeshData mesh;
  mesh.owner = arrays;
  mesh.dimension = dimension;
  mesh.vertex_count = count;
  mesh.simplex_count = static_cast<std::int64_t>(arrays->simplices.size()) / dimension;
  mesh.vertices = {"", sizeof(Real) == 4 ? Number::float32 : Number::float64, dimension,
                   arrays->vertices.data()};
  mesh.simplices = {"", Number::uint32, dimension, arrays->simplices.data()};
  mesh.normals = {"", mesh.vertices.type, dimension, arrays->normals.data()};
  mesh.edge_ids = mesh.cell_ids = {"", Number::int64, 1, arrays->ids.data()};
  mesh.vertex_arrays = {{"pair", Number::int16, 2, arrays->pairs.data()}};
  mesh.levels = {{0.5, count / 2, mesh.simplex_count / 2},
                 {-2, count - count / 2, mesh.simplex_count - mesh.simplex_count / 2}};
  return mesh;
}
