#pragma once

// Boxes of cells, and their parts.

#include <isoblock/runtime/domain.hpp>

namespace isoblock::plan {

/// A part of one of a grid's boxes.
struct Cutting {
  std::size_t box;
  runtime::Block block;
};

struct Interval {
  std::int64_t begin;
  std::int64_t end;
};

/// Replaces each cutting by its parts that lie in one of `wanted` along `axis`.
void clip(std::vector<Cutting>& cuttings, std::size_t axis, std::vector<Interval> const& wanted);

/// Whether the boxes `outer` together hold every cell of `inner`. All are in cells of one size, from 0 on.
bool cover(std::vector<Cutting> const& outer, std::vector<Cutting> const& inner);

double samples_in(std::vector<Cutting> const& cuttings);

}  // namespace isoblock::plan
