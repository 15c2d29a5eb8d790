#pragma once

// The default execution space in the terms of callers that have no Kokkos: their streams, and DLPack's names.

#include <isoblock/base/errors.hpp>

#include <Kokkos_Core.hpp>

namespace isoblock::detail {

#if defined(KOKKOS_ENABLE_CUDA)

inline constexpr int dlpack_device_type = 2;

inline Kokkos::Cuda instance_on(void* stream) {
  // A thread that has not used the device yet has no context in which the null stream would exist.
  KOKKOS_IMPL_CUDA_SAFE_CALL(cudaSetDevice(Kokkos::Cuda().cuda_device()));
  return Kokkos::Cuda(static_cast<cudaStream_t>(stream));
}

#elif defined(KOKKOS_ENABLE_HIP)

inline constexpr int dlpack_device_type = 10;

inline Kokkos::HIP instance_on(void* stream) { return Kokkos::HIP(static_cast<hipStream_t>(stream)); }

#elif defined(KOKKOS_ENABLE_SYCL)

inline constexpr int dlpack_device_type = 14;

inline Kokkos::SYCL instance_on(void* queue) {
  if (queue == nullptr) return {};
  require(static_cast<sycl::queue*>(queue)->is_in_order(), "stream must be a queue that runs in order");
  return Kokkos::SYCL(*static_cast<sycl::queue*>(queue));
}

#else

inline constexpr int dlpack_device_type = 1;

inline Kokkos::DefaultExecutionSpace instance_on(void* stream) {
  require(stream == nullptr, "stream must be null in a build without a GPU");
  return {};
}

#endif

/// Whether host memory is not pinned, so that the driver would copy it through a buffer, on one thread.
inline bool is_pageable([[maybe_unused]] void const* memory) {
#if defined(KOKKOS_ENABLE_CUDA)
  cudaPointerAttributes attributes{};
  return cudaPointerGetAttributes(&attributes, memory) == cudaSuccess &&
         attributes.type == cudaMemoryTypeUnregistered;
#else
  return false;
#endif
}

}  // namespace isoblock::detail
