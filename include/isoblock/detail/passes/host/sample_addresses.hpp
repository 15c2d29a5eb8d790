#pragma once

#include <isoblock/detail/field/tile_edge.hpp>
#include <isoblock/detail/passes/host/lists.hpp>

#include <climits>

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
struct GridAddresses : ArrayAddresses<Dim> {
  /// The first and last samples that there are. They are filled only with a margin.
  Local<Dim> lowest{};
  Local<Dim> highest{};

  /// Covers the samples of the tile's cells, and `margin` more all round.
  template <class Sampled, class Reader>
  KOKKOS_FORCEINLINE_FUNCTION bool fill(SampledTile<Sampled> const& tile, Reader const& reader, int margin,
                                        int /*uses*/) {
    *this = {ArrayAddresses<Dim>::through(reader, tile.near({}), {}, tile.frame.order)};
    for (int s = 0; margin > 0 && s < Dim; ++s) {
      auto const has = [&](int step) {
        return tile.near(stepped(Local<Dim>{}, s, step)).kind != SiteKind::absent;
      };
      lowest[s] = has(-1) ? -1 : 0;
      highest[s] = least(tile.frame.tile.reach[s] - 1, Shape<Dim>::extent(s));
      if (has(highest[s] + 1)) ++highest[s];
    }
    return true;
  }

  /// Whether the bytes from the tile's first sample to any other fit an `int`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool has_short_strides() const {
    std::int64_t span = 0;
    for (int s = 0; s < Dim; ++s) span += Kokkos::abs(this->strides[s]) * (Shape<Dim>::extent(s) + 1);
    return span <= INT_MAX;
  }

  /// Calls `use` with the simplest addresses that will do.
  template <class Use>
  KOKKOS_FORCEINLINE_FUNCTION void visit(Use const& use) const {
    use(*this);
  }

  /// Of both ends of the edge from `at`, which is `step` along `axis`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<Address, 2> of_edge(Local<Dim> const& at, int axis,
                                                                              int /*step*/) const {
    return {this->of(at), this->of(at) + this->strides[axis]};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index<Dim> const& usual_strides() const { return this->strides; }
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

  template <class Use>
  KOKKOS_FORCEINLINE_FUNCTION void visit(Use const& use) const {
    if (!is_one_array_) return use(*this);
    use(GridAddresses<Dim>{boxes_[0], generate<Dim>([&](int s) { return borders_[s][0]; }),
                           generate<Dim>([&](int s) { return borders_[s][intervals_[s]] - 1; })});
  }

  /// It is 0 for a sample that is not there.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Address of(Local<Dim> const& at) const {
    return boxes_[box_of(at)].of(at);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<Address, 2> of_edge(Local<Dim> const& at, int axis,
                                                                              int step) const {
    std::int64_t const box = box_of(at);
    ArrayAddresses<Dim> const& next = boxes_[box + term(axis, step + 1) - term(axis, step)];
    return {boxes_[box].of(at), next.of(at) + next.strides[axis]};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index<Dim> const& usual_strides() const {
    return boxes_[box_of({})].strides;
  }

 private:
  static constexpr int most_boxes = 256;
  static constexpr int most_samples = 35;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t term(std::int64_t axis, std::int64_t step) const {
    return terms_[axis][step + 1];
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t box_of(Local<Dim> const& at) const {
    return term(0, at[0]) + term(1, at[1]) + (Dim == 3 ? term(Dim - 1, at[Dim - 1]) : 0);
  }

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
    is_one_array_ = true;
    for (int box = 1; is_one_array_ && box < box_count_; ++box) {
      is_one_array_ = boxes_[box].origin == boxes_[0].origin;
      for (int s = 0; s < Dim; ++s)
        is_one_array_ = is_one_array_ && boxes_[box].strides[s] == boxes_[0].strides[s];
    }
    for (int s = 0, step = 1; !is_one_array_ && s < Dim; step *= intervals_[s++]) {
      for (int n = 0; n < intervals_[s]; ++n) {
        for (int at = borders_[s][n]; at < borders_[s][n + 1]; ++at) terms_[s][at + 1] = n * step;
      }
    }
  }

  Kokkos::Array<Kokkos::Array<int, most_samples + 1>, Dim> borders_;
  Local<Dim> intervals_;
  Local<Dim> current_;  ///< The intervals of the box that is being filled.
  int box_count_;
  bool is_one_array_;  ///< Then the next is not filled.
  /// What each place along an axis, from -1 on, adds to the number of a sample's box.
  Kokkos::Array<Kokkos::Array<std::int64_t, most_samples>, Dim> terms_;
  Kokkos::Array<ArrayAddresses<Dim>, most_boxes> boxes_;
};

template <class Sampled>
using AddressesFor = std::conditional_t<Sampled::is_one_block, GridAddresses<Sampled::dimension>,
                                        BlockAddresses<Sampled::dimension>>;

}  // namespace isoblock::detail::host
