#pragma once

#include "slabs.hpp"

#include <vector>

namespace isoblock::cli {

/// Cuts `slab` into parts whose meshes should each take at most `max_bytes`, to judge by a sample of its
/// edges. Most slabs are their own only part.
std::vector<Slab> cut_if_dense(Slab const& slab, io::SampleData const& samples,
                               std::vector<double> const& levels, double max_bytes);

}  // namespace isoblock::cli
