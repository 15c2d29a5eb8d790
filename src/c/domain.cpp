#include "../plan/sources/published.hpp"
#include "handles.hpp"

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
    runtime::DomainDescription described{context->exec, {}};
    ranks.together([&] {
      given(domain, "domain");
      described.axes = axes_of(nodes, dimension, "nodes");
      runtime::Domain const checks_the_axes(context->exec, described.axes);
      described.blocks = list_of(blocks, block_count, "blocks", block_of);
      described.layout = layout_of(layout, dimension);
    });
    int const finest = plan::survey_blocks(described, ranks);
    return isoblock_domain{runtime::Domain::from(described, ranks.communicator()), ranks, finest};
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
