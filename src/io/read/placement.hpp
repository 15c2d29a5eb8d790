#pragma once

#include "coordinates.hpp"

#include <functional>

namespace isoblock::io::reading {

/// Reads one coordinate of the samples in a box, which has been checked.
using NodeReader = std::function<void(SampleBox const& box, SampleData& nodes)>;

/// Where a field's samples lie.
struct Placement {
  std::vector<Axis> axes;
  std::vector<NodeReader> nodes;  ///< One for each coordinate.
  std::vector<NodeSource> curvilinear;
  /// Samples that have no place on the map, by their indices along the first two axes.
  std::vector<std::array<std::int64_t, 2>> unplaced;
  std::optional<double> time;
  std::vector<std::string> warnings;
  std::vector<std::string> notes;
};

/// By the options, else by the arrays that the field names as its coordinates, else by its own axes.
Placement place_field(OpenFile const& source, ArrayPointer const& field, Selection const& selection);

}  // namespace isoblock::io::reading
