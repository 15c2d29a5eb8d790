#pragma once

#include <isoblock/runtime/mesh.hpp>

#include <atomic>
#include <functional>

namespace isoblock::runtime {

/// Copies meshes to the host, for another thread to write. From a GPU the memory is pinned. It is used again,
/// since pinning takes many times as long as a copy.
class Snapshots {
 public:
  struct Snapshot {
    io::MeshData mesh;  ///< Any thread may let go of it. Kokkos must not end before it is last read.
    std::size_t bytes;
  };

  /// It waits for the copy.
  [[nodiscard]] Snapshot take(Mesh const& mesh);

 private:
  struct Buffer {
    std::shared_ptr<void> memory;
    std::size_t bytes;
    std::shared_ptr<std::atomic<bool>> is_lent = std::make_shared<std::atomic<bool>>(false);
  };

  Buffer& free_buffer(std::size_t bytes, bool is_pinned);

  std::vector<Buffer> buffers_;
};

/// Has `work` called when Kokkos begins to end. Kokkos must be running.
void before_kokkos_ends(std::function<void()> work);

}  // namespace isoblock::runtime
