#pragma once

#include <isoblock/detail/backend/device.hpp>
#include <isoblock/detail/support/carver.hpp>
#include <isoblock/detail/support/storage.hpp>
#include <isoblock/extract/mesh_copy.hpp>

namespace isoblock {

/// Pinned host memory that meshes are copied into at the bus's full speed. It is kept from copy to copy.
template <class ExecutionSpace = Kokkos::DefaultExecutionSpace>
class HostStaging {
 public:
  /// A host mesh, which stays as it is while it is held. It waits for `exec`.
  /// @param exec The instance that copies.
  /// @param mesh A mesh that `exec` can read.
  template <int Dim, class MemorySpace, class Real, class Int>
  Mesh<Dim, Kokkos::HostSpace, Real, Int> copy(ExecutionSpace const& exec,
                                               Mesh<Dim, MemorySpace, Real, Int> const& mesh) {
    Mesh<Dim, Kokkos::HostSpace, Real, Int> on_host;
    on_host.levels = mesh.levels;
    std::size_t const bytes = place(on_host, mesh, nullptr);
    if (bytes == 0) return on_host;
    detail::Memory<ExecutionSpace> memory{exec, {}, {}};
    pinned_.spare_what_is_held(memory);
    place(on_host, mesh,
          pinned_.template take<std::byte, PinnedSpace>(memory, static_cast<std::int64_t>(bytes)));
    detail::for_each_view(on_host, mesh,
                          [&](auto& to, auto const& from) { detail::copy_bytes(exec, to, from); });
    on_host.owners.push_back(pinned_.owner());
    exec.fence("isoblock::staging");
    return on_host;
  }

  [[nodiscard]] std::size_t bytes_held() const { return pinned_.bytes_held(); }

  void release() { *this = {}; }

 private:
  using PinnedSpace = typename detail::PinnedFor<ExecutionSpace>::type;

  /// Lays the Views out from `base`, and returns the bytes that they take.
  template <class To, class From>
  static std::size_t place(To& on_host, From const& mesh, void* base) {
    detail::Carver carver(base);
    detail::for_each_view(on_host, mesh, [&](auto& to, auto const& from) {
      using View = std::decay_t<decltype(to)>;
      typename View::value_type* data = nullptr;
      carver.take(data, static_cast<std::int64_t>(from.size()));
      if (data != nullptr) to = View(data, from.extent(0));
    });
    return carver.used();
  }

  detail::Storage<ExecutionSpace> pinned_{"staging"};
};

}  // namespace isoblock
