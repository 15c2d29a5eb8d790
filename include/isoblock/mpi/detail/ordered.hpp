#pragma once

#include <isoblock/base/types.hpp>

#include <array>
#include <cstddef>

namespace isoblock::detail {

/// A key to sort or look up by, since a `Kokkos::Array` has no `<`.
template <class T, std::size_t Size>
std::array<T, Size> ordered(Kokkos::Array<T, Size> const& values) {
  std::array<T, Size> copy{};
  for (std::size_t n = 0; n < Size; ++n) copy[n] = values[n];
  return copy;
}

}  // namespace isoblock::detail
