#pragma once

// Telling from their positions that samples go all the way round.

#include "placement.hpp"

namespace isoblock::io::reading {

/// The one of `turns` that an axis of angles makes, or 0: one more step from its last sample gives the first,
/// or its last samples repeat the first.
double full_turn(Axis const& axis, std::vector<double> const& turns);

/// Of an axis with a `period`, the samples before the first one comes again.
std::int64_t samples_in_period(Axis const& axis);

/// The same for axis `a` of a curvilinear grid. Nothing unless every line along it closes on itself, or where
/// the first coordinate `has_longitudes`, goes round the globe.
std::optional<std::int64_t> samples_in_ring(Placement const& placement, std::size_t a, bool has_longitudes);

}  // namespace isoblock::io::reading
