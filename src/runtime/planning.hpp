#pragma once

#include <isoblock/detail/support/threads.hpp>
#include <isoblock/runtime/domain.hpp>

namespace isoblock::runtime {

/// The calls that are about to be made on a domain.
struct Foreseen {
  bool surface = false;  ///< An extraction or a measure.
  bool census = false;
};

/// Makes their plans on other threads, for one process's refined blocks if these are many. Each call then
/// waits for its own plan, or meets its error. The result's end waits for the threads.
[[nodiscard]] std::vector<std::future<void>> plan_ahead(Domain const& domain, Foreseen calls,
                                                        detail::ProcessCores const& cores);

}  // namespace isoblock::runtime
