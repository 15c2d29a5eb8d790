#pragma once

// What the user of files is told of a doubtful surface.

#include "../step.hpp"
#include "pieces.hpp"

namespace isoblock::plan {

/// Gives the dataset's range, if a level has no surface. It is collective.
void note_empty_levels(std::vector<Level> const& levels, Request const& request, OpenFields const& fields,
                       Occasion const& occasion);

/// Says where the inside was most likely meant to be on the other side, or nothing. It judges by the
/// components if they were found.
std::optional<std::string> doubt_side(Level const& level, Inside inside, int dimension, bool by_components);

}  // namespace isoblock::plan
