#pragma once

#include <isoblock/detail/passes/count.hpp>
#include <isoblock/detail/passes/tile_items.hpp>

namespace isoblock::detail {

/// The output row of each vertex that a tile's cells touch, whichever tile owns it.
template <int Dim, class Row>
class VertexNumbers {
 public:
  using S = Shape<Dim>;
  using Edges = typename TileBits<Dim>::Edges;

  /// Loads `bits` too. The group must synchronise before it adds a row.
  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void load(Group const& group, Round<Dim> const& round, Job<Dim> const& job,
                                        TileBits<Dim>& bits) {
    int const level_index = job.level_index;
    auto const owner = [&](int axes) -> Owner {
      if (axes >= S::corners || job.upper[axes] == no_tile) return {};
      TileState const& state = round.states[round.slot(level_index, job.upper[axes])];
      return {static_cast<Row>(state.first.vertices), state.has_unused_edges};
    };
    Owner const first_owner = owner(group.rank);  // It arrives while the rows are copied.
    bits.load(
        group, round, job,
        [&](WordPlace<Dim> place) { return load_row(round.anchors, round, job, level_index, place); },
        [&](int row, Kokkos::Array<Word, 2> const& halves) { anchors_[row] = halves[0] | halves[1] << 16; });
    for (int axes = group.rank; axes < S::corners; axes += Group::size)
      tiles_[axes] = axes == group.rank ? first_owner : owner(axes);
  }

  /// Numbers a row's vertices, and gives the edges of its lower half that have one. Edges that leave the rows
  /// are unknown, and not needed.
  KOKKOS_FORCEINLINE_FUNCTION Edges add_row(Round<Dim> const& round, Job<Dim> const& job,
                                            TileBits<Dim> const& bits, bool complete, int row,
                                            WordPlace<Dim> place) {
    Edges lower{};
    Edges upper{};
    Word on_upper_face = 0;
    for (int axis = 0; axis < Dim; ++axis) {
      if ((place.axes >> axis & 1) != 0) continue;
      WordPair const crossed = bits.crossed(row, axis, complete);
      lower[axis] = static_cast<Word>(crossed);
      upper[axis] = static_cast<Word>(crossed >> word_bits);
      on_upper_face |= axis == S::bit_axis ? 0 : upper[axis] & 1;
    }
    if (on_upper_face != 0) add_word<1>(round, job, row, place.next(), upper);
    return any_bits(lower) != 0 ? add_word<0>(round, job, row, place, lower) : lower;
  }

  /// The edge at `place` must have a vertex.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Row at(Word place) const { return rows_.at(place); }

  /// For each axis, whether the edge from a sample has a vertex. Its word must have one.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Word edges_from(int row, int bit) const {
    Word edges = 0;
    for (int axis = 0; axis < Dim; ++axis) edges |= (rows_.lower(row, axis) >> bit & 1) << axis;
    return edges;
  }

 private:
  struct Owner {
    Row first_vertex;
    bool has_unused_edges;
  };

  template <int Half>
  KOKKOS_FORCEINLINE_FUNCTION Edges add_word(Round<Dim> const& round, Job<Dim> const& job, int row,
                                             WordPlace<Dim> place, Edges edges) {
    Owner const owner = tiles_[place.axes];
    Word const anchor = Half == 1 ? anchors_[row] >> 16 : anchors_[row] & low_bits(16);
    if (owner.has_unused_edges)
      edges = UsedEdges<Dim>::among(edges, round, job.upper[place.axes], place.word);
    for (int axis = 0; axis < Dim; ++axis) {
      if (Half == 1 && axis == S::bit_axis) continue;
      Row const first = owner.first_vertex + Anchor::first_vertex<Dim>(anchor, edges, axis);
      if constexpr (Half == 1) {
        rows_.set_upper(row, axis, first);
      } else {
        rows_.set_lower(row, axis, edges[axis], first);
      }
    }
    return edges;
  }

  EdgeNumbers<Dim, Row> rows_;
  /// Of both halves of each row. That of a word without a vertex may be anything.
  Kokkos::Array<Word, S::rows> anchors_;
  Kokkos::Array<Owner, S::corners> tiles_;
};

}  // namespace isoblock::detail
