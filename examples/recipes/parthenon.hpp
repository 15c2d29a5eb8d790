#pragma once

#include <isoblock/blocks.hpp>
#include <isoblock/isoblock.hpp>

#include <parthenon/package.hpp>

#include <tuple>

namespace recipes {

namespace iso = isoblock;

/// The nodes, the blocks of `data`, which must be all of this rank's, and their layout. `walls` is for the
/// axes that are not periodic.
template <int Dim>
auto parthenon_blocks(parthenon::MeshData<parthenon::Real> const& data,
                      iso::Boundary walls = iso::Boundary::closed) {
  parthenon::Mesh const& mesh = *data.GetMeshPointer();
  if (Dim != mesh.ndim) throw std::invalid_argument("Dim is not the mesh's");
  std::array const directions{parthenon::X1DIR, parthenon::X2DIR, parthenon::X3DIR};
  std::vector<iso::Block<Dim>> blocks;
  for (int b = 0; b < data.NumBlocks(); ++b) {
    parthenon::MeshBlock const& block = *data.GetBlockData(b)->GetBlockPointer();
    auto const place = mesh.Forest().GetLegacyTreeLocation(block.loc);  // block.loc counts within one tree
    std::array const index{place.lx1(), place.lx2(), place.lx3()};
    blocks.push_back({{}, {}, place.level() - mesh.GetLegacyTreeRootLevel()});
    for (int a = 0; a < Dim; ++a) {
      blocks.back().cells[a] = block.block_size.nx(directions[a]);
      blocks.back().lower[a] = index[a] * blocks.back().cells[a];
    }
  }
  iso::BlockLayout<Dim> layout;
  iso::Index<Dim> nodes{};
  iso::Point<Dim> lower{};
  iso::Point<Dim> upper{};
  for (int a = 0, face = 0; a < Dim; ++a, face += 2) {
    nodes[a] = mesh.mesh_size.nx(directions[a]) + 1;
    lower[a] = mesh.mesh_size.xmin(directions[a]);
    upper[a] = mesh.mesh_size.xmax(directions[a]);
    bool const wraps = mesh.mesh_bcs[face] == parthenon::BoundaryFlag::periodic;
    layout.boundaries[a] = wraps ? iso::Boundary::periodic : walls;
  }
  return std::tuple(iso::Grid<Dim>::spanning(nodes, lower, upper), blocks, layout);
}

/// One variable of a `SparsePack` of the same `data`, named by its type or by a `PackIdx`.
template <class Pack, class Variable>
struct ParthenonField {
  Pack pack;
  Variable variable;
  parthenon::Real unallocated = 0;  ///< The value in blocks that lack the variable.
  int padding = parthenon::Globals::nghost;

  template <class... Indices>
  KOKKOS_FUNCTION parthenon::Real operator()(int block, Indices... ijk) const {
    if (!pack.Contains(block, variable)) return unallocated;
    Kokkos::Array<int, 3> const at{static_cast<int>(ijk + padding)...};  // 0 along an unused axis
    return pack(block, variable, at[2], at[1], at[0]);
  }
};

}  // namespace recipes
