#pragma once

#include <isoblock/detail/domain/domain.hpp>

namespace isoblock::detail {

/// Finds the block that holds a sample, in constant time however many blocks there are.
template <int Dim>
struct BlockLocator {
  using S = Shape<Dim>;
  static constexpr bool is_one_block = false;

  PlanOnDevice<Dim> plan;

  void attach(PlanOnDevice<Dim> const& uploaded) { plan = uploaded; }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Site<Dim> locate(TileFrame<Dim> const& frame,
                                                             Local<Dim> const& at) const {
    return in_tile(frame, at, frame.tile.id, at);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION static Index<Dim> global(TileFrame<Dim> const& frame,
                                                                     Local<Dim> const& at) {
    return frame.index(at);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Site<Dim> near(TileFrame<Dim> const& frame,
                                                           Local<Dim> const& at) const {
    Local<Dim> wrapped = at;
    int const way = S::around_index(S::wrap(wrapped));
    int const id = way == S::tiles_around / 2 ? frame.tile.id : plan.records[frame.tile.id].around[way];
    if (id == no_tile) {
      Local<Dim> const run = generate<Dim>([&](int s) { return S::extent(s) - wrapped[s]; });
      return {SiteKind::absent, frame.tile.sheet, 0, run, frame.index(at), {}};
    }
    return in_tile(frame, at, id, wrapped);
  }

 private:
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Site<Dim> in_tile(TileFrame<Dim> const& frame,
                                                              Local<Dim> const& at, int id,
                                                              Local<Dim> const& within) const {
    TileBins<Dim> const& bins = plan.tile_bins[id];
    Local<Dim> run{};
    int number = 0;
    if constexpr (Dim == 1) {
      number = interval_in_words(bins, within[0], run[0]);
    } else {
      for (int s = Dim - 1; s >= 0; --s) {
        Word const later = bins.cuts[s] >> within[s] >> 1;
        int const intervals = count_bits(bins.cuts[s]);
        number = number * intervals + intervals - 1 - count_bits(later);
        run[s] = later == 0 ? S::extent(s) - within[s] : 1 + lowest_bit(later);
      }
    }
    Bin<Dim> const bin = plan.bins[bins.first_bin + number];
    Local<Dim> in_block{};
    for (int s = 0; s < Dim; ++s) in_block[s] = within[s] + bin.offset[s];
    in_block = frame.order.to_world(in_block);
    Site<Dim> site{bin.kind(), frame.tile.sheet, bin.block(), run, frame.index(at), {}};
    for (int a = 0; a < Dim; ++a) site.index[a] = in_block[a];
    return site;
  }

  KOKKOS_FORCEINLINE_FUNCTION static int interval_in_words(TileBins<Dim> const& bins, int at, int& run) {
    int number = -1;
    run = S::extent(0) - at;
    for (int word = TileBins<Dim>::cut_words - 1; word >= 0; --word) {
      Word const up_to = low_bits(at + 1 - word * word_bits);
      Word const later = bins.cuts[word] & ~up_to;
      number += count_bits(bins.cuts[word] & up_to);
      if (later != 0) run = word * word_bits + lowest_bit(later) - at;
    }
    return number;
  }
};

}  // namespace isoblock::detail
