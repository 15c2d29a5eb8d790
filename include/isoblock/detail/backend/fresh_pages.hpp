#pragma once

#include <isoblock/detail/support/guest_scope.hpp>
#include <isoblock/detail/support/huge_pages.hpp>

#include <Kokkos_Core.hpp>

namespace isoblock::detail {

template <class Byte>
struct TouchPages {
  static constexpr std::size_t page_bytes = 4096;

  Byte* memory;

  KOKKOS_FUNCTION void operator()(std::size_t page) const { memory[page * page_bytes] = 0; }
};

/// Readies fresh host memory for a copy from a device. The host's threads take its page faults together,
/// where the copy would take them one by one.
template <class Byte>
void map_fresh_pages([[maybe_unused]] Byte* memory, [[maybe_unused]] std::size_t bytes) {
#if defined(KOKKOS_ENABLE_OPENMP)  // Kokkos' other threads may be started from the main one only.
  if (bytes < 2 * huge_page_bytes) return;
  GuestScope const scope(Kokkos::OpenMP{});
  Kokkos::parallel_for("isoblock::map_pages",
                       Kokkos::RangePolicy<Kokkos::OpenMP>(0, bytes / TouchPages<Byte>::page_bytes),
                       TouchPages<Byte>{memory});
  Kokkos::OpenMP().fence("isoblock::map_pages");
#endif
}

}  // namespace isoblock::detail
