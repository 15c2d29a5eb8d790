#pragma once

#include <isoblock/detail/site.hpp>
#include <isoblock/detail/strict.hpp>
#include <isoblock/detail/threshold.hpp>
#include <isoblock/vertex.hpp>

namespace isoblock::detail {

/// From `a` to `b`, and exactly one of them at the ends even if the other is infinite.
KOKKOS_FORCEINLINE_FUNCTION double blend(double a, double b, double weight) {
  return weight == 0 ? a : weight == 1 ? b : a + product(weight, b - a);
}

/// The coordinates of a tile's samples, and of those up to two away, worked out once for all its vertices.
template <int Dim>
struct CoordinateTable {
  static constexpr int length = Dim == 1 ? 0 : 35;

  Kokkos::Array<double, greatest(1, Dim* length)> values;  ///< By world axis.
};

/// A source within one tile.
template <class Source>
struct TileSource {
  static constexpr int Dim = Source::dimension;
  using Table = CoordinateTable<Dim>;

  Source const& source;
  Frame<Dim> frame;
  Table& table;

  /// The group must synchronise before it asks for a coordinate.
  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void fill_table(Group const& group) const {
    for (int n = group.rank; n < Dim * Table::length; n += Group::size) {
      int const axis = n < Table::length ? 0 : n < 2 * Table::length ? 1 : 2;
      table.values[n] = computed(axis, n - axis * Table::length - 1);
    }
  }

  /// Along a world axis, `step` samples from the tile's first.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double coordinate(int axis, int step) const {
    // A 1D tile has many samples and few vertices.
    return Dim == 1 ? computed(axis, step) : table.values[axis * Table::length + step + 1];
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Site<Dim> near(Local<Dim> const& at) const {
    return source.locator.near(frame, at);
  }

  /// The sample at `beside`, which lies `step` from `site` along a world axis.
  template <class Reader>
  KOKKOS_FORCEINLINE_FUNCTION static auto read_beside(Reader const& reader, Site<Dim> const& site, int axis,
                                                      int step, Site<Dim> const& beside) {
    return Source::is_one_block && !Reader::is_computed ? reader.line(site, axis)(step)
                                                        : read(reader, beside);
  }

 private:
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double computed(int axis, int step) const {
    std::int64_t const index = pick(source.locator.global(frame, {}), axis) + step;
    return source.geometry.coordinate(axis, source.geometry.nearest(axis, index), frame.tile.sheet);
  }
};

/// A crossed edge and its vertex. Everything that is emitted or measured derives from this.
template <class Source>
struct Crossing {
  static constexpr int Dim = Source::dimension;

  TileSource<Source> const& tile;
  Local<Dim> at;
  int storage_axis;
  bool lower_is_inside;
  Site<Dim> lower;
  Site<Dim> upper;
  Vertex<Dim> vertex{};
  Point<Dim> logical{};  ///< The position before a map is applied.

  KOKKOS_FORCEINLINE_FUNCTION Crossing(TileSource<Source> const& some_tile, Local<Dim> const& lower_sample,
                                       int axis, bool starts_inside, double level)
      : tile(some_tile),
        at(lower_sample),
        storage_axis(axis),
        lower_is_inside(starts_inside),
        lower(tile.near(at)),
        upper(tile.near(stepped(at, axis, 1))) {
    int const along = pick(tile.frame.order.world, axis);
    vertex.edge = {lower.global, along, lower.sheet};
    vertex.level = level;
    vertex.weight = crossing(static_cast<double>(number_of(read(tile.source.reader, lower))),
                             static_cast<double>(number_of(read_upper(tile.source.reader))), level);
    Local<Dim> const steps = tile.frame.order.to_world(at);
    logical = generate<Dim>([&](int a) {
      // Across the edge, the two ends are the same.
      double const from = tile.coordinate(a, steps[a]);
      double const to = tile.coordinate(a, steps[a] + static_cast<int>(a == along));
      return choose(vertex.weight == 1, to, from + product(vertex.weight, to - from));
    });
    vertex.position = tile.source.geometry.to_world(logical);
  }

  template <class Reader>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION auto read_upper(Reader const& reader) const {
    return tile.read_beside(reader, lower, vertex.edge.axis, 1, upper);
  }
};

}  // namespace isoblock::detail
