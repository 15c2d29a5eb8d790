#pragma once

#include <isoblock/base/types.hpp>
#include <isoblock/detail/backend/kernel_sizes.hpp>
#include <isoblock/detail/support/bits.hpp>

// The pipeline cuts a domain's samples into tiles. It works in storage axes: axis 0 is the one along which
// the field is contiguous. A tile's shape is the same on every back end, because it fixes the output's order.

namespace isoblock::detail {

/// Small coordinates in storage axes.
template <int Dim>
using Local = Kokkos::Array<int, Dim>;

/// The world axis of each storage axis.
template <int Dim>
struct Order {
  Local<Dim> world;

  /// The order whose fastest axis is `axis`.
  KOKKOS_FORCEINLINE_FUNCTION static constexpr Order fastest(int axis) {
    Order order{};
    for (int s = 0; s < Dim; ++s) order.world[s] = s == 0 ? axis : s == axis ? 0 : s;
    return order;
  }

  template <class T>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<T, Dim> to_world(
      Kokkos::Array<T, Dim> const& stored) const {
    return generate<Dim>([&](int a) {
      return choose(world[0] == a, stored[0], choose(world[Dim / 2] == a, stored[Dim / 2], stored[Dim - 1]));
    });
  }

  template <class T>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<T, Dim> to_storage(
      Kokkos::Array<T, Dim> const& in_world) const {
    Kokkos::Array<T, Dim> permuted{};
    for (int s = 0; s < Dim; ++s) permuted[s] = pick(in_world, world[s]);
    return permuted;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int storage_axis(int world_axis) const {
    return world[0] == world_axis ? 0 : world[Dim / 2] == world_axis ? Dim / 2 : Dim - 1;
  }

  /// Whether the storage axes are left-handed.
  [[nodiscard]] bool is_odd() const {
    bool odd = false;
    for (int s = 0; s < Dim; ++s) {
      for (int later = s + 1; later < Dim; ++later) odd ^= world[s] > world[later];
    }
    return odd;
  }

  /// A number below 27 that tells orders apart.
  [[nodiscard]] int key() const {
    int number = 0;
    for (int s = 0; s < Dim; ++s) number = 3 * number + world[s];
    return number;
  }
};

/// A tile is 32 x 32 x 8, 32 x 32 or 1024 samples. A word runs along `bit_axis`, so that neighbouring threads
/// read neighbouring samples and need no vote to pack them. Rows are the tile's words and the next ones
/// along the other axes: all that its cells touch.
template <int Dim>
struct Shape {
  // Not a static member, which device code could not pass by reference to an array's subscript.
  enum : int { bit_axis = Dim == 1 ? 0 : 1 };
  static constexpr int words = Dim == 3 ? 256 : 32;
  static constexpr int slices = words / 32;
  static constexpr int plane_rows = 33;
  static constexpr int rows = Dim == 3 ? plane_rows * 9 : Dim == 2 ? plane_rows : 32;
  static constexpr int corners = 1 << Dim;
  static constexpr int tiles_around = Dim == 3 ? 27 : Dim == 2 ? 9 : 3;
  static constexpr int most_simplices = Dim == 3 ? 5 : Dim;

  KOKKOS_FORCEINLINE_FUNCTION static constexpr int extent(int axis) {
    return Dim == 1 ? 1024 : axis == 2 ? 8 : 32;
  }

  KOKKOS_FORCEINLINE_FUNCTION static constexpr int row_of(int word) { return word + (word >> 5); }

  KOKKOS_FORCEINLINE_FUNCTION static constexpr int row_step(int axis) {
    return axis == bit_axis ? 0 : axis == 0 ? 1 : plane_rows;
  }

  /// The rows from a cell's lowest corner to `corner`, which has a bit for each axis.
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int corner_rows(int corner) {
    return (corner & 1) * row_step(0) + (corner >> 2) * row_step(2);
  }

  KOKKOS_FORCEINLINE_FUNCTION static constexpr int corner_shift(int corner) {
    return (corner >> bit_axis) & 1;
  }

  /// The place of `corner` in a cell's case number. Corners in one row are neighbours there.
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int case_bit(int corner) {
    return Dim == 1 ? corner : (corner & 4) | (corner & 1) << 1 | corner_shift(corner);
  }

  KOKKOS_FORCEINLINE_FUNCTION static Local<Dim> sample(int word, int bit) {
    if constexpr (Dim == 1) {
      return {word * word_bits + bit};
    } else if constexpr (Dim == 2) {
      return {word, bit};
    } else {
      return {word & 31, bit, word >> 5};
    }
  }

  /// A row reaches one sample beyond its word.
  KOKKOS_FORCEINLINE_FUNCTION static Local<Dim> sample_in_row(int row, int bit) {
    if constexpr (Dim == 3) {
      auto const plane = static_cast<int>(static_cast<Word>(row) / plane_rows);
      return {row - plane * plane_rows, bit, plane};
    } else {
      return sample(row, bit);
    }
  }

  /// The word that holds `at`, a sample of the tile.
  KOKKOS_FORCEINLINE_FUNCTION static int word_of(Local<Dim> const& at) {
    return Dim == 1 ? at[0] >> 5 : Dim == 2 ? at[0] : at[0] + 32 * at[Dim - 1];
  }

