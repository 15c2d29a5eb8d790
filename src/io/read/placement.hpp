#pragma once

#include "file.hpp"
#include "window.hpp"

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
Placement place_field(OpenFile const& source, ArrayPointer const& field, Selection const& selection,
                      ReadOptions const& options);

/// The arrays that hold a field's coordinates, and the axes that go with them.
struct CoordinateChoice {
  ArrayHeader header;      ///< The field's, with the coordinates that have one axis among its scales.
  std::vector<int> order;  ///< The field's axes, x first.
  std::array<ArrayPointer, 3> node_arrays;  ///< For each coordinate, its array if that has several axes.
  std::optional<double> time;               ///< From a coordinate that is the same for all samples.
  std::vector<std::string> notes;
};

/// The arrays that a field's `coordinates` attribute names, and that vary along one of its axes.
std::vector<std::string> auxiliaries_along(ArrayFile const& file, ArrayPointer const& field, int axis);

CoordinateChoice choose_coordinates(OpenFile const& source, ArrayPointer const& field,
                                    Selection const& selection, ReadOptions const& options);

}  // namespace isoblock::io::reading
