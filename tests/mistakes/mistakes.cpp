// This must not compile. Each "says" is part of the sentence that the line below it has to give.

#include <isoblock/isoblock.hpp>

namespace iso = isoblock;

void mistakes(Kokkos::View<float***> const& view, Kokkos::View<float**> const& plane) {
  Kokkos::DefaultExecutionSpace const exec;
  iso::Grid<3> const grid({2, 2, 2});
  auto const field = iso::samples(view, iso::axes::zyx);
  // says: state the View's axis order
  iso::extract(exec, grid, view, 0.0);
  // says: the axis order must name each of the View's axes
  iso::samples(view, iso::axes::yx);
  // says: the field must have as many axes as the domain
  iso::extract(exec, grid, iso::samples(plane, iso::axes::yx), 0.0);
  // says: a callable of one index for each axis
  iso::extract(exec, grid, 1.5, 0.0);
  // says: vertices must be float or double
  iso::Mesh<3, Kokkos::HostSpace, int> const whole_numbers;
  // says: a predicate is a callable
  iso::extract(exec, grid, iso::pruned(field, 1), 0.0);
  // says: after the levels come Options
  iso::extract(exec, grid, field, 0.0, iso::Inside::above);
}
