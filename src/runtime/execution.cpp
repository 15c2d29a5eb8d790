#include "memory.hpp"

#include <isoblock/detail/backend/streams.hpp>
#include <isoblock/detail/support/huge_pages.hpp>

#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

#include <algorithm>
#include <cstdlib>
#include <future>
#include <numeric>
#include <sstream>
#include <thread>

namespace isoblock::runtime {
namespace {

/// Kokkos counts only the GPUs that it may use. These are their vendor's numbers, in its order.
std::vector<int> visible_devices() {
  std::vector<int> devices;
  if (char const* const listed = std::getenv("KOKKOS_VISIBLE_DEVICES")) {
    std::istringstream entries(listed);
    for (int device = 0; entries >> device; entries.ignore()) devices.push_back(device);
  } else {
    devices.resize(Kokkos::num_devices());
    std::iota(devices.begin(), devices.end(), 0);
  }
  return devices;
}

/// The GPU that is named, or else the one that the calling thread has chosen, unless the environment has.
void choose_device(Kokkos::InitializationSettings& settings, int named, int callers) {
  int const wanted = named >= 0 || std::getenv("KOKKOS_DEVICE_ID") != nullptr ? named : callers;
  if (wanted < 0) return;
  std::vector<int> const devices = visible_devices();
  auto const found = std::find(devices.begin(), devices.end(), wanted);
  // Kokkos would abort.
  require(named < 0 || found != devices.end(),
          "device must be the number of a GPU that is there, and in KOKKOS_VISIBLE_DEVICES if that is set");
  if (found != devices.end()) settings.set_device_id(static_cast<int>(found - devices.begin()));
}

/// Kokkos aborts if it starts or ends within an OpenMP region. A new thread is in none.
template <class Work>
void outside_any_region(Work const& work) {
#ifdef KOKKOS_ENABLE_OPENMP
  if (omp_get_level() > 0) return std::async(std::launch::async, work).get();
#endif
  work();
}

void start_kokkos(Kokkos::InitializationSettings settings, [[maybe_unused]] int processes_on_this_machine) {
  detail::QuietArithmetic const quiet;
#ifdef KOKKOS_ENABLE_OPENMP
  int const programs_threads = omp_get_max_threads();
  int threads = programs_threads;
  if (std::getenv("KOKKOS_NUM_THREADS") == nullptr) {
    // Processes that each took every core would spend their time waiting for one another.
    int const share = static_cast<int>(std::thread::hardware_concurrency()) / processes_on_this_machine;
    if (processes_on_this_machine > 1 && std::getenv("OMP_NUM_THREADS") == nullptr)
      threads = std::clamp(share, 1, threads);
    settings.set_num_threads(std::min(threads, omp_get_thread_limit()));
  }
  outside_any_region([&] {
    detail::QuietArithmetic const quiet_there;
    detail::OpenMpScope const workers(threads);
    Kokkos::initialize(settings);
  });
  omp_set_num_threads(programs_threads);  // Kokkos has set it to its own count.
#else
  Kokkos::initialize(settings);
#endif
}

}  // namespace

bool has_device() { return !is_host<Device>; }

std::string space_name(Space space) { return space == Space::host ? Host::name() : Device::name(); }

int dlpack_device_type() { return detail::dlpack_device_type; }

int device_number() {
  require_running();
  return has_device() ? detail::CurrentDevice::number_of(Device()) : -1;
}

bool is_running() { return Kokkos::is_initialized() && !Kokkos::is_finalized(); }

Execution on_stream(void* stream) {
  CallScope const scope({});
  return {Space::device, make_guarded<Device>(detail::instance_on(stream))};
}

Session::Session(int processes_on_this_machine, int device) : started_(!is_running()) {
  require(device >= -1, "device must be the number of a GPU, or -1");
  bool const names_device = has_device() && device >= 0;
  if (!started_) {
    require(!names_device || device == device_number(), "device must be the one that Kokkos runs on");
    return;
  }
  if (Kokkos::is_finalized()) throw std::logic_error("isoblock: Kokkos has ended, and cannot start again");
  Kokkos::InitializationSettings settings;
  settings.set_disable_warnings(true);
  detail::CurrentDevice const callers;
  if (has_device()) choose_device(settings, device, callers.number());
  start_kokkos(settings, std::max(processes_on_this_machine, 1));
}

Session::~Session() {
  // In a forked child Kokkos would wait for threads that are not there.
  if (!started_ || Kokkos::is_finalized() || detail::is_forked_child) return;
  detail::CurrentDevice const callers;
  outside_any_region([] { Kokkos::finalize(); });
}

void* allocate_raw(Space space, std::size_t bytes) {
  if (!on_host(space)) {
    CallScope const scope({});
    return detail::or_bad_alloc(
        [&] { return Kokkos::kokkos_malloc<Device::memory_space>("isoblock::runtime", bytes); });
  }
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
  if (!has_live_device()) return;
  detail::CurrentDevice const callers;
  Kokkos::kokkos_free<Device::memory_space>(memory);
}

std::shared_ptr<void> allocate(Space space, std::size_t bytes) {
  if (bytes == 0) return nullptr;
  return {allocate_raw(space, bytes), [space](void* memory) { free_raw(space, memory); }};
}

}  // namespace isoblock::runtime
