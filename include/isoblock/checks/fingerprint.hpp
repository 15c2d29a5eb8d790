#pragma once

#include <isoblock/detail/mesh/rows.hpp>
#include <isoblock/detail/support/ordered_sum.hpp>
#include <isoblock/detail/support/scramble.hpp>

namespace isoblock {
namespace detail {

/// The hash of a vertex's position, and the share of `hash_pair` that needs no second vertex.
struct VertexHash {
  std::uint64_t hash;
  std::uint64_t scrambled;

  [[nodiscard]] KOKKOS_FUNCTION std::uint64_t paired_with(std::uint64_t second) const {
    return scramble(scrambled + second);
  }
};

/// That of a vertex, from its row.
template <int Dim, class Real>
struct PositionHash {
  Real const* vertices;

  KOKKOS_FUNCTION VertexHash operator()(std::int64_t vertex) const {
    std::uint64_t hash = 0;
    for (int axis = 0; axis < Dim; ++axis) {
      auto const bits = Kokkos::bit_cast<std::uint64_t>(static_cast<double>(vertices[vertex * Dim + axis]));
      hash = hash_pair(hash, bits << 1 == 0 ? 0 : bits);  // -0 is 0
    }
    return {hash, scramble(hash)};
  }
};

/// `Positions` is `PositionHash`, or a table of its values.
template <int Dim, class Real, class Int, class Positions = PositionHash<Dim, Real>>
struct SimplexHash {
  analysis::MeshRows<Dim, Real, Int> rows;
  Positions positions;
  std::int8_t const* directions = nullptr;  ///< Of roots.

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t vertex(std::int64_t row, int n) const {
    return rows.template corner<std::int64_t>(row, n);
  }

  KOKKOS_FUNCTION std::uint64_t operator()(std::int64_t row) const {
    VertexHash const a = positions(vertex(row, 0));
    if constexpr (Dim == 1) {
      std::int64_t const direction = directions != nullptr ? directions[vertex(row, 0)] : 0;
      return a.paired_with(static_cast<std::uint64_t>(direction));
    } else if constexpr (Dim == 2) {
      return a.paired_with(positions(vertex(row, 1)).hash);
    } else {
      // The sum over directed edges is the same from whichever corner one starts.
      VertexHash const b = positions(vertex(row, 1));
      VertexHash const c = positions(vertex(row, 2));
      return scramble(a.paired_with(b.hash) + b.paired_with(c.hash) + c.paired_with(a.hash));
    }
  }
};

}  // namespace detail

/// A hash of the surface, or of one of its levels: the sum, modulo 2^64, of a hash of each simplex's
/// positions and orientation. It ignores order and index type, and the fingerprints of pieces add up to
/// that of the whole. An empty mesh gives 0. It waits for `exec`.
/// @param exec The instance that does the work.
/// @param mesh A mesh that `exec` can read.
/// @param level_index A place in `mesh.levels`; by default, all.
/// @throws std::invalid_argument if there is no such level, or it does not lie within the mesh.
template <class ExecutionSpace, int Dim, class MemorySpace, class Real, class Int,
          class LevelIndex = detail::analysis::AllLevels>
std::uint64_t fingerprint(ExecutionSpace const& exec, Mesh<Dim, MemorySpace, Real, Int> const& mesh,
                          LevelIndex level_index = {}) {
  auto const rows = detail::analysis::level_rows<ExecutionSpace>(mesh, level_index);
  return detail::ordered_sum<std::uint64_t>(
      exec, "isoblock::fingerprint", rows.simplex_count,
      detail::SimplexHash<Dim, Real, Int>{
          rows, {rows.vertices}, mesh.directions.size() > 0 ? mesh.directions.data() : nullptr});
}

}  // namespace isoblock
