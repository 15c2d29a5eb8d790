#pragma once

#include <isoblock/detail/domain/tile_lister.hpp>
#include <isoblock/detail/domain/tile_painter.hpp>

// Tiles cover the domain's own index space, and blocks merely supply their samples. So how a domain is split
// changes nothing after classification, and vertices are welded across blocks as they are across tiles.

namespace isoblock::detail {

template <int Dim>
class PlanBuilder {
 public:
  static Plan<Dim> build(std::vector<Piece<Dim>> const& pieces, Order<Dim> const& order,
                         std::shared_ptr<SeamPlan<Dim> const> seams) {
    Plan<Dim> plan;
    plan.seams = std::move(seams);
    add_tiles(plan, Lister(pieces, order, plan.seams != nullptr), pieces, order);
    if (plan.seams != nullptr) index_tiles(plan);
    return plan;
  }

 private:
  using S = Shape<Dim>;
  using Key = TileKey<Dim>;
  using Lister = TileLister<Dim>;

  static void add_tiles(Plan<Dim>& plan, Lister found, std::vector<Piece<Dim>> const& pieces,
                        Order<Dim> const& order) {
    auto& listed = found.tiles;
    int const count = static_cast<int>(listed.size());
    listed.push_back({~std::uint64_t{0}});  // Ends every search.
    reserve_fresh(plan.records, count);
    reserve_fresh(plan.tile_bins, count);
    reserve_fresh(plan.bins, found.links.size());

    TilePainter<Dim> painter(plan, order);
    std::array<int, S::tiles_around / 3> cursors{};
    for (int id = 0; id < count; ++id) {
      std::uint64_t const key = listed[id].key;
      if (id == 0 || (key ^ listed[id - 1].key) >= Key::step(Dim - 1)) plan.layer_starts.push_back(id);
      TileRecord<Dim>& record = plan.records.emplace_back();
      record.place = Key::place(key);
      record.sheet = Key::sheet(key);
      // Tiles come in order, and so do their neighbours in each of the rows around.
      for (int row = 0; row < S::tiles_around / 3; ++row) {
        std::uint64_t wanted = key - 1;
        for (int s = 1, rest = row; s < Dim; ++s, rest /= 3) wanted += (rest % 3 - 1) * Key::step(s);
        while (listed[cursors[row]].key < wanted) ++cursors[row];
        for (int n = 0, other = cursors[row]; n < 3; ++n) {
          int const exists = listed[other].key == wanted + n ? 1 : 0;
          record.around[3 * row + n] = exists != 0 ? other : no_tile;
          other += exists;
        }
      }
      // The pieces may lie in any order, so those of a later tile are asked for now.
      if (int const ahead = listed[least(id + 16, count)].last_link; ahead != Lister::no_link) {
        Piece<Dim> const& piece = pieces[found.links[ahead].piece];
        prefetch_address(&piece.box);
        prefetch_address(&piece.is_cap);
      }
      painter.start(record.place);
      for (int n = listed[id].last_link; n != Lister::no_link; n = found.links[n].previous)
        painter.add(pieces[found.links[n].piece]);
      record.owned = painter.finish(listed[id].unowned_samples == 0);
    }
    plan.layer_starts.push_back(count);
  }

  static void index_tiles(Plan<Dim>& plan) {
    std::size_t slots = 2;
    while (slots < 2 * plan.records.size()) slots *= 2;
    plan.tile_slots.assign(slots, no_tile);
    for (std::size_t id = 0; id < plan.records.size(); ++id) {
      std::size_t slot = TileIndex<Dim>::hash(plan.records[id].sheet, plan.records[id].place);
      while (plan.tile_slots[slot & (slots - 1)] != no_tile) ++slot;
      plan.tile_slots[slot & (slots - 1)] = static_cast<int>(id);
    }
  }
};

}  // namespace isoblock::detail
