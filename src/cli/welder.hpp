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

  /// Takes one slab's surface, or another welder's.
  void add(Surface piece);

  [[nodiscard]] Surface& surface() { return surface_; }

 private:
  SlabPlan const* plan_;
  Surface surface_;
  bool keeps_mesh_;
  std::unordered_map<std::int64_t, std::int32_t> shared_rows_;
};

}  // namespace isoblock::cli
