#pragma once

#include <optional>
#include <string>

namespace droplets {

struct Settings {
  int points = 64;
  int steps = 1000;
  int every = 0;  ///< Steps between extractions.
  bool json = false;
  std::string output;
};

/// Fills `settings`, or returns the status to exit with: 0 after --help, 2 after a mistake. Only a rank that
/// `speaks` prints.
std::optional<int> parse(int argc, char** argv, bool speaks, Settings& settings);

}  // namespace droplets
