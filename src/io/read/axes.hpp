#pragma once

#include "array.hpp"

namespace isoblock::io::reading {

/// `ReadOptions::axes` in lower case, without separators.
std::string axis_letters(std::string const& stated);

/// The file's axes that keep more than one sample, x first.
std::vector<int> order_axes(ArrayHeader const& header, Selection const& selection, std::string const& stated);

/// The positions that the file gives to `span` of one axis.
Axis file_axis(ArrayHeader const& header, int axis, Span const& span, bool index_space);

/// Refuses an origin or a spacing that does not suit a field of this dimension.
void check_placement(ReadOptions const& options, std::size_t dimension);

/// Refuses a field whose positions the file does not settle.
[[noreturn]] void refuse_unplaced(ArrayHeader const& header, std::string const& problem);

/// Shortens a periodic axis to the `count` samples of one period.
void keep_samples(std::int64_t count, Axis& axis, std::vector<std::string>& notes);

/// The axes in `order`, placed by the file and by the options. At most one has a rotation.
std::vector<Axis> place_axes(ArrayHeader const& header, Selection const& selection,
                             std::vector<int> const& order, ReadOptions const& options,
                             std::vector<std::string>& notes);

}  // namespace isoblock::io::reading
