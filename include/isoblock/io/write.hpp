#pragma once

#include <isoblock/io/describe.hpp>
#include <isoblock/io/write_data.hpp>

namespace isoblock::io {

/// Writes `mesh` whole or not at all, in the format that the extension of `path` names. It waits for `exec`.
/// @param exec The instance that copies the mesh to the host.
/// @param path Ends in .vtp, .vtkhdf, .ply, .stl, .obj or .glb.
/// @param mesh In any memory space.
/// @param options Those that the format has no use for are ignored.
/// @throws std::invalid_argument if the format is unknown or cannot hold the mesh, or the mesh is
///   inconsistent.
/// @throws std::runtime_error if the file cannot be written.
template <class ExecutionSpace, int Dim, class MemorySpace, class Real, class Int>
Warnings write(ExecutionSpace const& exec, std::string const& path,
               Mesh<Dim, MemorySpace, Real, Int> const& mesh, WriteOptions const& options = {}) {
  return write(path, describe(exec, mesh), options);
}

}  // namespace isoblock::io
