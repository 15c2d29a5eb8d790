#pragma once

#include "array.hpp"

namespace isoblock::io::reading {

/// For each axis of `ours`, that of `theirs` which runs along it, or -1: by their labels, or else by their
/// lengths from the last on. Unless they must have the `same_lengths`, also by their directions, or by
/// lengths that differ by one. Nothing if `theirs` has an axis that is left over.
std::optional<std::vector<int>> match_axes(ArrayHeader const& ours, ArrayHeader const& theirs,
                                           bool same_lengths);

/// The part of an array that lies on a field's samples.
struct Window {
  static constexpr int absent = -1;

  ArrayPointer array;
  Selection selection;
  /// For each of the field's axes, x first, the array's axis, or `absent` if the array does not depend on it.
  std::vector<int> axes;

  /// The window of another array, which may lack any of this one's axes. Nothing if it has others.
  [[nodiscard]] std::optional<Window> matched(ArrayPointer other) const;

  /// How many of the field's axes the array depends on.
  [[nodiscard]] std::size_t dimension() const;

  /// Positions in `axes`, from the one that varies fastest in the file to the slowest, without absent ones.
  [[nodiscard]] std::vector<std::size_t> storage_order() const;

  /// Reads a box of the field that has these axes, with their rotation.
  void read(std::vector<Axis> const& field_axes, SampleBox const& box, bool round_down,
            SampleData& samples) const;
};

SampleBox whole_box(std::vector<Axis> const& axes);

/// Refuses a box that does not lie within the axes, and resets its entries beyond them.
SampleBox checked_box(SampleBox const& box, std::vector<Axis> const& axes);

}  // namespace isoblock::io::reading
