#pragma once

#include "../source.hpp"

namespace isoblock::plan {

/// An edge along each axis at the first of a curvilinear grid's `nodes` and at the last, each as an axis of
/// one cell: as long as the edge, and as far out as its furthest coordinate.
std::vector<io::Axis> corner_cells(runtime::Block const& nodes, int dimension,
                                   std::function<runtime::Point(runtime::Index const&)> const& position);

/// The type of a mesh's vertices: the one that was `asked` for, or else float where that resolves every cell,
/// and else double. It refuses a type that does not.
io::Number choose_precision(Description const& about, std::optional<io::Number> asked);

/// The gap between floats at the coordinate that is furthest from 0, if they are so fine that the area of
/// triangles that span cells keeps the digits that a summary shows.
std::optional<double> gap_of_fine_floats(Description const& about);

}  // namespace isoblock::plan
