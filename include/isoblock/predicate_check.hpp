#pragma once

#include <isoblock/extract/extractor.hpp>

#include <optional>

namespace isoblock {
namespace detail {

/// Follows the descent to each corner of each cut cell.
template <int Dim, class Test, class CellIds>
struct FindRejection {
  Test test;
  int steps;
  Lattice<Dim> lattice;
  CellIds cell_ids;

  /// Whether a box on the way to some corner of simplex `n`'s cell is rejected, and the largest such box.
  KOKKOS_FUNCTION bool rejects(std::int64_t n, Box<Dim>& box) const {
    Index<Dim> cell = lattice.edge(Dim * cell_ids(n)).lower;
    for (int a = 0; a < Dim; ++a) cell[a] -= test.start[a];
    cell = test.order.to_storage(cell);
    for (int step = 0; step <= steps; ++step) {
      for (int corner = 0; corner < Shape<Dim>::corners; ++corner) {
        Index<Dim> first{};
        Index<Dim> last{};
        for (int s = 0; s < Dim; ++s) {
          std::int64_t const width = step == steps
                                         ? Subtiles<Dim>::extent(s)
                                         : std::int64_t{Shape<Dim>::extent(s)} << (steps - 1 - step);
          first[s] = (cell[s] + (corner >> s & 1)) / width * width;
          last[s] = first[s] + width - 1;
        }
        if (test(first, last)) continue;
        box = test.box(first, last);
        return true;
      }
    }
    return false;
  }

  KOKKOS_FUNCTION void operator()(std::int64_t n, std::int64_t& earliest) const {
    Box<Dim> box{};
    if (n < earliest && rejects(n, box)) earliest = n;
  }
};

template <class Finder, class Found>
struct NameRejection {
  Finder finder;
  Found found;

  KOKKOS_FUNCTION void operator()(std::int64_t n) const { finder.rejects(n, found()); }
};

}  // namespace detail

/// A box that the field's predicate rejects although the surface passes through it, or nothing if the
/// predicate loses no surface on this grid. It looks at every sample, so it is for tests.
/// @param exec The instance that does the work.
/// @param grid Uniform or rectilinear.
/// @param field What `pruned` gave.
/// @param level The field's value on the surface.
/// @param inside Which side of it is inside.
/// @throws std::invalid_argument as `extract` does.
template <class ExecutionSpace, int Dim, class Coordinates, class Field, class Predicate>
std::optional<Box<Dim>> find_wrong_rejection(ExecutionSpace const& exec, Grid<Dim, Coordinates> const& grid,
                                             detail::Pruned<Field, Predicate> const& field, double level,
                                             Inside inside = Inside::below) {
  auto const inputs = detail::make_inputs<ExecutionSpace>(grid, field, level, inside);
  auto const mesh = extract(exec, grid, field.field, level, Options{inside, false, true});
  detail::Tiling<Dim> const tiling = detail::Tiling<Dim>::of(inputs.layout.order.to_storage(grid.extents()));
  detail::FindRejection<Dim, decltype(inputs.box_test(0)), decltype(mesh.cell_ids)> const finder{
      inputs.box_test(0), detail::Tree<Dim>(tiling.tiles, detail::is_device<ExecutionSpace>).steps,
      grid.lattice(), mesh.cell_ids};

  using Policy = Kokkos::RangePolicy<ExecutionSpace, Kokkos::IndexType<std::int64_t>>;
  std::int64_t earliest = 0;
  Kokkos::parallel_reduce("isoblock::check_predicate", Policy(exec, 0, mesh.simplex_count()), finder,
                          Kokkos::Min<std::int64_t>(earliest));
  if (earliest >= mesh.simplex_count()) return std::nullopt;

  using Found = Kokkos::View<Box<Dim>, typename ExecutionSpace::memory_space>;
  Found const found(
      Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, std::string("isoblock::rejected_box")));
  Kokkos::parallel_for("isoblock::check_predicate", Policy(exec, earliest, earliest + 1),
                       detail::NameRejection<std::decay_t<decltype(finder)>, Found>{finder, found});
  Box<Dim> box{};
  detail::copy_memory<Kokkos::HostSpace, typename ExecutionSpace::memory_space>(exec, &box, found.data(),
                                                                                sizeof(box));
  exec.fence("isoblock::check_predicate");
  return box;
}

}  // namespace isoblock
