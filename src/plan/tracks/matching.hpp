#pragma once

// From the overlaps of two censuses to track numbers and events.

#include <isoblock/runtime/domain.hpp>

namespace isoblock::plan {

/// What is remembered of a body, to know it again after a restart.
struct TrackedBody {
  std::int64_t track = 0;
  std::int64_t cells = 0;
  double volume = 0;
  runtime::Point lower{};
  runtime::Point upper{};
};

struct Event {
  /// Stored tracks hold these numbers.
  enum class Kind : std::int64_t { birth = 0, death = 1, split = 2, merge = 3 };

  Kind kind;
  std::int64_t track;
  std::int64_t other;  ///< The parent's or the child's track, or -1.
  double volume;       ///< Of the body whose track starts or ends.

  [[nodiscard]] char const* name() const {
    return std::array{"birth", "death", "split", "merge"}.at(static_cast<std::size_t>(kind));
  }
};

/// The bodies of one census with their tracks, and what happened since the census before.
struct TrackedCensus {
  double time = 0;
  std::int64_t next_track = 0;  ///< No track has had this number, or a greater one.
  std::vector<TrackedBody> bodies{};
  std::vector<Event> events{};
};

/// Each new body's parent and each old body's child: the one with the most overlap, and of those the first.
class Kinship {
 public:
  Kinship(std::size_t old_count, std::size_t new_count) : children_(old_count), parents_(new_count) {}

  /// Each pair comes once, in any order.
  void add_overlap(std::int64_t old_row, std::int64_t new_row, double overlap);

  /// Gives the bodies of `now` their tracks, and adds to its events.
  void pass_on(TrackedCensus const& before, TrackedCensus& now) const;

 private:
  struct Choice {
    std::int64_t row = -1;
    double overlap = 0;

    void consider(std::int64_t other_row, double other_overlap);
  };

  std::vector<Choice> children_;
  std::vector<Choice> parents_;
};

/// How the bodies may have moved between two censuses.
struct Motion {
  int dimension = 3;
  runtime::Point periods{};              ///< 0 along an axis that is not periodic.
  std::vector<runtime::Point> shifts{};  ///< Of each new body, if they are known.
};

/// Where the old bodies' cells are gone, the likeness of two boxes stands for their bodies' overlap.
Kinship kinship_of_boxes(std::vector<TrackedBody> const& old_bodies,
                         std::vector<TrackedBody> const& new_bodies, Motion const& motion);

}  // namespace isoblock::plan
