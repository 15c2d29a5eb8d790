#pragma once

#include <isoblock/runtime/domain.hpp>

namespace isoblock::runtime {

/// The least and the greatest x, y and z in the world that a surface on the domain can reach. On stored nodes
/// it is of those that the domain has. It is not collective.
std::array<Point, 2> bounds_of(Domain const& domain);

}  // namespace isoblock::runtime
