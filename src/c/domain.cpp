#include "handles.hpp"

#include <isoblock/detail/support/ghost_nodes.hpp>

using namespace isoblock;
using namespace isoblock::c;

namespace isoblock::c {

std::vector<runtime::Axis> axes_of(isoblock_axis const* axes, int dimension, char const* name) {
  require(dimension >= 1 && dimension <= 3, "dimension must be 1, 2 or 3");
  return list_of(axes, dimension, name, [](isoblock_axis const& axis) {
    if (axis.nodes == nullptr) return runtime::Axis{axis.count, axis.origin, axis.spacing};
    return runtime::Axis{axis.count, 0, 1, list_of(axis.nodes, axis.count, "nodes")};
  });
}

runtime::Block block_of(isoblock_block const& block) {
  return {index_of(block.lower), index_of(block.cells), block.level};
}

runtime::BlockLayout layout_of(isoblock_block_layout const* own, int dimension) {
  auto const chosen = completed(own, isoblock_default_block_layout(), "layout");
  runtime::BlockLayout layout{choice_of(chosen.centring, Centring::node, "centring"),
                              chosen.valid_ghosts,
                              {},
                              chosen.refinement_ratio,
                              choice_of(chosen.seams, Seams::stitched, "seams")};
  for (int a = 0; a < dimension; ++a)
    layout.boundaries[a] = choice_of(chosen.boundaries[a], Boundary::periodic, "boundaries");
  return layout;
}

}  // namespace isoblock::c

isoblock_status isoblock_grid_create(isoblock_context const* context, int dimension,
                                     isoblock_axis const* axes, isoblock_domain** domain) {
  return create(domain, "domain", [&] {
    return isoblock_domain{{given(context, "context").exec, axes_of(axes, dimension, "axes")}};
  });
}

isoblock_status isoblock_curvilinear_create(isoblock_context const* context, isoblock_field const* nodes,
                                            isoblock_domain** domain) {
  return create(domain, "domain", [&] {
    runtime::Execution const& exec = given(context, "context").exec;
    auto const dimension = static_cast<int>(given(nodes, "nodes").field.arrays.size());
    require(dimension == 2 || dimension == 3, "nodes must be two or three stored arrays");
    return isoblock_domain{runtime::Domain::curvilinear(exec, field_of(nodes, dimension, "nodes"))};
  });
}

isoblock_status isoblock_blocks_create(isoblock_context const* context, int dimension,
                                       isoblock_axis const* nodes, isoblock_block const* blocks,
                                       int64_t block_count, isoblock_block_layout const* layout,
                                       isoblock_domain** domain) {
  return create(domain, "domain", [&] {
    Ranks const& ranks = given(context, "context").ranks;
    std::vector<runtime::Axis> axes;
    std::vector<runtime::Block> boxes;
    runtime::BlockLayout chosen;
    ranks.together([&] {
      given(domain, "domain");
      axes = axes_of(nodes, dimension, "nodes");
      runtime::Domain const checks_the_axes(context->exec, axes);
      boxes = list_of(blocks, block_count, "blocks", block_of);
      chosen = layout_of(layout, dimension);
      detail::BlockReach reach;
      for (runtime::Block const& box : boxes) reach.add(box, dimension, chosen.refinement_ratio);
      for (detail::BlockReach const& other : from_all_ranks(ranks, std::vector{reach})) reach.add(other);
      for (int a = 0; a < dimension; ++a) {
        if (!axes[a].nodes.empty()) reach.refuse_ghosts(a, axes[a].count);
      }
    });
    int finest = 0;
    for (runtime::Block const& box : boxes) finest = std::max(finest, box.level);
    finest = static_cast<int>(ranks.greatest(finest));
    return isoblock_domain{{context->exec, axes, boxes, chosen, ranks.communicator()}, ranks, finest};
  });
}

isoblock_status isoblock_domain_mapped(isoblock_domain const* domain, isoblock_map map,
                                       isoblock_domain** mapped) {
  return create(mapped, "mapped", [&] {
    return isoblock_domain{
        given(domain, "domain").domain.mapped(choice_of(map, runtime::Map::spherical, "map")), domain->ranks,
        domain->finest_level};
  });
}

void isoblock_domain_destroy(isoblock_domain* domain) { delete domain; }
