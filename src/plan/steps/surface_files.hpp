#pragma once

// The files that hold a surface's mesh.

#include "surface_wants.hpp"

namespace isoblock::plan {

/// Refuses a format that is unknown, or cannot hold a mesh of this dimension.
void check_format(Output const& output, int dimension);

/// The levels one after another. It lets go of their own meshes.
runtime::Mesh joined_mesh(std::vector<Level>& levels, runtime::Mesh Level::*which = &Level::mesh);

/// A whole surface on one rank, with what its formats need.
struct SurfaceFiles {
  runtime::Mesh mesh;
  std::optional<runtime::Mesh> unmerged;  ///< Where `mesh` was cleaned, what a table lists in its place.
  io::Number real;                        ///< Of the vertices that are written.
  std::function<Picture(runtime::Mesh const&)> draw;

  /// Writes each of `outputs`, as one of `files`.
  void stage(std::vector<Output const*> const& outputs, Occasion const& occasion,
             io::StagedFiles& files) const;
};

}  // namespace isoblock::plan
