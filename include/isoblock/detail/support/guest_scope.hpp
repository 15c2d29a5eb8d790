#pragma once

// What a call must arrange to run inside any program, and undo when it returns.

#include <isoblock/detail/support/quiet_arithmetic.hpp>

#include <Kokkos_Core.hpp>

#if defined(KOKKOS_ENABLE_OPENMP)
#include <omp.h>
#endif
#if __has_include(<pthread.h>)
#include <pthread.h>
#endif

#include <atomic>
#include <optional>
#include <stdexcept>

namespace isoblock::detail {

/// Whether this process was forked while Kokkos ran. It then has neither Kokkos' threads nor its GPU.
inline bool is_forked_child = false;
/// Whether a call was under way then. Kokkos' locks may then be held by a thread that is not there.
inline bool was_forked_in_a_call = false;

/// Counts itself for as long as it lives.
struct CallUnderWay {
  static inline std::atomic<int> count{0};

  CallUnderWay() { ++count; }
  CallUnderWay(CallUnderWay const&) = delete;
  CallUnderWay& operator=(CallUnderWay const&) = delete;
  ~CallUnderWay() { --count; }
};

#if __has_include(<pthread.h>)
inline void note_fork() {
  is_forked_child = Kokkos::is_initialized();
  was_forked_in_a_call = was_forked_in_a_call || CallUnderWay::count > 0;
}
inline int const fork_is_watched = pthread_atfork(nullptr, nullptr, note_fork);
#endif

#if defined(KOKKOS_ENABLE_OPENMP)

/// Readies OpenMP for kernels of `threads` threads. It must lie within a `QuietArithmetic`.
class OpenMpScope {
 public:
  explicit OpenMpScope(int threads) : threads_(threads) {
    if (state().is_ready) return;
    if (omp_get_level() > 1) {
      throw std::logic_error(
          "isoblock: Kokkos cannot run within two nested OpenMP regions; call from outside the inner one");
    }
    is_outermost_ = state().is_ready = true;
    // Within a region Kokkos aborts unless it may open one of its own. The setting is this task's alone.
    if (omp_get_level() == 1 && omp_get_max_active_levels() < 2) {
      callers_levels_ = omp_get_max_active_levels();
      omp_set_max_active_levels(2);
    }
    // This costs two parallel regions, so threads that were seen to have no traps are not asked again.
    if (threads > 1 && (state().workers_may_trap || QuietArithmetic::caller_had_traps())) silence_workers();
  }
  OpenMpScope(OpenMpScope const&) = delete;
  OpenMpScope& operator=(OpenMpScope const&) = delete;

  ~OpenMpScope() {
    if (!is_outermost_) return;
    if (has_silenced_) {
#pragma omp parallel num_threads(threads_)
      if (omp_get_thread_num() != 0 && state().is_silenced) {
        std::fesetenv(&state().programs);
        state().is_silenced = false;
      }
    }
    if (callers_levels_ >= 0) omp_set_max_active_levels(callers_levels_);
    state().is_ready = false;
  }

 private:
  struct State {
    bool is_ready = false;         ///< Of a thread that calls the library.
    bool workers_may_trap = true;  ///< Likewise.
    bool is_silenced = false;      ///< Of a worker, whose own settings are then in `programs`.
    std::fenv_t programs{};
  };

  static State& state() {
    static thread_local State of_this_thread;
    return of_this_thread;
  }

  /// The workers are the program's too, so those that start here get the caller's traps to go back to.
  void silence_workers() {
    int silenced = 0;
    QuietArithmetic::as_the_caller([&] {
#pragma omp parallel num_threads(threads_) reduction(+ : silenced)
      if (omp_get_thread_num() != 0 && may_trap()) {
        std::feholdexcept(&state().programs);
        state().is_silenced = true;
        ++silenced;
      }
    });
    state().workers_may_trap = has_silenced_ = silenced > 0;
  }

  int threads_;
  int callers_levels_ = -1;
  bool is_outermost_ = false;
  bool has_silenced_ = false;
};

#endif

/// While one lives, kernels can be launched on `exec` from wherever the caller is, and no thread traps a
/// floating-point exception. One within another costs next to nothing.
/// @throws std::logic_error where a launch would abort or hang.
class GuestScope {
 public:
  template <class ExecutionSpace>
  explicit GuestScope(ExecutionSpace const& exec) {
    if (was_forked_in_a_call || (is_forked_child && exec.concurrency() > 1)) {
      throw std::logic_error(
          "isoblock: this process was forked after Kokkos had started, and so lacks its threads and its GPU; "
          "fork before the first call, or start processes afresh, as multiprocessing's 'spawn' does");
    }
#if defined(KOKKOS_ENABLE_OPENMP)
    if constexpr (std::is_same_v<ExecutionSpace, Kokkos::OpenMP>) threads_.emplace(exec.concurrency());
#endif
  }

 private:
  CallUnderWay counted_;
  QuietArithmetic quiet_;
#if defined(KOKKOS_ENABLE_OPENMP)
  std::optional<OpenMpScope> threads_;
#endif
};

}  // namespace isoblock::detail
