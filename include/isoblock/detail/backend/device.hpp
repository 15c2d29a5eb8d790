#pragma once

#include <isoblock/detail/backend/compiler.hpp>

#include <Kokkos_Core.hpp>
#include <string>

namespace isoblock::detail {

/// Whether `ExecutionSpace` has memory of its own, as a GPU does.
template <class ExecutionSpace>
inline constexpr bool is_device = !std::is_same_v<typename ExecutionSpace::memory_space, Kokkos::HostSpace>;

/// Host memory that a copy from `ExecutionSpace` need not wait to reach.
template <class ExecutionSpace>
struct PinnedFor {
  using type =
      std::conditional_t<is_device<ExecutionSpace>, Kokkos::SharedHostPinnedSpace, Kokkos::HostSpace>;
};

/// Tells devices apart in a tuning file.
template <class ExecutionSpace>
std::string device_name(ExecutionSpace const& exec) {
  return std::string(ExecutionSpace::name()) + " x " + std::to_string(exec.concurrency());
}

/// The multiprocessors or compute units of a GPU, or the threads of a host.
template <class ExecutionSpace>
int core_count(ExecutionSpace const& exec) {
  return exec.concurrency();
}

#if defined(KOKKOS_ENABLE_CUDA)
inline std::string device_name(Kokkos::Cuda const& exec) { return exec.cuda_device_prop().name; }
inline int core_count(Kokkos::Cuda const& exec) { return exec.cuda_device_prop().multiProcessorCount; }
#elif defined(KOKKOS_ENABLE_HIP)
inline std::string device_name(Kokkos::HIP const& exec) { return exec.hip_device_prop().name; }
inline int core_count(Kokkos::HIP const& exec) { return exec.hip_device_prop().multiProcessorCount; }
#elif defined(KOKKOS_ENABLE_SYCL)
inline std::string device_name(Kokkos::SYCL const& exec) {
  return exec.sycl_queue().get_device().get_info<sycl::info::device::name>();
}
inline int core_count(Kokkos::SYCL const& exec) {
  return static_cast<int>(exec.sycl_queue().get_device().get_info<sycl::info::device::max_compute_units>());
}
#endif

/// The shared memory of one core of the architecture that Kokkos was built for. It only tunes the kernels:
/// they launch on any card.
#if defined(KOKKOS_ARCH_HOPPER90) || defined(KOKKOS_ARCH_BLACKWELL100)
inline constexpr int core_shared_bytes = 228 << 10;
#elif defined(KOKKOS_ARCH_AMPERE80) || defined(KOKKOS_ARCH_AMPERE87)
inline constexpr int core_shared_bytes = 164 << 10;
#elif defined(KOKKOS_ARCH_TURING75) || defined(KOKKOS_ENABLE_HIP)
inline constexpr int core_shared_bytes = 64 << 10;
#elif defined(KOKKOS_ARCH_INTEL_PVC)
inline constexpr int core_shared_bytes = 128 << 10;
#else  // Volta has 96 kB, and NVIDIA's consumer cards since Ampere 100 kB.
inline constexpr int core_shared_bytes = 96 << 10;
#endif

/// A pointer that was itself loaded from memory, with the promise that it is not into a group's shared
/// memory. Without that, every later read of shared memory waits for a load through it.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T const* in_device_memory(T const* pointer) {
#if defined(__CUDA_ARCH__)
  __builtin_assume(__isGlobal(pointer));
#endif
  return pointer;
}

inline constexpr int cache_line = 128;

/// Asks the cache for the memory at `address`, where there is a way to.
KOKKOS_FORCEINLINE_FUNCTION void prefetch_address([[maybe_unused]] void const* address) {
#if ISOBLOCK_CUDA_FORMS
  asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
#elif !ISOBLOCK_ON_DEVICE
  __builtin_prefetch(address);
  asm volatile("");  // GCC drops a call whose only effect is to prefetch.
#endif
}

}  // namespace isoblock::detail
