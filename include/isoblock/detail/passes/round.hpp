#pragma once

#include <isoblock/detail/domain/tile.hpp>
#include <isoblock/detail/passes/parking.hpp>

namespace isoblock::detail {

/// One pass over the field classifies it for at most this many levels.
inline constexpr int most_levels_per_round = 8;
inline constexpr int most_descent_steps = 20;

struct Totals {
  std::int64_t vertices;
  std::int64_t simplices;

  KOKKOS_FORCEINLINE_FUNCTION Totals& operator+=(Totals const& other) {
    vertices += other.vertices;
    simplices += other.simplices;
    return *this;
  }
  KOKKOS_FORCEINLINE_FUNCTION Totals operator-(Totals const& other) const {
    return {vertices - other.vertices, simplices - other.simplices};
  }
};

/// What a round tells the host, and the round after it.
struct Report {
  int jobs;
  int lacked_presence;  ///< Samples were missing, and there was no room to note which.
  int has_poles;        ///< Emission marked a row of roots as a pole.
  int listed_tiles;
  Kokkos::Array<int, most_descent_steps> nodes;       ///< Kept by each step of a descent.
  Kokkos::Array<Totals, most_levels_per_round> ends;  ///< Where each level_index's output ends, so far.
};

/// Flags for 32 words of a tile, from which selection tells whether a tile is cut without reading its bits. A
/// tile's cells reach one sample into the tiles above. So for each set of axes, two flags say whether the
/// samples that are first along those axes include an inside one and an outside one.
struct Summary {
  static constexpr Word inside = 1;
  static constexpr Word outside = 2;
  static constexpr Word missing = Word{1} << 16;

  template <int Dim>
  KOKKOS_FORCEINLINE_FUNCTION static Word of(int word, Word inside_bits, Word present, Word expected) {
    Word const outside_bits = present & ~inside_bits;
    Word flags = (inside_bits != 0 ? inside : 0) | (outside_bits != 0 ? outside : 0);
    Word const first = (inside_bits & 1) | (outside_bits & 1) << 1;
    if constexpr (Dim == 1) {
      flags |= word == 0 ? first << 2 : 0;
    } else {
      flags |= first << 4;
      flags |= (word & 31) == 0 ? flags << 2 : 0;
      flags |= Dim == 3 && word < 32 ? flags << 8 : 0;
    }
    return flags | (present != expected ? missing : 0);
  }

  KOKKOS_FORCEINLINE_FUNCTION static Word sides(Word flags, int axes) { return (flags >> (2 * axes)) & 3; }
};

template <int Dim>
struct alignas(Dim == 3 ? 16 : 4) TileSummary {
  Kokkos::Array<Word, Shape<Dim>::slices> slices;
};

struct TileState {
  std::uint16_t vertices;
  std::uint16_t simplices;
  bool has_job;
  bool has_unused_edges;  ///< Some crossed edge belongs to no cell.
  Totals first;           ///< The tile's first rows in the output.
  ParkedRange parked{};
};

/// A tile that needs work at one level.
template <int Dim>
struct Job {
  Tile<Dim> tile;
  /// The tile itself and those above it, with a bit for each axis.
  Kokkos::Array<int, Shape<Dim>::corners> upper;
  std::int16_t level_index;
  bool complete;  ///< Every sample of its rows is present, and all its cells are owned.
  bool cut;
  ParkedRange parked;
};

/// One run of the pipeline: some levels on a range of tiles, and the scratch that it uses. A slab must
/// classify one layer of tiles below and two above the ones it emits, and count one above.
template <int Dim>
struct Round {
  Tiling<Dim> tiling;
  int classified_begin = 0;
  int begin = 0;
  int end = 0;
  int counted_end = 0;
  int classified_end = 0;
  bool descended = false;  ///< The ends are capacities, and `Report::listed_tiles` is the true one.
  /// Seams need the bits of all tiles before they can be counted. So where a domain with seams goes in slabs,
  /// each level's slabs come twice: first as a survey, which only copies the skins.
  bool copies_skins = false;
  bool is_survey = false;
  bool has_seams = false;  ///< The seams' rows come before this round's tiles.
  bool parks = false;      ///< Classification counts too, and parks the vertices that there is room for.
  int first_level_index = 0;
  int level_count = 1;
  Totals const* start = nullptr;  ///< Where the output of the rounds before ends. Null in the first.

  Word* inside = nullptr;
  Word* present = nullptr;  ///< Null while no sample within the grid is missing.
  std::uint16_t* anchors = nullptr;
  TileSummary<Dim>* summaries = nullptr;
  TileState* states = nullptr;
  Job<Dim>* jobs = nullptr;
  Report* report = nullptr;
  Report* report_on_host = nullptr;  ///< If there is one, the scan copies the report to it.
  Parking parking;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int actual(int some_end) const {
    return descended ? report->listed_tiles : some_end;
  }

  /// Whether classification leaves nothing to count. The scan then lists the tiles, to save a launch.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_counted_as_read() const {
    return parks && present == nullptr;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int slot(int level_index, int tile) const {
    return level_index * (classified_end - classified_begin) + tile - classified_begin;
  }

  /// An index into `inside` and `anchors`, and with level 0 into `present`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t word_slot(int level_index, int tile,
                                                                   int word) const {
    return std::int64_t{slot(level_index, tile)} * Shape<Dim>::words + word;
  }

  [[nodiscard]] std::int64_t most_jobs() const { return std::int64_t{level_count} * (counted_end - begin); }
};

}  // namespace isoblock::detail
