#pragma once

#include <isoblock/detail/field/tile_edge.hpp>
#include <isoblock/detail/passes/host/lists.hpp>

// Where a stored field's samples round one tile are in memory. Loops over addresses need neither the locator
// nor the reader, and can ask the cache for samples ahead of time.
namespace isoblock::detail::host {

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T const* pointer_to(Address address) {
  return reinterpret_cast<T const*>(address);  // NOLINT(performance-no-int-to-ptr)
}

/// Whether a reader's samples can be found so. A 1D tile has too many samples for the tables.
template <int Dim, class Reader>
inline constexpr bool has_addresses =
    Dim > 1 && std::is_same_v<decltype(std::declval<Reader>().line(Site<Dim>{}, 0)),
                              StridedLine<typename Reader::value_type>>;

/// The sample beside another, and the step to it. Where there is none, it is that other and 0.
struct Beside {
  Address address;
  int step;
};

/// Samples of one array, by their place in a tile.
template <int Dim>
struct ArrayAddresses {
  Address origin;
  Index<Dim> strides;  ///< In bytes, by storage axis.

  /// `site` is that of the sample `at`.
  template <class Reader>
  KOKKOS_FORCEINLINE_FUNCTION static ArrayAddresses through(Reader const& reader, Site<Dim> const& site,
                                                            Local<Dim> const& at, Order<Dim> const& order) {
    constexpr auto bytes = static_cast<std::int64_t>(sizeof(typename Reader::value_type));
    ArrayAddresses array{
        0, generate<Dim>([&](int s) { return bytes * reader.line(site, order.world[s]).stride; })};
    array.origin = reinterpret_cast<Address>(reader.line(site, 0).first) - array.of(at);
    return array;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Address of(Local<Dim> const& at) const {
    return origin + at[0] * strides[0] + at[1] * strides[1] + (Dim == 3 ? at[Dim - 1] * strides[Dim - 1] : 0);
  }
};

/// For a field in one array.
template <int Dim>
class GridAddresses {
 public:
  /// Covers the samples of the tile's cells, and `margin` more all round.
  template <class Sampled, class Reader>
  KOKKOS_FORCEINLINE_FUNCTION bool fill(SampledTile<Sampled> const& tile, Reader const& reader, int margin,
                                        int /*uses*/) {
    array_ = ArrayAddresses<Dim>::through(reader, tile.near({}), {}, tile.frame.order);
    for (int s = 0; margin > 0 && s < Dim; ++s) {
      auto const has = [&](int step) {
        return tile.near(stepped(Local<Dim>{}, s, step)).kind != SiteKind::absent;
      };
      lowest_[s] = has(-1) ? -1 : 0;
      highest_[s] = least(tile.frame.tile.reach[s] - 1, Shape<Dim>::extent(s));
      if (has(highest_[s] + 1)) ++highest_[s];
    }
    return true;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Address of(Local<Dim> const& at) const { return array_.of(at); }

  /// Of the sample after `at`, which is at `lower`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Address after(Local<Dim> const& /*at*/, Address lower,
                                                          int axis) const {
    return lower + array_.strides[axis];
  }

  /// It needs a margin.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Beside beside(Local<Dim> const& at, Address centre, int axis,
                                                          int step) const {
    if (at[axis] == (step < 0 ? lowest_[axis] : highest_[axis])) return {centre, 0};
    return {centre + step * array_.strides[axis], step};
  }

 private:
  ArrayAddresses<Dim> array_;
  Local<Dim> lowest_{};
  Local<Dim> highest_{};
};

/// For a field in blocks. Their borders cut each axis into intervals, and one interval of each axis is a box
/// that lies in one array.
template <int Dim>
class BlockAddresses {
 public:
  /// As for a grid, but it gives up if there are more boxes than `uses` would pay for.
  template <class Sampled, class Reader>
  ISOBLOCK_STAGE bool fill(SampledTile<Sampled> const& tile, Reader const& reader, int margin, int uses) {
    begin(margin);
    for (int box = 0; box < box_count_;) {
      if (box_count_ > least(uses, int{most_boxes})) return false;
      Local<Dim> const at = start_of(box);
      Site<Dim> const site = tile.near(at);
      if (cut_after(at, site.run)) {
        box = 0;
      } else {
        boxes_[box++] = site.kind == SiteKind::absent
                            ? ArrayAddresses<Dim>{}
                            : ArrayAddresses<Dim>::through(reader, site, at, tile.frame.order);
      }
    }
    number_boxes();
    return true;
  }

