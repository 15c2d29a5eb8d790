#pragma once

#include <isoblock/detail/field/leaf_pair.hpp>
#include <isoblock/detail/passes/count_seams.hpp>
#include <isoblock/detail/passes/tile_mesh.hpp>
#include <isoblock/detail/passes/tile_vertices.hpp>

namespace isoblock::detail {

/// Writes the simplices of seam cells. Only a round that holds a tile knows its vertices' rows, so in slabs
/// every round fills in its own share of the indices.
template <int Dim, class Int>
struct EmitSeamCells : SeamKernel<Dim> {
  using Shared = SeamSimplices<Dim>;
  static constexpr std::int64_t unknown = -1;

  Round<Dim> round;
  SimplexTargets<Dim, Int> targets;
  bool mirrored;

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, Shared& simplices, int item) const {
    SeamScratch<Dim> const seams = this->scratch_for(item);
    TileState const state = seams.states[this->chunk_of(item)];
    if (state.simplices == 0 || state.first.simplices + state.simplices > targets.capacity) return;
    TileVertices<Dim> const tiles{round, item / this->chunks};
    simplices.for_each_vertex(group, seams, this->chunk_of(item),
                              [&](SeamCellLeaves<Dim> const& cell, int simplex, int v, int edge) {
                                std::int64_t const row = state.first.simplices + simplex;
                                std::int64_t const vertex = vertex_row(seams, tiles, cell, edge);
                                if (vertex != unknown)
                                  targets.rows[row][mirrored ? Dim - 1 - v : v] = static_cast<Int>(vertex);
                                if (v == 0 && targets.cell_ids != nullptr)
                                  targets.cell_ids[row] =
                                      seams.locator->lattice.sample_id(cell.lower(), cell.sheet());
                              });
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION static std::int64_t vertex_row(SeamScratch<Dim> const& seams,
                                                                           TileVertices<Dim> const& tiles,
                                                                           SeamCellLeaves<Dim> const& cell,
                                                                           int edge) {
    SkinEdge const place = cell.in_skin(edge);
    SkinWord<Dim> const& skin = seams.skins[place.word];
    if ((skin.vertices[place.axis] >> place.bit & 1) == 0) {
      int const corner = cell.lower_end(edge);
      TileSpot<Dim> const spot = seams.locator->spot(cell.sheet_of(corner), cell.index_of(corner));
      if (!tiles.is_in_round(spot.tile)) return unknown;
      return tiles.row(spot, seams.locator->order.storage_axis(place.axis));
    }
    int before = skin.before + count_bits(skin.vertices[place.axis] & low_bits(place.bit));
    for (int a = 0; a < Dim - 1; ++a) before += a < place.axis ? count_bits(skin.vertices[a]) : 0;
    return seams.skin_state(place.word / seams.skin_chunk_words).first.vertices + before;
  }
};

/// Writes the vertices that the skins hold, and their attributes, with a thread for each.
template <class SomeEmission, int Dim = SomeEmission::Dim>
struct EmitSeamVertices : SeamKernel<Dim> {
  /// A field that is computed needs more registers.
  static constexpr int groups_per_core =
      SeamKernel<Dim>::groups_per_core / (SomeEmission::sampled_type::reader_type::is_computed ? 2 : 1);
  using Shared = SkinVertices<Dim>;
  using Pair = LeafPair<typename SomeEmission::sampled_type>;

  SomeEmission emission;

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, Shared& vertices, int item) const {
    SeamScratch<Dim> const seams = this->scratch_for(item);
    SeamLocator<Dim> const& locator = *seams.locator;
    TileState const state = seams.skin_state(this->chunk_of(item));
    if (!emission.has_rows_for(state)) return;
    int const first_word = this->chunk_of(item) * seams.skin_chunk_words;
    int const total = vertices.list(group, seams, first_word);
    for (int n = group.rank; n < total; n += Group::size) {
      auto const place = vertices.nth(n);
      int const word = first_word + place.word / Dim;
      int const axis = place.word % Dim;
      Skin const skin = locator.skins.with(word);
      int const sheet = locator.boxes[skin.box].sheet;
      std::int64_t const number = std::int64_t{word - skin.first_word} * word_bits + place.bit;
      Index<Dim> const leaf = locator.index_of(skin, locator.face_of(skin.box, skin.face).place(number));
      bool const is_upper = skin.face == 2 * axis;
      Site<Dim> const lower = locator.site_over(sheet, stepped(leaf, axis, is_upper ? -1 : 0));
      Pair const pair(emission.sampled, locator, lower,
                      Dim == 1 ? locator.site_across(lower, 0, 1)
                               : locator.site_over(sheet, stepped(leaf, axis, is_upper ? 0 : 1)),
                      axis);
      bool const is_inside = (seams.skins[word].inside >> place.bit & 1) != 0;
      double const level = pick(emission.levels, item / this->chunks);
      emission.store(
          pair, [&] { return emission.sampled.geometry.lattice.edge_id(pair.edge()); },
          crossing_weight(pair.samples(), level), is_inside != is_upper, level,
          static_cast<std::size_t>(state.first.vertices + n));
    }
  }
};

template <class ExecutionSpace, class SomeEmission, int Dim>
void emit_seams(Queue<ExecutionSpace> const& queue, SomeEmission const& emission, Round<Dim> const& round,
                SeamScratch<Dim> const& seams) {
  EmitSeamCells<Dim, typename SomeEmission::index_type> const cells{
      {seams, seams.cell_chunks(), round.level_count}, round, emission.simplices, emission.mirrored};
  launch("isoblock::emit_seam_cells", queue.exec, cells, cells.items(), 0);
  if (!round.has_seams) return;
  EmitSeamVertices<SomeEmission> const vertices{{seams, seams.skin_chunks(), round.level_count}, emission};
  launch("isoblock::emit_seam_vertices", queue.exec, vertices, vertices.items(), 0);
}

}  // namespace isoblock::detail
