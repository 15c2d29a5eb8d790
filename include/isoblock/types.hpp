#pragma once

#include <Kokkos_Core.hpp>

#include <cstdint>

namespace isoblock {

/// A sample's place in the grid, or a grid's size, in the order x, y, z.
template <int Dim>
using Index = Kokkos::Array<std::int64_t, Dim>;

/// A position or a direction, in the order x, y, z.
template <int Dim>
using Point = Kokkos::Array<double, Dim>;

/// Which samples are inside: `f <= level` or `f >= level`.
enum class Inside { below, above };

/// What one extraction computes besides vertices and simplices.
struct Options {
  Inside inside = Inside::below;
  bool edges = false;  ///< Fill `Mesh::edge_ids` and `Mesh::weights`.
  bool cells = false;  ///< Fill `Mesh::cell_ids`.
};

}  // namespace isoblock
