// Starting and ending Kokkos, and taking turns at it.

#include "bindings.hpp"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <mutex>
#include <utility>

namespace isoblock::python {
namespace {

// None is destroyed at exit, when a daemon thread may still use them.
std::timed_mutex* turns = new std::timed_mutex;
runtime::Session* session = nullptr;
auto* const retired = new std::vector<std::shared_ptr<void>>;
std::atomic<bool> is_taken{false};

bool wait_for_turn() { return turns->try_lock_for(std::chrono::milliseconds(100)); }

/// Python ends a daemon thread that wants the GIL during exit by unwinding it, which C++ takes for a fault.
void take_gil(PyThreadState* thread) noexcept {
  try {
    PyEval_RestoreThread(thread);
  } catch (...) {
    while (true) pause();
  }
}

void start(int processes, int device) {
  if (session == nullptr) {
    session = new runtime::Session(processes, device);
  } else {
    runtime::Session const only_checks_the_device(processes, device);
  }
}

/// A call that another thread has under way is not waited for, and so Kokkos cannot be ended.
void stop() {
#ifdef __GLIBC__
  if (!wait_for_turn()) {
    // Nor may the libraries' static objects be destroyed under that call.
    on_exit(
        [](int status, void* /*unused*/) {
          std::fflush(nullptr);
          _exit(status);
        },
        nullptr);
    return;
  }
  std::lock_guard const turn(*turns, std::adopt_lock);
#else
  Turn const turn;
#endif
  delete std::exchange(session, nullptr);
}

}  // namespace

Turn::Turn() : thread_(PyEval_SaveThread()) {
  // No thread waits for its turn with the GIL.
  while (!turns->try_lock() && !wait_for_turn()) {
    take_gil(thread_);
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    thread_ = PyEval_SaveThread();
  }
  is_taken.store(true, std::memory_order_relaxed);
}

Turn::~Turn() {
  is_taken.store(false, std::memory_order_relaxed);
  turns->unlock();
  take_gil(thread_);
  retired->clear();
}

bool is_busy() { return is_taken.load(std::memory_order_relaxed); }

void retire(std::shared_ptr<void> object) { retired->push_back(std::move(object)); }

Running::Running() {
  if (!runtime::is_running()) start(1, -1);
}

void bind_session(nb::module_& module) {
  // The thread that has the turn does not exist in a forked child.
  pthread_atfork(nullptr, nullptr, [] { new (turns) std::timed_mutex; });
  module.def("start", start, InTurn());
  module.def("stop", stop);
  module.def("has_device", runtime::has_device);
  module.def("back_end", [] { return runtime::space_name(runtime::Space::device); });

  nb::class_<runtime::Execution> const execution(module, "Execution");
  module.def("on_host", [] { return runtime::Execution{runtime::Space::host}; });
  module.def(
      "on_stream", [](std::uintptr_t stream) { return runtime::on_stream(reinterpret_cast<void*>(stream)); },
      InTurn());
}

}  // namespace isoblock::python
