#pragma once

#include <isoblock/detail/backend/group.hpp>

namespace isoblock::detail {

/// The numbers of a row that a group adds up together.
inline constexpr int sums_at_once = 8;

/// Shared memory in which a group adds up its lanes.
template <int Lanes>
using LaneRoom = Kokkos::Array<double, std::size_t{Lanes} * sums_at_once>;

/// One thread's share of a sum of rows of `Count` numbers. The order of the sum is the same for a group of
/// any size: terms go to lanes by their number, and the lanes are then added in a fixed tree.
template <int Lanes, int Count, class Group>
class LaneSums {
 public:
  using Sums = Kokkos::Array<double, Count>;

  /// The lane of a term. A thread may name only terms that leave its rank when divided by the group's size.
  KOKKOS_FORCEINLINE_FUNCTION Sums& operator[](int term) {
    return lanes_[lanes_each == 1 ? 0 : term % Lanes / Group::size];
  }

  /// Deals out `store(n, the total of number n)`. `room` is as large as a `LaneRoom`, and may be in use until
  /// the call. It synchronises.
  template <class Store>
  KOKKOS_FORCEINLINE_FUNCTION void add_up(Group const& group, double* room, Store const& store) const {
    ISOBLOCK_UNROLL
    for (int first = 0; first < Count; first += sums_at_once) {
      int const count = least(Count - first, int{sums_at_once});
      group.sync();
      for (int lane = 0; lane < lanes_each; ++lane) {
        ISOBLOCK_UNROLL
        for (int n = 0; n < count; ++n)
          room[n * Lanes + lane * Group::size + group.rank] = lanes_[lane][first + n];
      }
      group.sync();
      for (int n = group.rank; n < count * parts; n += Group::size) {
        double* const part = room + n / parts * Lanes + n % parts;
        *part = sum_of<Lanes / parts, parts>(part);
      }
      group.sync();
      for (int n = group.rank; n < count; n += Group::size)
        store(first + n, sum_of<parts, 1>(room + n * Lanes));
    }
  }

 private:
  static constexpr int lanes_each = Lanes / Group::size;
  static constexpr int parts = 16;
  static_assert(Lanes % Group::size == 0 && Lanes % parts == 0);

  template <int Terms, int Step>
  KOKKOS_FORCEINLINE_FUNCTION static double sum_of(double const* terms) {
    double sum = terms[0];
    for (std::size_t n = 1; n < Terms; ++n) sum += terms[n * Step];
    return sum;
  }

  Kokkos::Array<Sums, lanes_each> lanes_{};
};

}  // namespace isoblock::detail
