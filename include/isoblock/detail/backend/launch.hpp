#pragma once

#include <isoblock/detail/backend/device.hpp>
#include <isoblock/detail/backend/group.hpp>
#include <isoblock/detail/backend/launch_shape.hpp>
#include <isoblock/detail/backend/warps.hpp>
#include <isoblock/detail/support/guest_scope.hpp>

#include <algorithm>

// A kernel here is a functor with
//   threads, groups_per_core   the size of a GPU's group, and how many should fit on one of its cores;
//   Shared                     storage that a group's threads share;
//   items()                    read on the device, so that the host need not wait to learn it;
//   operator()(group, shared, item).

namespace isoblock::detail {

#if defined(ISOBLOCK_HOST_TEAMS)
/// For tests of the team form without a GPU: while this is set, a host runs teams of `ISOBLOCK_HOST_TEAMS`
/// threads.
inline bool host_runs_teams = true;
template <class ExecutionSpace>
inline constexpr bool may_run_teams = true;
#else
template <class ExecutionSpace>
inline constexpr bool may_run_teams = is_device<ExecutionSpace>;
#endif

/// Whether `launch` gives each group several threads.
template <class ExecutionSpace>
bool runs_teams() {
#if defined(ISOBLOCK_HOST_TEAMS)
  if (host_runs_teams) return true;
#endif
  return is_device<ExecutionSpace>;
}

/// Where a pass launches its kernels, and how finely it deals them out.
template <class ExecutionSpace>
struct Queue {
  ExecutionSpace const& exec;
  LaunchShape shape;
};

struct NothingShared {};

/// The base of a team's kernel that carries something from item to item. In place of `operator()` it has
/// `take_items(group, shared, first, end)`, and takes them `group.item_step()` apart.
struct TakesAllItsItems {};
template <class Kernel>
inline constexpr bool takes_all_its_items = std::is_base_of_v<TakesAllItsItems, Kernel>;

template <class Kernel>
struct OnThreads {
  Kernel kernel;
  int parts;

  KOKKOS_FUNCTION void operator()(int part) const {
    std::int64_t const items = kernel.items();
    typename Kernel::Shared shared;  // NOLINT(cppcoreguidelines-pro-type-member-init): kernels fill it
    auto const end = static_cast<int>(items * (part + 1) / parts);
    for (auto item = static_cast<int>(items * part / parts); item < end; ++item) kernel(Solo{}, shared, item);
  }
};

/// Whether groups are `Warps`, which need no `TeamRoom`. Unlike `ISOBLOCK_CUDA_FORMS`, the host knows it too.
#if defined(KOKKOS_ENABLE_CUDA) && !defined(ISOBLOCK_PORTABLE_ONLY)
template <class ExecutionSpace>
inline constexpr bool has_warps = is_device<ExecutionSpace>;
#else
template <class ExecutionSpace>
inline constexpr bool has_warps = false;
#endif

/// On a host Kokkos grants only 32 kB at level 0, which is less than the measures need.
template <class ExecutionSpace>
inline constexpr int scratch_level = is_device<ExecutionSpace> ? 0 : 1;

template <class Kernel, int Size, class ExecutionSpace>
struct OnTeams {
  struct Scratch {
    std::conditional_t<has_warps<ExecutionSpace>, NothingShared, TeamRoom<Size>> room;
    typename Kernel::Shared shared;
  };
  static_assert(alignof(Scratch) <= 8, "Kokkos aligns a team's scratch to eight bytes");

  Kernel kernel;

  template <class Member>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Member const& member) const {
    constexpr int level = scratch_level<ExecutionSpace>;
    auto* const scratch = static_cast<Scratch*>(member.team_scratch(level).get_shmem(sizeof(Scratch)));
#if ISOBLOCK_CUDA_FORMS
    Warps<Size, Member> group(member, nullptr);
#else
    Team<Size, Member> group(member, reinterpret_cast<TeamRoom<Size>*>(&scratch->room));
#endif
#if ISOBLOCK_ON_DEVICE
    // Without these promises the compiler loses sight of which memory it is, and of how long loops are.
    if (scratch == nullptr) __builtin_unreachable();
    __builtin_assume(group.rank >= 0 && group.rank < Size);
#endif
    int const items = kernel.items();
    if constexpr (takes_all_its_items<Kernel>) {
      if (member.league_rank() < items)
        kernel.take_items(group, scratch->shared, member.league_rank(), items);
    } else {
      for (int item = member.league_rank(); item < items; item += member.league_size()) {
        if (!std::is_empty_v<typename Kernel::Shared> && item >= member.league_size()) group.sync();
        group.start_item();
        kernel(group, scratch->shared, item);
      }
    }
  }
};

