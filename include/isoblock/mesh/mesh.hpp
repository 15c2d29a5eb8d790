#pragma once

#include <isoblock/base/types.hpp>
#include <isoblock/mesh/attribute.hpp>

#include <memory>
#include <string>
#include <vector>

namespace isoblock {

/// The half-open range of rows `[begin, end)`.
struct Range {
  std::int64_t begin = 0;
  std::int64_t end = 0;

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t size() const { return end - begin; }
};

/// Where one level lies in a mesh. Its simplices use its vertices only, by their rows in the whole mesh.
struct LevelRange {
  double level = 0;
  Range vertices;
  Range simplices;
};

/// An indexed mesh: triangles in 3D, segments in 2D, roots in 1D. Views that were not asked for are empty.
template <int Dim, class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space, class Real = float,
          class Int = std::int32_t>
struct Mesh {
  static_assert(Dim >= 1 && Dim <= 3, "isoblock: the dimension must be 1, 2 or 3");
  static_assert(std::is_same_v<Real, float> || std::is_same_v<Real, double>,
                "isoblock: vertices must be float or double");
  static_assert(std::is_integral_v<Int>, "isoblock: vertex indices must be of an integer type");

  static constexpr int dimension = Dim;
  using memory_space = MemorySpace;
  using real_type = Real;
  using index_type = Int;

  template <class T, int Width = Dim>
  using Rows = Kokkos::View<T* [Width], Kokkos::LayoutRight, MemorySpace>;
  template <class T>
  using Column = Kokkos::View<T*, MemorySpace>;

  Rows<Real> vertices;
  Rows<Int> simplices;
  Rows<Real> normals;              ///< Unit vectors from inside to outside.
  Column<std::int64_t> edge_ids;   ///< The grid edge of each vertex; see `Lattice`.
  Column<double> weights;          ///< 0 at the edge's lower sample, 1 at its upper one.
  Column<std::int64_t> cell_ids;   ///< The grid cell of each simplex.
  Column<std::int8_t> directions;  ///< 1D only: +1 where the outside lies towards greater x, else -1.
  /// `Batch` only: the first vertex and simplex of each (level, problem), and a last row with the totals.
  Rows<std::int64_t, 2> problem_offsets;
  std::vector<Attribute<MemorySpace>> attributes;
  std::vector<LevelRange> levels;
  /// Keeps memory from a `MemoryResource` alive, which the Views themselves cannot, and lets the mesh outlive
  /// Kokkos. For that it must be the last member, and so the first to go.
  std::vector<std::shared_ptr<void>> owners;

  [[nodiscard]] std::int64_t vertex_count() const { return static_cast<std::int64_t>(vertices.extent(0)); }
  [[nodiscard]] std::int64_t simplex_count() const { return static_cast<std::int64_t>(simplices.extent(0)); }

  /// The values of the attribute `name`, valid while this mesh lives.
  /// @param name As given to `interpolated` or `property`.
  /// @throws std::invalid_argument if there is none of that name, or it is not of type `T`.
  template <class T>
  [[nodiscard]] Column<T> attribute(std::string const& name) const {
    for (auto const& candidate : attributes) {
      if (candidate.name == name) return candidate.template values<T>();
    }
    throw std::invalid_argument("isoblock: the mesh has no attribute '" + name + "'");
  }
};

namespace detail {

/// Calls `visit(array of a, array of b, whether it has a row for each vertex)` for the arrays that any mesh
/// may have, attributes apart. The others have a row for each simplex. Any types with these members will do.
template <class A, class B, class Visit>
void for_each_array(A& a, B& b, Visit const& visit) {
  visit(a.vertices, b.vertices, true);
  visit(a.normals, b.normals, true);
  visit(a.edge_ids, b.edge_ids, true);
  visit(a.weights, b.weights, true);
  visit(a.directions, b.directions, true);
  visit(a.simplices, b.simplices, false);
  visit(a.cell_ids, b.cell_ids, false);
}

}  // namespace detail
}  // namespace isoblock
