#pragma once

#include <isoblock/components/detail/join.hpp>
#include <isoblock/components/detail/pieces.hpp>
#include <isoblock/components/detail/seams.hpp>
#include <isoblock/components/detail/tally.hpp>

// What needs a look-up, done for the rim alone: which vertices repeat across a seam, and which edges are
// open.
namespace isoblock::detail::analysis {

/// A hash table that only grows. It must have more entries than there are keys.
struct KeyTable {
  struct Entry {
    std::uint64_t key = all_ones;
    Row value = 0;
  };

  Entry* entries = nullptr;
  std::int64_t size = 0;

  /// The value of `key`, which starts at 0.
  [[nodiscard]] KOKKOS_FUNCTION Row* operator[](std::uint64_t key) const {
    auto const mask = static_cast<std::uint64_t>(size - 1);
    for (std::uint64_t n = scramble(key) & mask;; n = (n + 1) & mask) {
      std::uint64_t found = peek(&entries[n].key);
      if (found == all_ones) found = Kokkos::atomic_compare_exchange(&entries[n].key, found, key);
      if (found == all_ones || found == key) return &entries[n].value;
    }
  }
};

/// A power of two that leaves a hash table at most half full.
inline std::int64_t table_size(std::int64_t keys) {
  return static_cast<std::int64_t>(Kokkos::bit_ceil(static_cast<std::uint64_t>(2 * keys)));
}

template <class ExecutionSpace>
KeyTable make_key_table(ExecutionSpace const& exec, std::int64_t keys, Scratch<ExecutionSpace>& scratch) {
  return {scratch.filled(exec, table_size(keys), KeyTable::Entry{}), table_size(keys)};
}

/// The link from a vertex in `piece` to a copy of it in `other`, given the image that each of them is.
template <int Dim>
KOKKOS_FUNCTION Link<Dim> link_copies(Row piece, Shift<Dim> const& image, Row other,
                                      Shift<Dim> const& other_image) {
  Link<Dim> link{piece, other, {}, 1};
  for (int a = 0; a < Dim; ++a) link.step[a] = other_image[a] - image[a];
  return link;
}

/// Writes a link for each rim vertex, and to `pieces.spare` the copy that stands for it.
template <class ExecutionSpace, class Rows, int Dim>
void match_seams(ExecutionSpace const& exec, Rows const& mesh, Sections levels, Seams<Dim> const& seams,
                 Pieces const& pieces, Link<Dim>* links, Scratch<ExecutionSpace>& scratch) {
  KeyTable const table = make_key_table(exec, pieces.counts.rim_vertices, scratch);
  for_each(
      exec, "isoblock::components::fold", pieces.counts.rim_vertices, KOKKOS_LAMBDA(std::int64_t n) {
        Row const vertex = pieces.rim[n];
        Kokkos::atomic_max(table[seams.key(mesh.id(vertex), levels.of(vertex), levels.count)], vertex);
      });
  for_each(
      exec, "isoblock::components::link", pieces.counts.rim_vertices, KOKKOS_LAMBDA(std::int64_t n) {
        Row const vertex = pieces.rim[n];
        Row const copy = *table[seams.key(mesh.id(vertex), levels.of(vertex), levels.count)];
        pieces.spare[vertex] = copy;
        links[n] = copy == vertex ? Link<Dim>{}
                                  : link_copies<Dim>(pieces.of_vertex[vertex], seams.image(mesh.id(vertex)),
                                                     pieces.of_vertex[copy], seams.image(mesh.id(copy)));
      });
}

/// Calls `visit(from, to)` for each edge of a triangle that has both ends on the rim. Only those can be open.
template <class Rows, class Visit>
KOKKOS_FUNCTION void for_rim_edges(Rows const& mesh, Pieces const& pieces, std::int64_t simplex,
                                   Visit const& visit) {
  bool on_rim[3];
  for (int n = 0; n < 3; ++n) on_rim[n] = pieces.balance[mesh.corner(simplex, n)] != 0;
  for (int n = 0; n < 3; ++n) {
    if (on_rim[n] && on_rim[(n + 1) % 3]) visit(mesh.corner(simplex, n), mesh.corner(simplex, (n + 1) % 3));
  }
}

KOKKOS_INLINE_FUNCTION std::uint64_t facet_key(Row lesser, Row greater) {
  return static_cast<std::uint64_t>(lesser) << 32U | static_cast<std::uint64_t>(greater);
}
KOKKOS_INLINE_FUNCTION Row lesser_end(std::uint64_t key) { return static_cast<Row>(key >> 32U); }
KOKKOS_INLINE_FUNCTION Row greater_end(std::uint64_t key) { return static_cast<Row>(key & 0xffffffffU); }

/// For each edge on the rim, how many more triangles pass it upwards than downwards. `copies`, unless null,
/// names the vertex that stands for each rim vertex.
template <class ExecutionSpace, class Real, class Int>
KeyTable net_facets(ExecutionSpace const& exec, MeshRows<3, Real, Int> const& mesh, Pieces const& pieces,
                    Row const* copies, Scratch<ExecutionSpace>& scratch) {
  std::int64_t edge_count = 0;
  Kokkos::parallel_reduce(
      "isoblock::components::count_rim_edges", Items<ExecutionSpace>(exec, 0, mesh.simplex_count),
      KOKKOS_LAMBDA(std::int64_t simplex, std::int64_t & sum) {
        for_rim_edges(mesh, pieces, simplex, [&sum](Row /*from*/, Row /*to*/) { ++sum; });
      },
      edge_count);
  KeyTable const table = make_key_table(exec, edge_count, scratch);
  for_each(
      exec, "isoblock::components::net_rim_edges", mesh.simplex_count, KOKKOS_LAMBDA(std::int64_t simplex) {
        for_rim_edges(mesh, pieces, simplex, [&table, &copies](Row from, Row to) {
          Row const a = copies != nullptr ? copies[from] : from;
          Row const b = copies != nullptr ? copies[to] : to;
          if (a != b)
            Kokkos::atomic_add(table[facet_key(Kokkos::min(a, b), Kokkos::max(a, b))], a < b ? 1 : -1);
        });
      });
  return table;
}

/// In 2D a facet is a vertex: how many more segments leave it than reach it.
template <class ExecutionSpace, class Real, class Int>
KeyTable net_facets(ExecutionSpace const& exec, MeshRows<2, Real, Int> const& /*mesh*/, Pieces const& pieces,
                    Row const* copies, Scratch<ExecutionSpace>& scratch) {
  KeyTable const table = make_key_table(exec, pieces.counts.rim_vertices, scratch);
  for_each(
      exec, "isoblock::components::net_ends", pieces.counts.rim_vertices, KOKKOS_LAMBDA(std::int64_t n) {
        Row const vertex = pieces.rim[n];
        Row const end = copies != nullptr ? copies[vertex] : vertex;
        Kokkos::atomic_add(table[facet_key(end, end)], static_cast<Row>(pieces.balance[vertex]));
      });
  return table;
}

template <class ExecutionSpace, int Dim>
void count_open_facets(ExecutionSpace const& exec, KeyTable const& facets, Row const* piece_of_vertex,
                       Assembly<Dim> const& assembly) {
  for_each(
      exec, "isoblock::components::count_open", facets.size, KOKKOS_LAMBDA(std::int64_t n) {
        KeyTable::Entry const facet = facets.entries[n];
        if (facet.value == 0) return;
        Row const row = assembly.placements[piece_of_vertex[lesser_end(facet.key)]].row;
        Kokkos::atomic_add(&assembly.topologies[row].open_facets,
                           static_cast<std::uint64_t>(Kokkos::abs(facet.value)));
      });
}

}  // namespace isoblock::detail::analysis
