#pragma once

// The GPU that the calling thread has chosen, in its vendor's numbering.

#include <Kokkos_Core.hpp>

#if defined(KOKKOS_ENABLE_CUDA)
#include <cuda.h>
#endif

namespace isoblock::detail {

// Kokkos makes its own GPU current whenever it uses it. A `CurrentDevice` puts the caller's back when it
// goes. Its `number()` is -1 where the caller has chosen none, and `number_of` is that of an instance.

#if defined(KOKKOS_ENABLE_CUDA)

/// By the driver's context, since setting a device that the thread never chose would take memory on it.
class CurrentDevice {
 public:
  CurrentDevice() noexcept {
    if (cuCtxGetCurrent(&context_) != CUDA_SUCCESS) context_ = nullptr;
  }
  CurrentDevice(CurrentDevice const&) = delete;
  CurrentDevice& operator=(CurrentDevice const&) = delete;
  ~CurrentDevice() {
    if (context_ != nullptr) cuCtxSetCurrent(context_);
  }

  [[nodiscard]] int number() const {
    int device = -1;
    return context_ != nullptr && cudaGetDevice(&device) == cudaSuccess ? device : -1;
  }
  static int number_of(Kokkos::Cuda const& exec) { return exec.cuda_device(); }

 private:
  CUcontext context_ = nullptr;
};

#elif defined(KOKKOS_ENABLE_HIP)

class CurrentDevice {
 public:
  CurrentDevice() noexcept {
    if (hipGetDevice(&device_) != hipSuccess) device_ = -1;
  }
  CurrentDevice(CurrentDevice const&) = delete;
  CurrentDevice& operator=(CurrentDevice const&) = delete;
  ~CurrentDevice() {
    if (device_ >= 0) static_cast<void>(hipSetDevice(device_));
  }

  /// Device 0 is also what a thread has that chose none, and then Kokkos' choice by rank is the better.
  [[nodiscard]] int number() const { return device_ > 0 ? device_ : -1; }
  static int number_of(Kokkos::HIP const& exec) { return exec.hip_device(); }

 private:
  int device_ = -1;
};

#else

/// Neither a host nor SYCL has a current device.
class CurrentDevice {
 public:
  CurrentDevice() noexcept {}  // NOLINT(modernize-use-equals-default): so that one does not count as unused

  [[nodiscard]] int number() const { return -1; }  // NOLINT(readability-convert-member-functions-to-static)
  static int number_of(Kokkos::DefaultExecutionSpace const& /*exec*/) { return Kokkos::device_id(); }
};

#endif

}  // namespace isoblock::detail
