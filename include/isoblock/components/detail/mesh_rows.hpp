#pragma once

#include <isoblock/components/detail/kernels.hpp>
#include <isoblock/errors.hpp>
#include <isoblock/mesh.hpp>

#include <limits>

namespace isoblock::detail::analysis {

/// The row of a vertex, or the number of a piece or a component.
using Row = std::int32_t;
inline constexpr Row no_row = -1;

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// A mesh as kernels see it.
template <int Dim, class Real, class Int>
struct MeshRows {
  static constexpr int dimension = Dim;

  Real const* vertices;
  Int const* simplices;
  std::int64_t const* edge_ids;  ///< May be null.
  std::int64_t vertex_count;
  std::int64_t simplex_count;

  [[nodiscard]] KOKKOS_FUNCTION Row corner(std::int64_t simplex, int n) const {
    return static_cast<Row>(simplices[Dim * simplex + n]);
  }

  [[nodiscard]] KOKKOS_FUNCTION bool is_valid(std::int64_t simplex) const {
    bool valid = true;
    for (int n = 0; n < Dim; ++n) {
      valid &=
          static_cast<std::uint64_t>(simplices[Dim * simplex + n]) < static_cast<std::uint64_t>(vertex_count);
    }
    return valid;
  }

  [[nodiscard]] KOKKOS_FUNCTION double coordinate(std::int64_t vertex, int axis) const {
    return vertices[Dim * vertex + axis];
  }

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t id(std::int64_t vertex) const {
    return edge_ids != nullptr ? edge_ids[vertex] : vertex;
  }
};

template <class ExecutionSpace, int Dim, class MemorySpace, class Real, class Int>
MeshRows<Dim, Real, Int> rows_of(Mesh<Dim, MemorySpace, Real, Int> const& mesh) {
  static_assert(Kokkos::is_execution_space_v<ExecutionSpace>,
                "isoblock: the first argument must be an execution space instance");
  static_assert(Dim == 2 || Dim == 3, "isoblock: only meshes of segments or triangles can be analysed");
  static_assert(Kokkos::SpaceAccessibility<ExecutionSpace, MemorySpace>::accessible,
                "isoblock: the execution space cannot read the mesh; see copy_to");
  if (mesh.vertex_count() > std::numeric_limits<Row>::max()) {
    throw CapacityError("the analysis of a mesh", mesh.vertex_count(), std::numeric_limits<Row>::max(),
                        "vertices");
  }
  bool const has_ids = mesh.edge_ids.extent(0) > 0;
  require(!has_ids || mesh.edge_ids.extent(0) == mesh.vertices.extent(0),
          "mesh must have as many edge ids as vertices, or none");
  return {mesh.vertices.data(), mesh.simplices.data(), has_ids ? mesh.edge_ids.data() : nullptr,
          mesh.vertex_count(), mesh.simplex_count()};
}

inline void require_known_vertices(bool known) {
  require(known, "mesh has a simplex that names a vertex it does not have");
}

/// Throws unless every simplex names existing vertices. It waits for `exec`.
template <class ExecutionSpace, class Rows>
void check_simplices(ExecutionSpace const& exec, Rows const& mesh) {
  std::int64_t invalid = 0;
  Kokkos::parallel_reduce(
      "isoblock::analysis::check_simplices", Items<ExecutionSpace>(exec, 0, mesh.simplex_count),
      KOKKOS_LAMBDA(std::int64_t simplex, std::int64_t & sum) { sum += mesh.is_valid(simplex) ? 0 : 1; },
      invalid);
  require_known_vertices(invalid == 0);
}

/// Runs of vertices that never mix, such as the levels of a mesh.
struct Sections {
  std::int64_t const* starts = nullptr;  ///< Not read if there is one section.
  std::int64_t count = 1;
  int stride = 1;

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t of(std::int64_t vertex) const {
    std::int64_t first = 0;
    for (std::int64_t past = count; past - first > 1;) {
      std::int64_t const middle = (first + past) / 2;
      (starts[middle * stride] <= vertex ? first : past) = middle;
    }
    return first;
  }
};

template <class ExecutionSpace>
Sections level_sections(ExecutionSpace const& exec, std::vector<LevelRange> const& levels,
                        Scratch<ExecutionSpace>& scratch) {
  if (levels.size() < 2) return {};
  std::vector<std::int64_t> starts;
  starts.reserve(levels.size());
  for (LevelRange const& level : levels) starts.push_back(level.vertices.begin);
  return {scratch.copy_of(exec, starts), static_cast<std::int64_t>(starts.size())};
}

}  // namespace isoblock::detail::analysis
