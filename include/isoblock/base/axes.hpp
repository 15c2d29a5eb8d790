#pragma once

#include <Kokkos_Core.hpp>

namespace isoblock {

/// The world axis (0 for x) of each of an array's axes, from its first to its last.
template <int Dim>
struct Axes {
  Kokkos::Array<int, Dim> world;
};

/// `zyx` is an array indexed `(k, j, i)`, whatever its layout.
namespace axes {
inline constexpr Axes<1> x{{0}};
inline constexpr Axes<2> xy{{0, 1}};
inline constexpr Axes<2> yx{{1, 0}};
inline constexpr Axes<3> xyz{{0, 1, 2}};
inline constexpr Axes<3> xzy{{0, 2, 1}};
inline constexpr Axes<3> yxz{{1, 0, 2}};
inline constexpr Axes<3> yzx{{1, 2, 0}};
inline constexpr Axes<3> zxy{{2, 0, 1}};
inline constexpr Axes<3> zyx{{2, 1, 0}};
}  // namespace axes

}  // namespace isoblock
