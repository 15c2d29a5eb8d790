#pragma once

#include <isoblock/isoblock.hpp>

// Stands for your solver: droplets on a spiral drift towards its axis.
// phi(k, j, i) is the distance from them, which is negative inside.
inline void advance(isoblock::Grid<3> const& grid, Kokkos::View<double***> const& phi, double time) {
  isoblock::Index<3> const n = grid.extents();
  Kokkos::parallel_for(
      Kokkos::MDRangePolicy<Kokkos::Rank<3>>({0, 0, 0}, {n[2], n[1], n[0]}),
      KOKKOS_LAMBDA(int k, int j, int i) {
        isoblock::Point<3> const p = grid.position({i, j, k});
        double nearest = 1;
        for (int drop = 0; drop < 12; ++drop) {
          double const from_axis = (0.4 + 0.035 * drop) * (1 - time);
          double const x = p[0] - from_axis * Kokkos::cos(2.4 * drop);
          double const y = p[1] - from_axis * Kokkos::sin(2.4 * drop);
          double const z = p[2] - 0.07 * (drop - 5.5);
          nearest = Kokkos::fmin(nearest, Kokkos::sqrt(x * x + y * y + z * z) - (0.22 - 0.008 * drop));
        }
        phi(k, j, i) = nearest;
      });
}
