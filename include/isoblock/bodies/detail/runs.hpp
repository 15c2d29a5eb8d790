#pragma once

#include <isoblock/detail/backend/launch.hpp>
#include <isoblock/detail/domain/tile.hpp>

// A census keeps no label for each leaf. It works on runs: set bits that follow each other in one word of a
// tile. A 2D tile is a 3D one with a single slice, so that both dimensions share their kernels.
namespace isoblock::detail::census {

/// A run, with the number of its piece. A piece is a set of runs that are joined within their tile.
struct Run {
  std::uint32_t code;

  /// Takes the lowest run out of a word's `bits`, which must have one.
  KOKKOS_FORCEINLINE_FUNCTION static Run take(Word& bits, int word) {
    Word const later = bits & (bits + (bits & (0 - bits)));
    int const first = lowest_bit(bits);
    int const last = highest_bit(bits ^ later);
    bits = later;
    return {static_cast<std::uint32_t>(word | first << 8 | (last - first) << 13)};
  }

  /// A run that was just taken, as one of a piece.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Run in_piece(int number) const {
    return {code | static_cast<std::uint32_t>(number) << 18};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int word() const { return static_cast<int>(code & 255); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int first_bit() const { return static_cast<int>(code >> 8 & 31); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int length() const {
    return static_cast<int>(code >> 13 & 31) + 1;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int piece() const { return static_cast<int>(code >> 18); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Word bits() const {
    return all_bits >> (word_bits - length()) << first_bit();
  }

  /// Its first leaf within the tile, in storage axes.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Local<3> start() const {
    return Shape<3>::sample(word(), first_bit());
  }
};

/// The first bit of each run.
KOKKOS_FORCEINLINE_FUNCTION Word run_starts(Word bits) { return bits & ~(bits << 1); }

/// Which of a word's runs holds `bit`.
KOKKOS_FORCEINLINE_FUNCTION int run_holding(Word bits, int bit) {
  return count_bits(run_starts(bits) << (31 - bit)) - 1;
}

/// The runs of all tiles. Each tile has those of its inside leaves, and then those of the rest.
struct RunList {
  Run* runs = nullptr;
  std::int64_t const* first_runs = nullptr;  ///< For each tile, and the end.
  int const* inside_runs = nullptr;          ///< How many each tile has.
};

/// Some tiles that have runs. Fields are read a batch at a time. Kernels derive from it, and give each tile
/// to one group.
struct Batch {
  static constexpr int threads = 128;
  static constexpr int groups_per_core = 8;
  using Shared = NothingShared;

  RunList list;
  int const* tiles = nullptr;
  int count = 0;
  int words = 0;  ///< In a tile.
  bool with_rest = false;

  [[nodiscard]] KOKKOS_FUNCTION int items() const { return count; }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int run_count(int tile) const {
    return with_rest ? static_cast<int>(list.first_runs[tile + 1] - list.first_runs[tile])
                     : list.inside_runs[tile];
  }

  /// Calls `visit(run)` for this thread's share of the runs of the batch's tile `item`.
  template <class Group, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void deal_runs(Group const& group, int item, Visit const& visit) const {
    int const tile = tiles[item];
    Run const* const runs = list.runs + list.first_runs[tile];
    int const end = run_count(tile);
    for (int n = group.rank; n < end; n += Group::size) visit(Run{runs[n]});
  }
};

template <class ExecutionSpace, class Kernel>
void launch_on_tiles(char const* label, ExecutionSpace const& exec, Kernel const& kernel) {
  launch(label, exec, kernel, kernel.items(), is_device<ExecutionSpace> ? 0 : 1);
}

}  // namespace isoblock::detail::census
