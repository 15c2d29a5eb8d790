#pragma once

#include "slabs.hpp"
#include "surface.hpp"

#include <unordered_map>

namespace isoblock::cli {

/// Joins the pieces of one level. A vertex that two slabs share has the same edge id in both, and is kept
/// once.
class Welder {
 public:
  /// Without `keeps_mesh`, only the tally and the shared edge ids are kept.
  Welder(SlabPlan const& plan, Surface empty, bool keeps_mesh)
      : plan_(&plan), surface_(std::move(empty)), keeps_mesh_(keeps_mesh) {}

  /// Takes the surface of a slab, of a `part` of one, or of another welder.
  void add(Surface piece, Slab const* part = nullptr);

  /// Forgets the vertices between the parts of a slab, after its last part.
  void end_slab() { rows_between_parts_.clear(); }

  [[nodiscard]] Surface& surface() { return surface_; }

 private:
  SlabPlan const* plan_;
  Surface surface_;
  bool keeps_mesh_;
  std::unordered_map<std::int64_t, std::int32_t> shared_rows_;
  std::unordered_map<std::int64_t, std::int32_t> rows_between_parts_;
};

}  // namespace isoblock::cli
