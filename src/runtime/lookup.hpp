#pragma once

#include <isoblock/runtime/mesh.hpp>

namespace isoblock::runtime {

/// For each vertex of `mesh`, the value of `column` in its row, or NaN where that is negative. `rows` are
/// 32-bit integers. They and the result lie where the mesh does.
[[nodiscard]] Array look_up(Mesh const& mesh, Array const& rows, std::vector<double> const& column);

}  // namespace isoblock::runtime
