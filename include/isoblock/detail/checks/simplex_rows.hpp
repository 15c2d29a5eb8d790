#pragma once

#include <isoblock/errors.hpp>
#include <isoblock/mesh.hpp>

#include <type_traits>

namespace isoblock::detail {

/// Some consecutive simplices of a mesh, for kernels that visit their corners.
template <int Dim, class Real, class Int>
struct SimplexRows {
  Real const* vertices;
  Int const* simplices;
  std::int8_t const* directions;
  std::int64_t count;

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t vertex(std::int64_t row, int corner) const {
    return static_cast<std::int64_t>(simplices[row * Dim + corner]);
  }

  [[nodiscard]] KOKKOS_FUNCTION double coordinate(std::int64_t row, int corner, int axis) const {
    return vertices[vertex(row, corner) * Dim + axis];
  }
};

/// Stands for the index of a level where the whole mesh is meant.
struct AllLevels {};

template <class ExecutionSpace, int Dim, class MemorySpace, class Real, class Int, class LevelIndex>
SimplexRows<Dim, Real, Int> simplex_rows(Mesh<Dim, MemorySpace, Real, Int> const& mesh,
                                         [[maybe_unused]] LevelIndex level_index) {
  static_assert(Kokkos::SpaceAccessibility<ExecutionSpace, MemorySpace>::accessible,
                "isoblock: the execution space must be able to read the mesh's memory space");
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
          mesh.directions.size() > 0 ? mesh.directions.data() : nullptr, rows.size()};
}

}  // namespace isoblock::detail
