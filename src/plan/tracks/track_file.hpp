#pragma once

#include "matching.hpp"

#include <string>

namespace isoblock::plan {

/// The censuses of a run in the order of their times, which is all that a restart needs. One is appended at
/// the cost of its own bodies, and a kill leaves it whole or not at all. docs/bodies.md has the format.
class TrackFile {
 public:
  /// Lists what is stored, if anything is.
  explicit TrackFile(std::string path);

  /// The last census at or before a time.
  [[nodiscard]] std::optional<TrackedCensus> latest_until(double time) const;
  [[nodiscard]] bool has_any_after(double time) const { return first_after(time) != entries_.end(); }
  /// Whether the first census after a time is this very one.
  [[nodiscard]] bool is_next_after(double time, TrackedCensus const& census) const;

  void drop_after(double time);
  /// In place of those of its time and later.
  void put(TrackedCensus const& census);

 private:
  struct Header {
    double time;
    std::int64_t next_track;
    std::uint64_t body_count;
    std::uint64_t event_count;
    std::uint64_t rows_checksum;
    std::uint64_t checksum;  ///< Of the members before it.

    static Header of(TrackedCensus const& census);
    [[nodiscard]] std::uint64_t wanted_checksum() const;
  };

  struct Entry {
    Header header;
    std::uint64_t start;

    [[nodiscard]] std::uint64_t end() const;
  };

  [[nodiscard]] std::vector<Entry>::const_iterator first_after(double time) const;
  [[noreturn]] void refuse_damage() const;

  std::string path_;
  std::vector<Entry> entries_;
};

}  // namespace isoblock::plan
