#pragma once

// The names of a surface's arrays.

#include "picture.hpp"
#include "surface_wants.hpp"

namespace isoblock::plan {

/// One for each of the request's quantities after the first. They differ from one another, and from those of
/// the arrays that a step adds.
std::vector<std::string> carried_names(Request const& request, Description const& about);

/// The arrays that a step's mesh will have, and the field that has its levels.
Colourings colourings_of(Step const& step, SurfaceWants const& wants, Description const& about);

}  // namespace isoblock::plan