  /// Moves `at` into the tile that holds it, at most one tile away, and gives the way to that tile.
  KOKKOS_FORCEINLINE_FUNCTION static Local<Dim> wrap(Local<Dim>& at) {
    Local<Dim> way{};
    for (int s = 0; s < Dim; ++s) {
      way[s] = at[s] < 0 ? -1 : at[s] >= extent(s) ? 1 : 0;
      at[s] &= extent(s) - 1;
    }
    return way;
  }

  /// The place of a neighbour in `TileRecord::around`.
  KOKKOS_FORCEINLINE_FUNCTION static int around_index(Local<Dim> const& way) {
    int index = 0;
    for (int s = Dim - 1; s >= 0; --s) index = 3 * index + way[s] + 1;
    return index;
  }
};

template <int Dim>
struct Tile {
  int id;
  int sheet;         ///< Which of the `Lattice`'s grids the tile lies in.
  Local<Dim> place;  ///< In tiles.
  Local<Dim> reach;  ///< Samples from the tile's first to the grid's end, capped far beyond the tile.

  /// The first sample, in world axes.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index<Dim> origin(Order<Dim> const& order) const {
    Index<Dim> first{};
    for (int s = 0; s < Dim; ++s) first[s] = std::int64_t{place[s]} * Shape<Dim>::extent(s);
    return order.to_world(first);
  }

  /// The bits of two words, from the sample `at` on, that lie inside the grid.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION WordPair within_reach(Local<Dim> const& at) const {
    constexpr int bit_axis = Shape<Dim>::bit_axis;
    for (int s = 0; s < Dim; ++s) {
      if (at[s] >= reach[s]) return 0;
    }
    return low_bits<WordPair>(reach[bit_axis] - at[bit_axis]);
  }
};

inline constexpr int no_tile = -1;
inline constexpr int all_cells_owned = -1;

/// A tile in a list that leaves some out. Lists are sorted like a full grid's tiles.
template <int Dim>
struct TileRecord {
  Local<Dim> place;
  int sheet;
  int owned;  ///< Which pattern in `Tiling::owned_cells` says what cells are this domain's, or
              ///< `all_cells_owned`.
  Kokkos::Array<int, Shape<Dim>::tiles_around> around;
};

/// Which tiles there are: all of a grid, sheet after sheet, or those in `records`.
template <int Dim>
struct Tiling {
  Local<Dim> tiles{};
  Local<Dim> last_extent{};  ///< The samples in the last tile along each axis.
  Kokkos::Array<Divisor, Dim> divisors{};
  TileRecord<Dim> const* records = nullptr;
  Word const* owned_cells = nullptr;

  /// `extents` are in storage axes.
  static Tiling of(Index<Dim> const& extents) {
    Tiling whole;
    for (int s = 0; s < Dim; ++s) {
      whole.tiles[s] = static_cast<int>(divide_up<std::int64_t>(extents[s], Shape<Dim>::extent(s)));
      whole.last_extent[s] = static_cast<int>((extents[s] - 1) % Shape<Dim>::extent(s)) + 1;
      whole.divisors[s] = Divisor::of(whole.tiles[s]);
    }
    return whole;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Tile<Dim> tile(int id) const {
    Tile<Dim> found{id, id, {}, {}};
    if (records != nullptr) {
      found.place = records[id].place;
      found.sheet = records[id].sheet;
    } else {
      for (int s = 0; s < Dim; ++s) {
        int const rest = divisors[s].divide(found.sheet);
        found.place[s] = found.sheet - rest * tiles[s];
        found.sheet = rest;
      }
    }
    found.reach = reach(found.place);
    return found;
  }

  /// The `Tile::reach` of the tile at `place`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Local<Dim> reach(Local<Dim> const& place) const {
    constexpr int far = 1024;
    return generate<Dim>(
        [&](int s) { return least(far, tiles[s] - 1 - place[s]) * Shape<Dim>::extent(s) + last_extent[s]; });
  }

  /// The id of the tile that lies `way` from `from`, or `no_tile`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int neighbour(Tile<Dim> const& from,
                                                          Local<Dim> const& way) const {
    if (records != nullptr) return records[from.id].around[Shape<Dim>::around_index(way)];
    int step = 0;
    bool exists = true;
    for (int s = Dim - 1; s >= 0; --s) {
      exists = exists && static_cast<unsigned>(from.place[s] + way[s]) < static_cast<unsigned>(tiles[s]);
      step = step * tiles[s] + way[s];
    }
    return exists ? from.id + step : no_tile;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool owns_all(int id) const {
    return owned_cells == nullptr || records[id].owned == all_cells_owned;
  }

  /// Which of a word's samples are the lowest corner of a cell of this domain.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Word owned(int id, int word) const {
    int const pattern = owned_cells == nullptr ? all_cells_owned : records[id].owned;
    return pattern == all_cells_owned ? all_bits
                                      : owned_cells[std::int64_t{pattern} * Shape<Dim>::words + word];
  }
};

}  // namespace isoblock::detail