  /// It is 0 for a sample that is not there.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Address of(Local<Dim> const& at) const {
    auto const term = [&](int s) { return terms_[s][at[s] + 1]; };
    return boxes_[term(0) + term(1) + (Dim == 3 ? term(Dim - 1) : 0)].of(at);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Address after(Local<Dim> const& at, Address /*lower*/,
                                                          int axis) const {
    return of(stepped(at, axis, 1));
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Beside beside(Local<Dim> const& at, Address centre, int axis,
                                                          int step) const {
    Address const address = of(stepped(at, axis, step));
    return address == 0 ? Beside{centre, 0} : Beside{address, step};
  }

 private:
  static constexpr int most_boxes = 256;
  static constexpr int most_samples = 35;

  /// The tiles all round have borders of their own.
  ISOBLOCK_STAGE void begin(int margin) {
    box_count_ = 1;
    for (int s = 0; s < Dim; ++s) {
      int const extent = Shape<Dim>::extent(s);
      borders_[s] = {-margin, 0, extent, extent + 1 + margin};
      if (margin == 0) borders_[s] = {0, extent, extent + 1};
      intervals_[s] = margin == 0 ? 2 : 3;
      box_count_ *= intervals_[s];
    }
  }

  ISOBLOCK_STAGE Local<Dim> start_of(int box) {
    // Boxes are asked for in order.
    for (int s = 0; s < Dim; ++s) {
      current_[s] = box == 0 ? 0 : current_[s] + 1;
      if (box != 0 && current_[s] < intervals_[s]) break;
      current_[s] = 0;
    }
    return generate<Dim>([&](int s) { return borders_[s][current_[s]]; });
  }

  /// Cuts the current box where its block ends, and says whether it did. A missing tile has no runs.
  ISOBLOCK_STAGE bool cut_after(Local<Dim> const& at, Local<Dim> const& run) {
    int const before = box_count_;
    for (int s = 0; s < Dim; ++s) {
      int const next = current_[s] + 1;
      if (run[s] == 0 || run[s] >= borders_[s][next] - at[s]) continue;
      for (int n = intervals_[s]; n >= next; --n) borders_[s][n + 1] = borders_[s][n];
      borders_[s][next] = at[s] + run[s];
      box_count_ += box_count_ / intervals_[s]++;
    }
    return box_count_ != before;
  }

  ISOBLOCK_STAGE void number_boxes() {
    for (int s = 0, step = 1; s < Dim; step *= intervals_[s++]) {
      for (int n = 0; n < intervals_[s]; ++n) {
        for (int at = borders_[s][n]; at < borders_[s][n + 1]; ++at) terms_[s][at + 1] = n * step;
      }
    }
  }

  Kokkos::Array<Kokkos::Array<int, most_samples + 1>, Dim> borders_;
  Local<Dim> intervals_;
  Local<Dim> current_;  ///< The intervals of the box that is being filled.
  int box_count_;
  /// What each place along an axis, from -1 on, adds to the number of a sample's box.
  Kokkos::Array<Kokkos::Array<int, most_samples>, Dim> terms_;
  Kokkos::Array<ArrayAddresses<Dim>, most_boxes> boxes_;
};

template <class Sampled>
using AddressesFor = std::conditional_t<Sampled::is_one_block, GridAddresses<Sampled::dimension>,
                                        BlockAddresses<Sampled::dimension>>;

}  // namespace isoblock::detail::host
