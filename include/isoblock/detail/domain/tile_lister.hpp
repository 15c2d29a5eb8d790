#pragma once

#include <isoblock/detail/domain/block_pieces.hpp>
#include <isoblock/detail/domain/key_numbers.hpp>
#include <isoblock/detail/domain/tile.hpp>
#include <isoblock/detail/support/huge_pages.hpp>

#include <algorithm>
#include <array>
#include <numeric>

namespace isoblock::detail {

/// A tile's sheet and place in one number, which sorts as tiles are listed. The limits on a domain's extents
/// make it fit.
template <int Dim>
struct TileKey {
  /// Places start at -1, and their neighbours at -2.
  static constexpr int bias = 2;

  /// The first bit of storage axis `s`, or for `Dim` of the sheet.
  static constexpr int shift(int s) { return Dim == 1 ? 31 * s : Dim == 2 ? 26 * s : s == 3 ? 59 : 19 * s; }
  static constexpr std::uint64_t step(int s) { return std::uint64_t{1} << shift(s); }

  static std::uint64_t of(int sheet, Index<Dim> const& place) {
    std::uint64_t key = sheet * step(Dim);
    for (int s = 0; s < Dim; ++s) key += (place[s] + bias) * step(s);
    return key;
  }

  static int sheet(std::uint64_t key) { return static_cast<int>(key >> shift(Dim)); }

  static Local<Dim> place(std::uint64_t key) {
    Local<Dim> found{};
    for (int s = 0; s < Dim; ++s) found[s] = static_cast<int>(key % step(s + 1) >> shift(s)) - bias;
    return found;
  }
};

/// Lists the tiles with samples that owned cells or their gradients touch, in order, each with its pieces. It
/// takes one band of a few layers of tiles at a time, so that what it looks up and sorts stays in the cache,
/// however many blocks there are and in whatever order they come.
template <int Dim>
class TileLister {
 public:
  static constexpr int no_link = -1;

  struct Entry {
    std::uint64_t key;
    int last_link = no_link;
    std::int16_t unowned_samples = Shape<Dim>::words * word_bits;
    bool is_listed = false;
  };

  /// The pieces of each tile form a chain.
  struct Link {
    int piece;
    int previous;
  };

  std::vector<Entry> tiles;
  std::vector<Link> links;
  std::size_t most_at_once = 0;  ///< The tiles of the largest band.

  /// Seam cells and their normals look at other levels, so `lists_all` takes every tile that has a sample.
  TileLister(std::vector<Piece<Dim>> const& pieces, Order<Dim> const& order, bool lists_all)
      : order_(order), lists_all_(lists_all) {
    KeyNumbers bands;
    std::vector<std::vector<int>> members;
    std::size_t foreseen = 0;  // Links. Those of a piece with very many tiles can wait until they come.
    for (std::size_t n = 0; n < pieces.size(); ++n) {
      foreseen += least<std::int64_t>(tiles_of(pieces[n].box).size(), 8);
      Box const reach = reach_of(pieces[n]);
      for (std::int64_t band = band_of(reach.begin[top]); band <= band_of(reach.end[top] - 1); ++band) {
        std::size_t const number = bands.insert(pieces[n].level * Key::step(Dim) + band);
        (number < members.size() ? members[number] : members.emplace_back()).push_back(static_cast<int>(n));
      }
    }
    reserve_fresh(tiles, foreseen);
    reserve_fresh(links, foreseen);
    std::vector<int> in_order(members.size());
    std::iota(in_order.begin(), in_order.end(), 0);
    std::sort(in_order.begin(), in_order.end(), [&](int a, int b) { return bands.key(a) < bands.key(b); });
    for (int const band : in_order) {
      first_layer_ = static_cast<std::int64_t>(bands.key(band) % Key::step(Dim)) * band_layers - band_layers;
      // One tight loop fetches them all, so that their cache misses overlap.
      near_.clear();
      for (int const n : members[band])
        near_.push_back({pieces[n].box, n, pieces[n].provenance == Provenance::owned});
      add_band(Key::sheet(bands.key(band)));
    }
  }

 private:
  using S = Shape<Dim>;
  using Key = TileKey<Dim>;
  using Box = IndexBox<Dim>;
  static constexpr int top = Dim - 1;
  static constexpr int band_layers = Dim == 1 ? 256 : 4;

  /// A piece that has to do with the band.
  struct Near {
    Box box;
    int number;
    bool is_owned;
  };

  /// The first band has the layer below 0.
  static std::int64_t band_of(std::int64_t layer) { return (layer + band_layers) / band_layers; }

  [[nodiscard]] Box reach_of(Box const& owned) const {
    return tiles_of(lists_all_ ? owned.grown(0, 1)
                               : owned.grown(gradient_layers_below, gradient_layers_above));
  }

  [[nodiscard]] Box reach_of(Piece<Dim> const& piece) const {
    return piece.provenance == Provenance::owned ? reach_of(piece.box) : tiles_of(piece.box);
  }

