#pragma once

#include <isoblock/detail/backend/strict.hpp>
#include <isoblock/detail/mesh/rows.hpp>
#include <isoblock/detail/support/ordered_sum.hpp>

namespace isoblock {
namespace detail {

/// The length of a vector, also where its squares would overflow or vanish.
KOKKOS_INLINE_FUNCTION Strict scaled_norm(Strict x, Strict y, Strict z) {
  double const size = Kokkos::fabs(x.value) + Kokkos::fabs(y.value) + Kokkos::fabs(z.value);
  if (size >= 0x1p-400 && size <= 0x1p400) return Kokkos::sqrt((x * x + y * y + z * z).value);
  Strict const scale = size > 1 ? 0x1p-600 : 0x1p600;
  x = x * scale;
  y = y * scale;
  z = z * scale;
  return Kokkos::sqrt((x * x + y * y + z * z).value) / scale;
}

template <int Dim, class Real, class Int>
struct SimplexSize {
  analysis::MeshRows<Dim, Real, Int> rows;

  KOKKOS_FUNCTION double operator()(std::int64_t row) const {
    Strict side[Dim - 1][Dim];
    for (int corner = 1; corner < Dim; ++corner) {
      for (int axis = 0; axis < Dim; ++axis) {
        side[corner - 1][axis] =
            rows.corner_coordinate(row, corner, axis) - rows.corner_coordinate(row, 0, axis);
      }
    }
    Strict const* const u = side[0];
    if constexpr (Dim == 2) {
      return scaled_norm(u[0], u[1], 0.0).value;
    } else {
      Strict const* const v = side[1];
      return product(
          0.5,
          scaled_norm(u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]).value);
    }
  }
};

}  // namespace detail

/// The area, length or root count of the mesh, or of one of its levels. It is summed in double, with the
/// same bits on every back end. It waits for `exec`.
/// @param exec The instance that does the work.
/// @param mesh A mesh that `exec` can read.
/// @param level_index A place in `mesh.levels`; by default, all.
/// @throws std::invalid_argument if there is no such level, or it does not lie within the mesh.
template <class ExecutionSpace, int Dim, class MemorySpace, class Real, class Int,
          class LevelIndex = detail::analysis::AllLevels>
double mesh_measure([[maybe_unused]] ExecutionSpace const& exec,
                    Mesh<Dim, MemorySpace, Real, Int> const& mesh, LevelIndex level_index = {}) {
  auto const rows = detail::analysis::level_rows<ExecutionSpace>(mesh, level_index);
  if constexpr (Dim == 1) {
    return static_cast<double>(rows.simplex_count);
  } else {
    return detail::ordered_sum<double>(exec, "isoblock::mesh_measure", rows.simplex_count,
                                       detail::SimplexSize<Dim, Real, Int>{rows});
  }
}

}  // namespace isoblock
