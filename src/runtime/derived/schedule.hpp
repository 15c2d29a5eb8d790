#pragma once

// The jobs that work out a derived field. Its samples are cut into patches. Deep within a block, differences
// are taken from the stored arrays. Any other patch is first gathered into scratch with the samples round it,
// from whichever block, level or rank has them, and NaN where none does. So one kernel serves all, with no
// bounds.
//
// Central differences can also follow links into the next block's array. Such patches are gathered only if a
// sample turns out to lack a neighbour.

#include "layout.hpp"

#include <map>

namespace isoblock::runtime::derived {

/// What a formula asks of a schedule.
struct Needs {
  std::array<int, 3> order{0, 1, 2};  ///< The axes, from the one that is fastest in memory.
  bool neighbours = false;
  bool corners = false;         ///< Neighbours along two axes at once.
  bool reads_in_place = false;  ///< Every argument is a stored array.
  bool writes_scratch = false;  ///< A patch that is read in place needs planes all the same.
  bool follows_links = false;
  int planes = 1;

  bool operator<(Needs const& other) const {
    return std::tie(order, neighbours, corners, reads_in_place, writes_scratch, follows_links, planes) <
           std::tie(other.order, other.neighbours, other.corners, other.reads_in_place, other.writes_scratch,
                    other.follows_links, other.planes);
  }
};

/// Some jobs of a list, which one launch takes.
struct Span {
  std::size_t first = 0;
  int count = 0;
  int items = 0;
};

/// Patches that share the scratch.
struct Round {
  Task task = Task::all;
  bool is_in_place = false;
  Span patches;
  std::array<Span, 3> faces;  ///< The patches, with one more layer along an axis.
  Span gathers;
  std::vector<Span> stages;  ///< Of resamplings. Each may read what those before it wrote.
};

struct Schedule {
  std::vector<Job> jobs;
  std::vector<Resampling> resamplings;
  std::vector<Spacing> spacings;
  std::vector<Link> links;
  std::vector<Round> rounds;
  std::int64_t plane = 0;  ///< The elements that a round takes for each argument, and for each result.

  Span outgoing;                     ///< They fill a plane with what other ranks want, rank after rank.
  std::map<int, std::int64_t> sent;  ///< How much of that goes to each.
  std::int64_t sent_total = 0;
  std::int64_t received_total = 0;
};

/// With `needs.neighbours` it is collective. `threads` are a host's, or 0 for a GPU.
Schedule schedule_for(Layout& layout, Needs const& needs, int threads);

}  // namespace isoblock::runtime::derived
