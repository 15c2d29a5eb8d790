#pragma once

// Stands in for AthenaK's header of this name: the members that the recipe uses, with their names and types.

#include <Kokkos_Core.hpp>

using Real = double;
template <class T>
using DvceArray5D = Kokkos::View<T*****, Kokkos::LayoutRight>;

enum class BoundaryFlag { reflect, periodic };

struct RegionSize {
  Real x1min, x2min, x3min, x1max, x2max, x3max;
};

struct RegionIndcs {
  int ng, nx1, nx2, nx3;
};

struct LogicalLocation {
  std::int32_t lx1, lx2, lx3, level;
};

namespace hydro {
struct Hydro;
}  // namespace hydro

struct MeshBlockPack {
  int gids;  ///< The first block's number among all ranks' blocks.
  int nmb_thispack;
  hydro::Hydro* phydro;
};

struct Mesh {
  RegionSize mesh_size;
  RegionIndcs mesh_indcs, mb_indcs;
  BoundaryFlag mesh_bcs[6];
  bool two_d, three_d;
  int root_level;
  LogicalLocation* lloc_eachmb;
  Real time;
  MeshBlockPack* pmb_pack;
  int ncycle = 0;
};
