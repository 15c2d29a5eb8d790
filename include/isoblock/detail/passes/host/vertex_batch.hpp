#pragma once

#include <isoblock/detail/passes/host/sample_addresses.hpp>
#include <isoblock/detail/passes/host/tile_edges.hpp>

namespace isoblock::detail::host {

/// The coordinates of a tile's samples and of those up to two away, by storage axis. A 1D tile has none.
template <int Dim>
class TileCoordinates {
 public:
  /// Fills the tile's table too, which must be the one of the last call. Tiles that follow each other mostly
  /// differ along one axis.
  template <class Sampled>
  ISOBLOCK_STAGE void fill(SampledTile<Sampled> const& tile) {
    auto const& geometry = tile.sampled.geometry;
    int const sheet = tile.frame.tile.sheet;
    Index<Dim> const origin = tile.sampled.locator.global(tile.frame, {});
    for (int s = 0; Dim > 1 && s < Dim; ++s) {
      if (sheet == sheet_ && tile.frame.tile.place[s] == place_[s]) continue;
      int const axis = tile.frame.order.world[s];
      for (int step = -1; step <= Shape<Dim>::extent(s) + 1; ++step) {
        tile.table.coordinates[slot(axis, step)] = values_[slot(s, step)] =
            geometry.coordinate(axis, geometry.nearest(axis, origin[axis] + step), sheet) +
            0.0;  // -0 becomes 0
      }
    }
    sheet_ = sheet;
    place_ = tile.frame.tile.place;
    static_assert(Dim == 1 || TileTable<Sampled>::length == length);
  }

  /// One number for a place along any axis. The next place has the next number.
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int slot(int s, int step) { return length * s + step + 1; }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double at(std::size_t some_slot) const {
    return values_[some_slot];
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double at(int s, std::int64_t step) const {
    return values_[slot(s, 0) + step];
  }

  static constexpr int length = 35;

 private:
  Kokkos::Array<double, std::size_t{Dim} * length> values_;
  int sheet_ = -1;
  Local<Dim> place_{};
};

/// Some of a tile's crossed edges, on their way to becoming vertices.
template <int Dim>
struct VertexBatch {
  static constexpr int most = Dim == 3 ? 1024 : 256;
  template <class T>
  using Column = List<T, most>;

  int count;
  Kokkos::Array<Column<std::uint16_t>, Dim> starts;  ///< The lower ends, by storage axis.
  Column<std::uint16_t> axes;
  Column<std::uint16_t> slots;  ///< In `TileCoordinates`, of the lower ends along their edges.
  bool is_located;              ///< Whether `addresses` are filled.
  Kokkos::Array<Column<Address>, 2> addresses;
  Kokkos::Array<Column<double>, 2> samples;
  Column<double> weights;

