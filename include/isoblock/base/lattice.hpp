#pragma once

#include <isoblock/base/types.hpp>

namespace isoblock {

/// The grid edge from sample `lower` to the next sample along `axis`.
template <int Dim>
struct Edge {
  Index<Dim> lower{};
  int axis = 0;
  int sheet = 0;  ///< The refinement level in `Blocks`, the problem in a `Batch`, else 0.
};

/// The numbering of a domain's samples, cells and edges. It is the same for every window, block split,
/// memory layout and rank. Samples count x fastest, sheet after sheet; a cell has the id of its lowest
/// sample; an edge has `Dim * (id of its lower sample) + axis`.
template <int Dim>
struct Lattice {
  Index<Dim> cells{};                   ///< Cells of the whole domain on sheet 0.
  Kokkos::Array<int, Dim> below{};      ///< Samples before index 0, which carry the surface to a wall.
  Kokkos::Array<int, Dim> above{};      ///< Samples from index `cells` on.
  Kokkos::Array<bool, Dim> periodic{};  ///< Whether sample `cells` is sample 0 again.
  int ratio = 1;                        ///< Each sheet has this many times the cells of the one before.

  /// How many times finer than sheet 0 a sheet is.
  /// @param sheet As in `Edge`.
  [[nodiscard]] KOKKOS_FUNCTION std::int64_t refinement(int sheet) const {
    if (ratio == 2) return std::int64_t{1} << sheet;
    // By squaring, since a compiler would unroll a plain loop wherever this is inlined.
    std::uint64_t factor = 1;
    for (auto power = static_cast<std::uint64_t>(ratio); ratio > 1 && sheet > 0; sheet /= 2, power *= power)
      factor *= sheet % 2 != 0 ? power : 1;
    return static_cast<std::int64_t>(factor);
  }

  /// The samples along an axis, those `below` and `above` included.
  /// @param axis,sheet As in `Edge`.
  [[nodiscard]] KOKKOS_FUNCTION std::int64_t extent(int axis, int sheet) const {
    return below[axis] + cells[axis] * refinement(sheet) + above[axis];
  }

  /// @param sheet The one whose samples are counted.
  [[nodiscard]] KOKKOS_FUNCTION std::int64_t sample_count(int sheet) const {
    std::int64_t count = 1;
    for (int a = 0; a < Dim; ++a) count *= extent(a, sheet);
    return count;
  }

  /// @param sample,sheet The sample's index, and the sheet that it counts on.
  [[nodiscard]] KOKKOS_FUNCTION std::int64_t sample_id(Index<Dim> const& sample, int sheet = 0) const {
    std::int64_t id = 0;
    for (int a = Dim - 1; a >= 0; --a) id = id * extent(a, sheet) + sample[a] + below[a];
    if (ratio == 1) return id + sheet * sample_count(0);
    for (int coarser = 0; coarser < sheet; ++coarser) id += sample_count(coarser);
    return id;
  }

  /// @param edge An edge of the domain.
  [[nodiscard]] KOKKOS_FUNCTION std::int64_t edge_id(Edge<Dim> const& edge) const {
    return Dim * sample_id(edge.lower, edge.sheet) + edge.axis;
  }

  /// The inverse of `edge_id`.
  /// @param id An edge's id, as in `Mesh::edge_ids`.
  [[nodiscard]] KOKKOS_FUNCTION Edge<Dim> edge(std::int64_t id) const {
    Edge<Dim> found;
    found.axis = static_cast<int>(id % Dim);
    id /= Dim;
    if (ratio == 1) {
      found.sheet = static_cast<int>(id / sample_count(0));
      id %= sample_count(0);
    }
    while (id >= sample_count(found.sheet)) id -= sample_count(found.sheet++);
    for (int a = 0; a < Dim; ++a) {
      found.lower[a] = id % extent(a, found.sheet) - below[a];
      id /= extent(a, found.sheet);
    }
    return found;
  }

  /// Whether an edge is the image, at the upper end of a periodic axis, of an edge at the lower end.
  /// @param edge An edge of the domain.
  /// @param axis The axis to ask about, which need not be the edge's own.
  [[nodiscard]] KOKKOS_FUNCTION bool is_image(Edge<Dim> const& edge, int axis) const {
    return periodic[axis] && edge.lower[axis] == cells[axis] * refinement(edge.sheet);
  }

  /// One id for an edge and its periodic images.
  /// @param id The id of any of them.
  [[nodiscard]] KOKKOS_FUNCTION std::int64_t fold(std::int64_t id) const {
    Edge<Dim> folded = edge(id);
    for (int a = 0; a < Dim; ++a) {
      if (is_image(folded, a)) folded.lower[a] = 0;
    }
    return edge_id(folded);
  }
};

}  // namespace isoblock