/// Runs `kernel` on `groups` teams of `Size` threads. `Bound` limits the registers of a thread to what that
/// many threads can have on one core.
template <int Size, int Bound, class ExecutionSpace, class Kernel>
void launch_teams(char const* label, ExecutionSpace const& exec, Kernel const& kernel, std::int64_t groups) {
  // The same limit as a least number of resident teams would make Kokkos refuse a card that cannot hold them.
  Kokkos::TeamPolicy<ExecutionSpace, Kokkos::LaunchBounds<Bound, 1>> policy(exec, static_cast<int>(groups),
                                                                            Size);
  policy.set_scratch_size(scratch_level<ExecutionSpace>,
                          Kokkos::PerTeam(sizeof(typename OnTeams<Kernel, Size, ExecutionSpace>::Scratch)));
  // Lightweight: a large functor would otherwise go through a constant buffer, and the host would wait.
  Kokkos::parallel_for(
      label, Kokkos::Experimental::require(policy, Kokkos::Experimental::WorkItemProperty::HintLightWeight),
      OnTeams<Kernel, Size, ExecutionSpace>{kernel});
}

/// `Kernel::groups_per_core`, or fewer if a core has too little shared memory for that many.
template <class Kernel>
constexpr int resident_groups() {
  // Kokkos keeps a double for each thread, and CUDA a kilobyte for each group.
  constexpr int shared_bytes = sizeof(typename Kernel::Shared) + 8 * Kernel::threads + 1152;
  static_assert(Kernel::groups_per_core * Kernel::threads <= 1024, "no GPU takes a larger bound");
  return std::clamp(core_shared_bytes / shared_bytes, 1, int{Kernel::groups_per_core});
}

/// `launch` with a lone host thread for a group.
template <class ExecutionSpace, class Kernel>
void launch_on_threads(char const* label, ExecutionSpace const& exec, Kernel const& kernel,
                       std::int64_t most_items, int waves) {
  if (most_items <= 0) return;
  GuestScope const scope(exec);
  std::int64_t const parts_per_thread = waves <= 0 ? 64 : std::int64_t{8} * waves;
  auto const parts = static_cast<int>(std::min(most_items, core_count(exec) * parts_per_thread));
  Kokkos::parallel_for(
      label,
      Kokkos::RangePolicy<ExecutionSpace, Kokkos::Schedule<Kokkos::Dynamic>, Kokkos::IndexType<int>>(
          exec, 0, parts, Kokkos::ChunkSize(1)),
      OnThreads<Kernel>{kernel, parts});
}

/// `launch` for a kernel that only teams can run. It needs `runs_teams`.
template <class ExecutionSpace, class Kernel>
void launch_on_teams(char const* label, ExecutionSpace const& exec, Kernel const& kernel,
                     std::int64_t most_items, [[maybe_unused]] int waves) {
  if (most_items <= 0) return;
  GuestScope const scope(exec);
#if defined(ISOBLOCK_HOST_TEAMS)
  launch_teams<ISOBLOCK_HOST_TEAMS, 0>(label, exec, kernel, divide_up<std::int64_t>(most_items, 3));
#else
  constexpr int resident = resident_groups<Kernel>();
  std::int64_t const groups = waves <= 0 ? most_items : std::int64_t{core_count(exec)} * resident * waves;
  launch_teams<Kernel::threads, Kernel::threads * resident>(label, exec, kernel,
                                                            std::min(groups, most_items));
#endif
}

/// Runs `kernel` on each of its items, of which there are at most `most_items`. They are dealt out to
/// `waves` times as many groups as can run at once, or with 0 to one group each.
template <class ExecutionSpace, class Kernel>
void launch(char const* label, ExecutionSpace const& exec, Kernel const& kernel, std::int64_t most_items,
            int waves) {
  if constexpr (may_run_teams<ExecutionSpace>) {
    if (runs_teams<ExecutionSpace>()) return launch_on_teams(label, exec, kernel, most_items, waves);
  }
  if constexpr (!is_device<ExecutionSpace>) launch_on_threads(label, exec, kernel, most_items, waves);
}

/// Gives each element of `body`, a functor with `size()` and `operator()(element)`, a thread.
template <class Body, int GroupsPerCore = 4>
struct Elementwise {
  static constexpr int threads = 128;
  static constexpr int groups_per_core = GroupsPerCore;
  using Shared = NothingShared;

  Body body;

  [[nodiscard]] KOKKOS_FUNCTION int items() const {
    return static_cast<int>(divide_up<std::int64_t>(body.size(), threads));
  }

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, Shared& /*unused*/, int item) const {
    std::int64_t const first = std::int64_t{item} * threads;
    std::int64_t const end = least<std::int64_t>(first + threads, body.size());
    for (std::int64_t element = first + group.rank; element < end; element += Group::size) body(element);
  }
};

template <int GroupsPerCore = 4, class ExecutionSpace, class Body>
void launch_elementwise(char const* label, ExecutionSpace const& exec, Body const& body,
                        std::int64_t most_elements) {
  constexpr int waves = 32;
  launch(label, exec, Elementwise<Body, GroupsPerCore>{body},
         divide_up<std::int64_t>(most_elements, Elementwise<Body>::threads), waves);
}

}  // namespace isoblock::detail
