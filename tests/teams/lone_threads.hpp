#pragma once

#include <isoblock/isoblock.hpp>

namespace isoblock::testing {

/// `call()`, with the host's own form of the kernels wherever it runs on a host.
template <class Call>
auto on_lone_threads(Call const& call) {
#if defined(ISOBLOCK_HOST_TEAMS)
  detail::host_runs_teams = false;
  auto result = call();
  detail::host_runs_teams = true;
  return result;
#else
  return call();
#endif
}

}  // namespace isoblock::testing
