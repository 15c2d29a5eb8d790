#pragma once

#include "../io/read/calendar.hpp"

#include <isoblock/io/read_steps.hpp>

namespace isoblock::plan {

/// The date that the times of some series and tables count from. Each has it in a file beside it, so that a
/// later run on files with another date carries them on.
class Epoch {
 public:
  /// Makes the times of `steps` count from the stored date, if there is one.
  Epoch(std::vector<std::string> outputs, io::TimeSteps& steps);

  void store() const;

 private:
  std::vector<std::string> outputs_;
  io::reading::Moment base_;
};

}  // namespace isoblock::plan
