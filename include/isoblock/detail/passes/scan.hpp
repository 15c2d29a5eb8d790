#pragma once

#include <isoblock/detail/backend/scan.hpp>
#include <isoblock/detail/passes/round.hpp>
#include <isoblock/detail/passes/seam_scratch.hpp>
#include <isoblock/detail/passes/select.hpp>

namespace isoblock::detail {

/// The sequence whose prefix sums are first rows in the output: level by level, the seams' chunks and the
/// tiles.
template <int Dim>
struct RowCounts {
  using value_type = Totals;
  static constexpr bool is_slow_to_prepare = false;

  Round<Dim> round;
  TileState* seam_states;
  int seam_chunks;

  [[nodiscard]] KOKKOS_FUNCTION int per_level() const {
    return seam_chunks + round.actual(round.counted_end) - round.begin;
  }
  [[nodiscard]] KOKKOS_FUNCTION int size() const { return round.level_count * per_level(); }

  [[nodiscard]] KOKKOS_FUNCTION TileState& state(int n) const {
    // Several levels never come with slabs, so their tiles follow each other.
    TileState* const tiles = round.states + round.slot(0, round.begin);
    if (seam_chunks == 0) return tiles[n];
    int const level_index = n / per_level();
    int const within = n - level_index * per_level();
    return within < seam_chunks ? seam_states[level_index * seam_chunks + within]
                                : tiles[n - (level_index + 1) * seam_chunks];
  }

  [[nodiscard]] KOKKOS_FUNCTION Totals value(int n) const { return {state(n).vertices, state(n).simplices}; }
  [[nodiscard]] KOKKOS_FUNCTION Totals prepare(int n) const {
    if constexpr (Dim == 3) {
      if (round.is_counted_as_read()) Select<Dim>{round, false}.list(0, n);
    }
    return value(n);
  }

  KOKKOS_FUNCTION void store(int n, Totals before) const {
    if (round.start != nullptr) before += *round.start;
    if (n < size()) state(n).first = before;
    int const emitted = seam_chunks + round.actual(round.end) - round.begin;
    for (int level_index = 0; level_index < round.level_count; ++level_index) {
      if (n != level_index * per_level() + emitted) continue;
      round.report->ends[level_index] = before;
      if (round.report_on_host != nullptr) round.report_on_host->ends[level_index] = before;
    }
    if (n == size()) finish();
  }

  KOKKOS_FUNCTION void finish() const {
    if (round.parks) *round.parking.cursor = 0;
    Report* const copy = round.report_on_host;
    if (copy == nullptr) return;
    // Other threads of this kernel may have changed these two.
    copy->jobs = Kokkos::atomic_load(&round.report->jobs);
    copy->lacked_presence = Kokkos::atomic_load(&round.report->lacked_presence);
    copy->has_poles = 0;
    if (!round.descended) return;
    copy->listed_tiles = round.report->listed_tiles;
    copy->nodes = round.report->nodes;
  }
};

/// Gives each tile and each chunk of the seams its first rows in the output, and reports where each level's
/// end.
template <class ExecutionSpace, int Dim>
void scan_counts(Queue<ExecutionSpace> const& queue, Round<Dim> const& round, SeamScratch<Dim> const& seams,
                 Totals* chunk_sums) {
  int const seam_chunks = round.has_seams ? seams.chunks() : 0;
  exclusive_scan("isoblock::scan", queue.exec, RowCounts<Dim>{round, seams.states, seam_chunks},
                 round.most_jobs() + std::int64_t{round.level_count} * seam_chunks, chunk_sums);
}

/// Notes where each problem of a batch starts. Every round writes the row of totals, and the last
/// round's value stays.
template <int Dim>
struct NoteProblems {
  Round<Dim> round;
  Totals* offsets;
  int problems;
  std::int64_t last_row;

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t size() const {
    return std::int64_t{round.level_count} * problems;
  }

  KOKKOS_FUNCTION void operator()(std::int64_t n) const {
    if (n == 0) offsets[last_row] = round.report->ends[round.level_count - 1];
    auto id = static_cast<int>(n % problems);
    for (int s = 0; s < Dim; ++s) id *= round.tiling.tiles[s];
    if (id < round.begin || id >= round.end) return;
    offsets[std::int64_t{round.first_level_index} * problems + n] =
        round.states[round.slot(static_cast<int>(n / problems), id)].first;
  }
};

}  // namespace isoblock::detail