  void add_band(int sheet) {
    sheet_ = sheet;
    numbers_.clear();
    candidates_.clear();
    // Owned pieces go first: most tiles are then full, and need to hear of no other piece.
    for (Near const& piece : near_) {
      if (piece.is_owned) add_owned(piece);
    }
    for (Near const& piece : near_) {
      if (piece.is_owned) continue;
      for_each_tile(tiles_of(piece.box), [&](Index<Dim> const& /*place*/, std::uint64_t key) {
        Entry& tile = candidate(key);
        tile.is_listed |= lists_all_;
        if (tile.unowned_samples != 0) link(tile, piece.number);
      });
    }
    auto const is_unfilled = [](Entry const& tile) { return tile.unowned_samples != 0; };
    if (std::any_of(candidates_.begin(), candidates_.end(), is_unfilled)) {
      for (Near const& piece : near_) {
        if (piece.is_owned) reach_out(piece);
      }
    }
    most_at_once = greatest(most_at_once, candidates_.size());
    sort_candidates();
    for (Entry const& tile : candidates_) {
      if (tile.is_listed) tiles.push_back(tile);
    }
  }

  /// By radix, on only those bytes in which the keys differ: about one for each axis.
  void sort_candidates() {
    std::uint64_t differing = 0;
    for (Entry const& tile : candidates_) differing |= tile.key ^ candidates_.front().key;
    sorted_.resize(candidates_.size());
    while (differing != 0) {
      int const shift = Kokkos::Experimental::countr_zero_builtin(differing);
      differing &= ~(std::uint64_t{0xFF} << shift);
      std::array<int, 257> starts{};
      for (Entry const& tile : candidates_) ++starts[1 + (tile.key >> shift & 0xFF)];
      std::partial_sum(starts.begin(), starts.end(), starts.begin());
      for (Entry const& tile : candidates_) sorted_[starts[tile.key >> shift & 0xFF]++] = tile;
      candidates_.swap(sorted_);
    }
  }

  [[nodiscard]] Box in_storage_axes(Box const& box) const {
    return {order_.to_storage(box.begin), order_.to_storage(box.end)};
  }

  /// The places of the tiles that overlap a box in world axes.
  [[nodiscard]] Box tiles_of(Box const& samples) const {
    Box box = in_storage_axes(samples);
    for (int s = 0; s < Dim; ++s) {
      // No index is a whole tile below 0.
      box.begin[s] = (box.begin[s] + S::extent(s)) / S::extent(s) - 1;
      box.end[s] = (box.end[s] + S::extent(s) - 1) / S::extent(s);
    }
    return box;
  }

  /// Calls `visit(place, key)` for those in the band. Unlike `IndexBox::for_each`, plain loops keep the place
  /// in registers.
  template <class Visit>
  void for_each_tile(Box places, Visit const& visit) const {
    places.begin[top] = greatest(places.begin[top], first_layer_);
    places.end[top] = least(places.end[top], first_layer_ + band_layers);
    auto const begin = [&](int s) { return s < Dim ? places.begin[s % Dim] : 0; };
    auto const end = [&](int s) { return s < Dim ? places.end[s % Dim] : 1; };
    for (std::int64_t k = begin(2); k < end(2); ++k) {
      for (std::int64_t j = begin(1); j < end(1); ++j) {
        for (std::int64_t i = begin(0); i < end(0); ++i) {
          Index<Dim> place{};
          for (int s = 0; s < Dim; ++s) place[s] = s == 0 ? i : s == 1 ? j : k;
          visit(place, Key::of(sheet_, place));
        }
      }
    }
  }

  Entry& candidate(std::uint64_t key) {
    std::size_t const number = numbers_.insert(key);
    return number < candidates_.size() ? candidates_[number] : candidates_.emplace_back(Entry{key});
  }

  void link(Entry& tile, int piece) {
    links.push_back({piece, tile.last_link});
    tile.last_link = static_cast<int>(links.size()) - 1;
  }

  void add_owned(Near const& piece) {
    Box const samples = in_storage_axes(piece.box);
    for_each_tile(tiles_of(piece.box), [&](Index<Dim> const& place, std::uint64_t key) {
      Box whole;
      for (int s = 0; s < Dim; ++s) whole.end[s] = (whole.begin[s] = place[s] * S::extent(s)) + S::extent(s);
      Entry& tile = candidate(key);
      tile.is_listed = true;
      tile.unowned_samples = static_cast<std::int16_t>(
          greatest(-1, tile.unowned_samples - static_cast<int>(common_part(whole, samples).size())));
      link(tile, piece.number);
    });
  }

  /// Tells the tiles round an owned piece that its cells, or their gradients, need their samples.
  void reach_out(Near const& piece) {
    Box const own = tiles_of(piece.box);
    Box const of_cells = tiles_of(piece.box.grown(0, 1));
    for_each_tile(reach_of(piece.box), [&](Index<Dim> const& place, std::uint64_t key) {
      Box const one = Box{place, place}.grown(0, 1);
      int const found = own.contains(one) ? KeyNumbers::unknown : numbers_.find(key);
      if (found == KeyNumbers::unknown) return;
      Entry& tile = candidates_[found];
      tile.is_listed = true;
      if (tile.unowned_samples != 0 && of_cells.contains(one)) link(tile, piece.number);
    });
  }

  Order<Dim> order_;
  bool lists_all_;

  // Of the band in hand.
  int sheet_ = 0;
  std::int64_t first_layer_ = 0;
  std::vector<Near> near_;
  KeyNumbers numbers_;
  std::vector<Entry> candidates_;  ///< The tiles that have samples, by their number in `numbers_`.
  std::vector<Entry> sorted_;
};

}  // namespace isoblock::detail
