#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#if defined(__linux__)
#include <sys/mman.h>
#endif

namespace isoblock::detail {

inline constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;

/// Asks for huge pages under fresh host memory. With small ones, the faults take longer than filling it.
inline void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#if defined(MADV_HUGEPAGE)
  if (std::align(huge_page_bytes, huge_page_bytes, memory, bytes) != nullptr)
    madvise(memory, bytes - bytes % huge_page_bytes, MADV_HUGEPAGE);
#endif
}

/// Gives an empty vector room for `count` values, on huge pages if they are many.
template <class T>
void reserve_fresh(std::vector<T>& values, std::size_t count) {
  values.reserve(count);
  if (count * sizeof(T) >= 2 * huge_page_bytes) prefer_huge_pages(values.data(), count * sizeof(T));
}

}  // namespace isoblock::detail
