#pragma once

#include <isoblock/detail/case_table.hpp>
#include <isoblock/detail/count.hpp>
#include <isoblock/detail/site.hpp>
#include <isoblock/detail/spread.hpp>
#include <isoblock/lattice.hpp>

namespace isoblock::detail {

/// What turns a tile's cell into a cell id.
template <int Dim>
struct CellNumbering {
  Lattice<Dim> lattice;
  Index<Dim> start;
  Order<Dim> order;
};

/// Writes each tile's simplices, one thread for each. It needs only the bits, so every field shares it.
template <int Dim, class Int>
struct EmitSimplices {
  using S = Shape<Dim>;
  using Edges = typename TileBits<Dim>::Edges;
  using Row = Kokkos::Array<Int, Dim>;
  using Number = std::conditional_t<sizeof(Int) <= 4, std::uint32_t, std::uint64_t>;
  static constexpr int threads = tile_threads<Dim>;
  static constexpr int groups_per_core = Dim == 3 ? sizes::simplex_resident / threads : 32;

  /// The vertices on one word's edges along one axis.
  struct alignas(8) VertexRun {
    Word edges;
    Number first;
  };

  struct Shared {
    TileBits<Dim> bits;
    Kokkos::Array<VertexRun, 2 * Dim * S::rows> runs;  ///< By axis, row and half.
    Kokkos::Array<Number, S::corners> first_vertices;
    Kokkos::Array<bool, S::corners> has_unused_edges;
    Spread<Dim, Dim == 3 ? 2560 : 512> spread;
  };

  Round<Dim> round;
  CaseEntry const* cases;
  Row* simplices;
  std::int64_t capacity;
  std::int64_t* cell_ids;
  CellNumbering<Dim> numbering;

  [[nodiscard]] KOKKOS_FUNCTION int items() const { return round.report->jobs; }

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, Shared& shared, int item) const {
    Job<Dim> const& job = round.jobs[item];
    int const id = job.tile.id;
    bool const complete = job.complete;
    if (id >= round.end) return;
    TileState const state = round.states[round.slot(job.level, id)];
    load_neighbours(group, shared, job);
    shared.bits.load(group, round, job);
    if (state.simplices == 0 || state.first.simplices + state.simplices > capacity) return;
    group.sync();
    for_each_row<Dim>(
        group, [&](int row, WordPlace<Dim> place) { number_vertices(shared, job, complete, row, place); });

    Row* const rows = simplices + state.first.simplices;
    auto const masks_of = [&](int word) {
      return shared.bits.simplices(word, shared.bits.cells(round, id, word, complete));
    };
    shared.spread.run(group, masks_of, [&](TileItem simplex, int number, int end) {
      group.store_row(rows, number, end, vertices_of(shared, simplex));
      if (cell_ids != nullptr && number < end)
        cell_ids[state.first.simplices + number] = cell_id(job.tile, simplex);
    });
  }

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void load_neighbours(Group const& group, Shared& shared,
                                                   Job<Dim> const& job) const {
    for (int axes = group.rank; axes < S::corners; axes += Group::size) {
      if (job.upper[axes] == no_tile) continue;
      TileState const& state = round.states[round.slot(job.level, job.upper[axes])];
      shared.first_vertices[axes] = static_cast<Number>(state.first.vertices);
      shared.has_unused_edges[axes] = state.has_unused_edges;
    }
  }

  /// Fills the runs of a row that have vertices. Edges that leave the rows are unknown, and not needed.
  KOKKOS_FORCEINLINE_FUNCTION void number_vertices(Shared& shared, Job<Dim> const& job, bool complete,
                                                   int row, WordPlace<Dim> place) const {
    Edges lower{};
    Edges upper{};
    Word on_upper_face = 0;
    for (int axis = 0; axis < Dim; ++axis) {
      if ((place.axes >> axis & 1) != 0) continue;
      WordPair const crossed = shared.bits.crossed(row, axis, complete);
      lower[axis] = static_cast<Word>(crossed);
      upper[axis] = static_cast<Word>(crossed >> word_bits);
      on_upper_face |= axis == S::bit_axis ? 0 : upper[axis] & 1;
    }
    if (any_bits(lower) != 0) fill_runs(shared, job, 2 * row, place, lower);
    if (on_upper_face != 0) fill_runs(shared, job, 2 * row + 1, place.next(), upper);
  }

  KOKKOS_FORCEINLINE_FUNCTION void fill_runs(Shared& shared, Job<Dim> const& job, int half_row,
                                             WordPlace<Dim> place, Edges edges) const {
    int const id = job.upper[place.axes];
    Word const anchor = round.anchors[round.word_slot(job.level, id, 0) + place.word];
    if (shared.has_unused_edges[place.axes]) edges = UsedEdges<Dim>::among(edges, round, id, place.word);
    for (int axis = 0; axis < Dim; ++axis) {
      shared.runs[2 * axis * S::rows + half_row] = {
          edges[axis], shared.first_vertices[place.axes] + Anchor::first_vertex<Dim>(anchor, edges, axis)};
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Row vertices_of(Shared const& shared, TileItem simplex) const {
    int const row = S::row_of(simplex.word());
    CaseEntry const entry =
        cases[shared.bits.case_number(row, simplex.bit()) * S::most_simplices + simplex.mask()];
    Row vertices{};
    for (int v = 0; v < Dim; ++v) {
      // Bit 32 carries over into the row's upper half.
      auto const edge = static_cast<unsigned>(64 * row + simplex.bit() + entry.offsets[v]);
      VertexRun const run = shared.runs[edge >> 5];
      vertices[v] = static_cast<Int>(run.first + count_bits(run.edges & ~(all_bits << (edge & 31))));
    }
    return vertices;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t cell_id(Tile<Dim> const& tile,
                                                                 TileItem simplex) const {
    Index<Dim> cell = Frame<Dim>(tile, numbering.order).index(S::sample(simplex.word(), simplex.bit()));
    for (int a = 0; a < Dim; ++a) cell[a] += numbering.start[a];
    return numbering.lattice.sample_id(cell, tile.sheet);
  }
};

}  // namespace isoblock::detail
