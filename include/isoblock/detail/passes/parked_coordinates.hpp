#pragma once

#include <isoblock/detail/field/tile_edge.hpp>
#include <isoblock/detail/passes/parking.hpp>
#include <isoblock/detail/passes/tile_items.hpp>

namespace isoblock::detail {

/// One thread's share of a tile's vertices that are parked as coordinates, and have nothing but positions.
template <class Group>
class ParkedCoordinates {
 public:
  /// Starts to load the first few, if the parking holds coordinates.
  KOKKOS_FORCEINLINE_FUNCTION ParkedCoordinates(Group const& group, Parking const& parking,
                                                ParkedRange range) {
    if (parking.coordinates != nullptr && range.count != 0) load(group, parking, range, 0);
  }

  template <class Sampled>
  KOKKOS_FORCEINLINE_FUNCTION void expand(Group const& group, SampledTile<Sampled> const& tile,
                                          Parking const& parking, ParkedRange range,
                                          Kokkos::Array<float, 3>* rows) {
    Order<3> const& order = tile.frame.order;
    // Where each world axis has its step in an edge's code.
    Local<3> const shifts = order.to_world(Local<3>{5, 0, 10});
    Local<3> const masks = order.to_world(Local<3>{31, 31, 7});
    Local<3> const storage_axes = order.to_world(Local<3>{0, 1, 2});
    ISOBLOCK_ROLLED
    for (int done = 0;; load(group, parking, range, done)) {
      ISOBLOCK_UNROLL
      for (int turn = 0; turn < ahead; ++turn, done += Group::size) {
        if (done + lane_zero(group) >= range.count) return;
        Word const edge = edges_[turn];
        group.store_rows(rows + done, done, range.count, generate<3>([&](int a) {
                           auto const node = static_cast<float>(
                               tile.coordinate(a, static_cast<int>(edge >> shifts[a]) & masks[a]));
                           return choose(static_cast<int>(edge >> TileItem::axis_bit) == storage_axes[a],
                                         coordinates_[turn], node);
                         }));
      }
    }
  }

 private:
  static constexpr int ahead = sizes::parked_ahead;

  KOKKOS_FORCEINLINE_FUNCTION void load(Group const& group, Parking const& parking, ParkedRange range,
                                        int done) {
    std::uint16_t const* const edges = parking.edges + (range.first() + done + group.rank);
    float const* const coordinates = parking.coordinates + (range.first() + done + group.rank);
    int const left = range.count - done - group.rank;
    ISOBLOCK_UNROLL
    for (int turn = 0; turn < ahead; ++turn) {
      if (turn * Group::size >= left) continue;
      edges_[turn] = edges[turn * Group::size];
      coordinates_[turn] = coordinates[turn * Group::size];
    }
  }

  Kokkos::Array<Word, ahead> edges_{};
  Kokkos::Array<float, ahead> coordinates_{};
};

}  // namespace isoblock::detail
