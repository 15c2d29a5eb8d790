#pragma once

#include <isoblock/base/options.hpp>
#include <isoblock/bodies/detail/tile_values.hpp>
#include <isoblock/detail/field/field.hpp>
#include <isoblock/detail/passes/classify.hpp>

#include <functional>
#include <variant>

// The only kernels of a census that depend on a field's type: the pipeline's classification, and one that
// finds the samples on runs.
namespace isoblock::detail::census {

/// The tiles of a census, as the pipeline's kernels find their samples.
template <int Dim>
struct TileSupply {
  Tiling<Dim> tiling;
  PlanOnDevice<Dim> plan;
  Order<Dim> order;
  int count;
};
using AnyTileSupply = std::variant<TileSupply<2>, TileSupply<3>>;

/// Where classification writes.
struct Bits {
  Word* inside;
  Word* present;  ///< May be null.
  TileSummary<3>* summaries;
  Report* report;
};

/// A field of any type. It is valid as long as the samples that it was made from.
struct LeafField {
  Order<3> order{};  ///< Its own fastest way through the samples. In 2D the last axis is z.
  std::function<void(AnyTileSupply const&, double level, Inside, Bits const&)> classify;
  /// With room for a copy it makes one, in which missing samples are NaN.
  std::function<void(AnyTileSupply const&, Batch const&, ValueRoom const&)> fetch;
  bool is_plain = false;  ///< It is floats or doubles in memory, and needs no copy of a tile from one block.

  explicit operator bool() const { return fetch != nullptr; }
};

template <int Dim, class Locator, class Reader>
struct FetchRuns : Batch {
  using Sample = typename Reader::value_type;
  static constexpr bool is_plain =
      std::is_floating_point_v<Sample> && is_in_memory<SampledField<Dim, Locator, int, Reader>>;

