#pragma once

#include <isoblock/detail/backend/group.hpp>
#include <isoblock/detail/field/crossing.hpp>
#include <isoblock/detail/field/field.hpp>
#include <isoblock/detail/field/tile_lines.hpp>

namespace isoblock::detail {

/// What is worked out once for all of a tile's vertices. It lies in the group's shared memory: a GPU is short
/// of registers, and would work it out again for each.
template <class Sampled>
struct TileTable {
  static constexpr int Dim = Sampled::dimension;
  static constexpr int length = Dim == 1 ? 0 : 35;

  /// Of the tile's samples and those up to two away, by world axis.
  Kokkos::Array<double, greatest(1, Dim* length)> coordinates;
  TileLines<Sampled, decltype(std::declval<Sampled>().reader.line(Site<Dim>{}, 0))> lines;
};

/// A sampled field within one tile.
template <class Sampled>
struct SampledTile {
  static constexpr int Dim = Sampled::dimension;
  using Table = TileTable<Sampled>;

  Sampled const& sampled;
  TileFrame<Dim> frame;
  Table& table;

  KOKKOS_FORCEINLINE_FUNCTION SampledTile(Sampled const& whole, Tile<Dim> const& tile, Table& storage)
      : sampled(whole), frame(tile, whole.reader.order()), table(storage) {}

  /// The group must synchronise before it asks for a coordinate or a line.
  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void fill_table(Group const& group) const {
    fill_coordinates(FromTheEnd<Group>(group));
    fill_lines(group);
  }

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void fill_coordinates(Group const& group) const {
    ISOBLOCK_ROLLED
    for (int n = group.rank; n < Table::length; n += Group::size) {
      ISOBLOCK_UNROLL
      for (int a = 0; a < Dim; ++a)
        table.coordinates[a * Table::length + n] = computed(a, n - 1) + 0.0;  // -0 becomes 0
    }
  }

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void fill_lines(Group const& group) const {
    table.lines.fill(group, sampled, frame);
  }

  /// Along a world axis, `step` samples from the tile's first.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double coordinate(int axis, int step) const {
    // A 1D tile has many samples and few vertices.
    return Dim == 1 ? computed(axis, step) : table.coordinates[axis * Table::length + step + 1];
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Site<Dim> near(Local<Dim> const& at) const {
    return sampled.locator.near(frame, at);
  }

  /// From a sample along a storage axis. It may leave the sample's block only if there is just one.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION auto line(Local<Dim> const& at, int axis) const {
    return table.lines.through(sampled, frame, at, axis);
  }

  /// The sample at `beside`, which lies `step` from `site` along a world axis.
  template <class Reader>
  KOKKOS_FORCEINLINE_FUNCTION static auto read_beside(Reader const& reader, Site<Dim> const& site, int axis,
                                                      int step, Site<Dim> const& beside) {
    return Sampled::is_one_block && !Reader::is_computed ? reader.line(site, axis)(step)
                                                         : read(reader, beside);
  }

 private:
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double computed(int axis, int step) const {
    std::int64_t const index = pick(sampled.locator.global(frame, {}), axis) + step;
    return sampled.geometry.coordinate(axis, sampled.geometry.nearest(axis, index), frame.tile.sheet);
  }
};

/// The `Crossing`'s pair of two neighbouring samples, the lower of which is in a tile or just above it.
template <class Sampled>
struct TileEdge {
  using sampled_type = Sampled;
  static constexpr int Dim = Sampled::dimension;
  template <class Reader>
  using Samples = Kokkos::Array<typename Reader::value_type, 2>;

  SampledTile<Sampled> const& tile;
  Local<Dim> at;
  int storage_axis;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Sampled const& sampled() const { return tile.sampled; }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int world_axis() const {
    return pick(tile.frame.order.world, storage_axis);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Edge<Dim> edge() const {
    return {tile.sampled.locator.global(tile.frame, at), world_axis(), tile.frame.tile.sheet};
  }

  /// Quicker than `samples_of`, as the tile knows where its own field's lines start.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Samples<typename Sampled::reader_type> samples() const {
    auto const line = tile.line(at, storage_axis);
    if constexpr (Sampled::is_one_block && is_formula<typename Sampled::reader_type>) {
      return line.template several<2>({0, 1, 1});
    } else {
      auto const upper_sample =
          Sampled::is_one_block ? line(1) : tile.line(stepped(at, storage_axis, 1), 0)(0);
      return {line(0), upper_sample};
    }
  }

  template <class Reader>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Samples<Reader> samples_of(Reader const& reader) const {
    return {read(reader, lower()), tile.read_beside(reader, lower(), world_axis(), 1, upper())};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double coordinate(int end, int axis) const {
    return tile.coordinate(
        axis, tile.frame.order.to_world(at)[axis] + (end & static_cast<int>(axis == world_axis())));
  }

  /// The one coordinate of `place` that depends on the weight.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double place_along(double weight) const {
    int const step = pick(at, storage_axis);
    return place_between(tile.coordinate(world_axis(), step), tile.coordinate(world_axis(), step + 1),
                         weight);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Point<Dim> place(double weight) const {
    return replaced(generate<Dim>([&](int a) { return coordinate(0, a); }), world_axis(),
                    place_along(weight));
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Point<Dim> slopes(double weight) const {
    Site<Dim> const lower_site = lower();
    Site<Dim> const upper_site = upper();
    Point<Dim> stored{};
    ISOBLOCK_UNROLL
    for (int s = 0; s < Dim; ++s) {
      stored[s] = blend(slope(at, lower_site, s), slope(stepped(at, storage_axis, 1), upper_site, s), weight);
    }
    return tile.frame.order.to_world(stored);
  }

 private:
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Site<Dim> lower() const { return tile.near(at); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Site<Dim> upper() const {
    return tile.near(stepped(at, storage_axis, 1));
  }

  /// A central difference along the storage axis `s`, or a one-sided one beside a sample that is not there or
  /// not finite.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double slope(Local<Dim> const& end, Site<Dim> const& centre,
                                                         int s) const {
    int const axis = tile.frame.order.world[s];
    Kokkos::Array<double, 2> values{};
    Kokkos::Array<double, 2> places{};
    ISOBLOCK_UNROLL
    for (int side = 0; side < 2; ++side) {
      int step = 2 * side - 1;
      Site<Dim> const site = tile.near(stepped(end, s, step));
      values[side] = site.kind == SiteKind::absent
                         ? static_cast<double>(NAN)
                         : to_double(tile.read_beside(tile.sampled.reader, centre, axis, step, site));
      if (!is_finite(values[side])) {
        values[side] = to_double(read(tile.sampled.reader, centre));
        step = 0;
      }
      places[side] = tile.coordinate(axis, end[s] + step);
    }
    return slope_between(values, places);
  }
};

}  // namespace isoblock::detail
