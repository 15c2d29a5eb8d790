#pragma once

#include <isoblock/base/lattice.hpp>
#include <isoblock/detail/backend/device.hpp>
#include <isoblock/detail/domain/site.hpp>
#include <isoblock/detail/passes/cell_lists.hpp>
#include <isoblock/detail/passes/emission.hpp>
#include <isoblock/detail/passes/vertex_numbers.hpp>

namespace isoblock::detail {

/// Rows are dealt out from a multiple of this, which starts a sector of memory. So most stores are whole.
inline constexpr int aligned_rows = 8;

/// All of a tile's mesh that follows from its bits: which edges have its vertices, and the simplices.
template <int Dim, class Int>
class TileMesh {
 public:
  using S = Shape<Dim>;
  using Row = std::conditional_t<sizeof(Int) <= 4, std::uint32_t, std::uint64_t>;
  static constexpr int edge_window = CellList<Dim>::window;

  /// The group must synchronise before it numbers the vertices.
  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void load(Group const& group, Round<Dim> const& round, Job<Dim> const& job) {
    numbers_.load(group, round, job, loaded_.bits, loaded_.anchors);
  }

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void number_vertices(Group const& group, Round<Dim> const& round,
                                                   Job<Dim> const& job) {
    numbers_.add_rows(group, round, job, loaded_.bits, loaded_.anchors, job.complete);
  }

  /// Lists the edges of the window of vertices that starts at the output's row `first`. The group must
  /// synchronise before it asks for one.
  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void list_edges(Group const& group, std::int64_t first) {
    ISOBLOCK_ROLLED
    for (int word = group.rank; word < S::words; word += Group::size) {
      ISOBLOCK_UNROLL
      for (int axis = 0; axis < Dim; ++axis) {
        auto const run = numbers_.run(S::row_of(word), axis);
        items_.put(run.edges, TileItem::of(word, axis).code,
                   static_cast<int>(run.end - static_cast<Row>(first)));
      }
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION TileItem edge(int n) const { return {items_[n]}; }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool starts_inside(TileItem some_edge) const {
    return (loaded_.bits.inside[S::row_of(some_edge.word())] >> some_edge.bit() & 1) != 0;
  }

  /// Writes the simplices from the output's row `first_row` on. It synchronises.
  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void store_simplices(Group const& group, Round<Dim> const& round,
                                                   Job<Dim> const& job,
                                                   SimplexTargets<Dim, Int> const& targets,
                                                   PackedCases<Dim> const& cases, std::int64_t first_row) {
    bool const complete = job.complete;
    FoundCells<Dim, Group> const found(group, [&](int word) {
      return loaded_.bits.mixed(word) & loaded_.bits.cells(round, job.tile.id, word, complete);
    });
    int count = 0;
    int first = 0;
    do {  // Until the list of simplices is full.
      for (; first < found.total; first += batch) {
        CellBatch<Dim, batch, Group> const some(group, found, first, items_, loaded_.bits,
                                                [&](int number) { return cases.cases[number]; });
        if (count + some.total > simplex_window) break;
        some.template list<Dim>(listed() + count);
        count += some.total;
      }
      // Threads beyond either end look a simplex up too, and only do not store it.
      listed()[count + group.rank] = 0;
      for (int n = group.rank; n < aligned_rows; n += Group::size) listed_.simplices[n] = 0;
      group.sync();
      if (count == 0) return;
      store_indices(group, targets.rows, cases, first_row, count);
      if (targets.cell_ids != nullptr) store_cell_ids(group, targets, job.tile, first_row, count);
      first_row += count;
      count = 0;
    } while (first < found.total);
  }

 private:
  static constexpr int batch = Dim == 3 ? sizes::cell_batch : 64;
  static constexpr int simplex_window = Dim == 3 ? sizes::simplex_window : 256;
  static constexpr int most_threads = Dim == 3 ? sizes::emit_threads : 32;
  static_assert(simplex_window >= batch * S::most_simplices);

  KOKKOS_FORCEINLINE_FUNCTION Word* listed() { return listed_.simplices.data() + aligned_rows; }

  /// With a thread for each index, so that neighbouring threads store to neighbouring places.
  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void store_indices(Group const& group, Kokkos::Array<Int, Dim>* rows,
                                                 PackedCases<Dim> const& cases, std::int64_t first_row,
                                                 int count) {
    int const skipped = static_cast<int>(first_row) & (aligned_rows - 1);
    Int* target = rows[first_row - skipped].data() + group.rank;
    auto const index = [&](int turn) { return static_cast<Word>(group.rank + turn * Group::size); };
    ISOBLOCK_ROLLED
    for (int done = -skipped; done < count; done += Group::size, target += Dim * Group::size) {
      Word const* const simplices = listed() + done;
      auto const vertices = generate<Dim>([&](int turn) {
        TileSimplex<Dim> const simplex{simplices[index(turn) / Dim]};
        return numbers_.at(simplex.place_after(cases.steps[simplex.entry() + index(turn) % Dim]));
      });
      ISOBLOCK_UNROLL
      for (int turn = 0; turn < Dim; ++turn) {
        if (Dim * done + index(turn) < static_cast<Word>(Dim * count))
          target[turn * Group::size] = static_cast<Int>(vertices[turn]);
      }
    }
  }

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void store_cell_ids(Group const& group, SimplexTargets<Dim, Int> const& targets,
                                                  Tile<Dim> const& tile, std::int64_t first_row, int count) {
    ISOBLOCK_ROLLED
    for (int n = group.rank; n < count; n += Group::size) {
      Index<Dim> cell = TileFrame<Dim>(tile, targets.order).index(TileSimplex<Dim>{listed()[n]}.cell());
      for (int a = 0; a < Dim; ++a) cell[a] += targets.start[a];
      targets.cell_ids[first_row + n] = targets.lattice.sample_id(cell, tile.sheet);
    }
  }

  struct Loaded {
    TileBits<Dim> bits;
    typename VertexNumbers<Dim, Row>::Anchors anchors;
  };
  struct Listed {
    decltype(TileBits<Dim>::inside) inside;
    Kokkos::Array<Word, aligned_rows + simplex_window + most_threads> simplices;
  };

  /// The simplices take the place of what is needed only to find the cells.
  union {
    Loaded loaded_;
    Listed listed_;
  };
  VertexNumbers<Dim, Row> numbers_;
  CellList<Dim> items_;  ///< First the edges, and then the cells.
};

}  // namespace isoblock::detail
