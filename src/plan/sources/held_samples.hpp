#pragma once

#include "box_grid.hpp"

#include <isoblock/runtime/field.hpp>

namespace isoblock::plan {

/// A box of a stored array in memory: a copy, or the file's own pages.
struct HeldSamples {
  io::SampleData copy;
  std::optional<io::MappedSamples> mapped;  ///< If there are such, they take the place of `copy`.

  /// Lets go of what it holds, and maps a part of `file` if that can be done and is worth it.
  bool map(std::optional<io::FieldReader> const& file, io::SampleBox const& part);

  void widen(io::FiniteRange& range) const { mapped ? range.include(*mapped) : range.include(copy); }
  /// About how many vertices they give, to judge by some of their edges.
  [[nodiscard]] double estimate_vertices(std::vector<double> const& levels) const;
};

/// The box of `extents` samples from `first` on, within those that are held.
runtime::Field field_of(HeldSamples const& samples, runtime::Index const& extents,
                        runtime::Index const& first);

}  // namespace isoblock::plan
