#pragma once

// What derivatives in a plan's formulas ask of its sources.

#include "source.hpp"

namespace isoblock::plan {

/// Refuses a derivative that would be wrong for what only a file says of its axes.
void require_derivatives_fit(Formula const& formula, Description const& about);

/// Of the quantity with the most derivatives within each other.
int derivative_depth(Request const& request);

/// What a quantity takes for each sample, besides its stored fields.
double derived_bytes(Quantity const& quantity);

}  // namespace isoblock::plan
