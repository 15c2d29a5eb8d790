#pragma once

#include <isoblock/checks/detail/sum_of_items.hpp>
#include <isoblock/detail/domain/simplex.hpp>
#include <isoblock/detail/mesh/rows.hpp>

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

/// Adds in the order of `ordered_sum`. A team passes the sizes through shared memory, so that neighbouring
/// threads read neighbouring simplices.
template <int Dim, class Real, class Int>
struct SumSimplexSizes {
  static constexpr int threads = 128;
  static constexpr int groups_per_core = 8;
  static constexpr int run = sum_run;
  static constexpr int runs_at_once = 32;
  struct Shared {
    /// One place more, so that the runs start in different banks.
    Kokkos::Array<Kokkos::Array<double, run + 1>, runs_at_once> sizes;
    Kokkos::Array<double, run> run_sums;
  };

  analysis::MeshRows<Dim, Real, Int> rows;
  double* sums = nullptr;

  [[nodiscard]] KOKKOS_FUNCTION int items() const {
    return static_cast<int>(divide_up<std::int64_t>(rows.simplex_count, simplices_per_item));
  }

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, Shared& shared, int item) const {
    std::int64_t const first = std::int64_t{item} * simplices_per_item;
    if constexpr (Group::size == 1) {
      for (int n = 0; n < run; ++n) shared.run_sums[n] = sum_alone(first + std::int64_t{n} * run);
    } else {
      for (int first_run = 0; first_run < run; first_run += runs_at_once) {
        for (int n = group.rank; n < runs_at_once * run; n += Group::size) {
          std::int64_t const row = first + (first_run * run + n);
          shared.sizes[n / run][n % run] = row < rows.simplex_count ? size_of(row) : 0;
        }
        group.sync();
        for (int n = group.rank; n < runs_at_once; n += Group::size)
          shared.run_sums[first_run + n] = sum_of_run(shared.sizes[n].data());
        group.sync();
      }
    }
    if (group.rank == 0) sums[item] = sum_of_run(shared.run_sums.data());
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double sum_alone(std::int64_t first) const {
    double sum = 0;
    for (std::int64_t row = first; row < least(first + run, rows.simplex_count); ++row) {
      std::int64_t const ahead = least(row + 2 * sum_run, rows.simplex_count - 1);
      prefetch_address(rows.vertices + Dim * rows.template corner<std::int64_t>(ahead, 1));
      sum += size_of(row);
    }
    return sum;
  }

  KOKKOS_FORCEINLINE_FUNCTION static double sum_of_run(double const* terms) {
    double sum = 0;
    for (int n = 0; n < run; ++n) sum += terms[n];
    return sum;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double size_of(std::int64_t row) const {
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
    return detail::sum_of_items(exec, "isoblock::mesh_measure",
                                detail::SumSimplexSizes<Dim, Real, Int>{rows});
  }
}

}  // namespace isoblock
