#pragma once

#include <isoblock/blocks.hpp>
#include <isoblock/isoblock.hpp>

#include <Cabana_Grid.hpp>

#include <tuple>

namespace recipes {

namespace iso = isoblock;

/// The nodes, this rank's block and its layout, for an array on the cells or the nodes of a uniform mesh.
/// `walls` is for cells, along the axes that are not periodic; the last nodes lie on the walls already.
template <class Array, int Dim = Array::num_space_dim>
auto cabana_blocks(Array const& array, iso::Boundary walls = iso::Boundary::closed) {
  using Entity = typename Array::entity_type;
  constexpr bool on_nodes = std::is_same_v<Entity, Cabana::Grid::Node>;
  static_assert(on_nodes || std::is_same_v<Entity, Cabana::Grid::Cell>,
                "the array must be on cells or nodes");
  auto const& grid = array.layout()->localGrid()->globalGrid();
  auto const owned = array.layout()->indexSpace(Cabana::Grid::Own(), Cabana::Grid::Local());
  iso::Block<Dim> own;
  iso::BlockLayout<Dim> layout;
  iso::Index<Dim> nodes{};
  iso::Point<Dim> origin{};
  iso::Point<Dim> spacing{};
  for (int a = 0; a < Dim; ++a) {
    own.lower[a] = grid.globalOffset(a);
    own.cells[a] = owned.extent(a);
    nodes[a] = grid.globalNumEntity(Entity(), a) + 1;
    spacing[a] = grid.globalMesh().cellSize(a);
    origin[a] = grid.globalMesh().lowCorner(a) - (on_nodes ? spacing[a] / 2 : 0);
    layout.boundaries[a] = grid.isPeriodic(a) ? iso::Boundary::periodic
                           : on_nodes         ? iso::Boundary::open
                                              : walls;
  }
  return std::tuple(iso::Grid<Dim>(nodes, origin, spacing), std::vector{own}, layout);
}

/// The array's View is indexed (i, j, k, component), in any layout.
template <int Dim, class Array>
auto cabana_field(iso::Blocks<Dim> const& domain, Array const& array, int component) {
  auto const view = array.view();
  auto const owned = array.layout()->indexSpace(Cabana::Grid::Own(), Cabana::Grid::Local());
  iso::BlockArray<typename Array::value_type, Dim> values{view.data() + component * view.stride(Dim), {}, {}};
  for (int a = 0; a < Dim; ++a) {
    values.strides[a] = static_cast<std::int64_t>(view.stride(a));
    values.lower[a] = domain.blocks()[0].lower[a] - owned.min(a);
  }
  return iso::block_arrays(Kokkos::DefaultExecutionSpace(), domain, std::vector{values});
}

}  // namespace recipes
