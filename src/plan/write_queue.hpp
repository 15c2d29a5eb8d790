#pragma once

#include "../runtime/snapshots.hpp"
#include "ranks.hpp"
#include "text.hpp"
#include "writer_thread.hpp"

namespace isoblock::plan {

/// A simulation's files that are in flight, on all ranks. Only the calls here send messages about them.
class WriteQueue {
 public:
  /// A step waits while earlier ones hold more than `most_bytes` on any rank.
  WriteQueue(Ranks ranks, double most_bytes) : ranks_(std::move(ranks)), most_bytes_(most_bytes) {}
  WriteQueue(WriteQueue const&) = delete;
  WriteQueue& operator=(WriteQueue const&) = delete;
  ~WriteQueue();

  /// For a writing of the step at hand.
  [[nodiscard]] io::MeshData copy_of(runtime::Mesh const& mesh, Writing& writing);
  void add(std::unique_ptr<Writing> writing) { step_.push_back(std::move(writing)); }

  /// Sends no message. On one rank it throws what has failed.
  void pass();

  // The rest is collective.

  /// Waits for room, runs a step, and starts on what that has added. Then it throws what failed before.
  void run_step(std::function<void()> const& step, Remarks& remarks);
  /// Waits for all files, those of the process's other analyses too.
  void drain();
  /// Waits for its own, and throws what has failed.
  void flush(Remarks& remarks);

 private:
  /// Whether a write has failed on any rank.
  bool wait_until_within(std::size_t parcels, double bytes);
  void submit();

  Ranks ranks_;
  double most_bytes_;
  runtime::Snapshots snapshots_;
  std::vector<std::unique_ptr<Writing>> step_;
  std::int64_t step_count_ = 0;
  std::unique_ptr<WriterThread> thread_;  ///< From the first writing on.
  pid_t process_ = 0;                     ///< That has the thread.
};

}  // namespace isoblock::plan
