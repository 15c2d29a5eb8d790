#pragma once

// Host threads beside Kokkos', for work that may run while a simulation has those.

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <future>
#include <optional>
#include <thread>
#include <vector>

#ifdef __linux__
#include <sched.h>
#endif

namespace isoblock::detail {

/// The cores that any thread of this process may use. A new thread has only its parent's, and OpenMP may have
/// bound that to a single one.
class ProcessCores {
 public:
#ifdef __linux__
  ProcessCores() {
    sched_getaffinity(0, sizeof cores_, &cores_);
    std::error_code unknown;
    for (auto const& thread : std::filesystem::directory_iterator("/proc/self/task", unknown)) {
      cpu_set_t own;
      if (sched_getaffinity(std::atoi(thread.path().filename().c_str()), sizeof own, &own) == 0)
        CPU_OR(&cores_, &cores_, &own);
    }
  }
  [[nodiscard]] int count() const { return std::max(CPU_COUNT(&cores_), 1); }
  void give_to_this_thread() const { sched_setaffinity(0, sizeof cores_, &cores_); }

 private:
  cpu_set_t cores_{};
#else
  [[nodiscard]] int count() const {
    return static_cast<int>(std::max(std::thread::hardware_concurrency(), 1U));
  }
  void give_to_this_thread() const {}
#endif
};

inline constexpr int most_helper_threads = 8;

/// Calls `work(n)` for each n below `count`, and passes on what it throws. Each thread takes the next that is
/// left: OpenMP's would get fixed shares and spin at their ends, which is ruinous on a busy machine.
template <class Work>
void for_each_on_threads(std::size_t count, Work const& work, std::optional<ProcessCores> cores = {}) {
  std::atomic<std::size_t> next{0};
  auto const take_turns = [&] {
    for (std::size_t n = next++; n < count; n = next++) work(n);
  };
  if (count < 2) return take_turns();
  if (!cores) cores.emplace();
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < std::min<std::size_t>(count, std::min(cores->count(), most_helper_threads))) {
    helpers.push_back(std::async(std::launch::async, [&] {
      cores->give_to_this_thread();
      take_turns();
    }));
  }
  take_turns();
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace isoblock::detail
