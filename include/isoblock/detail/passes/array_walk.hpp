#pragma once

#include <isoblock/detail/domain/site.hpp>
#include <isoblock/detail/passes/round.hpp>

namespace isoblock::detail {

/// The way through the tiles of a 3D field in one array, with all that the host can work out beforehand:
/// every thread of a GPU would do so again. Axes are storage axes.
template <class T>
struct ArrayWalk {
  T const* first;
  Index<3> strides;
  std::int64_t sheet_stride;
  int items;

  template <class Sampled>
  static ArrayWalk of(Sampled const& sampled, Round<3> const& round) {
    auto const line = [&](int sheet, int axis) {
      return sampled.reader.line(sampled.locator.at_index({}, sheet), axis);
    };
    int const together = sizes::park_layers * round.tiling.tiles[0] * round.tiling.tiles[1];
    ArrayWalk walk{
        line(0, 0).first, {}, line(1, 0).first - line(0, 0).first, divide_up(round.end, together) * together};
    for (int s = 0; s < 3; ++s) walk.strides[s] = line(0, sampled.reader.order().world[s]).stride;
    return walk;
  }

  /// Items go along the first axis, then through a few layers, and then along the second axis. So the samples
  /// above a tile are still in the cache when their own tile reads them. The id may be beyond the last.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION static Tile<3> tile(Tiling<3> const& tiling, int item) {
    auto const row = static_cast<Word>(tiling.divisors[0].divide(item));
    auto const column = static_cast<int>(row / sizes::park_layers);
    int const slab = tiling.divisors[1].divide(column);
    int const layer = slab * sizes::park_layers + static_cast<int>(row % sizes::park_layers);
    int const sheet = tiling.divisors[2].divide(layer);
    Local<3> const place{item - static_cast<int>(row) * tiling.tiles[0], column - slab * tiling.tiles[1],
                         layer - sheet * tiling.tiles[2]};
    return {(layer * tiling.tiles[1] + place[1]) * tiling.tiles[0] + place[0], sheet, place,
            tiling.reach(place)};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T const* sample(Tile<3> const& tile, Local<3> const& at) const {
    std::int64_t element = tile.sheet * sheet_stride;
    for (int s = 0; s < 3; ++s)
      element += static_cast<Word>(tile.place[s] * Shape<3>::extent(s) + at[s]) * strides[s];
    return first + element;
  }

  /// Along a word.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION StridedLine<T> line(Tile<3> const& tile,
                                                                Local<3> const& at) const {
    return {sample(tile, at), strides[1]};
  }
};

}  // namespace isoblock::detail
