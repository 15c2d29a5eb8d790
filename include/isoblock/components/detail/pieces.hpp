#pragma once

#include <isoblock/components/detail/mesh_rows.hpp>

// A piece is a connected component of the mesh as it is stored: cut open at periodic seams and between ranks.
// Its rim is its boundary.
namespace isoblock::detail::analysis {

/// A lock-free union-find. A parent is never greater than its child, so each tree's root is its least vertex
/// in whatever order the threads run.
struct Forest {
  Row* parents;

  [[nodiscard]] KOKKOS_FUNCTION Row root(Row vertex) const {
    for (Row parent = peek(parents + vertex); parent != vertex;) {
      Row const grandparent = peek(parents + parent);
      if (grandparent != parent) poke(parents + vertex, grandparent);
      vertex = parent;
      parent = grandparent;
    }
    return vertex;
  }

  KOKKOS_FUNCTION void unite(Row a, Row b) const {
    for (a = root(a), b = root(b); a != b;) {
      Row const greater = Kokkos::max(a, b);
      b = Kokkos::min(a, b);
      Row const parent = Kokkos::atomic_compare_exchange(parents + greater, greater, b);
      a = parent == greater ? b : root(parent);
    }
  }
};

/// What corner `n` adds to its vertex's balance. Around an inner vertex of an oriented mesh every neighbour
/// comes once before it and once after it, so the terms cancel. With one open fan they never do; with more,
/// the chance is 2^-64.
template <class Rows>
KOKKOS_FUNCTION std::uint64_t balance_term(Rows const& mesh, std::int64_t simplex, int n) {
  if constexpr (Rows::dimension == 2) {
    return n == 0 ? 1 : ~std::uint64_t{0};
  } else {
    return scramble(static_cast<std::uint64_t>(mesh.corner(simplex, (n + 1) % 3))) -
           scramble(static_cast<std::uint64_t>(mesh.corner(simplex, (n + 2) % 3)));
  }
}

struct PieceCounts {
  Row pieces = 0;
  Row rim_vertices = 0;
  Row invalid = 0;  ///< Whether some simplex names a missing vertex.
};

struct Pieces {
  PieceCounts counts;
  Row* of_vertex;                ///< Pieces are numbered in the order of their first vertices.
  std::uint64_t const* balance;  ///< For each vertex; not 0 on the rim.
  Row const* rim;                ///< The vertices on the rim, in order.
  Row* spare;                    ///< A word for each vertex, free for later passes.
};

template <class ExecutionSpace, class Rows>
void grow_forest(ExecutionSpace const& exec, Rows const& mesh, Forest forest, std::uint64_t* balance,
                 PieceCounts* counts) {
  for_each(
      exec, "isoblock::components::plant", mesh.vertex_count + 1, KOKKOS_LAMBDA(std::int64_t vertex) {
        if (vertex == mesh.vertex_count) {
          *counts = PieceCounts{};
          return;
        }
        forest.parents[vertex] = static_cast<Row>(vertex);
        balance[vertex] = 0;
      });
  // Any lesser neighbour is a valid parent, so this race needs no winner. Once flattened, these trees leave
  // real unions to the few simplices that lie between two of them.
  for_each(
      exec, "isoblock::components::hook", mesh.simplex_count, KOKKOS_LAMBDA(std::int64_t simplex) {
        if (!mesh.is_valid(simplex)) {
          poke(&counts->invalid, 1);
          return;
        }
        Row corners[Rows::dimension];
        std::uint64_t terms[Rows::dimension];
        Row least = mesh.corner(simplex, 0);
        for (int n = 0; n < Rows::dimension; ++n) {
          corners[n] = mesh.corner(simplex, n);
          terms[n] = balance_term(mesh, simplex, n);
          least = Kokkos::min(least, corners[n]);
        }
        for (int n = 0; n < Rows::dimension; ++n) {
          if (corners[n] != least) poke(forest.parents + corners[n], least);
          Kokkos::atomic_add(balance + corners[n], terms[n]);
        }
      });
  for_each(
      exec, "isoblock::components::flatten", mesh.vertex_count, KOKKOS_LAMBDA(std::int64_t vertex) {
        poke(forest.parents + vertex, forest.root(static_cast<Row>(vertex)));
      });
  for_each(
      exec, "isoblock::components::unite", mesh.simplex_count, KOKKOS_LAMBDA(std::int64_t simplex) {
        if (!mesh.is_valid(simplex)) return;
        Row const first = peek(forest.parents + mesh.corner(simplex, 0));
        for (int n = 1; n < Rows::dimension; ++n) {
          Row const other = peek(forest.parents + mesh.corner(simplex, n));
          if (other != first) forest.unite(first, other);
        }
      });
}

/// Numbers the roots and lists the rim in one scan, with a count in each half of a word.
struct NumberPieces {
  using value_type = std::uint64_t;

  std::int64_t vertex_count;
  Row const* parents;
  std::uint64_t const* balance;
  Row* labels;
  Row* rim;
  PieceCounts* counts;

  KOKKOS_FUNCTION void operator()(std::int64_t vertex, std::uint64_t& sum, bool last) const {
    auto const pieces = static_cast<Row>(sum >> 32U);
    auto const rim_vertices = static_cast<Row>(sum & 0xffffffffU);
    if (vertex == vertex_count) {
      if (last) *counts = {pieces, rim_vertices, counts->invalid};
      return;
    }
    if (parents[vertex] == vertex) {
      if (last) labels[vertex] = pieces;
      sum += std::uint64_t{1} << 32U;
    }
    if (balance[vertex] != 0) {
      if (last) rim[rim_vertices] = static_cast<Row>(vertex);
      ++sum;
    }
  }
};

template <class ExecutionSpace>
struct PieceMemory {
  Scratch<ExecutionSpace> parents, balance, rim, counts;
};

/// Writes each vertex's piece to `labels`. It waits for the counts.
template <class ExecutionSpace, class Rows>
Pieces find_pieces(ExecutionSpace const& exec, Rows const& mesh, Row* labels,
                   PieceMemory<ExecutionSpace>& memory) {
  Forest const forest{memory.parents.template take<Row>(exec, mesh.vertex_count)};
  auto* const balance = memory.balance.template take<std::uint64_t>(exec, mesh.vertex_count);
  Row* const rim = memory.rim.template take<Row>(exec, mesh.vertex_count);
  auto* const counts = memory.counts.template take<PieceCounts>(exec, 1);

  grow_forest(exec, mesh, forest, balance, counts);
  Kokkos::parallel_scan("isoblock::components::number", Items<ExecutionSpace>(exec, 0, mesh.vertex_count + 1),
                        NumberPieces{mesh.vertex_count, forest.parents, balance, labels, rim, counts});
  for_each(
      exec, "isoblock::components::label", mesh.vertex_count, KOKKOS_LAMBDA(std::int64_t vertex) {
        Row const root = forest.root(static_cast<Row>(vertex));
        if (root != vertex) labels[vertex] = labels[root];
      });
  PieceCounts const found = download_one(exec, counts);
  require_known_vertices(found.invalid == 0);
  return {found, labels, balance, rim, forest.parents};
}

}  // namespace isoblock::detail::analysis
