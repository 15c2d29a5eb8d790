#pragma once

#include <cstddef>
#include <functional>

namespace isoblock::detail {

/// Calls `work(n)` for each n below `count`, perhaps on several threads.
using ShareOut = std::function<void(std::size_t count, std::function<void(std::size_t)> const& work)>;

inline void one_by_one(std::size_t count, std::function<void(std::size_t)> const& work) {
  for (std::size_t n = 0; n < count; ++n) work(n);
}

}  // namespace isoblock::detail
