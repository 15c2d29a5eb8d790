#pragma once

#include "track_file.hpp"

#include <functional>

namespace isoblock::plan {

/// Takes the tracks from one census to the next, in a run and from one run to another. It is for the first
/// rank.
class Tracker {
 public:
  /// What a census tells besides its bodies.
  struct Evidence {
    /// With the last census that `advance` was given, if its cells were at hand.
    std::optional<Kinship> kinship{};
    /// Otherwise, the motion in one unit of time.
    Motion drift{};
  };

  /// With an empty path nothing is stored. It touches no file yet.
  explicit Tracker(std::string path) : path_(std::move(path)) {}

  /// Forgets all that is later than `time`, and returns the time of the last census that is left, or NaN.
  double rewind(double time);

  /// Numbers the bodies, and stores them. Stored censuses of later times stay if this one is as it was
  /// stored. Otherwise they go, after `drop_rows_after` has been called with the last time that holds.
  TrackedCensus const& advance(TrackedCensus now, Evidence evidence,
                               std::function<void(double)> const& drop_rows_after);

 private:
  /// Reads the file again, which another analysis may have written.
  void resume(double time);
  void follow(TrackedCensus& now, Evidence evidence) const;

  std::string path_;
  std::optional<TrackFile> file_;
  std::optional<TrackedCensus> last_;
  bool has_resumed_ = false;
};

}  // namespace isoblock::plan
