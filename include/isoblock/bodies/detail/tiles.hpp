#pragma once

#include <isoblock/bodies/detail/frame.hpp>
#include <isoblock/bodies/detail/leaf_field.hpp>
#include <isoblock/detail/domain/block_plan.hpp>
#include <isoblock/detail/mesh/scratch.hpp>

// The pipeline's tiles, laid over a part's own leaves alone: with no images, copies on walls or halos.
namespace isoblock::detail::census {

using analysis::Scratch;

struct TilePlace {
  Local<3> place;  ///< In tiles, along the storage axes.
  int level;
  Local<3> upper;        ///< The next tile along each storage axis, or `no_tile`.
  bool is_full = false;  ///< All its cells are known to be leaves, so no other level has one there.
};

/// Tiles on the device, which can be found by their place.
struct TileSet {
  TilePlace const* places = nullptr;
  int const* slots = nullptr;  ///< A hash table of tiles, with linear probing and at least one `no_tile`.
  std::uint32_t mask = 0;
  Order<3> order{};
  Cell start{};  ///< The first leaf of the tile at place 0.
  int count = 0;
  int words = 0;             ///< In a tile.
  std::uint64_t levels = 0;  ///< A bit for each that has a tile.

  /// The leaf that is `at` within a tile.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Cell leaf(TilePlace const& tile, Local<3> const& at) const {
    Local<3> const index =
        order.to_world(generate<3>([&](int s) { return tile.place[s] * Shape<3>::extent(s) + at[s]; }));
    return generate<3>([&](int a) { return start[a] + index[a]; });
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int find(int level, Local<3> const& place) const {
    for (std::uint32_t slot = TileIndex<3>::hash(level, place);; ++slot) {
      int const id = slots[slot & mask];
      if (id == no_tile) return id;
      TilePlace const& tile = places[id];
      if (tile.level == level && tile.place[0] == place[0] && tile.place[1] == place[1] &&
          tile.place[2] == place[2])
        return id;
    }
  }
};

/// A `TileSet` with its memory.
template <class ExecutionSpace>
struct OwnedTiles {
  Scratch<ExecutionSpace> memory;
  std::vector<TilePlace> places;
  TileSet set;
  AnyTileSupply supply;
  bool mixes_blocks = false;  ///< Some tile has leaves of several.

  OwnedTiles(ExecutionSpace const& exec, MemoryResource<ExecutionSpace> const& resource, int dimension,
             Order<3> const& order)
      : memory(exec, resource) {
    set.order = order;
    set.words = dimension == 2 ? Shape<2>::words : Shape<3>::words;
  }

  /// Over a grid's samples in `box`.
  template <int Dim>
  void cover_grid(CellBox const& box) {
    Cell const extents = set.order.to_storage(
        Cell{box.end[0] - box.begin[0], box.end[1] - box.begin[1], box.end[2] - box.begin[2]});
    double count = 1;
    for (int s = 0; s < Dim; ++s)
      count *= static_cast<double>(divide_up<std::int64_t>(extents[s], Shape<Dim>::extent(s)));
    require(count <= 1 << 30, "domain is too large to look at every sample");
    set.start = box.begin;
    list<Dim>({Tiling<Dim>::of(cut<Dim>(extents)), {}, order<Dim>(), static_cast<int>(count)});
    upload();
  }

  template <int Dim>
  void cover_blocks(std::vector<Piece<3>> const& leaves) {
    std::vector<Piece<Dim>> pieces;
    pieces.reserve(leaves.size());
    for (Piece<3> const& piece : leaves) {
      pieces.push_back({{cut<Dim>(piece.box.begin), cut<Dim>(piece.box.end)},
                        cut<Dim>(piece.shift),
                        piece.block,
                        piece.level,
                        Provenance::owned});
    }
    cover(PlanBuilder<Dim>::build(pieces, order<Dim>(), nullptr));
  }

  template <int Dim>
  void cover(Plan<Dim> const& plan) {
    TileSupply<Dim> listed{{}, {}, order<Dim>(), static_cast<int>(plan.records.size())};
    for (int s = 0; s < Dim; ++s)
      listed.tiling.tiles[s] = std::numeric_limits<int>::max();  // The plan knows where samples end.
    listed.tiling.records = plan.records.data();
    list(listed);
    auto const is_leaf = [](Bin<Dim> const& bin) { return bin.kind() == SiteKind::sample; };
    for (int id = 0; id < listed.count; ++id) {
      int bins = 1;
      for (int s = 0; s < Dim; ++s) bins *= count_bits(plan.tile_bins[id].cuts[s]);
      auto const first = plan.bins.begin() + plan.tile_bins[id].first_bin;
      places[id].is_full = std::all_of(first, first + bins, is_leaf);
      mixes_blocks = mixes_blocks || std::count_if(first, first + bins, is_leaf) > 1;
    }
    upload();
    listed.plan = {memory.copy_of(plan.records), nullptr, memory.copy_of(plan.tile_bins),
                   memory.copy_of(plan.bins)};
    listed.tiling.records = listed.plan.records;
    supply = listed;
  }

  /// Puts `places` on the device.
  void upload() {
    std::vector<int> slots(Kokkos::bit_ceil(2 * places.size() + 1), no_tile);
    set.mask = static_cast<std::uint32_t>(slots.size() - 1);
    set.count = static_cast<int>(places.size());
    for (int id = 0; id < set.count; ++id) {
      std::uint32_t slot = TileIndex<3>::hash(places[id].level, places[id].place);
      while (slots[slot & set.mask] != no_tile) ++slot;
      slots[slot & set.mask] = id;
      set.levels |= std::uint64_t{1} << places[id].level;
    }
    set.places = memory.copy_of(places);
    set.slots = memory.copy_of(slots);
  }

 private:
  template <int Dim, class T>
  static Kokkos::Array<T, Dim> cut(Kokkos::Array<T, 3> const& all) {
    Kokkos::Array<T, Dim> first{};
    for (int a = 0; a < Dim; ++a) first[a] = all[a];
    return first;
  }

  template <int Dim>
  [[nodiscard]] Order<Dim> order() const {
    return {cut<Dim>(set.order.world)};
  }

  /// `tiles.tiling` must be readable on the host.
  template <int Dim>
  void list(TileSupply<Dim> const& tiles) {
    supply = tiles;
    places.reserve(tiles.count);
    for (int id = 0; id < tiles.count; ++id) {
      Tile<Dim> const tile = tiles.tiling.tile(id);
      TilePlace place{{}, tile.sheet, {no_tile, no_tile, no_tile}};
      for (int s = 0; s < Dim; ++s) {
        place.place[s] = tile.place[s];
        place.upper[s] = tiles.tiling.neighbour(tile, stepped(Local<Dim>{}, s, 1));
      }
      places.push_back(place);
    }
  }
};

}  // namespace isoblock::detail::census
