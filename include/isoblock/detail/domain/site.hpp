#pragma once

#include <isoblock/detail/backend/device.hpp>
#include <isoblock/detail/domain/tile.hpp>

// A domain gives the kernels a locator, which says where a tile's samples are stored:
//   attach(plan)        on the host, once the domain's plan is on the device;
//   locate(frame, at)   for a sample of the tile;
//   near(frame, at)     also up to two samples outside it;
//   global(frame, at)   only the index in the domain.
// A field gives them a reader, which fetches samples from there:
//   value_type, position_type, batch, is_computed;
//   order()             which way through the field is fastest;
//   line(site, axis)    a functor of n that gives the sample n steps from `site` along a world axis.

namespace isoblock::detail {

enum class SiteKind : std::uint8_t {
  absent,
  margin,  ///< For gradients only.
  sample,
  cap,  ///< Outside whatever its value, to close the surface at a wall.
};

template <int Dim>
struct Site {
  SiteKind kind;
  int sheet;
  int block;
  Local<Dim> run;     ///< How many samples from here on, along each storage axis, are in the same block.
  Index<Dim> global;  ///< In the domain.
  Index<Dim> index;   ///< As the field counts.
};

/// A tile with what is worked out once for all its samples.
template <int Dim>
struct TileFrame {
  Tile<Dim> tile;
  Order<Dim> order;
  Index<Dim> origin;

  KOKKOS_FORCEINLINE_FUNCTION TileFrame(Tile<Dim> const& some_tile, Order<Dim> const& some_order)
      : tile(some_tile), order(some_order), origin(some_tile.origin(some_order)) {}

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index<Dim> index(Local<Dim> const& at) const {
    Local<Dim> const in_world = order.to_world(at);
    return generate<Dim>([&](int a) { return origin[a] + in_world[a]; });
  }
};

template <int Dim>
struct GridLocator {
  static constexpr bool is_one_block = true;
  Index<Dim> start;
  Index<Dim> lowest;  ///< The margins included.
  Index<Dim> end;

  template <class Plan>
  void attach(Plan const& /*unused*/) {}

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Site<Dim> at_index(Index<Dim> const& index, int sheet = 0) const {
    return {SiteKind::sample,
            sheet,
            sheet,
            generate<Dim>([](int /*unused*/) { return 1 << 20; }),
            generate<Dim>([&](int a) { return start[a] + index[a]; }),
            index};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Site<Dim> locate(TileFrame<Dim> const& frame,
                                                             Local<Dim> const& at) const {
    return at_index(frame.index(at), frame.tile.sheet);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index<Dim> global(TileFrame<Dim> const& frame,
                                                              Local<Dim> const& at) const {
    return locate(frame, at).global;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Site<Dim> near(TileFrame<Dim> const& frame,
                                                           Local<Dim> const& at) const {
    Index<Dim> const index = frame.index(at);
    auto const beyond = generate<Dim>([&](int a) { return index[a] < lowest[a] || index[a] >= end[a]; });
    Site<Dim> site = at_index(index, frame.tile.sheet);
    if (beyond[0] || beyond[Dim / 2] || beyond[Dim - 1]) site.kind = SiteKind::absent;
    return site;
  }
};

/// A line through memory.
template <class T>
struct StridedLine {
  T const* first;
  std::int64_t stride;

  KOKKOS_FORCEINLINE_FUNCTION T operator()(int n) const { return first[n * stride]; }
};

/// Whether a field's samples are plain numbers in memory.
template <class Sampled, class Reader = typename Sampled::reader_type>
inline constexpr bool is_in_memory =
    std::is_same_v<decltype(std::declval<Reader const&>().line(Site<Sampled::dimension>{}, 0)),
                   StridedLine<typename Reader::value_type>>;

/// Places on a line, `stride` apart. Those beyond `last` repeat it.
struct Steps {
  int first;
  int last;
  int stride;

  KOKKOS_FORCEINLINE_FUNCTION int operator()(int n) const { return least(first + n, last) * stride; }
};

/// The line of a reader that works out several samples for little more than the cost of one.
template <int Dim, class Reader>
struct BatchedLine {
  Reader const* reader;
  Site<Dim> site;
  int axis;

  template <int Count>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION auto several(Steps const& steps) const {
    return reader->template samples<Count>(site, axis, steps);
  }
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(int n) const { return several<1>({n, n, 1})[0]; }
};

/// Asks the cache for a line's sample `n`, if the line is in memory.
template <class Line>
KOKKOS_FORCEINLINE_FUNCTION void prefetch(Line const& /*unused*/, int /*unused*/) {}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION void prefetch(StridedLine<T> const& line, int n) {
  prefetch_address(line.first + n * line.stride);
}

template <class Reader, class Place>
KOKKOS_FORCEINLINE_FUNCTION typename Reader::value_type read(Reader const& reader, Place const& site) {
  return reader.line(site, 0)(0);
}

/// A domain and a field, as the kernels see them.
template <int Dim, class Locator, class Geometry, class Reader>
struct SampledField {
  static constexpr int dimension = Dim;
  using geometry_type = Geometry;
  using reader_type = Reader;
  static constexpr bool is_one_block = Locator::is_one_block;

  Locator locator;
  Geometry geometry;
  Reader reader;
};

}  // namespace isoblock::detail
