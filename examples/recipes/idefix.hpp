#pragma once

#include <isoblock/blocks.hpp>
#include <isoblock/isoblock.hpp>

#include <dataBlock.hpp>

#include <tuple>

namespace recipes {

namespace iso = isoblock;

/// Takes (r, theta) to (R, z).
struct MeridionalPlane {
  KOKKOS_FUNCTION iso::Point<2> operator()(iso::Point<2> const& p) const {
    return iso::Point<2>{p[0] * Kokkos::sin(p[1]), p[0] * Kokkos::cos(p[1])};
  }
};

/// The whole domain's cell faces, sent to Cartesian space.
template <int Dim, int Geometry>
auto idefix_nodes(Grid const& grid) {
  std::array<std::vector<double>, Dim> faces;
  for (int a = 0; a < Dim; ++a) {
    auto const left = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), grid.xl[a]);
    for (int n = 0; n <= grid.np_int[a]; ++n) faces[a].push_back(left(grid.nghost[a] + n));
  }
  Kokkos::DefaultExecutionSpace const exec;
  if constexpr (Geometry == POLAR && Dim > 1) {
    return iso::mapped(exec, iso::rectilinear(exec, faces), iso::Cylindrical{});
  } else if constexpr (Geometry == SPHERICAL && Dim > 1) {
    using Map = std::conditional_t<Dim == 3, iso::Spherical, MeridionalPlane>;
    return iso::mapped(exec, iso::rectilinear(exec, faces), Map{});
  } else {
    return iso::rectilinear(exec, faces);
  }
}

/// The nodes, this rank's block and its layout. `walls` is for the axes that are not periodic.
template <int Dim = DIMENSIONS, int Geometry = GEOMETRY>
auto idefix_blocks(DataBlock const& data, iso::Boundary walls = iso::Boundary::to_wall) {
  iso::Block<Dim> own;
  iso::BlockLayout<Dim> layout;
  for (int a = 0; a < Dim; ++a) {
    own.lower[a] = data.gbeg[a] - data.nghost[a];
    own.cells[a] = data.np_int[a];
    layout.boundaries[a] = data.mygrid->lbound[a] == BoundaryType::periodic ? iso::Boundary::periodic : walls;
  }
  return std::tuple(idefix_nodes<Dim, Geometry>(*data.mygrid), std::vector{own}, layout);
}

/// `values`, such as `data.hydro->Vc`, are indexed (variable, k, j, i). An unused axis has no padding.
template <int Dim, class Coordinates>
auto idefix_field(iso::Blocks<Dim, Coordinates> const& domain, DataBlock const& data,
                  IdefixArray4D<real> const& values, int variable) {
  iso::BlockArray<real, Dim> array{values.data() + variable * values.stride(0), {}, {}};
  for (int a = 0; a < Dim; ++a) {
    array.strides[a] = static_cast<std::int64_t>(values.stride(3 - a));
    array.lower[a] = domain.blocks()[0].lower[a] - data.nghost[a];
  }
  return iso::block_arrays(Kokkos::DefaultExecutionSpace(), domain, std::vector{array});
}

}  // namespace recipes
