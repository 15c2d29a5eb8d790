#pragma once

#include <unistd.h>

#include <cstdint>
#include <iostream>
#include <string>

namespace isoblock::cli {

/// A bar on standard error, if that is a terminal and there are several parts. It is erased at the end.
class Progress {
 public:
  explicit Progress(bool wanted) : visible_(wanted && isatty(STDERR_FILENO) != 0) {}
  Progress(Progress const&) = delete;
  Progress& operator=(Progress const&) = delete;
  ~Progress() { erase(); }

  void show(std::int64_t done, std::int64_t count) {
    if (done == count) return erase();
    std::int64_t const percent = 100 * done / count;
    if (!visible_ || count == 1 || percent == shown_) return;
    shown_ = percent;
    std::string bar(static_cast<std::size_t>(percent) * width / 100, '#');
    bar.resize(width, '.');
    std::cerr << "\r[" + bar + "] " + std::to_string(percent) + "%";
  }

 private:
  static constexpr std::size_t width = 40;

  void erase() {
    if (shown_ >= 0) std::cerr << '\r' + std::string(width + 8, ' ') + '\r';
    shown_ = -1;
  }

  bool visible_;
  std::int64_t shown_ = -1;
};

}  // namespace isoblock::cli
