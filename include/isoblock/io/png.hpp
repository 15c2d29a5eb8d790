#pragma once

// Needs libpng, whose presence the macro ISOBLOCK_HAS_PNG tells.

#include <isoblock/io/staged_files.hpp>
#include <isoblock/picture/pixels.hpp>

namespace isoblock::io {

/// Stages the picture as a PNG file; it appears when `files` is committed.
void write_png(StagedFiles& files, std::string const& path, Picture const& picture);

/// Writes the picture whole or not at all.
void write_png(std::string const& path, Picture const& picture);

}  // namespace isoblock::io
