#pragma once

// Without libpng, whose presence the macro ISOBLOCK_HAS_PNG tells, these throw `std::invalid_argument`.

#include <isoblock/io/staged_files.hpp>
#include <isoblock/picture/pixels.hpp>

namespace isoblock::io {

/// Stages the picture as a PNG file; it appears when `files` is committed.
/// @param files The outputs that it joins.
/// @param path The file's name.
/// @param picture What `draw` gave.
/// @throws std::invalid_argument if the picture is empty, or its bytes do not fit its size.
/// @throws std::runtime_error if it cannot be encoded or written.
void write_png(StagedFiles& files, std::string const& path, Picture const& picture);

/// Writes the picture whole or not at all.
/// @param path,picture As above, with the same errors.
void write_png(std::string const& path, Picture const& picture);

}  // namespace isoblock::io
