#pragma once

#include "engine.hpp"
#include "epoch.hpp"
#include "sources/file_source.hpp"

namespace isoblock::plan {

/// A plan, and the files that it runs on: each of their times is a step.
class FileRun {
 public:
  /// Opens every file, and finds the plan's names in the first. For `Client::flags`, only a series, tracks or
  /// several files make steps of the times. With no files, formulas run once on the grid of the plan's
  /// `[input]`. It is collective.
  FileRun(Value const& plan, Client client, std::vector<std::string> const& files, Resources resources);

  struct Time {
    std::string file;
    io::ReadOptions read;
    Moment moment;
  };

  [[nodiscard]] std::vector<Time> const& times() const { return times_; }
  [[nodiscard]] Engine const& engine() const { return engine_; }

  /// Refuses what does not suit the first time, and writes nothing. It is collective.
  void check();
  /// Calls `report` on the first rank after each time. It is collective.
  void run(std::function<void(Time const&, std::vector<Outcome> const&)> const& report);

  Remarks remarks;

 private:
  void list_times(Client client, std::vector<std::string> const& files);

  Engine engine_;
  Resources resources_;
  std::vector<Time> times_;
  std::optional<Epoch> epoch_;  ///< Until it is stored.
};

}  // namespace isoblock::plan
