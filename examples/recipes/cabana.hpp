#pragma once

#include <isoblock/blocks.hpp>
#include <isoblock/isoblock.hpp>

namespace recipes {

namespace iso = isoblock;

/// `counts` are the whole domain's cells or nodes, each once, and `own` is this rank's share of them.
inline iso::Blocks<3> cabana_domain(iso::Index<3> counts, iso::Point<3> low_corner, double spacing,
                                    bool on_nodes, std::array<bool, 3> const& periodic,
                                    iso::Block<3> const& own) {
  iso::BlockLayout<3> layout;  // no ghosts are valid, as their corners may be unfilled
  for (int a = 0; a < 3; ++a) {
    ++counts[a];
    if (on_nodes) low_corner[a] -= spacing / 2;
    if (periodic[a]) layout.boundaries[a] = iso::Boundary::periodic;
  }
  return {iso::Grid<3>(counts, low_corner, {spacing, spacing, spacing}), {own}, layout};
}

/// `view` is indexed (i, j, k, component), in any layout. `padding` comes before the first own sample.
template <class View>
auto cabana_field(iso::Blocks<3> const& domain, View const& view, int component,
                  iso::Index<3> const& padding) {
  iso::BlockArray<typename View::non_const_value_type, 3> array{
      view.data() + component * view.stride(3), {}, {}};
  for (int a = 0; a < 3; ++a) {
    array.strides[a] = static_cast<std::int64_t>(view.stride(a));
    array.lower[a] = domain.blocks()[0].lower[a] - padding[a];
  }
  return iso::block_arrays(Kokkos::DefaultExecutionSpace(), domain, std::vector{array});
}

}  // namespace recipes
