#pragma once

#include <isoblock/base/options.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>

#if KOKKOS_VERSION < 40500
#error "isoblock needs Kokkos 4.5 or later"
#endif

namespace isoblock {

/// A sample's place in the grid, or a grid's size, in the order x, y, z.
template <int Dim>
using Index = Kokkos::Array<std::int64_t, Dim>;

/// A position or a direction, in the order x, y, z.
template <int Dim>
using Point = Kokkos::Array<double, Dim>;

}  // namespace isoblock
