#include "scenes.hpp"

#include <isoblock/isoblock.hpp>

namespace scenes {

template <int Dim>
struct Abscissa {
  KOKKOS_FUNCTION float operator()(isoblock::Vertex<Dim> const& vertex) const {
    return static_cast<float>(vertex.position[0]);
  }
};

template <int Dim>
isoblock::Blocks<Dim> Scene<Dim>::domain(std::vector<isoblock::Block<Dim>> const& blocks) const {
  isoblock::BlockLayout<Dim> layout;
  layout.valid_ghosts = 2;
  layout.seams = isoblock::Seams::open;
  Index<Dim> nodes = cells;
  for (int a = 0; a < Dim; ++a) {
    ++nodes[a];
    layout.boundaries[a] = periodic[a] ? isoblock::Boundary::periodic : isoblock::Boundary::open;
  }
  return {isoblock::Grid<Dim>(nodes, origin, spacing), blocks, layout};
}

template <int Dim>
Mesh<Dim> mesh_of(isoblock::Blocks<Dim> const& domain,
                  std::vector<isoblock::BlockArray<double, Dim>> const& arrays,
                  std::vector<double> const& levels) {
  return isoblock::extract<double>(Exec(), domain, isoblock::block_arrays(Exec(), domain, arrays), levels,
                                   isoblock::Options{isoblock::Inside::below, true, true},
                                   isoblock::normals(), isoblock::property("x", Abscissa<Dim>{}));
}

/// One array of the whole domain and its ghosts serves every block.
template <int Dim>
Mesh<Dim> Scene<Dim>::mesh(std::vector<isoblock::Block<Dim>> const& blocks) const {
  isoblock::BlockArray<double, Dim> whole{nullptr, {}, {}};
  std::int64_t count = 1;
  for (int a = 0; a < Dim; ++a) {
    whole.lower[a] = -2;
    whole.strides[a] = count;
    count *= cells[a] + 4;
  }
  std::vector<double> samples;
  for (std::int64_t n = 0; n < count; ++n) {
    Point<Dim> place{};
    for (int a = 0; a < Dim; ++a)
      place[a] =
          static_cast<double>((n / whole.strides[a] % (cells[a] + 4) + 2 * cells[a] - 2) % cells[a]) + 0.5;
    samples.push_back(field(place));
  }
  isoblock::detail::analysis::Scratch<Exec> memory{Exec()};
  whole.data = memory.copy_of(samples);
  return mesh_of<Dim>(domain(blocks), std::vector(blocks.size(), whole), levels);
}

template Mesh<2> mesh_of(isoblock::Blocks<2> const&, std::vector<isoblock::BlockArray<double, 2>> const&,
                         std::vector<double> const&);
template Mesh<3> mesh_of(isoblock::Blocks<3> const&, std::vector<isoblock::BlockArray<double, 3>> const&,
                         std::vector<double> const&);
template struct Scene<2>;
template struct Scene<3>;

}  // namespace scenes
