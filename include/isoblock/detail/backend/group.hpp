#pragma once

#include <isoblock/detail/backend/compiler.hpp>
#include <isoblock/detail/support/bits.hpp>

#include <type_traits>

// Kernels are written for a group of threads that works on one item. Every thread of a group must make each
// call. A group has `Kernel::threads` threads on a GPU, and on a host a number that divides 32.
namespace isoblock::detail {

/// A lone host thread. Its comments say what each operation means.
struct Solo {
  static constexpr int size = 1;
  static constexpr int rank = 0;
  /// Whether the group has `or_of_lanes` and `transpose`, which work on each 32 consecutive threads.
  static constexpr bool has_lane_operations = false;

  KOKKOS_FORCEINLINE_FUNCTION static void sync() {}

  /// The sum of `value` over the threads before this one. It synchronises.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T sum_before(T value, T& total) {
    total = value;
    return T{};
  }
};

/// The 64-bit integers that a value is made of, if it is too large for one.
template <class T>
using WideParts = Kokkos::Array<std::int64_t, sizeof(T) / sizeof(std::int64_t)>;

/// What a `Team` needs of the scratch for itself.
template <int Size>
struct TeamRoom {
  static constexpr int part = Size < 8 ? 2 : Size < 256 ? 8 : 16;

  std::int64_t total;
  Kokkos::Array<Word, Size> values;
  Kokkos::Array<Word, Size / part> sums;
};

/// `Size` threads of a Kokkos team. Every GPU back end has this form.
template <int Size, class Member>
class Team {
 public:
  static constexpr int size = Size;
  static constexpr bool has_lane_operations = false;
  int rank;

  KOKKOS_FORCEINLINE_FUNCTION Team(Member const& member, TeamRoom<Size>* room)
      : rank(member.team_rank()), member_(member), room_(room) {}

  KOKKOS_FORCEINLINE_FUNCTION void sync() const { member_.team_barrier(); }
  KOKKOS_FORCEINLINE_FUNCTION static void start_item() {}

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T sum_before(T value, T& total) const {
    if constexpr (std::is_integral_v<T> && sizeof(T) == sizeof(Word)) {
      // Half the barriers of Kokkos' scan.
      constexpr int part = TeamRoom<Size>::part;
      room_->values[rank] = static_cast<Word>(value);
      sync();
      Word before = 0;
      Word const* const mine = room_->values.data() + rank / part * part;
      ISOBLOCK_UNROLL
      for (int n = 0; n < part - 1; ++n) before += n < rank % part ? mine[n] : 0;
      if (rank % part == part - 1) room_->sums[rank / part] = before + static_cast<Word>(value);
      sync();
      Word sum = 0;
      Word earlier = 0;
      ISOBLOCK_UNROLL
      for (int n = 0; n < Size / part; ++n) {
        if (n == rank / part) earlier = sum;
        sum += room_->sums[n];
      }
      total = static_cast<T>(sum);
      return static_cast<T>(earlier + before);
    } else if constexpr (std::is_integral_v<T>) {
      T const before = member_.team_scan(value);
      if (rank == Size - 1)
        room_->total = static_cast<std::int64_t>(before) + static_cast<std::int64_t>(value);
      sync();
      total = static_cast<T>(room_->total);  // The next scan synchronises before that changes.
      return before;
    } else {
      // Kokkos has room to scan eight bytes for each thread.
      auto parts = Kokkos::bit_cast<WideParts<T>>(value);
      WideParts<T> totals{};
      for (std::size_t n = 0; n < parts.size(); ++n) {
        parts[n] = sum_before(parts[n], totals[n]);
      }
      total = Kokkos::bit_cast<T>(totals);
      return Kokkos::bit_cast<T>(parts);
    }
  }

  /// It synchronises, and needs a `sync` before its next use.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Word or_of_all(Word value) const {
    constexpr int part = TeamRoom<Size>::part;
    room_->values[rank] = value;
    sync();
    if (rank < Size / part) {
      Word some = 0;
      ISOBLOCK_UNROLL
      for (int n = 0; n < part; ++n) some |= room_->values[n * (Size / part) + rank];
      room_->sums[rank] = some;
    }
    sync();
    ISOBLOCK_UNROLL
    for (int n = 0; n < Size / part; ++n) value |= room_->sums[n];
    return value;
  }

  /// Stores each thread's `row` at `rows[rank]`, if `first + rank` is from 0 to below `count`. Each 32
  /// consecutive threads must make the call together.
  template <class Row>
  KOKKOS_FORCEINLINE_FUNCTION void store_rows(Row* rows, int first, int count, Row const& row) const {
    if (static_cast<Word>(first + rank) < static_cast<Word>(count)) rows[rank] = row;
  }

  /// From an item to the next one that the group takes.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int item_step() const { return member_.league_size(); }

 private:
  Member const& member_;
  TeamRoom<Size>* room_;
};

/// Four bytes of an object of any type.
using FourBytes [[gnu::may_alias]] = Word;

/// One thread's share of a copy of an object. It is loaded first and stored later, so that the thread need
/// not wait.
template <class Group, class T>
class PartialCopy {
 public:
  /// Of a null `from` it copies nothing.
  template <class Threads>
  KOKKOS_FORCEINLINE_FUNCTION PartialCopy(Threads const& group, T const* from)
      : end_(from != nullptr ? parts : 0) {
    ISOBLOCK_UNROLL
    for (int n = 0; n < parts_each; ++n) {
      int const part = n * Group::size + group.rank;
      if (part < end_) mine_[n] = reinterpret_cast<FourBytes const*>(from)[part];
    }
  }

  /// The group must synchronise before it reads `to`.
  template <class Threads>
  KOKKOS_FORCEINLINE_FUNCTION void store(Threads const& group, T& to) const {
    ISOBLOCK_UNROLL
    for (int n = 0; n < parts_each; ++n) {
      int const part = n * Group::size + group.rank;
      if (part < end_) reinterpret_cast<FourBytes*>(&to)[part] = mine_[n];
    }
  }

 private:
  static_assert(alignof(T) >= sizeof(FourBytes));
  static constexpr int parts = sizeof(T) / sizeof(FourBytes);
  static constexpr int parts_each = divide_up(int{parts}, int{Group::size});

  int end_;
  Kokkos::Array<Word, parts_each> mine_{};
};

/// The rank of the first of the 32 consecutive threads that this one is among.
template <class Group>
KOKKOS_FORCEINLINE_FUNCTION int lane_zero(Group const& group) {
  return group.rank & ~31;
}

/// A group's threads in reverse, to deal work to those that are least busy.
template <class Group>
struct FromTheEnd {
  static constexpr int size = Group::size;
  int rank;

  KOKKOS_FORCEINLINE_FUNCTION explicit FromTheEnd(Group const& group) : rank(size - 1 - group.rank) {}
};

/// Whether `condition` holds on any thread. It synchronises.
template <class Group>
KOKKOS_FORCEINLINE_FUNCTION bool on_any_thread(Group const& group, bool condition) {
  int count = 0;
  group.sum_before(condition ? 1 : 0, count);
  return count != 0;
}

}  // namespace isoblock::detail
