#pragma once

#include <isoblock/detail/passes/host/tile_cells.hpp>
#include <isoblock/detail/passes/host/vertex_batch.hpp>
#include <isoblock/detail/passes/tile_measures.hpp>

namespace isoblock::detail::host {

/// A tile's simplices, a batch of cells at a time, with their vertices in storage axes and before any map.
template <int Dim>
class TileSurface {
 public:
  static constexpr int most_cells = VertexBatch<Dim>::most;
  /// In 3D a spare number makes a vertex one vector.
  using Vertex = Kokkos::Array<double, Dim == 3 ? 4 : Dim>;

  TileCells<Dim> cells;
  CellBatch<Dim, most_cells> batch;
  int first_cell;  ///< The batch's.
  TileCoordinates<Dim> coordinates;

  ISOBLOCK_LOOP void list(TileMasks<Dim> const& masks) {
    edges_.list(masks);
    cells.list(masks);
    is_crowded_ = edges_.count > capacity;
    for (int n = 0, end = is_crowded_ ? 0 : edges_.count; n < end; ++n)
      slots_[edges_.places[n]] = static_cast<std::uint16_t>(n);
    first_cell = batch.cell_count = 0;
  }

  /// Goes on to the next batch, if there is one. The first works out all the tile's vertices, if they fit.
  template <class Sampled>
  KOKKOS_FORCEINLINE_FUNCTION bool advance(SampledTile<Sampled> const& tile, double level,
                                           CellCases<Dim> const& cases) {
    first_cell += batch.cell_count;
    if (first_cell == cells.count) return false;
    bool const lacks_vertices = first_cell == 0 || is_crowded_;
    vertices_.is_located = false;
    if (is_crowded_ || !lacks_vertices) list_simplices(cases);
    if (is_crowded_) list_edges_of_batch();
    for (int first = 0; lacks_vertices && first < edges_.count; first += vertices_.most) {
      vertices_.take(&edges_.places[first], edges_.count - first);
      vertices_.locate(tile, tile.sampled.reader);
      if (first == 0 && !is_crowded_) list_simplices(cases);
      vertices_.weigh(tile, level);
      if constexpr (Dim == 1) {
        for (int n = 0; n < vertices_.count; ++n)
          points_[first + n] = vertices_.edge(tile, n).place(vertices_.weights[n]);
      } else {
        vertices_.store_places(coordinates, generate<Dim>([](int s) { return s; }), &points_[first]);
      }
    }
    return true;
  }

  /// One corner of one of the batch's simplices.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Vertex const& vertex(std::size_t simplex, int corner) const {
    return points_[slots_[batch.corners[Dim * simplex + corner]]];
  }

 private:
  /// All the edges of as many cells as are summed in one go.
  static constexpr int capacity = Dim == 3 ? 12 * SumOrder<3>::batch : PlacedEdge<Dim>::places;
  static_assert(most_cells % SumOrder<Dim>::batch == 0);

  /// The samples of the vertices that were last located arrive meanwhile.
  ISOBLOCK_LOOP void list_simplices(CellCases<Dim> const& cases) {
    int const located = vertices_.located();
    int const most = is_crowded_ ? int{SumOrder<Dim>::batch} : int{most_cells};
    batch.list(cells, first_cell, least(cells.count - first_cell, most), cases, [&](int n) {
      if (n < located) vertices_.prefetch(n);
    });
  }

  ISOBLOCK_LOOP void list_edges_of_batch() {
    constexpr std::uint16_t unlisted = 0xFFFF;
    int const corners = Dim * batch.simplices();
    for (int n = 0; n < corners; ++n) slots_[batch.corners[n]] = unlisted;
    int count = 0;
    for (int n = 0; n < corners; ++n) {
      std::uint16_t const place = edges_.places[count] = batch.corners[n];
      bool const is_new = slots_[place] == unlisted;
      slots_[place] = least(slots_[place], static_cast<std::uint16_t>(count));
      count += is_new ? 1 : 0;
    }
    edges_.count = count;
  }

  TileEdges<Dim> edges_;
  bool is_crowded_;  ///< Then each batch works out its own vertices.
  VertexBatch<Dim> vertices_;
  Kokkos::Array<std::uint16_t, PlacedEdge<Dim>::places> slots_;  ///< In `points_`, by an edge's place.
  alignas(64) Kokkos::Array<Vertex, capacity> points_;
};

}  // namespace isoblock::detail::host
