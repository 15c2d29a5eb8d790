#include "bodies_tracking.hpp"

namespace isoblock::plan {
namespace {

std::string path_of_tracks(std::vector<Output> const& outputs) {
  auto const growing = std::find_if(outputs.begin(), outputs.end(), std::mem_fn(&Output::grows));
  return outputs.empty() ? "" : (growing != outputs.end() ? *growing : outputs.front()).path({}) + ".tracks";
}

std::vector<runtime::Point> drifts_in(BodyTable const& table) {
  std::vector<runtime::Point> drifts;
  for (BodyTable::Column const& column : table.columns) {
    for (int a = 0; a < 3; ++a) {
      if (column.name != drift_column(a)) continue;
      drifts.resize(static_cast<std::size_t>(table.rows));
      for (std::size_t row = 0; row < drifts.size(); ++row) drifts[row][a] = column.values[row];
    }
  }
  return drifts;
}

Table table_of_events(std::vector<Event> const& events, Moment const& moment) {
  Columns columns(events, moment);
  columns.add("event", [](Event const& event) { return std::string(event.name()); });
  columns.add("track", &Event::track);
  columns.add("other", &Event::other);
  columns.add("volume", &Event::volume);
  return std::move(columns.table);
}

}  // namespace

std::vector<TrackedBody> bodies_in(BodyTable const& table, int dimension) {
  std::vector<TrackedBody> bodies(static_cast<std::size_t>(table.rows));
  auto const fill = [&](std::string const& column, auto const& member_of) {
    double const* value = table[column];
    for (TrackedBody& body : bodies) member_of(body, *value++);
  };
  fill("cells", [](TrackedBody& body, double value) { body.cells = static_cast<std::int64_t>(value); });
  fill("volume", [](TrackedBody& body, double value) { body.volume = value; });
  for (int a = 0; a < dimension; ++a) {
    fill(text("min_", "xyz"[a]), [a](TrackedBody& body, double value) { body.lower[a] = value; });
    fill(text("max_", "xyz"[a]), [a](TrackedBody& body, double value) { body.upper[a] = value; });
  }
  return bodies;
}

Tracking::Tracking(std::vector<Output> const& outputs) : tracker_(path_of_tracks(outputs)) {}

void Tracking::follow(BodyTable const& table, bool has_overlaps, Motion motion, Step& step,
                      Occasion const& occasion, Outcome& outcome) {
  std::vector<std::int64_t> tracks;
  Table& events = outcome.others["events"];
  occasion.ranks.on_first([&] {
    TrackedCensus now{*occasion.moment.time, 0, bodies_in(table, motion.dimension)};
    motion.shifts = drifts_in(table);
    Tracker::Evidence evidence{std::nullopt, std::move(motion)};
    if (has_overlaps) evidence.kinship.emplace(last_count_, now.bodies.size());
    for (Overlap const& overlap : table.overlaps)
      evidence.kinship.value().add_overlap(overlap.old_body, overlap.body, overlap.volume);
    TrackedCensus const& numbered = tracker_.advance(std::move(now), std::move(evidence), [&](double time) {
      step.Step::rewind({occasion.client, {std::nullopt, time}, occasion.ranks, occasion.remarks});
    });
    last_count_ = numbered.bodies.size();
    for (TrackedBody const& body : numbered.bodies) tracks.push_back(body.track);
    events = table_of_events(numbered.events, occasion.moment);
  });
  occasion.ranks.share(tracks);
  occasion.ranks.share(events);
  std::vector<Table::Column>& columns = outcome.table.columns;
  auto const body = columns.begin() + (outcome.table.find("body") - columns.data());
  columns.insert(body + 1, {"track", std::move(tracks)});
}

}  // namespace isoblock::plan
