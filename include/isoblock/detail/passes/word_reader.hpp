#pragma once

#include <isoblock/detail/backend/launch.hpp>
#include <isoblock/detail/domain/site.hpp>
#include <isoblock/detail/field/threshold.hpp>
#include <isoblock/detail/passes/round.hpp>

namespace isoblock::detail {

/// What all mappings of the classification pass have in common.
template <class Sampled, int MostLevels>
struct Classification {
  static constexpr int Dim = Sampled::dimension;
  using Sample = typename Sampled::reader_type::value_type;

  Sampled sampled;
  Round<Dim> round;
  Kokkos::Array<Threshold<NumberOf<Sample>>, MostLevels> thresholds;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool has_level(int level_index) const {
    return level_index == 0 || level_index < round.level_count;
  }

  KOKKOS_FORCEINLINE_FUNCTION void clear_report() const {
    round.report->jobs = 0;
    round.report->lacked_presence = round.report->has_poles = 0;
  }
};

/// Reads a word's samples, `Batch` of them before it looks at the first. `BySubtiles`, it skips the batches
/// that are not wanted.
template <class Sampled, int MostLevels, int Batch, bool BySubtiles = false>
struct WordReader : Classification<Sampled, MostLevels> {
  using Reader = typename Sampled::reader_type;
  using Sample = typename Reader::value_type;
  static constexpr int Dim = Sampled::dimension;
  static constexpr int batch = Batch;

  struct Words {
    Kokkos::Array<Word, MostLevels> at_most{};
    Word present = 0;
    Word cap = 0;
  };

  /// Reads the bits from `begin` on, whose samples lie `Step` apart from the start of `line`.
  /// `keep(bit, sample)` is told each.
  template <int Step, class Line, class Keep>
  KOKKOS_FORCEINLINE_FUNCTION void read_run(Line const& line, int begin, int length, Word wanted,
                                            Keep const& keep, Words& words) const {
    Word const run = low_bits(length) << begin;
    words.present |= run & wanted;
    ISOBLOCK_ROLLED
    for (int n = 0; n < length; n += batch) {
      if (BySubtiles && (wanted >> (begin + n) & 1) == 0) continue;
      auto const samples = fetch<Step>(line, n, length);
      compare(samples, begin + n, run, words);
      if (n + batch <= length) {
        ISOBLOCK_UNROLL
        for (int k = 0; k < batch; ++k) keep(begin + n + k, samples[k]);
      } else {
        ISOBLOCK_UNROLL
        for (int k = 0; k < batch; ++k) {
          if (n + k < length) keep(begin + n + k, samples[k]);
        }
      }
    }
  }

  /// A batch that would pass the run's end repeats its last sample.
  template <int Step, class Line>
  KOKKOS_FORCEINLINE_FUNCTION static Kokkos::Array<Sample, batch> fetch(Line const& line, int first,
                                                                        int length) {
    Kokkos::Array<Sample, batch> samples;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    if (!Reader::is_computed && first + batch <= length) {
      ISOBLOCK_UNROLL
      for (int n = 0; n < batch; ++n) samples[n] = line((first + n) * Step);
    } else {
      ISOBLOCK_UNROLL
      for (int n = 0; n < batch; ++n) samples[n] = line(least(first + n, length - 1) * Step);
    }
    return samples;
  }

  template <int Step>
  KOKKOS_FORCEINLINE_FUNCTION static Kokkos::Array<Sample, batch> fetch(BatchedLine<Dim, Reader> const& line,
                                                                        int first, int length) {
    return line.template several<batch>({first, length - 1, Step});
  }

  /// Stepping a pointer takes a quarter of the instructions that multiplying by a 64-bit stride does.
  template <int Step>
  KOKKOS_FORCEINLINE_FUNCTION static Kokkos::Array<Sample, batch> fetch(StridedLine<Sample> const& line,
                                                                        int first, int length) {
    Kokkos::Array<Sample, batch> samples{};
    Sample const* next = line.first + first * Step * line.stride;
    if (first + batch <= length) {
      ISOBLOCK_UNROLL
      for (int n = 0; n < batch; ++n) samples[n] = n == 0 ? *next : *(next += Step * line.stride);
    } else {
      ISOBLOCK_UNROLL
      for (int n = 0; n < batch; ++n) {
        // With a `break`, clang would not unroll this.
        if (first + n < length) samples[n] = n == 0 ? *next : *(next += Step * line.stride);
      }
    }
    return samples;
  }

  KOKKOS_FORCEINLINE_FUNCTION void compare(Kokkos::Array<Sample, batch> const& samples, int shift, Word run,
                                           Words& words) const {
    if constexpr (ISOBLOCK_ON_DEVICE && !Reader::is_computed && std::is_same_v<Sample, float>) {
      if (compare_by_signs(samples, shift, run, words)) return;
    }
    ISOBLOCK_UNROLL
    for (int level_index = 0; level_index < MostLevels; ++level_index) {
      if (!this->has_level(level_index)) break;
      Word bits = 0;
      ISOBLOCK_UNROLL
      for (int n = 0; n < batch; ++n) {
        if (number_of(samples[n]) <= this->thresholds[level_index].value) bits |= Word{1} << n;
      }
      words.at_most[level_index] |= (bits << shift) & run;
    }
    bool any_missing = false;
    ISOBLOCK_UNROLL
    for (int n = 0; n < batch; ++n) any_missing |= is_missing(samples[n]);
    if (!any_missing) return;
    Word missing = 0;
    ISOBLOCK_UNROLL
    for (int n = 0; n < batch; ++n) missing |= is_missing(samples[n]) ? Word{1} << n : 0;
    words.present &= ~((missing << shift) & run);
  }

  /// The same for floats whose products have a finite sum; it says whether they do. A GPU adds twice as fast
  /// as it compares.
  KOKKOS_FORCEINLINE_FUNCTION bool compare_by_signs(Kokkos::Array<Sample, batch> const& samples, int shift,
                                                    Word run, Words& words) const {
    Kokkos::Array<float, 4> sums{};
    ISOBLOCK_UNROLL
    for (int n = 0; n < batch; n += 2) sums[n / 2 % 4] += samples[n] * samples[least(n + 1, batch - 1)];
    if (0 * (sums[0] + sums[1] + sums[2] + sums[3]) != 0) return false;
    ISOBLOCK_UNROLL
    for (int level_index = 0; level_index < MostLevels; ++level_index) {
      if (!this->has_level(level_index)) break;
      float const threshold = this->thresholds[level_index].value + 0.0F;  // -0 becomes 0
      Word above = 0;
      ISOBLOCK_UNROLL
      for (int n = batch - 1; n >= 0; --n) above = with_sign_of(above, threshold - samples[n]);
      words.at_most[level_index] |= ((~above & low_bits(batch)) << shift) & run;
    }
    return true;
  }

  KOKKOS_FORCEINLINE_FUNCTION static Word with_sign_of(Word bits, float value) {
    return bits << 1 | Kokkos::bit_cast<Word>(value) >> (word_bits - 1);
  }
};

}  // namespace isoblock::detail
