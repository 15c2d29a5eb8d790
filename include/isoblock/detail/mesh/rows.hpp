#pragma once

#include <isoblock/detail/mesh/scratch.hpp>
#include <isoblock/detail/support/search.hpp>
#include <isoblock/mesh/mesh.hpp>

#include <limits>

namespace isoblock::detail::analysis {

/// The row of a vertex, or the number of a piece or a component, in a mesh that `rows_of` accepts.
using Row = std::int32_t;
inline constexpr Row no_row = -1;

/// A mesh as kernels see it.
template <int Dim, class Real, class Int>
struct MeshRows {
  static constexpr int dimension = Dim;

  Real const* vertices;
  Int const* simplices;
  std::int64_t const* edge_ids;  ///< May be null.
  std::int64_t vertex_count;
  std::int64_t simplex_count;

  /// The vertex at corner `n` of `simplex`.
  template <class As = Row>
  [[nodiscard]] KOKKOS_FUNCTION As corner(std::int64_t simplex, int n) const {
    return static_cast<As>(simplices[Dim * simplex + n]);
  }

  [[nodiscard]] KOKKOS_FUNCTION bool is_valid(std::int64_t simplex) const {
    bool valid = true;
    for (int n = 0; n < Dim; ++n)
      valid &= corner<std::uint64_t>(simplex, n) < static_cast<std::uint64_t>(vertex_count);
    return valid;
  }

  [[nodiscard]] KOKKOS_FUNCTION double coordinate(std::int64_t vertex, int axis) const {
    return vertices[Dim * vertex + axis];
  }

  [[nodiscard]] KOKKOS_FUNCTION double corner_coordinate(std::int64_t simplex, int n, int axis) const {
    return coordinate(corner<std::int64_t>(simplex, n), axis);
  }

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t id(std::int64_t vertex) const {
    return edge_ids != nullptr ? edge_ids[vertex] : vertex;
  }
};

/// Stands for the index of a level where the whole mesh is meant.
struct AllLevels {};

/// All the vertices of a mesh of any dimension and size, and the simplices of one level or of all.
template <class ExecutionSpace, int Dim, class MemorySpace, class Real, class Int,
          class LevelIndex = AllLevels>
MeshRows<Dim, Real, Int> level_rows(Mesh<Dim, MemorySpace, Real, Int> const& mesh,
                                    [[maybe_unused]] LevelIndex level_index = {}) {
  static_assert(Kokkos::is_execution_space_v<ExecutionSpace>,
                "isoblock: the first argument must be an execution space instance");
  static_assert(Kokkos::SpaceAccessibility<ExecutionSpace, MemorySpace>::accessible,
                "isoblock: the execution space cannot read the mesh; see copy_to");
  Range rows{0, mesh.simplex_count()};
  if constexpr (!std::is_same_v<LevelIndex, AllLevels>) {
    static_assert(std::is_integral_v<LevelIndex>, "isoblock: pass the index of a level, not its value");
    auto const index = static_cast<std::size_t>(level_index);
    require(index < mesh.levels.size(), "level_index must be an index into mesh.levels");
    rows = mesh.levels[index].simplices;
    require(0 <= rows.begin && rows.begin <= rows.end && rows.end <= mesh.simplex_count(),
            "mesh.levels must lie within the mesh");
  }
  return {mesh.vertices.data(), mesh.simplices.data() + rows.begin * Dim,
          mesh.edge_ids.extent(0) > 0 ? mesh.edge_ids.data() : nullptr, mesh.vertex_count(), rows.size()};
}

/// A whole mesh of segments or triangles, whose vertices a `Row` can number.
template <class ExecutionSpace, int Dim, class MemorySpace, class Real, class Int>
MeshRows<Dim, Real, Int> rows_of(Mesh<Dim, MemorySpace, Real, Int> const& mesh) {
  static_assert(Dim == 2 || Dim == 3, "isoblock: only meshes of segments or triangles can be analysed");
  if (mesh.vertex_count() > std::numeric_limits<Row>::max()) {
    throw CapacityError("the analysis of a mesh", mesh.vertex_count(), std::numeric_limits<Row>::max(),
                        "vertices");
  }
  require(mesh.edge_ids.extent(0) == 0 || mesh.edge_ids.extent(0) == mesh.vertices.extent(0),
          "mesh must have as many edge ids as vertices, or none");
  return level_rows<ExecutionSpace>(mesh);
}

inline void require_known_vertices(bool known) {
  require(known, "mesh has a simplex that names a vertex it does not have");
}

/// Throws unless every simplex names existing vertices. It waits for `exec`.
template <class ExecutionSpace, class Rows>
ISOBLOCK_LAUNCHER void check_simplices(ExecutionSpace const& exec, Rows const& mesh) {
  std::int64_t const invalid = sum_of(
      exec, "isoblock::analysis::check_simplices", mesh.simplex_count,
      KOKKOS_LAMBDA(std::int64_t simplex) { return !mesh.is_valid(simplex); });
  require_known_vertices(invalid == 0);
}

/// Consecutive runs of rows, such as the levels of a mesh.
struct Sections {
  std::int64_t const* starts = nullptr;  ///< Not read if there is one section.
  std::int64_t count = 1;
  int stride = 1;

  /// The index of the section that holds `row`.
  [[nodiscard]] KOKKOS_FUNCTION std::int64_t of(std::int64_t row) const {
    return partition_point(std::int64_t{1}, count,
                           [&](std::int64_t n) { return starts[n * stride] <= row; }) -
           1;
  }
};

/// The vertices of each level.
template <class ExecutionSpace>
Sections level_sections(Scratch<ExecutionSpace>& scratch, std::vector<LevelRange> const& levels) {
  if (levels.size() < 2) return {};
  std::vector<std::int64_t> starts;
  starts.reserve(levels.size());
  for (LevelRange const& level : levels) starts.push_back(level.vertices.begin);
  return {scratch.copy_of(starts), static_cast<std::int64_t>(starts.size())};
}

}  // namespace isoblock::detail::analysis
