#pragma once

#include <isoblock/detail/passes/anchor.hpp>
#include <isoblock/detail/passes/host/tile_cells.hpp>
#include <isoblock/detail/passes/host/vertex_batch.hpp>

namespace isoblock::detail::host {

/// An id that is linear in a sample's place in a tile.
template <int Dim>
struct LinearIds {
  std::int64_t first;
  Index<Dim> steps;

  template <class IdOf>
  KOKKOS_FORCEINLINE_FUNCTION static LinearIds of(IdOf const& id_of) {
    LinearIds ids{id_of(Local<Dim>{}), {}};
    for (int s = 0; s < Dim; ++s) ids.steps[s] = id_of(stepped(Local<Dim>{}, s, 1)) - ids.first;
    return ids;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t at(Local<Dim> const& sample) const {
    std::int64_t id = first;
    for (int s = 0; s < Dim; ++s) id += sample[s] * steps[s];
    return id;
  }
};

/// All of a tile's mesh that follows from its bits: its edges, their rows in the output, and the simplices.
template <int Dim, class Int>
class TileSimplices {
 public:
  using S = Shape<Dim>;
  static constexpr int batch = VertexBatch<Dim>::most;

  TileMasks<Dim> masks;
  TileEdges<Dim> edges;
  TileCells<Dim> cells;

  ISOBLOCK_LOOP void list(Round<Dim> const& round, int item) {
    Job<Dim> const& job = round.jobs[item];
    TileState const& state = round.states[round.slot(job.level_index, job.tile.id)];
    masks.load(round, job);
    prefetch_words(round.anchors, round, job);
    if (state.has_unused_edges) masks.drop_unused_edges(round, job.tile.id);
    edges.list(masks);
    if (item + 1 < round.report->jobs) prefetch_words(round.inside, round, round.jobs[item + 1]);
    cells.list(masks);
    auto const first = static_cast<Row>(state.first.vertices);
    for (int n = 0, own = edges.own; n < own; ++n) rows_[edges.places[n]] = first + n;
    if constexpr (Dim > 1) {
      number_outer_rows(round, job);
      number_upper_face(round, job);
    }
  }

  /// Writes the simplices of a batch of cells from `first` on, and gives their number. Meanwhile it asks the
  /// cache for the samples of `vertices`, and for where those and the simplices go: there are about as many
  /// vertices as cells.
  ISOBLOCK_LOOP int store(int first, CellCases<Dim> const& cases, Kokkos::Array<Int, Dim>* output,
                          VertexBatch<Dim> const& vertices, void const* positions, Address position_bytes) {
    int const located = vertices.located();
    auto const simplices_at = reinterpret_cast<Address>(output);
    auto const positions_at = reinterpret_cast<Address>(positions);
    batch_.list(cells, first, least(cells.count - first, int{batch}), cases, [&](int n) {
      if (n < located) vertices.prefetch(n);
      prefetch_at(simplices_at + Address{sizeof *output} * (Dim == 3 ? 2 : 1) * n);
      prefetch_at(positions_at + position_bytes * n);
    });
    int const count = batch_.simplices();
    for (int n = 0; n < count; ++n) {
      for (int v = 0; v < Dim; ++v) output[n][v] = static_cast<Int>(rows_[batch_.corners[Dim * n + v]]);
    }
    return count;
  }

  /// Writes the cell's id for each of the simplices that were just stored.
  ISOBLOCK_LOOP void store_cell_ids(int first, LinearIds<Dim> const ids, std::int64_t* output) const {
    int const count = batch_.simplices();
    for (int n = 0; n < batch_.cell_count; ++n) {
      std::int64_t const id = ids.at(cells.cell(first + n));
      for (int k = 0; k < S::most_simplices; ++k) output[least(batch_.firsts[n] + k, count - 1)] = id;
    }
  }

 private:
  using Row = std::conditional_t<sizeof(Int) <= 4, std::uint32_t, std::uint64_t>;

  using Edges = Kokkos::Array<Word, Dim>;

  /// A word of a tile above, with its edges along the bit axis and one other.
  struct OuterWord {
    Edges used;
    Row first_in_tile;
    Word anchor;

    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Row first(int axis) const {
      return first_in_tile + Anchor::first_vertex<Dim>(anchor, used, axis);
    }
  };

  KOKKOS_FORCEINLINE_FUNCTION static OuterWord outer_word(Round<Dim> const& round, Job<Dim> const& job,
                                                          int row, int half, Word along_bits, Word across) {
    int const x = row % S::plane_rows;
    int const plane = row / S::plane_rows;
    int const id = job.upper[x / 32 + 2 * half + 4 * (plane / S::slices)];
    int const word = x % 32 + 32 * (plane % S::slices);
    if (id == no_tile) return {};
    TileState const& owner = round.states[round.slot(job.level_index, id)];
    Edges used = generate<Dim>([&](int axis) { return axis == S::bit_axis ? along_bits : across; });
    if (owner.has_unused_edges && (along_bits | across) != 0)
      used = UsedEdges<Dim>::among(used, round, id, word);
    return {used, static_cast<Row>(owner.first.vertices),
            round.anchors[round.word_slot(job.level_index, id, word)]};
  }

  /// An edge that no cell uses gets some row, which is never looked at.
  ISOBLOCK_LOOP void number_outer_rows(Round<Dim> const& round, Job<Dim> const& job) {
    // For each run, its first row less its first place in the list.
    Kokkos::Array<Row, 2 * TileEdges<Dim>::outer_rows>
        shifts;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    Kokkos::Array<Word, 2 * TileEdges<Dim>::outer_rows>
        unused;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    Word any_unused = 0;
    for (int n = 0, listed = edges.own; n < edges.outer_rows; ++n) {
      OuterWord const word =
          outer_word(round, job, edges.outer_row(n), 0, edges.outer_runs[2 * n], edges.outer_runs[2 * n + 1]);
      auto const note = [&](int run, int axis) {
        shifts[run] = word.first(axis) - listed;
        listed += count_bits(edges.outer_runs[run]);
        any_unused |= unused[run] = edges.outer_runs[run] & ~pick(word.used, axis);
      };
      note(2 * n, S::bit_axis);
      note(2 * n + 1, edges.across(n));
    }
    for (int n = edges.own, end = edges.in_rows; n < end; ++n) {
      int const run = edges.run_of[n - edges.own];
      Row row = shifts[run] + n;
      if (any_unused != 0)
        row -= count_bits(unused[run] & low_bits(PlacedEdge<Dim>::at(edges.places[n]).bit));
      rows_[edges.places[n]] = row;
    }
  }

  /// Each of these edges is the first of its run.
  ISOBLOCK_LOOP void number_upper_face(Round<Dim> const& round, Job<Dim> const& job) {
    for (int n = edges.in_rows; n < edges.count; ++n) {
      auto const edge = PlacedEdge<Dim>::at(edges.places[n]);
      auto const crossed = [&](int axis) {
        return static_cast<Word>(masks.crossed(edge.row, axis) >> word_bits);
      };
      rows_[edges.places[n]] =
          outer_word(round, job, edge.row, 1, crossed(S::bit_axis), crossed(edge.axis)).first(edge.axis);
    }
  }

  CellBatch<Dim, batch> batch_;
  Kokkos::Array<Row, PlacedEdge<Dim>::places> rows_;  ///< By an edge's place.
};

}  // namespace isoblock::detail::host
