#pragma once

#include <isoblock/mesh/mesh.hpp>

#include <algorithm>
#include <array>
#include <numeric>
#include <random>
#include <vector>

namespace hand {

using Exec = Kokkos::DefaultExecutionSpace;

/// Fills a contiguous View of the right size from the host.
template <class View>
View upload(std::vector<typename View::value_type> values, std::size_t rows) {
  View view(Kokkos::view_alloc(Kokkos::WithoutInitializing, "test"), rows);
  std::size_t const bytes = values.size() * sizeof(values[0]);
  Kokkos::deep_copy(
      Kokkos::View<char*, typename View::memory_space>(reinterpret_cast<char*>(view.data()), bytes),
      Kokkos::View<char*, Kokkos::HostSpace>(reinterpret_cast<char*>(values.data()), bytes));
  return view;
}

/// A mesh written out by hand, which tests change freely before they make a `Mesh` of it.
template <int Dim>
struct Shape {
  std::vector<std::array<double, Dim>> points;
  std::vector<std::array<int, Dim>> cells;
  std::vector<std::int64_t> edge_ids{};
  std::vector<std::int8_t> directions{};

  template <class Real = double, class Int = std::int32_t, class Space = Exec::memory_space>
  [[nodiscard]] isoblock::Mesh<Dim, Space, Real, Int> mesh() const {
    std::vector<Real> coordinates;
    std::vector<Int> corners;
    for (auto const& point : points) coordinates.insert(coordinates.end(), point.begin(), point.end());
    for (auto const& cell : cells) corners.insert(corners.end(), cell.begin(), cell.end());
    isoblock::Mesh<Dim, Space, Real, Int> made;
    made.vertices = upload<decltype(made.vertices)>(coordinates, points.size());
    made.simplices = upload<decltype(made.simplices)>(corners, cells.size());
    made.edge_ids = upload<decltype(made.edge_ids)>(edge_ids, edge_ids.size());
    made.directions = upload<decltype(made.directions)>(directions, directions.size());
    return made;
  }

  /// The same surface with its vertices and simplices in another order, and its triangles rotated.
  [[nodiscard]] Shape shuffled(std::mt19937& random) const {
    std::vector<int> row(points.size());
    std::iota(row.begin(), row.end(), 0);
    std::shuffle(row.begin(), row.end(), random);
    Shape other = *this;
    for (std::size_t v = 0; v < row.size(); ++v) {
      other.points[row[v]] = points[v];
      if (!edge_ids.empty()) other.edge_ids[row[v]] = edge_ids[v];
      if (!directions.empty()) other.directions[row[v]] = directions[v];
    }
    for (auto& cell : other.cells) {
      for (int& v : cell) v = row[v];
      if (Dim == 3) std::rotate(cell.begin(), cell.begin() + random() % Dim, cell.end());
    }
    std::shuffle(other.cells.begin(), other.cells.end(), random);
    return other;
  }
};

/// The unit octahedron: area 4 sqrt(3), volume 4/3.
inline Shape<3> octahedron() {
  return {{{1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}},
          {{0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}, {1, 0, 5}, {2, 1, 5}, {3, 2, 5}, {0, 3, 5}}};
}

/// The plane z = 1/2 over `nx` by `ny` unit cells, with the ids of the grid edges that it cuts.
inline Shape<3> sheet(int nx, int ny) {
  Shape<3> shape;
  for (int j = 0; j <= ny; ++j) {
    for (int i = 0; i <= nx; ++i) {
      int const v = j * (nx + 1) + i;
      shape.points.push_back({1.0 * i, 1.0 * j, 0.5});
      shape.edge_ids.push_back(3 * v + 2);
      if (i == nx || j == ny) continue;
      shape.cells.push_back({v, v + 1, v + nx + 2});
      shape.cells.push_back({v, v + nx + 2, v + nx + 1});
    }
  }
  return shape;
}

/// A 3 by 4 rectangle, counterclockwise.
inline Shape<2> rectangle() { return {{{1, 1}, {4, 1}, {4, 5}, {1, 5}}, {{0, 1}, {1, 2}, {2, 3}, {3, 0}}}; }

/// The ends of the intervals [1, 3] and [4, 4.5].
inline Shape<1> roots() { return {{{1}, {3}, {4}, {4.5}}, {{0}, {1}, {2}, {3}}, {}, {-1, 1, -1, 1}}; }

}  // namespace hand
