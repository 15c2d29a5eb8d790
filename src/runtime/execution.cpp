#include "memory.hpp"

#include <isoblock/detail/backend/streams.hpp>
#include <isoblock/detail/support/huge_pages.hpp>

#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <thread>

namespace isoblock::runtime {

bool has_device() { return !is_host<Device>; }

std::string space_name(Space space) { return space == Space::host ? Host::name() : Device::name(); }

int dlpack_device_type() { return detail::dlpack_device_type; }

int device_number() {
  require_running();
  return has_device() ? Kokkos::device_id() : -1;
}

bool is_running() { return Kokkos::is_initialized() && !Kokkos::is_finalized(); }

Execution on_stream(void* stream) {
  require_running();
  return {Space::device, make_guarded<Device>(detail::instance_on(stream))};
}

Session::Session([[maybe_unused]] int processes_on_this_machine, int device) : started_(!is_running()) {
  require(device >= -1, "device must be the number of a GPU, or -1");
  bool const names_device = has_device() && device >= 0;
  if (!started_) {
    require(!names_device || device == device_number(), "device must be the one that Kokkos runs on");
    return;
  }
  if (Kokkos::is_finalized()) throw std::logic_error("isoblock: Kokkos has ended, and cannot start again");
  Kokkos::InitializationSettings settings;
  settings.set_disable_warnings(true);
  if (names_device) {
    // Kokkos would abort.
    require(device < Kokkos::num_devices(), "device must be the number of a GPU that is there");
    settings.set_device_id(device);
  }
#ifdef KOKKOS_ENABLE_OPENMP
  // Processes that each took every core would spend their time waiting for one another.
  if (processes_on_this_machine > 1 && !std::getenv("OMP_NUM_THREADS") &&
      !std::getenv("KOKKOS_NUM_THREADS")) {
    int const share = static_cast<int>(std::thread::hardware_concurrency()) / processes_on_this_machine;
    settings.set_num_threads(std::clamp(share, 1, omp_get_max_threads()));
  }
#endif
  Kokkos::initialize(settings);
}

Session::~Session() {
  if (started_ && !Kokkos::is_finalized()) Kokkos::finalize();
}

void abandon(void const* object) {
  struct Entry {
    void const* object;
    Entry const* earlier;
  };
  static std::atomic<Entry const*> last{nullptr};
  auto* const entry = new Entry{object, nullptr};
  entry->earlier = last.exchange(entry);
}

void* allocate_raw(Space space, std::size_t bytes) {
  if (!on_host(space)) return Kokkos::kokkos_malloc<Device::memory_space>("isoblock::runtime", bytes);
  constexpr std::size_t cache_line = 64;
  bool const is_large = bytes >= 2 * detail::huge_page_bytes;
  void* memory = nullptr;
  if (posix_memalign(&memory, is_large ? detail::huge_page_bytes : cache_line, bytes) != 0)
    throw std::bad_alloc();
  if (is_large) detail::prefer_huge_pages(memory, bytes);
  return memory;
}

void free_raw(Space space, void* memory) {
  if (on_host(space)) return std::free(memory);
  if (!Kokkos::is_finalized()) Kokkos::kokkos_free<Device::memory_space>(memory);
}

std::shared_ptr<void> allocate(Space space, std::size_t bytes) {
  if (bytes == 0) return nullptr;
  return {allocate_raw(space, bytes), [space](void* memory) { free_raw(space, memory); }};
}

}  // namespace isoblock::runtime
