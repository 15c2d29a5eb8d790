#include "writer_thread.hpp"

#include "../runtime/snapshots.hpp"

#include <isoblock/detail/support/quiet_arithmetic.hpp>
#include <isoblock/detail/support/threads.hpp>

#include <pthread.h>

#include <csignal>
#include <cstdio>
#include <set>
#include <utility>

namespace isoblock::plan {
namespace {

using namespace std::chrono_literals;

/// Where no message can tell that another rank has failed, it counts as failed once it has written nothing
/// for so long.
constexpr auto patience = 60s;

struct LivingWriters {
  std::mutex mutex;
  std::set<WriterThread*> all;
};

/// It is never destroyed, since a static analysis may go after it. A forked child gets an empty one.
LivingWriters* living = new LivingWriters;

}  // namespace

WriterThread::WriterThread() {
  static std::once_flag once;
  std::call_once(once, [] {
    // A simulation need not destroy its analysis, and pinned memory ends with Kokkos.
    runtime::before_kokkos_ends(finish_all);
    std::atexit(end_of_process);
    pthread_atfork(nullptr, nullptr, [] { new (living) LivingWriters; });
  });
  std::lock_guard const lock(living->mutex);
  thread_ = std::thread([this, cores = detail::ProcessCores()] {
    cores.give_to_this_thread();
    // A handler that ended the program from this thread would wait for it.
    sigset_t signals;
    sigfillset(&signals);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    run();
  });
  living->all.insert(this);
}

WriterThread::~WriterThread() {
  {
    std::lock_guard const lock(living->mutex);
    living->all.erase(this);
  }
  finish();
  print_failure();
  {
    std::lock_guard const lock(mutex_);
    is_ending_ = true;
  }
  has_changed_.notify_all();
  thread_.join();
}

void WriterThread::add(Parcel parcel) {
  std::size_t bytes = 0;
  for (auto const& writing : parcel.writings) bytes += writing->bytes;
  std::lock_guard const lock(mutex_);
  entries_.push_back({std::move(parcel), bytes});
  has_changed_.notify_all();
}

void WriterThread::settle(std::int64_t first_unstored) {
  std::lock_guard const lock(mutex_);
  first_unsettled_ = first_unstored;
  has_changed_.notify_all();
}

WriterThread::State WriterThread::state() const {
  State now{entries_.size()};
  for (Entry const& entry : entries_) {
    if (entry.is_stored) continue;
    now.bytes += entry.bytes;
    now.first_unstored = std::min(now.first_unstored, entry.parcel.number);
  }
  now.has_failed = report_.own_failure || report_.later_failure;
  return now;
}

WriterThread::State WriterThread::wait(std::function<bool(State const&)> const& is_enough) {
  std::unique_lock lock(mutex_);
  for (;; has_changed_.wait(lock)) {
    if (Parcel* const parcel = std::exchange(to_lay_out_, nullptr)) {
      lock.unlock();
      each(*parcel, &Writing::lay_out, &Report::own_failure);
      lock.lock();
      is_laying_out_ = false;
      has_changed_.notify_all();
    }
    if (State const now = state(); entries_.empty() || is_enough(now)) return now;
  }
}

io::Warnings WriterThread::take_warnings() {
  std::lock_guard const lock(mutex_);
  return std::exchange(report_.warnings, {});
}

WriterThread::Report WriterThread::take_report() {
  std::lock_guard const lock(mutex_);
  return std::exchange(report_, {});
}

void WriterThread::run() {
  detail::QuietArithmetic const quiet;
  std::unique_lock lock(mutex_);
  while (true) {
    has_changed_.wait(lock, [this] { return is_ending_ || !entries_.empty(); });
    if (entries_.empty()) return;
    Entry& entry = entries_.front();
    lock.unlock();
    write(entry);
    lock.lock();
    for (auto const& writing : entry.parcel.writings)
      report_.warnings.insert(report_.warnings.end(), writing->warnings.begin(), writing->warnings.end());
    entries_.pop_front();
    has_changed_.notify_all();
  }
}

/// A writing that fails leaves the parcel, and the others go on.
void WriterThread::each(Parcel& parcel, void (Writing::*stage)(), std::exception_ptr Report::*failure) {
  for (auto writing = parcel.writings.begin(); writing != parcel.writings.end();) {
    try {
      std::invoke(stage, **writing);
      ++writing;
    } catch (...) {
      writing = parcel.writings.erase(writing);
      std::lock_guard const lock(mutex_);
      if (!(report_.*failure)) report_.*failure = std::current_exception();
    }
  }
}

void WriterThread::write(Entry& entry) {
  Parcel& parcel = entry.parcel;
  each(parcel, &Writing::compress, &Report::own_failure);
  if (std::any_of(parcel.writings.begin(), parcel.writings.end(),
                  [](auto const& some) { return some->uses_hdf5; })) {
    std::unique_lock lock(mutex_);
    to_lay_out_ = &parcel;
    is_laying_out_ = true;
    has_changed_.notify_all();
    has_changed_.wait(lock, [this] { return !is_laying_out_; });
  } else {
    each(parcel, &Writing::lay_out, &Report::own_failure);
  }
  each(parcel, &Writing::store, &Report::own_failure);
  {
    std::lock_guard const lock(mutex_);
    entry.is_stored = true;
    has_changed_.notify_all();
  }
  await_others(parcel);
  each(parcel, &Writing::conclude, &Report::later_failure);
}

/// It watches the files, so that a step counts as soon as it is whole, however late the next message comes.
void WriterThread::await_others(Parcel const& parcel) {
  for (auto const& writing : parcel.writings) {
    std::uintmax_t last_sign = 0;
    auto idle = 0ms;
    for (auto pause = 1ms; idle < patience; pause = std::min(2 * pause, 256ms)) {
      auto const [are_done, sign] = writing->others();
      std::unique_lock lock(mutex_);
      if (are_done || has_changed_.wait_for(lock, pause, [&] { return parcel.number < first_unsettled_; }))
        break;
      idle = std::exchange(last_sign, sign) == sign && lone_waiters_ > 0 ? idle + pause : 0ms;
    }
  }
}

void WriterThread::finish() {
  detail::QuietArithmetic const quiet;
  auto const count = [this](int change) {
    std::lock_guard const lock(mutex_);
    lone_waiters_ += change;
  };
  count(+1);
  wait([](State const& /*now*/) { return false; });
  count(-1);
}

void WriterThread::print_failure() {
  Report const report = take_report();
  try {
    if (report.own_failure || report.later_failure)
      std::rethrow_exception(report.own_failure ? report.own_failure : report.later_failure);
  } catch (std::exception const& error) {
    std::fprintf(stderr, "%s\n", error.what());
  }
}

void WriterThread::finish_all() {
  std::lock_guard const lock(living->mutex);
  for (WriterThread* const writer : living->all) writer->finish();
}

void WriterThread::end_of_process() {
  finish_all();
  std::lock_guard const lock(living->mutex);
  for (WriterThread* const writer : living->all) writer->print_failure();
}

}  // namespace isoblock::plan
