#pragma once

#include "../plan/run_files.hpp"
#include "command.hpp"

namespace isoblock::cli {

/// What one time gave: a summary, or a line of JSON for each level of each step.
void print_report(Command const& command, plan::FileRun const& run, plan::FileRun::Time const& time,
                  std::vector<plan::Outcome> const& outcomes, int ranks);

}  // namespace isoblock::cli
