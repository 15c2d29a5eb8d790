#pragma once

#include <isoblock/io/mesh_data.hpp>
#include <isoblock/io/staged_files.hpp>

#include <functional>
#include <string>
#include <vector>

namespace isoblock::io {

/// Sentences for the user on what a file does not hold as it was given. The library prints nothing.
using Warnings = std::vector<std::string>;

/// What some formats take besides the mesh.
struct WriteOptions {
  /// For .vtp and .vtkhdf: as a series is stored, with zlib, and with arrays in the precision of the
  /// vertices.
  bool compress = false;
  std::vector<std::uint8_t> colours{};  ///< For .glb: red, green and blue for each vertex, as from `colour`.
  int up_axis = 2;                      ///< For .glb: the axis that points upwards.
};

/// Checks a format before the work.
/// @param path Ends in .vtp, .vtkhdf, .ply, .stl, .obj or .glb.
/// @param dimension The mesh's.
/// @throws std::invalid_argument unless this build can write such a mesh in that format.
void check_format(std::string const& path, int dimension);

/// Writes `mesh` as one of `files`; it appears when they are committed. If this throws, do not commit them.
/// @param files The outputs that it joins.
/// @param path Its extension names the format.
/// @param mesh What `describe` gave.
/// @param options Those that the format has no use for are ignored.
/// @throws std::invalid_argument if the format is unknown or cannot hold the mesh, or the mesh is
///   inconsistent, or its coordinates collapse it far from the origin.
/// @throws std::runtime_error if the file cannot be written.
Warnings write(StagedFiles& files, std::string const& path, MeshData const& mesh,
               WriteOptions const& options = {});

/// Returns once so many of a mesh's first vertices and simplices are final, or throws if they never will be.
using AwaitRows = std::function<void(std::int64_t vertices, std::int64_t simplices)>;

/// The same for a mesh whose vertices and simplices another thread is still filling in. A .vtp is written as
/// they come, and any other format once all have.
/// @param files,path,mesh As above, with the same errors. The mesh's counts and other arrays are final.
/// @param await What it throws is passed on.
Warnings write(StagedFiles& files, std::string const& path, MeshData const& mesh, AwaitRows const& await);

/// Writes `mesh` whole or not at all, in the format that the extension of `path` names.
/// @param path,mesh,options As above, with the same errors.
Warnings write(std::string const& path, MeshData const& mesh, WriteOptions const& options = {});

}  // namespace isoblock::io

namespace isoblock::detail {

/// Bit n % 64 is set if floats cannot stand for the doubles of vertex array n.
std::uint64_t arrays_beyond_float(io::MeshData const& mesh);

/// Marks the arrays of doubles as rounded if the vertices are floats, `except` those with such a bit.
void round_arrays(io::MeshData& mesh, std::uint64_t except);

}  // namespace isoblock::detail
