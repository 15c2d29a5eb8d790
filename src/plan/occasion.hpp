#pragma once

#include "write_queue.hpp"

namespace isoblock::plan {

/// Who runs a plan.
enum class Client {
  simulation,  ///< Only it goes back in time, when it restarts.
  files,       ///< It may redo any time, and keeps the others. It gets advice on a doubtful result.
  flags,       ///< The same for one command with no plan of its own, whose paths are taken as they are.
};

/// Tables get a column for each of these that there is.
struct Moment {
  std::optional<std::int64_t> step{};
  std::optional<double> time{};
};

/// What a step is told each time that it runs.
struct Occasion {
  Client client;
  Moment moment;
  Ranks const& ranks;
  Remarks& remarks;             ///< Only those of the first rank count.
  WriteQueue* queue = nullptr;  ///< With none, files are written at once.
};

}  // namespace isoblock::plan
