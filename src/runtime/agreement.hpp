#pragma once

// What the ranks of a spread domain must be given alike. Each function here is collective, runs within
// `together`, and does nothing for a domain of one process.

#include <isoblock/runtime/extractor.hpp>

namespace isoblock::runtime {

/// Throws on every rank unless all make the same call with the same `choices`, and their fields of each name
/// are stored on all or are the same formula. The order of `others` does not count.
void require_same_call(Domain const& domain, std::string const& call,
                       std::vector<std::int64_t> const& choices, Field const& field,
                       std::vector<Carried> const& others);

/// The same fields in rank 0's order.
std::vector<Carried> in_first_ranks_order(Domain const& domain, std::vector<Carried> carried);

}  // namespace isoblock::runtime
