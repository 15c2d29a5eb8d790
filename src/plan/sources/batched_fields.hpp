#pragma once

#include "../plan.hpp"
#include "../source.hpp"

namespace isoblock::plan {

/// An array's fields as a batch. `letters` name the axes that count the problems, and the others become x and
/// y. After the request's quantities comes the position along each of the former.
std::unique_ptr<OpenFields> batched(std::unique_ptr<OpenFields> whole, Value const& letters,
                                    Request const& request);

}  // namespace isoblock::plan
