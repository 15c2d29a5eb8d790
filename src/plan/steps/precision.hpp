#pragma once

#include "../source.hpp"

namespace isoblock::plan {

/// The type of a mesh's vertices: the one that was `asked` for, or else float where that resolves every cell,
/// and else double. It refuses a type that does not.
io::Number choose_precision(Description const& about, std::optional<io::Number> asked);

}  // namespace isoblock::plan
