#include "write_queue.hpp"

#include <unistd.h>

#include <utility>

namespace isoblock::plan {
namespace {

/// So many are what a kill can lose, besides the step at hand.
constexpr std::size_t most_steps_in_flight = 7;

}  // namespace

WriteQueue::~WriteQueue() {
  // A forked child has no such thread to wait for.
  if (process_ != ::getpid()) static_cast<void>(thread_.release());
}

io::MeshData WriteQueue::copy_of(runtime::Mesh const& mesh, Writing& writing) {
  runtime::Snapshots::Snapshot snapshot = snapshots_.take(mesh);
  writing.bytes += snapshot.bytes;
  return std::move(snapshot.mesh);
}

bool WriteQueue::wait_until_within(std::size_t parcels, double bytes) {
  using State = WriterThread::State;
  auto const wait = [this](auto const& is_enough) {
    return thread_ && process_ == ::getpid() ? thread_->wait(is_enough) : State();
  };
  // The first rank may wait for a piece that another has failed to write. So the ranks meet after each
  // parcel.
  for (State own = wait([](State const& /*now*/) { return true; });;) {
    bool const has_room = own.parcels <= parcels && static_cast<double>(own.bytes) <= bytes;
    std::array<double, 3> all{static_cast<double>(std::min(own.first_unstored, step_count_)),
                              has_room ? 1.0 : 0.0, own.has_failed ? 0.0 : 1.0};
    ranks_.keep_least(all.data(), all.size());
    auto const first_unstored = static_cast<std::int64_t>(all[0]);
    if (thread_) thread_->settle(first_unstored);
    if (all[1] == 1) return all[2] == 0;
    own = wait([&](State const& now) { return std::min(now.first_unstored, step_count_) > first_unstored; });
  }
}

void WriteQueue::submit() {
  std::int64_t const number = step_count_++;
  if (step_.empty()) return;
  if (process_ != ::getpid()) {
    static_cast<void>(thread_.release());
    thread_ = std::make_unique<WriterThread>();
    process_ = ::getpid();
  }
  thread_->add({number, std::exchange(step_, {})});
}

void WriteQueue::pass() {
  if (!thread_ || process_ != ::getpid()) return;
  Remarks unused;
  if (thread_->wait([](auto const& /*now*/) { return true; }).has_failed && ranks_.size() == 1) flush(unused);
}

void WriteQueue::run_step(std::function<void()> const& step, Remarks& remarks) {
  bool const has_failed = wait_until_within(most_steps_in_flight, most_bytes_);
  try {
    step();
  } catch (...) {
    submit();
    throw;
  }
  submit();
  if (has_failed) flush(remarks);
  if (thread_) remarks.include(thread_->take_warnings());
}

void WriteQueue::drain() {
  wait_until_within(0, 0);
  WriterThread::finish_all();
}

void WriteQueue::flush(Remarks& remarks) {
  bool const has_failed = wait_until_within(0, 0);
  WriterThread::Report const report = thread_ ? thread_->take_report() : WriterThread::Report();
  remarks.include(report.warnings);
  for (std::exception_ptr const& failure : {report.own_failure, report.later_failure}) {
    if (!has_failed) break;
    ranks_.together([&] {
      if (failure) std::rethrow_exception(failure);
    });
  }
}

}  // namespace isoblock::plan
