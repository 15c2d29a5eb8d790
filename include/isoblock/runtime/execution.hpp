#pragma once

#include <memory>
#include <string>

namespace isoblock::runtime {

/// Kokkos' default host space, or its default space. In a build without a GPU they are the same.
enum class Space { host, device };

[[nodiscard]] bool has_device();

/// The name of the Kokkos back end, such as `OpenMP` or `Cuda`.
/// @param space The one to name.
[[nodiscard]] std::string space_name(Space space);

/// The `DLDeviceType` of the default space's memory.
[[nodiscard]] int dlpack_device_type();

/// The GPU that Kokkos runs on, as its vendor counts them; -1 in a build without one. Kokkos must be running.
/// @throws std::logic_error if it is not.
[[nodiscard]] int device_number();

/// Whether Kokkos has been started, and has not ended.
[[nodiscard]] bool is_running();

/// Starts Kokkos unless it is running, and ends it only if it started it. The runtime's objects may outlive
/// it, but cannot be used then.
class Session {
 public:
  /// @param processes_on_this_machine Each takes its share of the cores, unless the environment gives a
  ///   thread count. The program's own OpenMP thread count stays as it is.
  /// @param device The GPU to use, as its vendor counts them. With -1 it is the one that this thread has
  /// chosen, or else
  ///   Kokkos' choice.
  /// @throws std::invalid_argument if there is no such GPU, or Kokkos already runs on another.
  /// @throws std::logic_error if Kokkos has ended.
  explicit Session(int processes_on_this_machine = 1, int device = -1);
  Session(Session const&) = delete;
  Session& operator=(Session const&) = delete;
  ~Session();

 private:
  bool started_ = false;
};

/// Where calls run. Each waits for its work before it returns.
struct Execution {
  Space space = Space::device;
  /// For `Space::device`: a `Kokkos::DefaultExecutionSpace`, or null for its default instance.
  std::shared_ptr<void const> instance = nullptr;
};

/// The device, with its work ordered on the caller's stream. Keep the result: making one is slow.
/// @param stream A `cudaStream_t`, `hipStream_t` or `sycl::queue*` that outlives all that is made with it.
///   Null is the default stream.
/// @throws std::logic_error unless Kokkos is running.
[[nodiscard]] Execution on_stream(void* stream);

/// An MPI communicator, as `MPI_Comm_c2f` gives it.
struct Communicator {
  int handle = 0;
};

}  // namespace isoblock::runtime
