#pragma once

#include "../step.hpp"
#include "../tracks/tracker.hpp"

#include <isoblock/bodies/table.hpp>

namespace isoblock::plan {

/// The rows of a census, with no tracks yet.
std::vector<TrackedBody> bodies_in(BodyTable const& table, int dimension);

/// The name of the mean velocity along an axis, where a census gives it for the tracker alone. No plan can
/// give a column such a name.
inline std::string drift_column(int axis) { return text(" drift_", "xyz"[axis]); }

/// Adds the tracks and the events to a step's tables.
class Tracking {
 public:
  /// It stores the tracks beside the first of `outputs` that grows, or else the first of all, if any.
  explicit Tracking(std::vector<Output> const& outputs);

  /// For the first rank, as `Tracker::rewind`.
  double rewind(double time) { return tracker_.rewind(time); }

  /// Gives `outcome` the column `track` and the table of events. Without `has_overlaps`, the bodies are
  /// matched with the stored ones. It is collective.
  void follow(BodyTable const& table, bool has_overlaps, Motion motion, Step& step, Occasion const& occasion,
              Outcome& outcome);

 private:
  Tracker tracker_;
  std::size_t last_count_ = 0;
};

}  // namespace isoblock::plan
