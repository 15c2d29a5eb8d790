#pragma once

#include "../derived_fields.hpp"
#include "../source.hpp"
#include "box_grid.hpp"

namespace isoblock::plan {

/// The bytes that a job may take.
struct MemoryLimit {
  double bytes = 0x1p31;
  bool is_given = false;  ///< By the user, and so it holds for a part's mesh even if the whole mesh is kept.
};

/// Cuts a grid into regions that fit the memory limit, and into one for each rank at least.
class Partition {
 public:
  /// The bytes that a part holds for each sample.
  struct Sizes {
    double own;    ///< Of the quantity that has the levels.
    double other;  ///< Of all else that is held beside it.
  };

  /// `grid` and `request` must outlive it. With no `own` bytes, an open array is cut only for the ranks,
  /// since a formula of position is evaluated only near its surface.
  Partition(BoxGrid const& grid, Request const& request, Sizes sizes, MemoryLimit memory, int ranks);

  /// In the order of the file.
  [[nodiscard]] std::vector<runtime::Block> const& regions() const { return regions_; }
  [[nodiscard]] std::vector<Cutting> around(runtime::Block const& region) const {
    return grid_.around(region, request_.needs_gradients, derivative_depth(request_));
  }

  /// How many regions' own samples may be held at once.
  [[nodiscard]] double regions_at_once() const;

  /// Whether a dense surface may need regions to be cut further, for which they must be read.
  [[nodiscard]] bool bounds_mesh() const;
  /// Cuts a region into some whose meshes should each fit. Most regions stay whole.
  [[nodiscard]] std::vector<runtime::Block> cut_if_dense(runtime::Block const& region, double vertices) const;

 private:
  /// The share of the limit that a region takes, or more than 1.
  [[nodiscard]] double load(std::vector<Cutting> const& cuttings) const;
  /// Two parts, the first with about this share of the cells; or none if it is too small to cut.
  [[nodiscard]] std::vector<runtime::Block> cut(runtime::Block const& region, double share = 0.5) const;
  void add(runtime::Block const& region, std::int64_t least_parts);

  BoxGrid const& grid_;
  Request const& request_;
  Sizes sizes_;
  MemoryLimit memory_;
  std::vector<runtime::Block> regions_;
  double most_samples_ = 1;  ///< Round one region.
};

}  // namespace isoblock::plan
