#pragma once

#include <isoblock/io/mesh_data.hpp>

namespace isoblock::io {

/// Whether this build has meshoptimizer. Without it, `simplify` throws.
[[nodiscard]] bool can_simplify();

/// Fewer triangles on some of the same vertices, which keep their normals, ids and arrays. The topology
/// stays, and so do the triangles along an open rim, so that the parts of a surface still meet.
/// @param mesh Of triangles, as `describe` gives it. The result has no arrays on its triangles.
/// @param distance About how far the surface may move.
/// @throws std::invalid_argument if the mesh is not of triangles or is inconsistent, or the distance is not
///   finite and above 0.
/// @throws std::runtime_error unless `can_simplify()`.
[[nodiscard]] MeshData simplify(MeshData const& mesh, double distance);

}  // namespace isoblock::io
