#pragma once

#include <isoblock/base/lattice.hpp>
#include <isoblock/detail/support/bits.hpp>

namespace isoblock::detail {

/// In place of a `CellRange`, for kernels that never have one.
struct AllCells {
  static constexpr bool is_given = false;
};

/// The cells, of any refinement level, whose lowest corner lies in a box. A cell that starts at a wall counts
/// as the nearest within the domain, so boxes that tile a domain share out all its cells.
template <int Dim>
struct CellRange {
  static constexpr std::int64_t endless = std::int64_t{1} << 62;

  bool is_given = false;  ///< If not, all cells count.
  int sheet = 0;          ///< The box's. No cell is finer.
  Index<Dim> begin{};
  Index<Dim> end{};

  /// The first cell along an axis of `cell_sheet` that starts at or after `place`, which is an end of the
  /// box.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION std::int64_t first_from(Lattice<Dim> const& lattice, int axis,
                                                               std::int64_t place, int cell_sheet) const {
    if (place <= 0) return -endless;
    if (place >= lattice.cells[axis] * lattice.refinement(sheet)) return endless;
    return divide_up(place, lattice.refinement(sheet - cell_sheet));
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION bool holds(Lattice<Dim> const& lattice, Index<Dim> const& cell,
                                                  int cell_sheet) const {
    bool held = true;
    for (int a = 0; is_given && a < Dim; ++a) {
      held = held && cell[a] >= first_from(lattice, a, begin[a], cell_sheet) &&
             cell[a] < first_from(lattice, a, end[a], cell_sheet);
    }
    return held;
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION bool holds(Lattice<Dim> const& lattice, std::int64_t cell_id) const {
    Edge<Dim> const cell = lattice.edge(Dim * cell_id);
    return holds(lattice, cell.lower, cell.sheet);
  }
};

}  // namespace isoblock::detail
