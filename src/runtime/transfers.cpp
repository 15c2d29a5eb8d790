// Large copies between a GPU and host memory that is not pinned. A driver moves those through a small buffer
// of its own, on one thread, at a fifth of the bus's speed. Here several threads fill or empty one
// pinned buffer while the bus works on another.

#include "memory.hpp"

#include <isoblock/detail/backend/device.hpp>
#include <isoblock/detail/backend/streams.hpp>
#include <isoblock/detail/support/threads.hpp>

#include <cstring>
#include <mutex>

namespace isoblock::runtime {
namespace {

using DeviceMemory = Device::memory_space;
using PinnedMemory = detail::PinnedFor<Device>::type;

constexpr std::size_t relay_bytes = std::size_t{32} << 20;

/// The two buffers, for as long as it lives. It has none where they would not help, or another thread has
/// them.
class Relay {
 public:
  Relay(void const* on_host, std::size_t bytes) {
    if (bytes < relay_bytes || Host().concurrency() < 4 || !detail::is_pageable(on_host)) return;
    static std::mutex in_use;
    lock_ = std::unique_lock(in_use, std::try_to_lock);
    if (!lock_) return;
    // Pinning takes longer than a copy, so they are kept.
    static char* const kept = [] {
      void* const memory = detail::or_bad_alloc(
          [] { return Kokkos::kokkos_malloc<PinnedMemory>("isoblock::relay", 2 * relay_bytes); });
      Kokkos::push_finalize_hook([memory] { Kokkos::kokkos_free<PinnedMemory>(memory); });
      return static_cast<char*>(memory);
    }();
    buffers_ = kept;
  }

  explicit operator bool() const { return buffers_ != nullptr; }

  /// That of the piece which starts at `offset`.
  [[nodiscard]] char* buffer(std::size_t offset) const { return buffers_ + offset % (2 * relay_bytes); }

 private:
  std::unique_lock<std::mutex> lock_;
  char* buffers_ = nullptr;
};

void copy_on_threads(char* to, char const* from, std::size_t bytes) {
  constexpr std::size_t share = std::size_t{1} << 20;
  detail::for_each_on_threads(detail::divide_up(bytes, share), [&](std::size_t n) {
    std::memcpy(to + n * share, from + n * share, std::min(share, bytes - n * share));
  });
}

}  // namespace

void copy_to_device(Device const& exec, void* to, void const* from, std::size_t bytes) {
  Relay const relay(from, bytes);
  if (!relay) return upload(exec, to, from, bytes);
  for (std::size_t done = 0; done < bytes; done += relay_bytes) {
    std::size_t const piece = std::min(relay_bytes, bytes - done);
    copy_on_threads(relay.buffer(done), static_cast<char const*>(from) + done, piece);
    exec.fence("isoblock::runtime::relay");  // The other buffer is free again.
    detail::copy_memory<DeviceMemory, PinnedMemory>(exec, static_cast<char*>(to) + done, relay.buffer(done),
                                                    piece);
  }
  exec.fence("isoblock::runtime::relay");
}

void copy_to_host(Device const& exec, void* to, void const* from, std::size_t bytes) {
  Relay const relay(to, bytes);
  if (!relay) {
    detail::map_fresh_pages(static_cast<char*>(to), bytes);
    detail::copy_memory<Kokkos::HostSpace, DeviceMemory>(exec, to, from, bytes);
    return exec.fence("isoblock::runtime::copy");
  }
  auto const fetch = [&](std::size_t first) {
    detail::copy_memory<PinnedMemory, DeviceMemory>(exec, relay.buffer(first),
                                                    static_cast<char const*>(from) + first,
                                                    std::min(relay_bytes, bytes - first));
  };
  fetch(0);
  for (std::size_t done = 0; done < bytes; done += relay_bytes) {
    exec.fence("isoblock::runtime::relay");
    if (done + relay_bytes < bytes) fetch(done + relay_bytes);
    copy_on_threads(static_cast<char*>(to) + done, relay.buffer(done), std::min(relay_bytes, bytes - done));
  }
}

}  // namespace isoblock::runtime
