#pragma once

#include <isoblock/detail/passes/anchor.hpp>
#include <isoblock/detail/passes/tile_bits.hpp>
#include <isoblock/detail/passes/tile_items.hpp>
#include <isoblock/detail/passes/used_edges.hpp>

namespace isoblock::detail {

/// The output row of each vertex that a tile's cells touch, whichever tile owns it.
template <int Dim, class Row>
class VertexNumbers {
 public:
  using S = Shape<Dim>;
  using Edges = typename TileBits<Dim>::Edges;

  /// Of both halves of each row. That of a word without a vertex may be anything.
  using Anchors = Kokkos::Array<Word, S::rows>;

  /// Loads `bits` and `anchors` too. The group must synchronise before it adds the rows.
  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void load(Group const& group, Round<Dim> const& round, Job<Dim> const& job,
                                        TileBits<Dim>& bits, Anchors& anchors) {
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
        [&](int row, Kokkos::Array<Word, 2> const& halves) { anchors[row] = halves[0] | halves[1] << 16; });
    for (int axes = group.rank; axes < 8; axes += Group::size) {
      Owner const found = axes == group.rank ? first_owner : owner(axes);
      if (axes < S::corners) first_vertices_[axes] = found.first_vertex;
      have_unused_edges_[axes] = found.has_unused_edges ? 1 : 0;
    }
  }

  /// Numbers the vertices of all rows. The group must synchronise before it asks for a row of another thread.
  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void add_rows(Group const& group, Round<Dim> const& round, Job<Dim> const& job,
                                            TileBits<Dim> const& bits, Anchors const& anchors,
                                            bool complete) {
    using Place = RowPlace<Dim>;
    if (Kokkos::bit_cast<std::uint64_t>(have_unused_edges_) == 0) {
      auto const all_used = [](Edges const& edges, WordPlace<Dim> /*place*/) { return edges; };
      ISOBLOCK_UNROLL
      for (int first = 0; first < S::words; first += Group::size)
        add_row(bits, anchors, complete, Place::own(first + group.rank), all_used);
      ISOBLOCK_ROLLED
      for (int n = FromTheEnd<Group>(group).rank; n < Place::outer_rows; n += Group::size)
        add_row(bits, anchors, complete, Place::outer(n), all_used);
      return;
    }
    ISOBLOCK_ROLLED
    for (int n = group.rank; n < S::rows; n += Group::size) {
      add_row(bits, anchors, complete, n < S::words ? Place::own(n) : Place::outer(n - S::words),
              [&](Edges const& edges, WordPlace<Dim> place) {
                return have_unused_edges_[place.axes] != 0 && any_bits(edges) != 0
                           ? UsedEdges<Dim>::among(edges, round, job.upper[place.axes], place.word)
                           : edges;
              });
    }
  }

  /// The edge at `place` must have a vertex.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Row at(Word place) const { return rows_.at(place); }

  /// The edges along `axis` from a row's lower half that have a vertex, and the output's row after theirs.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION auto run(int row, int axis) const {
    return rows_.lower(row, axis);
  }

 private:
  struct Owner {
    Row first_vertex;
    bool has_unused_edges;
  };

  /// `used(edges, place)` gives those of a word's crossed edges that have a vertex. Edges that leave the rows
  /// get any numbers, and are never asked for.
  template <class Used>
  KOKKOS_FORCEINLINE_FUNCTION void add_row(TileBits<Dim> const& bits, Anchors const& all_anchors,
                                           bool complete, RowPlace<Dim> some, Used const& used) {
    Edges lower{};
    Edges upper{};
    for (int axis = 0; axis < Dim; ++axis) {
      if ((some.place.axes >> axis & 1) != 0) continue;
      WordPair const crossed = bits.crossed(some.row, axis, complete);
      lower[axis] = static_cast<Word>(crossed);
      upper[axis] = static_cast<Word>(crossed >> word_bits);
    }
    Word const anchors = all_anchors[some.row];
    WordPlace<Dim> const next = some.place.next();
    lower = used(lower, some.place);
    if (Dim > 1) upper = used(upper, next);
    for (int axis = 0; axis < Dim; ++axis) {
      rows_.set_lower(
          some.row, axis, lower[axis],
          first_vertices_[some.place.axes] + Anchor::first_vertex<Dim>(anchors & low_bits(16), lower, axis));
      if (axis == S::bit_axis) continue;
      rows_.set_upper(some.row, axis,
                      first_vertices_[next.axes] + Anchor::first_vertex<Dim>(anchors >> 16, upper, axis));
    }
  }

  EdgeNumbers<Dim, Row> rows_;
  /// Of the job's `upper` tiles.
  Kokkos::Array<Row, S::corners> first_vertices_;
  alignas(8) Kokkos::Array<std::uint8_t, 8> have_unused_edges_;
};

}  // namespace isoblock::detail
