#pragma once

#include <isoblock/detail/field/tile_edge.hpp>

namespace isoblock::detail {

/// Reads the samples of a list of edges, and asks for each well before its turn. A GPU thread holds them in
/// registers, and a lone thread has the cache fetch them. `edge_of(n)` is a `TileEdge`, and a thread takes
/// the edges from its rank on, a group's size apart.
template <class Sampled, class Group>
class SamplesAhead {
 public:
  using Samples = Kokkos::Array<typename Sampled::reader_type::value_type, 2>;

  template <class EdgeOf>
  KOKKOS_FORCEINLINE_FUNCTION SamplesAhead(Group const& group, int count, EdgeOf const& edge_of)
      : count_(count) {
    for (int n = 0; n < least(int{prefetched}, count); ++n) edge_of(n).prefetch_samples();
    ISOBLOCK_UNROLL
    for (int slot = 0; slot != held; ++slot) {
      int const n = group.rank + slot * Group::size;
      if (n < count) queue_[slot] = edge_of(n).samples();
    }
  }

  template <class EdgeOf>
  KOKKOS_FORCEINLINE_FUNCTION Samples take(int n, EdgeOf const& edge_of) {
    if (prefetched > 0 && n + prefetched < count_) edge_of(n + prefetched).prefetch_samples();
    if constexpr (held == 0) {
      return edge_of(n).samples();
    } else {
      Samples const next = queue_[0];
      ISOBLOCK_UNROLL
      for (int slot = 1; slot < held; ++slot) queue_[slot - 1] = queue_[slot];
      if (n + held * Group::size < count_) queue_[held - 1] = edge_of(n + held * Group::size).samples();
      return next;
    }
  }

 private:
  static constexpr bool is_stored = !Sampled::reader_type::is_computed;
  static constexpr int held = is_stored && Group::size > 1 ? sizes::vertices_ahead : 0;
  /// A core can wait for only so many at once.
  static constexpr int prefetched = is_stored && Group::size == 1 ? 48 : 0;

  int count_;
  Kokkos::Array<Samples, greatest(1, int{held})> queue_{};
};

}  // namespace isoblock::detail
