#pragma once

#include <isoblock/io/mesh_data.hpp>

#include <array>

namespace isoblock::detail {

using Triangle = std::array<std::uint32_t, 3>;

/// Those of the simplified surface, in no order, on the vertices of a checked mesh.
std::vector<Triangle> fewer_triangles(io::MeshData const& mesh, double distance);

}  // namespace isoblock::detail
