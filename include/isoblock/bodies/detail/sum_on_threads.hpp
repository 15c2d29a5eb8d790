#pragma once

#include <isoblock/bodies/detail/sum_pieces.hpp>

namespace isoblock::detail::census {

/// A tile's leaves in lists, piece after piece, so that a host thread adds them in plain loops.
struct PackedLeaves {
  static constexpr int most_leaves = Shape<3>::words * word_bits;
  static constexpr int most_pieces = most_leaves / 2 + 1;
  using List = Kokkos::Array<double, most_leaves>;

  Kokkos::Array<int, most_pieces + 1> starts;
  Kokkos::Array<std::uint16_t, most_leaves> places;  ///< Of each run's first leaf.
  Kokkos::Array<bool, most_pieces> has_mass;
  List masses, terms;
  Kokkos::Array<List, 3> factors;

  void lay_out(Run const* runs, int run_count, int pieces) {
    std::fill_n(starts.data(), pieces + 1, 0);
    for (int n = 0; n < run_count; ++n) {
      int& count = starts[runs[n].piece() + 1];
      places[n] = static_cast<std::uint16_t>(count);
      count += runs[n].length();
    }
    for (int piece = 0; piece < pieces; ++piece) {
      has_mass[piece] = starts[piece + 1] != 0;
      starts[piece + 1] += starts[piece];
    }
  }

  /// Of the pieces that have mass.
  void gather(Run const* runs, int run_count, TileValues const& values, List& list) const {
    values.are_floats ? gather_as<float>(runs, run_count, values, list)
                      : gather_as<double>(runs, run_count, values, list);
  }

  template <class T>
  void gather_as(Run const* runs, int run_count, TileValues const values, List& list) const {
    for (int n = 0; n < run_count; ++n) {
      Run const run = runs[n];
      if (!has_mass[run.piece()]) continue;
      WordValues const line = values.along(run.word());
      double* const to = &list[starts[run.piece()] + places[n]];
      for (int leaf = 0; leaf < run.length(); ++leaf) to[leaf] = line.as<T>(run.first_bit() + leaf);
    }
  }
};

/// `SumPieces` for a lone host thread.
template <Terms Count>
struct SumOnThreads : SumPieces<Count> {
  using Base = SumPieces<Count>;
  using Base::factors, Base::list, Base::map, Base::masses, Base::sums;
  using Shared = PackedLeaves;

  KOKKOS_FUNCTION void operator()(Solo /*unused*/, [[maybe_unused]] PackedLeaves& packed,
                                  [[maybe_unused]] int item) const {
    KOKKOS_IF_ON_HOST((add_tile(packed, item);))
  }

  void add_tile(PackedLeaves& packed, int item) const {
    int const tile = this->tiles[item];
    Run const* const runs = list.runs + list.first_runs[tile];
    int const run_count = this->run_count(tile);
    int const first_piece = map.first_piece(tile);
    int const pieces = map.first_piece(tile + 1) - first_piece;
    packed.lay_out(runs, run_count, pieces);
    int const leaves = packed.starts[pieces];
    double* const mass = packed.masses.data();
    if (masses.volumes != nullptr) {
      packed.gather(runs, run_count, masses.volumes[item], packed.masses);
    } else {
      std::fill_n(mass, leaves, masses.even_volumes[map.tiles.places[tile].level]);
    }
    if (masses.weights != nullptr) {
      packed.gather(runs, run_count, masses.weights[item], packed.terms);
      for (int n = 0; n < leaves; ++n) mass[n] = packed.terms[n] == 0 ? 0 : product(packed.terms[n], mass[n]);
      for (int piece = 0; piece < pieces; ++piece) {
        packed.has_mass[piece] = std::any_of(mass + packed.starts[piece], mass + packed.starts[piece + 1],
                                             [](double some) { return some != 0; });
      }
    }
    for (int a = 0; a < Base::factor_count && factors[a] != nullptr; ++a)
      packed.gather(runs, run_count, factors[a][item], packed.factors[a]);
    for (int piece = 0; piece < pieces; ++piece) {
      if (packed.has_mass[piece])
        add_piece(packed, packed.starts[piece], packed.starts[piece + 1] - packed.starts[piece],
                  first_piece + piece);
    }
  }

  void add_piece(PackedLeaves& packed, int first, int leaves, int piece) const {
    double const* const mass = &packed.masses[first];
    double* const terms = packed.terms.data();
    auto const add = [&](int number, auto const& term) {
      if (sums[number] == nullptr) return;
      for (int n = 0; n < leaves; ++n) terms[n] = term(n);
      int top = top_of_all(terms, leaves);
      if (top == infinite_top) {
        for (int n = 0; n < leaves; ++n) terms[n] = mass[n] == 0 ? 0 : terms[n];
        top = top_of_all(terms, leaves);
      }
      Slices slices(top);
      slices.add_all(terms, leaves);
      PieceSum& sum = sums[number][piece];
      sum.top = static_cast<std::uint64_t>(top);
      for (int bin = 0; bin < bin_count; ++bin) sum.bins[bin] = static_cast<std::uint64_t>(slices.units(bin));
    };
    if constexpr (Count == first_moments) add(0, [&](int n) { return mass[n]; });
    for (int a = 0; a < Base::factor_count && factors[a] != nullptr; ++a) {
      double* const by = &packed.factors[a][first];
      if constexpr (Count == second_moments) {
        double const origin = this->verdicts[map.labels[piece]].centroid[a];
        for (int n = 0; n < leaves; ++n) by[n] -= origin;
        for (int b = 0; b <= a; ++b) {
          double const* const other = &packed.factors[b][first];
          add(a + b * (5 - b) / 2, [&](int n) { return product(product(mass[n], other[n]), by[n]); });
        }
      } else {
        add(Count == one_factor ? 0 : 1 + a, [&](int n) { return product(mass[n], by[n]); });
      }
    }
  }
};

}  // namespace isoblock::detail::census
