#pragma once

#include <isoblock/runtime/domain.hpp>

#include <future>

namespace isoblock::runtime {

/// Plans the tiles and seams of one process's refined blocks on another thread, if they are many. An
/// extraction then waits for that plan, or meets its error, and a census needs none. The result's end waits
/// for the thread.
[[nodiscard]] std::future<void> plan_ahead(Domain const& domain);

}  // namespace isoblock::runtime
