#pragma once

#include <isoblock/io/csv.hpp>
#include <isoblock/runtime/mesh.hpp>

namespace isoblock::plan {

/// The contour lines of a mesh of any number of levels, by its rows. With `drops_repeats`, each point that
/// lies where the one before it does is left out.
std::vector<io::LineData> lines_of(runtime::Mesh const& mesh, bool drops_repeats);

}  // namespace isoblock::plan
