#pragma once

// What is done to a level's mesh once it is extracted, and what is reported of it.

#include "components.hpp"
#include "surface_wants.hpp"

namespace isoblock::plan {

/// Smooths, adds curvature, finds and sifts the components, and cleans, as far as asked. `extracted` is what
/// the level was made with. It is collective among the holders of `components`.
void analyse(Level& level, SurfaceWants const& wants, Pieces::Wants const& extracted,
             runtime::Execution const& exec, ComponentList& components);

/// It is collective among `holders`.
void simplify(Level& level, double distance, Ranks const& holders);

/// A row for each level.
Table table_of(std::vector<Level> const& levels, SurfaceWants const& wants, Description const& about,
               Moment const& moment);

}  // namespace isoblock::plan
