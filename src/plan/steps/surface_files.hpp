#pragma once

// The files that hold a surface's mesh.

#include "surface_wants.hpp"

namespace isoblock::plan {

/// Refuses a format that is unknown, or cannot hold a mesh of this dimension.
void check_format(Output const& output, int dimension);

/// The levels one after another. It lets go of their own meshes.
runtime::Mesh joined_mesh(std::vector<Level>& levels, runtime::Mesh Level::*which = &Level::mesh);

/// Gives `options` the colours and the upward axis that a picture would have, for a .glb. The array that the
/// colours show leaves the mesh. It returns their `values`.
std::optional<std::array<double, 2>> colour_for_glb(runtime::Mesh& mesh, PictureOptions const& picture,
                                                    io::WriteOptions& options);

/// A whole surface on one rank, with what its formats need.
struct SurfaceFiles {
  runtime::Mesh mesh;
  std::optional<runtime::Mesh> unmerged;  ///< Where `mesh` was cleaned, what a table lists in its place.
  io::Number real;                        ///< Of the vertices that are written.
  bool compresses;
  PictureOptions const& picture;

  /// Adds each of `paths`, none of which is a picture. It returns the `values` of a .glb's colours.
  std::optional<std::array<double, 2>> add(std::vector<std::string> const& paths, WholeFiles& files) const;
};

}  // namespace isoblock::plan