  Tiling<Dim> tiling;
  Order<Dim> order;
  Locator locator;
  Reader reader;
  ValueRoom room;

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, Shared& /*unused*/, int item) const {
    TileFrame<Dim> const frame(tiling.tile(tiles[item]), order);
    if constexpr (Group::size == 1 && !Reader::is_computed) ask_cache(frame, item);
    if constexpr (is_plain) {
      if (room.copy == nullptr && group.rank == 0) point_at_field(frame, item);
      if (room.copy == nullptr) return;
    }
    if (group.rank == 0) room.point_at_copy(*this, item);
    deal_runs(group, item, [&](Run run) {
      // A run may pass through several blocks.
      for (int done = 0; done < run.length();) {
        Site<Dim> const site = locator.locate(frame, Shape<Dim>::sample(run.word(), run.first_bit() + done));
        int const length = least(site.run[1], run.length() - done);
        copy(reader.line(site, order.world[1]), length,
             room.in_copy(*this, item, run.word()) + (run.first_bit() + done) * ValueRoom::bit_step);
        done += length;
      }
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void point_at_field(TileFrame<Dim> const& frame, int item) const {
    Run const run = list.runs[list.first_runs[tiles[item]]];
    Local<Dim> const at = Shape<Dim>::sample(run.word(), run.first_bit());
    Site<Dim> const site = locator.locate(frame, at);
    TileValues found{
        reinterpret_cast<std::intptr_t>(reader.line(site, 0).first), {}, std::is_same_v<Sample, float>};
    for (int s = 0; s < Dim; ++s) {
      found.strides[s] = reader.line(site, order.world[s]).stride * std::int64_t{sizeof(Sample)};
      found.first -= at[s] * found.strides[s];
    }
    room.tiles[item] = found;
  }

  /// Runs cross the lines of a host's cache, which would not foresee them. Each line is asked for once.
  KOKKOS_FORCEINLINE_FUNCTION void ask_cache(TileFrame<Dim> const& frame, int item) const {
    constexpr int in_line = least<int>(word_bits, 64 / sizeof(Sample));
    Kokkos::Array<Word, Shape<Dim>::words / in_line> asked{};
    deal_runs(Solo{}, item, [&](Run run) {
      Word fresh = run.bits() & ~asked[run.word() / in_line];
      if (fresh == 0) return;
      asked[run.word() / in_line] |= fresh;
      Site<Dim> const site = locator.locate(frame, Shape<Dim>::sample(run.word(), run.first_bit()));
      auto const line = reader.line(site, order.world[1]);
      for (fresh = fresh >> run.first_bit() & low_bits(site.run[1]); fresh != 0; fresh &= fresh - 1)
        prefetch(line, lowest_bit(fresh));
    });
  }

  template <class Line>
  KOKKOS_FORCEINLINE_FUNCTION static void copy(Line const& line, int length, double* to) {
    // A GPU's thread asks for several samples before it waits for the first.
    constexpr int at_once = ISOBLOCK_ON_DEVICE && !Reader::is_computed ? 8 : 1;
    copy_by<at_once>(length, to, [&](int first) {
      Kokkos::Array<Sample, at_once> samples{};
      ISOBLOCK_UNROLL
      for (int n = 0; n < at_once; ++n) samples[n] = line(least(first + n, length - 1));
      return samples;
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION static void copy(BatchedLine<Dim, Reader> const& line, int length, double* to) {
    copy_by<Reader::batch>(length, to, [&](int first) {
      return line.template several<Reader::batch>({first, length - 1, 1});
    });
  }

  template <int Count, class Read>
  KOKKOS_FORCEINLINE_FUNCTION static void copy_by(int length, double* to, Read const& read_from) {
    ISOBLOCK_ROLLED
    for (int first = 0; first < length; first += Count) {
      auto const samples = read_from(first);
      ISOBLOCK_UNROLL
      for (int n = 0; n < Count; ++n) {
        if (first + n < length) to[(first + n) * ValueRoom::bit_step] = to_double(samples[n]);
      }
    }
  }
};

/// `MostLevels` is that of the classification to use, so that it can be one that is compiled already. With 0
/// the field can only be fetched.
template <int MostLevels, class ExecutionSpace, class Domain, class Field>
LeafField leaf_field(ExecutionSpace const& exec, Domain const& domain, Field const& field) {
  using Access = DomainAccess<Domain>;
  constexpr int Dim = Access::dimension;
  using Locator = decltype(Access::locator(domain));
  using Reader = ReaderFor<ExecutionSpace, Field, Domain>;
  using Sampled = SampledField<Dim, Locator, decltype(Access::geometry(domain)), Reader>;
  using Number = NumberOf<typename Reader::value_type>;
  static_assert(is_sample_type<Number>, "isoblock: a field's samples must be float, double or integers");
  Sampled const sampled{Access::locator(domain), Access::geometry(domain),
                        reader_for<ExecutionSpace>(field, domain)};

  LeafField erased{Order<3>::fastest(0), {}, {}, FetchRuns<Dim, Locator, Reader>::is_plain};
  for (int s = 0; s < Dim; ++s) erased.order.world[s] = sampled.reader.order().world[s];
  erased.fetch = [exec, sampled](AnyTileSupply const& any, Batch const& batch, ValueRoom const& room) {
    auto const& supply = std::get<TileSupply<Dim>>(any);
    FetchRuns<Dim, Locator, Reader> kernel{batch,           supply.tiling,  supply.order,
                                           sampled.locator, sampled.reader, room};
    kernel.locator.attach(supply.plan);
    launch_on_tiles("isoblock::bodies::fetch", exec, kernel);
  };
  if constexpr (MostLevels > 0) {
    erased.classify = [exec, sampled](AnyTileSupply const& any, double level, Inside inside,
                                      Bits const& bits) {
      auto const& supply = std::get<TileSupply<Dim>>(any);
      Classification<Sampled, MostLevels> common{sampled, {}, {}};
      common.sampled.locator.attach(supply.plan);
      common.thresholds[0] = make_threshold<Number>(level, inside);
      Round<Dim>& round = common.round;
      round.tiling = supply.tiling;
      round.end = round.counted_end = round.classified_end = supply.count;
      round.inside = bits.inside;
      round.present = bits.present;
      round.summaries = reinterpret_cast<TileSummary<Dim>*>(bits.summaries);
      round.report = bits.report;
      classify(Queue<ExecutionSpace>{exec, {}}, common);
    };
  }
  return erased;
}

}  // namespace isoblock::detail::census
