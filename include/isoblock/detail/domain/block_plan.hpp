#pragma once

#include <isoblock/detail/domain/tile_lister.hpp>
#include <isoblock/detail/domain/tile_painter.hpp>
#include <isoblock/detail/support/share_out.hpp>

// Tiles cover the domain's own index space, and blocks merely supply their samples. So how a domain is split
// changes nothing after classification, and vertices are welded across blocks as they are across tiles.

namespace isoblock::detail {

template <int Dim>
class PlanBuilder {
 public:
  static Plan<Dim> build(std::vector<Piece<Dim>> const& pieces, Order<Dim> const& order,
                         std::shared_ptr<SeamPlan<Dim> const> seams, ShareOut const& share_out = one_by_one) {
    Plan<Dim> plan;
    plan.seams = std::move(seams);
    Lister found(pieces, order, plan.seams != nullptr);
    int const count = static_cast<int>(found.tiles.size());
    found.tiles.push_back({~std::uint64_t{0}});  // Ends every search.
    std::vector<int> owned;
    share_out(2, [&](std::size_t task) {
      if (task == 1) {
        owned = paint_tiles(plan, found, count, pieces, order);
      } else {
        add_records(plan, found, count);
        if (plan.seams != nullptr) index_tiles(plan);
      }
    });
    for (int id = 0; id < count; ++id) plan.records[id].owned = owned[id];
    return plan;
  }

 private:
  using S = Shape<Dim>;
  using Key = TileKey<Dim>;
  using Lister = TileLister<Dim>;

  static void add_records(Plan<Dim>& plan, Lister const& found, int count) {
    auto const& listed = found.tiles;
    std::vector<TileRecord<Dim>> records;  // Apart from the plan, whose cache lines the painter writes.
    reserve_fresh(records, count);
    std::array<int, S::tiles_around / 3> cursors{};
    for (int id = 0; id < count; ++id) {
      std::uint64_t const key = listed[id].key;
      if (id == 0 || (key ^ listed[id - 1].key) >= Key::step(Dim - 1)) plan.layer_starts.push_back(id);
      TileRecord<Dim>& record = records.emplace_back();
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
    }
    plan.layer_starts.push_back(count);
    plan.records = std::move(records);
  }

  /// Adds the bins, and gives each tile's `TileRecord::owned`.
  static std::vector<int> paint_tiles(Plan<Dim>& plan, Lister const& found, int count,
                                      std::vector<Piece<Dim>> const& pieces, Order<Dim> const& order) {
    auto const& listed = found.tiles;
    reserve_fresh(plan.tile_bins, count);
    reserve_fresh(plan.bins, found.links.size());
    std::vector<int> owned(count);
    TilePainter<Dim> painter(plan, order);
    for (int id = 0; id < count; ++id) {
      // The pieces may lie in any order, so those of a later tile are asked for now.
      if (int const ahead = listed[least(id + 16, count)].last_link; ahead != Lister::no_link) {
        Piece<Dim> const& piece = pieces[found.links[ahead].piece];
        prefetch_address(&piece.box);
        prefetch_address(&piece.is_cap);
      }
      painter.start(Key::place(listed[id].key));
      for (int n = listed[id].last_link; n != Lister::no_link; n = found.links[n].previous)
        painter.add(pieces[found.links[n].piece]);
      owned[id] = painter.finish(listed[id].unowned_samples == 0);
    }
    return owned;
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
