#pragma once

// The options of a [[surface]], and what they mean for the client that runs it.

#include "../step.hpp"
#include "pieces.hpp"

namespace isoblock::plan {

Options surface_options();
/// Those of them that say how a file is written.
Options const& file_options();

/// What a surface step does and gives. Nothing else in the step asks who its client is.
struct SurfaceWants {
  /// Refuses what this build cannot do.
  SurfaceWants(Settings const& settings, Client client);

  [[nodiscard]] bool edits() const { return smoothing > 0 || curvature || clean; }
  [[nodiscard]] bool finds_components() const { return counts_components || sifts; }
  [[nodiscard]] bool analyses() const { return edits() || finds_components(); }
  /// Whether the mesh is written or returned, so that its arrays are of use.
  [[nodiscard]] bool shows_mesh() const { return writes_mesh || returns_results; }
  /// Whether the mesh is written just as it is extracted, so that writing need not wait for the rest.
  [[nodiscard]] bool writes_as_extracted() const {
    return writes_mesh && !analyses() && simplify == 0 && !compresses && !returns_results;
  }

  /// A simulation gets the mesh and the tables on every rank, and comes again, so buffers are kept for it.
  bool returns_results;
  bool gives_advice;
  bool writes_mesh;
  bool draws;  ///< To a .png.
  bool only_draws;
  bool lists_points;  ///< In a .csv.
  bool writes_stl;
  bool compresses;
  bool normals;
  bool summary;  ///< The counts and the area, which a command always reports.
  /// Only if the summary was asked for. Its area then has all its digits too.
  bool fingerprint;

  int smoothing;
  bool curvature;
  bool clean;
  double simplify;  ///< 0 for not at all.

  bool counts_components;
  bool lists_components;
  bool sifts;
  runtime::SizeRange kept_sizes;
  bool side_is_guess;  ///< The user has not said where the inside is.
};

}  // namespace isoblock::plan
