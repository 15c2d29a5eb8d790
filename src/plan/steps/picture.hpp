#pragma once

#include "../plan.hpp"
#include "../ranks.hpp"
#include "../source.hpp"

#include <isoblock/runtime/mesh.hpp>

namespace isoblock::plan {

/// Those of a surface's `picture = { ... }`, each named `picture.NAME`.
Options picture_options();

/// What a picture's colours may show.
struct Colourings {
  std::vector<PictureScale> arrays;  ///< The mesh's, with the default first.
  PictureScale level;                ///< The field that has the levels.
  std::size_t level_count = 1;
};

/// Refuses a colouring that the mesh will not have.
PictureOptions choose_picture(Settings const& settings, Description const& about,
                              Colourings const& colourings);

/// Draws roots or isolines over the field, thinned to about what the picture can show; anything else, alone.
/// Each of `holders` draws its own part.
Picture draw(Ranks const& holders, runtime::Mesh const& mesh, OpenFields& fields,
             PictureOptions const& options);
/// The same with no field.
Picture draw(Ranks const& holders, runtime::Mesh const& mesh, PictureOptions const& options);

}  // namespace isoblock::plan
