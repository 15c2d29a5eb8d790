#include "spare_memory.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <string>

namespace isoblock::cli {
namespace {

double available_bytes() {
  std::ifstream figures("/proc/meminfo");
  double kilobytes = 0;
  for (std::string word; figures >> word;) {
    if (word == "MemAvailable:" && figures >> kilobytes) break;
  }
  return 1024 * kilobytes;
}

/// Lowers `bytes` to the limit of each control group that this process is in, as batch systems and containers
/// set them.
void apply_control_groups(double& bytes) {
  std::ifstream groups("/proc/self/cgroup");
  for (std::string number, controllers, name; std::getline(groups, number, ':') &&
                                              std::getline(groups, controllers, ':') &&
                                              std::getline(groups, name);) {
    if (!controllers.empty() && controllers != "memory") continue;
    std::filesystem::path const root = std::filesystem::path("/sys/fs/cgroup") / controllers;
    for (auto group = std::filesystem::path(name).relative_path();; group = group.parent_path()) {
      std::ifstream file(root / group / (controllers.empty() ? "memory.max" : "memory.limit_in_bytes"));
      if (double limit = 0; file >> limit) bytes = std::min(bytes, limit);
      if (group.empty()) break;
    }
  }
}

}  // namespace

double spare_memory(int processes) {
  double bytes = available_bytes();
  apply_control_groups(bytes);
  bytes /= processes;
  for (auto const resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; ::getrlimit(resource, &limit) == 0)
      bytes = std::min(bytes, static_cast<double>(limit.rlim_cur));
  }
  return bytes < 1 ? 0 : std::exp2(std::floor(std::log2(0.75 * bytes)));
}

}  // namespace isoblock::cli
