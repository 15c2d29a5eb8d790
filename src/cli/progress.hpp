#pragma once

#include <unistd.h>

#include <cstdint>
#include <iostream>
#include <string>

namespace isoblock::cli {

/// A bar on standard error, if that is a terminal and there are several steps. It is erased at the end.
class Progress {
 public:
  Progress(std::int64_t steps, bool wanted)
      : steps_(steps), visible_(wanted && steps > 1 && isatty(STDERR_FILENO)) {}
  Progress(Progress const&) = delete;
  Progress& operator=(Progress const&) = delete;

  ~Progress() {
    if (visible_) std::cerr << '\r' + std::string(width + 8, ' ') + '\r';
  }

  void show(std::int64_t done) {
    std::int64_t const percent = 100 * done / steps_;
    if (!visible_ || percent == shown_) return;
    shown_ = percent;
    std::string bar(static_cast<std::size_t>(percent) * width / 100, '#');
    bar.resize(width, '.');
    std::cerr << "\r[" + bar + "] " + std::to_string(percent) + "%";
  }

 private:
  static constexpr std::size_t width = 40;

  std::int64_t steps_;
  bool visible_;
  std::int64_t shown_ = -1;
};

}  // namespace isoblock::cli
