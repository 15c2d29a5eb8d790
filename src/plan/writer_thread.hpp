#pragma once

#include "writing.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace isoblock::plan {

/// Takes one step's writings after another through their stages. HDF5 may not be safe for threads, so those
/// stages wait until another thread calls in, and run on that: the simulation is then not in HDF5 itself.
class WriterThread {
 public:
  /// What one step has to write.
  struct Parcel {
    std::int64_t number;  ///< They rise, alike on all ranks.
    std::vector<std::unique_ptr<Writing>> writings;
  };

  struct State {
    std::size_t parcels = 0;
    std::size_t bytes = 0;
    std::int64_t first_unstored =
        INT64_MAX;  ///< The first parcel of which this rank's own files are not done.
    bool has_failed = false;
  };

  /// What has come of the parcels. A step that lacks a piece is only the effect of another rank's failure.
  struct Report {
    io::Warnings warnings;
    std::exception_ptr own_failure;
    std::exception_ptr later_failure;
  };

  WriterThread();
  WriterThread(WriterThread const&) = delete;
  WriterThread& operator=(WriterThread const&) = delete;
  /// It waits as `finish_all` does, and prints a failure that nobody has taken.
  ~WriterThread();

  void add(Parcel parcel);
  /// No rank has anything more to store for the parcels before this one.
  void settle(std::int64_t first_unstored);
  /// Waits until `is_enough`, or no parcel is left. It sees to HDF5's stages meanwhile, and at once.
  State wait(std::function<bool(State const&)> const& is_enough);
  [[nodiscard]] io::Warnings take_warnings();
  [[nodiscard]] Report take_report();

  /// Waits for all that this process has to write, with no message to other ranks.
  static void finish_all();

 private:
  struct Entry {
    Parcel parcel;
    std::size_t bytes;
    bool is_stored = false;
  };

  void run();
  void write(Entry& entry);
  void each(Parcel& parcel, void (Writing::*stage)(), std::exception_ptr Report::*failure);
  void await_others(Parcel const& parcel);
  void finish();
  void print_failure();
  [[nodiscard]] State state() const;
  static void end_of_process();

  std::mutex mutex_;
  std::condition_variable has_changed_;
  std::deque<Entry> entries_;  ///< The thread works on the first.
  Parcel* to_lay_out_ = nullptr;
  bool is_laying_out_ = false;
  std::int64_t first_unsettled_ = 0;
  int lone_waiters_ = 0;  ///< Those that will not `settle`.
  bool is_ending_ = false;
  Report report_;
  std::thread thread_;
};

}  // namespace isoblock::plan
