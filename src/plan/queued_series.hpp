#pragma once

#include "occasion.hpp"

namespace isoblock::plan {

/// A simulation's series. The ranks settle by messages what a step will hold, and their threads write it.
class QueuedSeries {
 public:
  /// On the first rank, with nothing in flight.
  void open(std::string const& path);

  /// Each of `holders` gives its own piece.
  void append(std::string const& path, Occasion const& occasion, Ranks const& holders,
              runtime::Mesh const& mesh);

 private:
  std::int64_t next_step_ = 0;  ///< On the first rank.
};

}  // namespace isoblock::plan
