#include "tracker.hpp"

#include <algorithm>
#include <cmath>

namespace isoblock::plan {
namespace {

/// Whether two censuses found the same cells, whatever weight each had.
bool have_same_bodies(TrackedCensus const& one, TrackedCensus const& other) {
  auto const is_same = [](TrackedBody const& a, TrackedBody const& b) {
    // On curved grids, another machine may round a box differently.
    for (std::size_t axis = 0; axis < 3; ++axis) {
      double const slack = 1e-9 * (std::abs(a.lower[axis]) + std::abs(a.upper[axis]));
      if (std::abs(a.lower[axis] - b.lower[axis]) + std::abs(a.upper[axis] - b.upper[axis]) > slack)
        return false;
    }
    return a.cells == b.cells;
  };
  return std::equal(one.bodies.begin(), one.bodies.end(), other.bodies.begin(), other.bodies.end(), is_same);
}

double just_before(double time) { return std::nextafter(time, -HUGE_VAL); }

}  // namespace

void Tracker::resume(double time) {
  has_resumed_ = false;
  last_.reset();
  if (!path_.empty()) last_ = file_.emplace(path_).latest_until(time);
  has_resumed_ = true;
}

double Tracker::rewind(double time) {
  resume(time);
  if (file_) file_->drop_after(time);
  return last_ ? last_->time : NAN;
}

void Tracker::follow(TrackedCensus& now, Evidence evidence) const {
  bool const is_again = last_ && last_->time == now.time;
  bool const is_same = is_again && have_same_bodies(*last_, now);
  // Other bodies at the first stored time are those of another run, which owes nothing to that one.
  bool const is_another_run =
      is_again && !is_same && !evidence.kinship && !(file_ && file_->latest_until(just_before(now.time)));
  if (!last_ || is_another_run) {
    for (TrackedBody& body : now.bodies) body.track = now.next_track++;
    return;
  }
  if (is_again) now.events = last_->events;
  if (is_same) {
    evidence.kinship.emplace(now.bodies.size(), now.bodies.size());
    for (std::int64_t row = 0; row < static_cast<std::int64_t>(now.bodies.size()); ++row)
      evidence.kinship->add_overlap(row, row, 1);
  } else if (!evidence.kinship) {
    for (runtime::Point& shift : evidence.drift.shifts) {
      for (double& along : shift) along *= now.time - last_->time;
    }
    evidence.kinship = kinship_of_boxes(last_->bodies, now.bodies, evidence.drift);
  }
  evidence.kinship->pass_on(*last_, now);
}

TrackedCensus const& Tracker::advance(TrackedCensus now, Evidence evidence,
                                      std::function<void(double)> const& drop_rows_after) {
  if (!has_resumed_ || (last_ && now.time < last_->time)) {
    resume(now.time);
    evidence.kinship.reset();
  }
  follow(now, std::move(evidence));
  double const settled = last_ ? last_->time : now.time;
  if (file_ && !file_->is_next_after(std::min(settled, just_before(now.time)), now)) {
    if (file_->has_any_after(settled)) drop_rows_after(settled);
    file_->drop_after(settled);
    file_->put(now);
  }
  return last_.emplace(std::move(now));
}

}  // namespace isoblock::plan
