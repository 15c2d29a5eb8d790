#pragma once

#include <isoblock/blocks.hpp>
#include <isoblock/isoblock.hpp>

namespace recipes {

namespace iso = isoblock;

/// `faces` holds the whole domain's cell faces in r, theta and phi, without ghosts.
inline auto idefix_domain(std::array<std::vector<double>, 3> const& faces, iso::Block<3> const& own) {
  Kokkos::DefaultExecutionSpace const exec;
  auto const nodes = iso::mapped(exec, iso::rectilinear(exec, faces), iso::Spherical{});
  iso::BlockLayout<3> layout;  // no ghosts are valid
  layout.boundaries = {iso::Boundary::to_wall, iso::Boundary::to_wall, iso::Boundary::periodic};
  return iso::Blocks(nodes, {own}, layout);
}

/// `vc` is indexed (variable, k, j, i).
template <class Domain>
auto idefix_field(Domain const& domain, Kokkos::View<double****, Kokkos::LayoutRight> const& vc, int variable,
                  int padding) {
  iso::BlockArray<double, 3> array{vc.data() + variable * vc.stride(0), {}, {}};
  for (int a = 0; a < 3; ++a) {
    array.strides[a] = static_cast<std::int64_t>(vc.stride(3 - a));
    array.lower[a] = domain.blocks()[0].lower[a] - padding;
  }
  return iso::block_arrays(Kokkos::DefaultExecutionSpace(), domain, std::vector{array});
}

}  // namespace recipes
