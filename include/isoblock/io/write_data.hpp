#pragma once

#include <isoblock/io/mesh_data.hpp>
#include <isoblock/io/staged_files.hpp>

#include <string>
#include <vector>

namespace isoblock::io {

/// Sentences for the user on what a file does not hold as it was given. The library prints nothing.
using Warnings = std::vector<std::string>;

/// Throws `std::invalid_argument` unless this build can write a mesh of `dimension` in the format that the
/// extension of `path` names: .vtp, .vtkhdf, .ply, .stl or .obj.
void check_format(std::string const& path, int dimension);

/// Writes `mesh` as one of `files`; it appears when they are committed. If this throws, do not commit them.
Warnings write(StagedFiles& files, std::string const& path, MeshData const& mesh);

/// Writes `mesh` whole or not at all, in the format that the extension of `path` names.
Warnings write(std::string const& path, MeshData const& mesh);

}  // namespace isoblock::io
