#pragma once

// Missing data is NaN, and kernels divide by lengths that may be zero, so the library raises floating-point
// exceptions in ordinary use. A program that traps them would die of that. This header needs no Kokkos.

#include <cfenv>

#if defined(__SSE__)
#include <xmmintrin.h>
#endif

namespace isoblock::detail {

/// Whether some floating-point exception may trap on this thread.
inline bool may_trap() {
#if defined(__SSE__)
  return (_mm_getcsr() & _MM_MASK_MASK) != _MM_MASK_MASK;
#elif defined(__GLIBC__)
  return fegetexcept() > 0;
#else
  return true;
#endif
}

/// While one lives, nothing traps on this thread. When the outermost goes, the traps and the exception flags
/// are as they were before it.
class QuietArithmetic {
 public:
  QuietArithmetic() noexcept {
    if (state().depth++ > 0) return;
    state().had_traps = may_trap();
    std::feholdexcept(&state().callers);
  }
  QuietArithmetic(QuietArithmetic const&) = delete;
  QuietArithmetic& operator=(QuietArithmetic const&) = delete;
  ~QuietArithmetic() {
    if (--state().depth == 0) std::fesetenv(&state().callers);
  }

  [[nodiscard]] static bool caller_had_traps() { return state().had_traps; }

  /// Runs `work` with the caller's settings, which a thread that starts there inherits.
  template <class Work>
  static void as_the_caller(Work const& work) {
    std::fenv_t quiet;
    std::fegetenv(&quiet);
    std::fesetenv(&state().callers);
    work();
    std::fesetenv(&quiet);
  }

 private:
  struct State {
    std::fenv_t callers;
    int depth;
    bool had_traps;
  };

  static State& state() {
    static thread_local State of_this_thread{};
    return of_this_thread;
  }
};

}  // namespace isoblock::detail
