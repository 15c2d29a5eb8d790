#pragma once

#include <Kokkos_Core.hpp>

#include <cstddef>

/// A memory resource that counts. A real one would forward to a pool in the same way.
struct CountingPool {
  std::size_t bytes_in_use = 0;

  void* allocate(std::size_t bytes) {
    void* const memory = Kokkos::kokkos_malloc("pool", bytes);
    bytes_in_use += bytes;
    return memory;
  }

  void deallocate(void* memory, std::size_t bytes) {
    bytes_in_use -= bytes;
    Kokkos::kokkos_free(memory);
  }
};
