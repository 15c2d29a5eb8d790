#include <isoblock/plan/analysis.hpp>

#include "../text.hpp"

namespace isoblock {

runtime::Field detail::placed_on(runtime::DomainDescription const& domain, runtime::Field field,
                                 std::optional<runtime::Index> const& padding) {
  using plan::refuse;
  if (!domain.blocks) {
    if (padding) refuse("a grid's array has no halo or padding; publish the part that has just its samples");
    return field;
  }
  std::vector<runtime::Block> const& blocks = *domain.blocks;
  if (field.arrays.size() != blocks.size())
    refuse("a field has ", field.arrays.size(), " array(s), and this rank has ", blocks.size(), " block(s)");
  int const ghosts = domain.layout.valid_ghosts;
  for (std::size_t a = 0; a < domain.axes.size() && !blocks.empty(); ++a) {
    std::int64_t largest = 0;
    for (std::size_t n = 0; n < blocks.size(); ++n) {
      field.arrays[n].lower[a] = blocks[n].lower[a] - (padding ? (*padding)[a] : ghosts);
      largest = std::max(largest, blocks[n].cells[a]);
    }
    // Spare elements might be on either side, and a guess would shift the surface.
    std::int64_t const needed =
        largest + ghosts + ghosts + (domain.layout.centring == Centring::node ? 1 : 0);
    if (!padding && field.arrays.front().extents[a] > needed) {
      refuse("a field has ", field.arrays.front().extents[a], " samples along ", "xyz"[a],
             ", and its largest block has ", needed,
             "; give the halo or padding, the layers before a block's first sample, even if they are 0");
    }
  }
  return field;
}

}  // namespace isoblock
