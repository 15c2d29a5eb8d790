#pragma once

#include <isoblock/detail/backend/launch.hpp>

// An exclusive prefix sum whose length is read on the device and whose scratch is the caller's, neither of
// which `Kokkos::parallel_scan` offers. A sequence is a functor with
//   value_type, size(), is_slow_to_prepare;
//   prepare(n)        the value, called once;
//   value(n)          the same value again;
//   store(n, before)  also called for n == size(), with the total.

namespace isoblock::detail {

inline constexpr int most_scan_chunks = 1024;

template <class Sequence>
struct ScanChunks {
  static constexpr int threads = 512;
  static constexpr int groups_per_core = 1;
  using Value = typename Sequence::value_type;
  using Shared = NothingShared;

  Sequence sequence;
  Value* chunk_sums;
  int chunks;
  /// No earlier kernel prepares the sequence. In `StorePrefixes` this would lie in its base's padding, and
  /// SYCL on a CPU cannot launch such a kernel.
  bool is_one_launch;

  [[nodiscard]] KOKKOS_FUNCTION int items() const { return chunks; }

  [[nodiscard]] KOKKOS_FUNCTION int start(int chunk) const {
    std::int64_t const size = sequence.size();
    return static_cast<int>(least(size, divide_up<std::int64_t>(size, chunks * threads) * threads * chunk));
  }
};

template <class Sequence>
struct SumChunks : ScanChunks<Sequence> {
  using Base = ScanChunks<Sequence>;

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, typename Base::Shared& /*unused*/,
                                              int chunk) const {
    typename Base::Value mine{};
    int const end = this->start(chunk + 1);
    for (int n = this->start(chunk) + group.rank; n < end; n += Group::size)
      mine += this->sequence.prepare(n);
    typename Base::Value total{};
    group.sum_before(mine, total);
    if (group.rank == 0) this->chunk_sums[chunk] = total;
  }
};

template <class Sequence>
struct StorePrefixes : ScanChunks<Sequence> {
  using Base = ScanChunks<Sequence>;
  using Value = typename Base::Value;

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, typename Base::Shared& /*unused*/,
                                              int chunk) const {
    Value running{};
    if (chunk > 0) {
      Value mine{};
      for (int earlier = group.rank; earlier < chunk; earlier += Group::size)
        mine += this->chunk_sums[earlier];
      group.sum_before(mine, running);
    }
    int const end = this->start(chunk + 1);
    for (int first = this->start(chunk); first < end; first += Group::size) {
      int const n = first + group.rank;
      Value value{};
      if (n < end)
        value = !Sequence::is_slow_to_prepare && this->is_one_launch ? this->sequence.prepare(n)
                                                                     : this->sequence.value(n);
      Value total{};
      Value before = group.sum_before(value, total);
      before += running;
      if (n < end) this->sequence.store(n, before);
      running += total;
    }
    if (chunk == this->chunks - 1 && group.rank == 0) this->sequence.store(end, running);
  }
};

/// `chunk_sums` has room for `most_scan_chunks` values.
template <class ExecutionSpace, class Sequence>
void exclusive_scan(char const* label, ExecutionSpace const& exec, Sequence const& sequence,
                    std::int64_t most_elements, typename Sequence::value_type* chunk_sums) {
  constexpr std::int64_t threads = ScanChunks<Sequence>::threads;
  constexpr std::int64_t most_chunks = is_device<ExecutionSpace> ? most_scan_chunks : 128;
  // A short sequence is quicker in one launch than in two.
  bool const one_launch = !Sequence::is_slow_to_prepare && most_elements <= 2 * threads;
  int const chunks =
      one_launch
          ? 1
          : static_cast<int>(std::clamp<std::int64_t>(divide_up(most_elements, threads), 1, most_chunks));
  ScanChunks<Sequence> const scan{sequence, chunk_sums, chunks, one_launch};
  if (!one_launch) launch(label, exec, SumChunks<Sequence>{scan}, chunks, 0);
  launch(label, exec, StorePrefixes<Sequence>{scan}, chunks, 0);
}

}  // namespace isoblock::detail