  /// Takes as many of `left` edges as fit. Their list must be padded.
  ISOBLOCK_LOOP void take(std::uint16_t const* __restrict__ places, int left) {
    int const taken = count = least(left, int{most});
    for (int n = 0; n < padded(taken); ++n) {
      auto const edge = PlacedEdge<Dim>::at(places[n]);
      for (int s = 0; s < Dim; ++s) starts[s][n] = edge.start(s);
      axes[n] = edge.axis;
      std::uint16_t step = 0;
      for (int s = 0; s < Dim; ++s) step |= edge.axis == s ? edge.start(s) : 0;
      slots[n] = static_cast<std::uint16_t>(TileCoordinates<Dim>::slot(edge.axis, step));
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Local<Dim> start(int n) const {
    return generate<Dim>([&](int s) -> int { return starts[s][n]; });
  }

  template <class Sampled>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION TileEdge<Sampled> edge(SampledTile<Sampled> const& tile,
                                                                   int n) const {
    return {tile, start(n), axes[n]};
  }

  /// Finds where `reader` has the edges' samples, if it can.
  template <class Sampled, class Reader>
  KOKKOS_FORCEINLINE_FUNCTION void locate([[maybe_unused]] SampledTile<Sampled> const& tile,
                                          [[maybe_unused]] Reader const& reader) {
    is_located = false;
    if constexpr (has_addresses<Dim, Reader>) {
      AddressesFor<Sampled> memory;  // NOLINT(cppcoreguidelines-pro-type-member-init)
      is_located = memory.fill(tile, reader, 0, count);
      if (is_located) memory.visit([this](auto const& found) { list_addresses(found); });
    }
  }

  template <class Addresses>
  ISOBLOCK_LOOP void list_addresses(Addresses const& __restrict__ memory) {
    if constexpr (std::is_same_v<Addresses, GridAddresses<Dim>>) {
      if (memory.has_short_strides()) return list_near_addresses(memory);
    }
    for (int n = 0; n < count; ++n) {
      load_one_by_one();
      auto const ends = memory.of_edge(start(n), axes[n], starts[axes[n]][n]);
      for (int end = 0; end < 2; ++end) addresses[end][n] = ends[end];
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int located() const { return is_located ? count : 0; }

  /// Asks the cache for the samples of an edge that is located.
  KOKKOS_FORCEINLINE_FUNCTION void prefetch(int n) const {
    for (int end = 0; end < 2; ++end) prefetch_at(addresses[end][n]);
  }

  /// Reads the tile's own field, which `locate` was last called for, and works out the weights.
  template <class Sampled>
  KOKKOS_FORCEINLINE_FUNCTION void weigh(SampledTile<Sampled> const& tile, double level) {
    using Reader = typename Sampled::reader_type;
    if constexpr (has_addresses<Dim, Reader>) {
      if (is_located) load<typename Reader::value_type>();
    }
    if constexpr (!has_addresses<Dim, Reader> || !Sampled::is_one_block) {
      if (!is_located) tile.fill_lines(Solo{});
      for (int n = 0; !is_located && n < count; ++n) {
        auto const ends = edge(tile, n).samples();
        for (int end = 0; end < 2; ++end) samples[end][n] = static_cast<double>(number_of(ends[end]));
      }
    }
    divide(level);
  }

  /// The one coordinate of a vertex that depends on its weight.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double place_along(TileCoordinates<Dim> const& coordinates,
                                                               int n) const {
    std::size_t const slot = slots[n];
    return place_between(coordinates.at(slot), coordinates.at(slot + 1), weights[n]);
  }

  /// Writes the vertices before any map. The coordinate along storage axis `s` goes to `columns[s]`.
  template <class Real, std::size_t Width>
  ISOBLOCK_LOOP void store_places(TileCoordinates<Dim> const& coordinates, Local<Dim> const columns,
                                  Kokkos::Array<Real, Width>* __restrict__ rows) const {
    constexpr int length = TileCoordinates<Dim>::length;
    Kokkos::Array<Real, std::size_t{Dim} * length> rounded;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    for (int slot = 0; slot < length * (Dim - 1) + Shape<Dim>::extent(Dim - 1) + 3; ++slot)
      rounded[slot] = static_cast<Real>(coordinates.at(slot));
    auto const to = generate<Dim>([&](int s) -> std::size_t { return columns[s]; });
    for (int n = 0; n < count; ++n) {
      Real* const row = rows[n].data();
      for (int s = 0; s < Dim; ++s) row[to[s]] = (&rounded[coordinates.slot(s, 0)])[starts[s][n]];
      row[to[axes[n]]] = static_cast<Real>(place_along(coordinates, n));
    }
  }

 private:
  /// Vectors can multiply only numbers of 32 bits.
  KOKKOS_FORCEINLINE_FUNCTION void list_near_addresses(ArrayAddresses<Dim> const memory) {
    auto const strides = generate<Dim>([&](int s) { return static_cast<int>(memory.strides[s]); });
    for (int n = 0, end = padded(count); n < end; ++n) {
      int offset = 0;
      int step = 0;
      for (int s = 0; s < Dim; ++s) {
        offset += starts[s][n] * strides[s];
        step |= strides[s] & -static_cast<int>(axes[n] == s);
      }
      addresses[0][n] = memory.origin + offset;
      addresses[1][n] = memory.origin + (offset + step);
    }
  }

  template <class T>
  ISOBLOCK_LOOP void load() {
    for (int n = 0; n < count; ++n) {
      load_one_by_one();
      for (int end = 0; end < 2; ++end)
        samples[end][n] = static_cast<double>(*pointer_to<T>(addresses[end][n]));
    }
  }

  /// Between finite samples on the two sides of the level, the weight is a plain quotient.
  ISOBLOCK_LOOP void divide(double level) {
    for (int n = 0; n < vector_step; ++n) {
      samples[0][count + n] = level;
      samples[1][count + n] = level < 0 ? 0 : -1;
    }
    std::uint64_t unusual = 0;
    int const end = padded(count);
    for (int n = 0; n < end; ++n) {
      double const span = samples[1][n] - samples[0][n];
      double const weight = (level - samples[0][n]) / span + 0.0;  // -0 becomes 0
      weights[n] = weight;
      // Without their signs, doubles are in the order of their bits. So a top bit here marks a weight that is
      // not in [0, 1], or a span that is not finite.
      auto const bits = [](double number) { return Kokkos::bit_cast<std::uint64_t>(number); };
      unusual |= bits(weight) | (bits(1.0) - bits(weight)) | (bits(DBL_MAX) - bits(Kokkos::fabs(span)));
    }
    for (int n = 0; unusual >> 63 != 0 && n < count; ++n)
      weights[n] = crossing_weight(samples[0][n], samples[1][n], level);
  }
};

}  // namespace isoblock::detail::host
