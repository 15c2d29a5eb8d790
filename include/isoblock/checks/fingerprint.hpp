#pragma once

#include <isoblock/checks/detail/sum_of_items.hpp>
#include <isoblock/detail/mesh/rows.hpp>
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

/// A vertex is in about six triangles, and its hash is most of their cost. So a batch of simplices shares the
/// hashes of a window of vertices, which holds most of its corners in a mesh that was extracted.
template <int Dim, class Real, class Int>
struct SumSimplexHashes {
  static constexpr int threads = 128;
  static constexpr int groups_per_core = 8;
  static constexpr int batch = 1024;
  static constexpr int window = Dim == 3 ? 704 : 0;
  struct Shared {
    Kokkos::Array<VertexHash, greatest(window, 1)> hashes;
    /// The simplices with a corner elsewhere. They are put off, or each would hold up its whole warp.
    Kokkos::Array<int, batch> put_off;
    int put_off_count;
    Kokkos::Array<std::uint64_t, threads> thread_sums;
  };

  analysis::MeshRows<Dim, Real, Int> rows;
  std::int8_t const* directions;  ///< Of roots. May be null.
  std::uint64_t* sums = nullptr;

  [[nodiscard]] KOKKOS_FUNCTION int items() const {
    return static_cast<int>(divide_up<std::int64_t>(rows.simplex_count, simplices_per_item));
  }

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, Shared& shared, int item) const {
    std::int64_t const begin = std::int64_t{item} * simplices_per_item;
    std::int64_t const end = least<std::int64_t>(begin + simplices_per_item, rows.simplex_count);
    std::uint64_t sum = 0;
    if constexpr (Dim == 3) {
      for (std::int64_t first = begin; first < end; first += batch)
        sum += sum_of_batch(group, shared, first, static_cast<int>(least<std::int64_t>(batch, end - first)));
    } else {
      for (std::int64_t row = begin + group.rank; row < end; row += Group::size) sum += simplex_hash(row);
    }
    shared.thread_sums[int{group.rank}] = sum;
    group.sync();
    if (group.rank != 0) return;
    for (int n = 1; n < Group::size; ++n) sum += shared.thread_sums[n];
    sums[item] = sum;
  }

  /// This thread's share.
  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t sum_of_batch(Group const& group, Shared& shared,
                                                         std::int64_t first, int count) const {
    constexpr int probes = 8;
    std::int64_t lowest = rows.vertex_count;
    for (int n = 0; n < probes * Dim; ++n)
      lowest = least(lowest, vertex(first + least(n / Dim, count - 1), n % Dim));
    auto const held = static_cast<int>(least<std::int64_t>(window, rows.vertex_count - lowest));
    group.sync();
    if (group.rank == 0) shared.put_off_count = 0;
    for (int n = group.rank; n < held; n += Group::size) shared.hashes[n] = vertex_hash(lowest + n);
    group.sync();

    auto const slot = [&](int n, int v) {
      return static_cast<std::make_unsigned_t<Int>>(vertex(first + n, v) - lowest);
    };
    auto const is_held = [&](int n) {
      return greatest(greatest(slot(n, 0), slot(n, 1)), slot(n, 2)) < static_cast<unsigned>(held);
    };
    for (int n = group.rank; n < count; n += Group::size) {
      if (is_held(n)) continue;
      shared.put_off[Group::size == 1 ? shared.put_off_count++
                                      : Kokkos::atomic_fetch_add(&shared.put_off_count, 1)] = n;
      for (int v = 0; v < Dim; ++v) prefetch_address(rows.vertices + Dim * vertex(first + n, v));
    }
    // With no branch, so that a host's compiler vectorises it.
    std::uint64_t sum = 0;
    for (int n = group.rank; n < count; n += Group::size) {
      std::uint64_t const mask = is_held(n) ? ~std::uint64_t{0} : 0;
      auto const hash = [&](int v) -> VertexHash const& {
        return shared.hashes[static_cast<int>(slot(n, v) & mask)];
      };
      sum += triangle_hash(hash(0), hash(1), hash(2)) & mask;
    }
    group.sync();
    for (int n = group.rank; n < shared.put_off_count; n += Group::size)
      sum += simplex_hash(first + shared.put_off[n]);
    return sum;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t vertex(std::int64_t row, int n) const {
    return rows.template corner<std::int64_t>(row, n);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION VertexHash vertex_hash(std::int64_t row) const {
    std::uint64_t hash = 0;
    for (int axis = 0; axis < Dim; ++axis) {
      auto const bits = Kokkos::bit_cast<std::uint64_t>(rows.coordinate(row, axis));
      hash = hash_pair(hash, bits << 1 == 0 ? 0 : bits);  // -0 is 0
    }
    return {hash, scramble(hash)};
  }

  /// The sum over directed edges is the same from whichever corner one starts.
  KOKKOS_FORCEINLINE_FUNCTION static std::uint64_t triangle_hash(VertexHash const& a, VertexHash const& b,
                                                                 VertexHash const& c) {
    return scramble(a.paired_with(b.hash) + b.paired_with(c.hash) + c.paired_with(a.hash));
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::uint64_t simplex_hash(std::int64_t row) const {
    VertexHash const a = vertex_hash(vertex(row, 0));
    if constexpr (Dim == 1) {
      std::int64_t const direction = directions != nullptr ? directions[vertex(row, 0)] : 0;
      return a.paired_with(static_cast<std::uint64_t>(direction));
    } else if constexpr (Dim == 2) {
      return a.paired_with(vertex_hash(vertex(row, 1)).hash);
    } else {
      return triangle_hash(a, vertex_hash(vertex(row, 1)), vertex_hash(vertex(row, 2)));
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
  return detail::sum_of_items(exec, "isoblock::fingerprint",
                              detail::SumSimplexHashes<Dim, Real, Int>{
                                  rows, mesh.directions.size() > 0 ? mesh.directions.data() : nullptr});
}

}  // namespace isoblock
