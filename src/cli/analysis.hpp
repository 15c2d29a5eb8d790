#pragma once

#include "arguments.hpp"
#include "surface.hpp"

namespace isoblock::cli {

struct Findings {
  std::int64_t components = 0;
  std::int64_t dropped = 0;
  std::string table_rows;  ///< CSV.
};

/// Refuses an analysis that the field or this build cannot give.
void check_analysis(ExtractArguments const& arguments, int dimension);

/// Smooths and adds curvature, as far as asked. Needs Kokkos Kernels.
void refine(Surface& surface, ExtractArguments const& arguments);

/// Labels the components, drops the small ones, and makes the table's rows.
Findings sift_components(Surface& surface, ExtractArguments const& arguments);

/// The first line of the CSV table.
std::string table_header(Surface const& surface);

}  // namespace isoblock::cli
