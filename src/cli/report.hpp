#pragma once

#include "analysis.hpp"
#include "job.hpp"

namespace isoblock::cli {

struct LevelReport {
  double level = 0;
  Tally tally;
  Findings findings;
};

/// The summary, or a line of JSON for each level.
void print_report(Job const& job, std::vector<LevelReport> const& reports, int ranks);

}  // namespace isoblock::cli
