#pragma once

#include "arguments.hpp"
#include "team.hpp"

namespace isoblock::cli {

void run_info(InfoArguments const& arguments);

/// Every rank calls it, and the first one writes and prints.
void run_extract(ExtractArguments const& arguments, Team const& team);

}  // namespace isoblock::cli
