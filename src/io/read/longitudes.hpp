#pragma once

// Longitudes, in degrees, name the same meridian again after a turn.

#include <isoblock/io/read.hpp>

namespace isoblock::io::reading {

/// Whether the values strictly rise or strictly fall.
bool is_monotonic(std::vector<double> const& values);

/// Makes neighbours on the globe neighbours on an axis: it continues the longitudes past a turn, and rotates
/// those that have a gap in their middle. Returns a note if it changes anything.
std::string order_longitudes(Axis& axis);

/// Continues rows of longitudes past a turn, so that neighbours differ by at most half a turn. Round a pole
/// that is impossible, and it returns the positions of one end of each step that still jumps.
std::vector<std::size_t> unwrap_longitudes(std::vector<double>& longitudes, std::size_t row_length);

}  // namespace isoblock::io::reading
