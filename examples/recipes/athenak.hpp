#pragma once

#include <isoblock/blocks.hpp>
#include <isoblock/isoblock.hpp>

#include <mesh/mesh.hpp>

#include <tuple>

namespace recipes {

namespace iso = isoblock;

/// The nodes, this rank's blocks and their layout. `walls` is for the axes that are not periodic.
template <int Dim>
auto athenak_blocks(Mesh const& mesh, iso::Boundary walls = iso::Boundary::closed) {
  if (Dim != (mesh.three_d ? 3 : mesh.two_d ? 2 : 1)) throw std::invalid_argument("Dim is not the mesh's");
  auto const axes = [](auto x, auto y, auto z) {  // the first Dim of them
    Kokkos::Array<decltype(x), Dim> used{};
    for (int a = 0; a < Dim; ++a) used[a] = a == 0 ? x : a == 1 ? y : z;
    return used;
  };
  RegionIndcs const& root = mesh.mesh_indcs;
  RegionSize const& size = mesh.mesh_size;
  auto const nodes = iso::Grid<Dim>::spanning(axes(std::int64_t{root.nx1} + 1, root.nx2 + 1, root.nx3 + 1),
                                              axes(double{size.x1min}, size.x2min, size.x3min),
                                              axes(double{size.x1max}, size.x2max, size.x3max));
  auto const cells = axes(std::int64_t{mesh.mb_indcs.nx1}, mesh.mb_indcs.nx2, mesh.mb_indcs.nx3);
  std::vector<iso::Block<Dim>> blocks;
  for (int m = 0; m < mesh.pmb_pack->nmb_thispack; ++m) {
    LogicalLocation const& place = mesh.lloc_eachmb[mesh.pmb_pack->gids + m];
    iso::Index<Dim> lower = axes(std::int64_t{place.lx1}, place.lx2, place.lx3);
    for (int a = 0; a < Dim; ++a) lower[a] *= cells[a];
    blocks.push_back({lower, cells, place.level - mesh.root_level});
  }
  iso::BlockLayout<Dim> layout;
  for (int a = 0, face = 0; a < Dim; ++a, face += 2)
    layout.boundaries[a] = mesh.mesh_bcs[face] == BoundaryFlag::periodic ? iso::Boundary::periodic : walls;
  return std::tuple(nodes, blocks, layout);
}

/// `u` is indexed (block, variable, k, j, i). An unused axis has one cell and no padding.
template <int Dim>
auto athenak_field(Mesh const& mesh, DvceArray5D<Real> const& u, int variable) {
  auto const all = Kokkos::ALL;
  int const padding = mesh.mb_indcs.ng;
  if constexpr (Dim == 3) {
    return iso::block_samples(u, variable, iso::axes::zyx, padding);
  } else if constexpr (Dim == 2) {
    return iso::block_samples(Kokkos::subview(u, all, all, 0, all, all), variable, iso::axes::yx, padding);
  } else {
    return iso::block_samples(Kokkos::subview(u, all, all, 0, 0, all), variable, iso::axes::x, padding);
  }
}

}  // namespace recipes
