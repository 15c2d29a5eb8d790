#pragma once

// The arrays that hold a field's positions and its time.

#include "calendar.hpp"
#include "file.hpp"
#include "window.hpp"

namespace isoblock::io::reading {

/// The only axis that is longer than 1.
std::optional<std::size_t> lone_axis(ArrayHeader const& header);

void use_as_scale(ArrayPointer const& array, bool holds_faces, StoredAxis& axis);

/// Whether an axis has positions with units.
bool has_physical_scale(StoredAxis const& axis);

/// Whether it has a scale with no units, which may only number the samples.
bool is_numbered(StoredAxis const& axis);

/// Whether no option takes the place of the file's auxiliary coordinates.
bool asks_file_for_positions(ReadOptions const& options);

/// What a file has on a field's positions, whatever the slice.
struct FileCoordinates {
  ArrayHeader header;  ///< The field's, with the coordinates that have one axis among its scales.
  std::vector<ArrayPointer> arrays;  ///< Its coordinates that are no dimension scales. Each fits the field.
  std::vector<std::string> absent;   ///< Those that it names, and that the file lacks.
  std::vector<std::string> notes;
};

/// Those that the field's `coordinates` attribute names.
FileCoordinates named_coordinates(OpenFile const& source, ArrayPointer const& field);

/// Adds arrays such as `x`, `y` and `z` that lie beside the field and fit it, for axes that have no
/// positions.
void add_coordinates_beside(OpenFile const& source, FileCoordinates& found);

/// Both of those.
FileCoordinates find_coordinates(OpenFile const& source, ArrayPointer const& field);

/// The time of the selected samples, if they have one.
std::optional<Moment> time_of(FileCoordinates const& found, Selection const& selection);

/// The arrays that a field's `coordinates` attribute names, and that vary along one of its axes.
std::vector<std::string> auxiliaries_along(OpenFile const& source, ArrayPointer const& field, int axis);

/// The arrays that place the selected samples, and the axes that go with them.
struct CoordinateChoice {
  ArrayHeader header;      ///< The field's, with the coordinates that have one axis among its scales.
  std::vector<int> order;  ///< The field's axes, x first.
  std::array<ArrayPointer, 3> node_arrays;  ///< For each coordinate, its array if that has several axes.
  std::vector<std::string> notes;
  std::optional<Moment> time;
};

CoordinateChoice choose_coordinates(OpenFile const& source, ArrayPointer const& field,
                                    Selection const& selection);

}  // namespace isoblock::io::reading
