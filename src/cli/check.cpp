#include "command.hpp"

#include <isoblock/runtime/self_check.hpp>

#include <iostream>

namespace isoblock::cli {

void run_check(Command const& command) {
  runtime::Session const session;
  std::vector<runtime::Trial> const trials = runtime::self_check(command.points);
  std::cout << "back end: " << runtime::space_name(runtime::Space::device) << '\n';
  bool passed = true;
  for (runtime::Trial const& trial : trials) {
    std::cout << text(trial.name, ": ", trial.vertex_count, " vertices in ", 1e3 * trial.seconds, " ms; ",
                      trial.faults.empty() ? "right" : "WRONG: " + joined(trial.faults, ", and "), '\n');
    passed = passed && trial.faults.empty();
  }
  if (!passed)
    refuse("the check failed; see the manual's page on back ends for the flags that a compiler needs");
}

}  // namespace isoblock::cli
