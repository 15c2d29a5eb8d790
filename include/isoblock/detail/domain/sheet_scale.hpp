#pragma once

#include <isoblock/base/lattice.hpp>
#include <isoblock/detail/support/bits.hpp>

namespace isoblock::detail {

/// Converts indices between two refinement levels. A layer on a wall is one sample thick on every level.
template <int Dim>
class SheetScale {
 public:
  /// `coarse_refinement` is the `Lattice`'s of the coarser level, and the finer one has `factor` times that.
  KOKKOS_FORCEINLINE_FUNCTION SheetScale(Lattice<Dim> const& lattice, std::int64_t coarse_refinement,
                                         std::int64_t factor)
      : lattice_(lattice), coarse_refinement_(coarse_refinement), factor_(factor) {}

  /// The coarse cell that covers a fine one.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index<Dim> coarse(Index<Dim> index) const {
    if (factor_ == 1) return index;
    for (int a = 0; a < Dim; ++a) {
      std::int64_t const within = lattice_.periodic[a] ? index[a] : clamped(index[a], cells(a) * factor_);
      index[a] += (within < 0 ? (within + 1) / factor_ - 1 : within / factor_) - within;
    }
    return index;
  }

  /// Along `axis`, the first fine cell under a coarse one.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t fine(int axis, std::int64_t index) const {
    if (factor_ == 1) return index;
    std::int64_t const within = lattice_.periodic[axis] ? index : clamped(index, cells(axis));
    return within * factor_ + index - within;
  }

 private:
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t cells(int axis) const {
    return lattice_.cells[axis] * coarse_refinement_;
  }

  KOKKOS_FORCEINLINE_FUNCTION static std::int64_t clamped(std::int64_t index, std::int64_t last) {
    return greatest<std::int64_t>(0, least(index, last));
  }

  Lattice<Dim> const& lattice_;
  std::int64_t coarse_refinement_;
  std::int64_t factor_;
};

}  // namespace isoblock::detail
