#pragma once

#include <isoblock/base/lattice.hpp>
#include <isoblock/detail/backend/device.hpp>
#include <isoblock/detail/domain/site.hpp>
#include <isoblock/detail/passes/cell_lists.hpp>
#include <isoblock/detail/passes/vertex_numbers.hpp>

namespace isoblock::detail {

/// Where the simplices go. Without `cell_ids`, nothing after it is read.
template <int Dim, class Int>
struct SimplexTargets {
  std::int64_t capacity;
  Kokkos::Array<Int, Dim>* rows;
  std::int64_t* cell_ids;
  Lattice<Dim> lattice;
  Index<Dim> start;
  Order<Dim> order;
};

/// All of a tile's mesh that follows from its bits: which vertices it owns, their rows, and the simplices.
template <int Dim, class Int>
class TileMesh {
 public:
  using S = Shape<Dim>;
  using Row = std::conditional_t<sizeof(Int) <= 4, std::uint32_t, std::uint64_t>;
  static constexpr int batch = Dim == 3 ? sizes::cell_batch : 64;

  /// The group must synchronise before it finds the cells.
  template <class Group>
  ISOBLOCK_STEP void load(Group const& group, Round<Dim> const& round, Job<Dim> const& job) {
    numbers_.load(group, round, job, bits_);
  }

  /// Numbers the vertices, and finds the cells that have a simplex or own a vertex.
  template <class Group>
  ISOBLOCK_STEP FoundCells<Dim, Group> find_cells(Group const& group, Round<Dim> const& round,
                                                  Job<Dim> const& job) {
    bool const complete = job.complete;
    for (int n = group.rank; n < RowPlace<Dim>::outer_rows; n += Group::size) {
      auto const outer = RowPlace<Dim>::outer(n);
      numbers_.add_row(round, job, bits_, complete, outer.row, outer.place);
    }
    return {group, [&](int word) {
              Word const mixed = bits_.mixed(word);
              if (mixed == 0) return mixed;
              auto const edges = numbers_.add_row(round, job, bits_, complete, S::row_of(word), {0, word});
              if (complete) return mixed;
              whole_cells_[word] = bits_.cells(round, job.tile.id, word, complete);
              return (mixed & whole_cells_[word]) | any_bits(edges);
            }};
  }

  /// Lists the batch of cells from `first` on, and gives its counts.
  template <class Group>
  ISOBLOCK_STEP Contents list(Group const& group, FoundCells<Dim, Group> const& found, int first,
                              CaseTable<Dim> const& cases, bool complete) {
    return lists_.fill(group, found, first, bits_, cases, [&](TileItem cell, Contents contents) {
      bool const is_whole = complete || (whole_cells_[cell.word()] >> cell.bit() & 1) != 0;
      return is_whole ? contents : Contents::of(0, numbers_.edges_from(S::row_of(cell.word()), cell.bit()));
    });
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION TileItem vertex(int n) const { return lists_.vertex(n); }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Row row_of(TileItem edge) const {
    return numbers_.at(EdgePlaces<Dim>::place(S::row_of(edge.word()), edge.axis(), edge.bit()));
  }

  /// Writes the batch's `count` simplices, from the output's row `first` on.
  template <class Group>
  ISOBLOCK_STEP void store_simplices(Group const& group, SimplexTargets<Dim, Int> const& targets,
                                     CaseTable<Dim> const& cases, Tile<Dim> const& tile, std::int64_t first,
                                     int count) const {
    auto* row = targets.rows + first + group.rank;
    ISOBLOCK_ROLLED
    for (int n = group.rank; n < count; n += Group::size, row += Group::size) {
      TileSimplex<Dim> const simplex = lists_.simplex(n);
      CaseEntry const entry = cases.entries[simplex.entry()];
      *row = generate<Dim>(
          [&](int v) { return static_cast<Int>(numbers_.at(simplex.place() + entry.steps[v])); });
    }
    if (targets.cell_ids == nullptr) return;
    for (int n = group.rank; n < count; n += Group::size) {
      Index<Dim> cell = TileFrame<Dim>(tile, targets.order).index(lists_.simplex(n).cell());
      for (int a = 0; a < Dim; ++a) cell[a] += targets.start[a];
      targets.cell_ids[first + n] = targets.lattice.sample_id(cell, tile.sheet);
    }
  }

 private:
  TileBits<Dim> bits_;
  VertexNumbers<Dim, Row> numbers_;
  Kokkos::Array<Word, S::words> whole_cells_;  ///< Not filled for a complete job.
  CellLists<Dim, batch> lists_;
};

}  // namespace isoblock::detail
