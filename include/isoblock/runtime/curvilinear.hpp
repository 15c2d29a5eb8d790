#pragma once

#include <isoblock/runtime/field.hpp>
#include <isoblock/runtime/mesh.hpp>

namespace isoblock::runtime {

/// Moves a mesh from index space onto a curvilinear grid. The result is that of `isoblock::curvilinear`.
/// @param mesh Of two or three dimensions, in double. Its own arrays are changed.
/// @param nodes An array of doubles for each coordinate, of one box of nodes from `Samples::lower` on. That
///   box holds the mesh's cells, and for normals one more layer where the grid has it. Nodes that the surface
///   does not touch may be NaN.
/// @throws std::invalid_argument if `nodes` are of another type or number, enclose no volume, or are not
///   finite where the surface is.
void place_on_nodes(Mesh const& mesh, Field const& nodes);

/// The position of one of a curvilinear domain's nodes.
/// @param domain With stored nodes.
/// @param index Among them.
/// @throws std::invalid_argument if it has no such node.
[[nodiscard]] Point node_at(Domain const& domain, Index const& index);

}  // namespace isoblock::runtime
