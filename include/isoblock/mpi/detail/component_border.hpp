#pragma once

#include <isoblock/components/detail/compact.hpp>
#include <isoblock/components/detail/labeller.hpp>

#include <algorithm>
#include <tuple>
#include <vector>

// The rim of one rank's mesh, in terms that mean the same on every rank.
namespace isoblock::detail::analysis {

template <int Dim>
struct BorderVertex {
  std::uint64_t id;  ///< Folded.
  int level;
  Row piece;
  Shift<Dim> image;

  [[nodiscard]] auto key() const { return std::make_tuple(id, level); }
};

/// An open edge, or in 2D a loose end. Another rank's may cancel it.
struct BorderFacet {
  std::uint64_t id;  ///< The lesser of its ends' folded ids.
  std::uint64_t other_id;
  int level;
  Row piece;
  std::int64_t net;

  [[nodiscard]] auto key() const { return std::make_tuple(id, other_id, level); }
};

template <int Dim>
struct Border {
  std::vector<BorderVertex<Dim>> vertices;
  std::vector<BorderFacet> facets;
  std::vector<Row> pieces;  ///< Those that have a rim, in order.

  /// Gives the pieces the numbers from `first` on.
  void renumber(Row first) {
    auto const number = [&](Row piece) {
      return first + static_cast<Row>(std::lower_bound(pieces.begin(), pieces.end(), piece) - pieces.begin());
    };
    for (auto& vertex : vertices) vertex.piece = number(vertex.piece);
    for (auto& facet : facets) facet.piece = number(facet.piece);
  }
};

template <class ExecutionSpace>
struct BorderMemory {
  Scratch<ExecutionSpace> vertices, offsets, facets;
};

template <class ExecutionSpace, class Rows, int Dim>
Border<Dim> download_border(Labeller<Dim, ExecutionSpace>& labeller, Rows const& mesh,
                            Seams<Dim> const& seams, BorderMemory<ExecutionSpace>& memory) {
  ExecutionSpace const& exec = labeller.exec;
  Pieces const pieces = labeller.pieces;
  Sections const levels = labeller.levels;
  Border<Dim> border;
  if (pieces.counts.rim_vertices == 0) return border;

  auto* const vertices = memory.vertices.template take<BorderVertex<Dim>>(exec, pieces.counts.rim_vertices);
  for_each(
      exec, "isoblock::mpi::border_vertices", pieces.counts.rim_vertices, KOKKOS_LAMBDA(std::int64_t n) {
        Row const vertex = pieces.rim[n];
        vertices[n] = BorderVertex<Dim>{seams.key(mesh.id(vertex), 0, 1), static_cast<int>(levels.of(vertex)),
                                        pieces.of_vertex[vertex], seams.image(mesh.id(vertex))};
      });
  KeyTable const table = net_facets(exec, mesh, pieces, nullptr, labeller.key_table);
  Selection const open = select_rows(
      exec, table.size, KOKKOS_LAMBDA(std::int64_t n) { return table.entries[n].value != 0; },
      memory.offsets);
  auto* const facets = memory.facets.template take<BorderFacet>(exec, open.kept);
  for_each(
      exec, "isoblock::mpi::border_facets", table.size, KOKKOS_LAMBDA(std::int64_t n) {
        if (!open.keeps(n)) return;
        KeyTable::Entry const entry = table.entries[n];
        Row const vertex = lesser_end(entry.key);
        std::uint64_t const a = seams.key(mesh.id(vertex), 0, 1);
        std::uint64_t const b = seams.key(mesh.id(greater_end(entry.key)), 0, 1);
        // In a domain one cell long, an edge can join a vertex to its own image, and then it has no
        // direction.
        Row const net = a > b ? -entry.value : (Dim == 2 || a < b ? entry.value : 0);
        facets[open.offsets[n]] =
            BorderFacet{Kokkos::min(a, b), Kokkos::max(a, b), static_cast<int>(levels.of(vertex)),
                        pieces.of_vertex[vertex], net};
      });
  border.vertices = download(exec, vertices, pieces.counts.rim_vertices);
  border.facets = download(exec, facets, open.kept);

  std::vector<bool> has_rim(static_cast<std::size_t>(pieces.counts.pieces));
  for (auto const& vertex : border.vertices) has_rim[vertex.piece] = true;
  for (Row piece = 0; piece < pieces.counts.pieces; ++piece) {
    if (has_rim[piece]) border.pieces.push_back(piece);
  }
  return border;
}

}  // namespace isoblock::detail::analysis
