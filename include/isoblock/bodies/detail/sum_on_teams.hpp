#pragma once

#include <isoblock/bodies/detail/sum_pieces.hpp>

namespace isoblock::detail::census {

/// `SumPieces` with a thread for each run. It goes through the terms twice: for their tops, and to add them.
template <Terms Count>
struct SumOnTeams : SumPieces<Count> {
  using Base = SumPieces<Count>;
  using Base::factor_count, Base::factors, Base::map, Base::masses, Base::sums, Base::tiles, Base::verdicts;
  static constexpr int groups_per_core = Count == one_factor ? 6 : 3;

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, NothingShared& /*unused*/, int item) const {
    Kokkos::Array<Word, Count> largest{};
    for_each_term(
        group, item, [&](int /*piece*/) { largest = {}; },
        [&](int n, double term) {
          largest[n] = greatest(largest[n], static_cast<Word>(magnitude_bits(term) >> 32U));
        },
        [&](int n, PieceSum& sum) {
          raise_to<false>(sum.top, static_cast<std::uint64_t>(top_for(std::uint64_t{largest[n]} << 32U)));
        });
    group.sync();
    Kokkos::Array<Slices, Count> slices{};
    for_each_term(
        group, item,
        [&](int piece) {
          ISOBLOCK_UNROLL
          for (int n = 0; n < Count; ++n)
            slices[n] = Slices(sums[n] != nullptr ? static_cast<int>(peek(&sums[n][piece].top)) : 1);
        },
        [&](int n, double term) { slices[n].add(term); },
        [&](int n, PieceSum& sum) {
          for (int bin = 0; bin < bin_count; ++bin)
            add_to<false>(sum.bins[bin], static_cast<std::uint64_t>(slices[n].units(bin)));
        });
  }

  /// Calls `take(n, term)` for this thread's terms of each sum. Round each series of runs of one piece it
  /// calls `begin(piece)`, and `end(n, its sum)`.
  template <class Group, class Begin, class Take, class End>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_term(Group const& group, int item, Begin const& begin,
                                                 Take const& take, End const& end) const {
    constexpr int at_once = Count == one_factor ? 8 : 4;
    int const first_piece = map.first_piece(tiles[item]);
    double const even_volume =
        masses.volumes == nullptr ? masses.even_volumes[map.tiles.places[tiles[item]].level] : 0;
    int piece = no_piece;
    Point<3> origin{};
    auto const end_all = [&] {
      ISOBLOCK_UNROLL
      for (int n = 0; n < Count; ++n) {
        if (piece != no_piece && sums[n] != nullptr) end(n, sums[n][piece]);
      }
    };
    this->deal_runs(group, item, [&](Run run) {
      if (piece != first_piece + run.piece()) {
        end_all();
        piece = first_piece + run.piece();
        begin(piece);
        if (Count == second_moments) origin = verdicts[map.labels[piece]].centroid;
      }
      auto const along = [&](TileValues const* values) {
        return values != nullptr ? values[item].along(run.word()) : WordValues{};
      };
      WordValues const weights = along(masses.weights);
      WordValues const volumes = along(masses.volumes);
      auto const lines = generate<factor_count>([&](int a) { return along(factors[a]); });
      for_each_stretch<at_once>(run, [&](int first, Word wanted) {
        Kokkos::Array<double, at_once> mass{};
        ISOBLOCK_UNROLL
        for (int n = 0; n < at_once; ++n) mass[n] = even_volume;
        if (masses.volumes != nullptr) mass = load<at_once>(volumes, first, wanted);
        if (masses.weights != nullptr) {
          auto const weight = load<at_once>(weights, first, wanted);
          ISOBLOCK_UNROLL
          for (int n = 0; n < at_once; ++n) mass[n] = weight[n] == 0 ? 0 : product(weight[n], mass[n]);
        }
        if (masses.volumes != nullptr || masses.weights != nullptr) {
          ISOBLOCK_UNROLL
          for (int n = 0; n < at_once; ++n) wanted &= mass[n] == 0 ? ~(Word{1} << n) : all_bits;
        }
        if (wanted == 0) return;
        auto const values = generate<factor_count>(
            [&](int a) { return load<at_once>(lines[a], first, factors[a] != nullptr ? wanted : 0); });
        ISOBLOCK_UNROLL
        for (int n = 0; n < at_once; ++n) {
          if ((wanted >> n & 1) != 0)
            multiply(mass[n], generate<factor_count>([&](int a) { return values[a][n]; }), origin, take);
        }
      });
    });
    end_all();
  }

  template <class Take>
  KOKKOS_FORCEINLINE_FUNCTION static void multiply(double mass, Kokkos::Array<double, factor_count> const& by,
                                                   [[maybe_unused]] Point<3> const& origin,
                                                   Take const& take) {
    if constexpr (Count == one_factor) {
      take(0, product(mass, by[0]));
    } else if constexpr (Count == first_moments) {
      take(0, mass);
      take(1, product(mass, by[0]));
      take(2, product(mass, by[1]));
      take(3, product(mass, by[2]));
    } else {
      Point<3> const arm = generate<3>([&](int a) { return by[a] - origin[a]; });
      Point<3> const first = generate<3>([&](int a) { return product(mass, arm[a]); });
      take(0, product(first[0], arm[0]));
      take(1, product(first[0], arm[1]));
      take(2, product(first[0], arm[2]));
      take(3, product(first[1], arm[1]));
      take(4, product(first[1], arm[2]));
      take(5, product(first[2], arm[2]));
    }
  }
};

}  // namespace isoblock::detail::census
