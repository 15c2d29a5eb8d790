#pragma once

#include <isoblock/detail/domain/simplex.hpp>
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
    Kokkos::Array<Point<Dim>, Dim> corners{};
    for (int corner = 0; corner < Dim; ++corner) {
      for (int a = 0; a < Dim; ++a) corners[corner][a] = rows.corner_coordinate(row, corner, a);
    }
    auto const normal = simplex_normal(corners);
    if constexpr (Dim == 2) {
      return scaled_norm(normal[1], normal[0], 0.0).value;
    } else {
      return product(0.5, scaled_norm(normal[0], normal[1], normal[2]).value);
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
