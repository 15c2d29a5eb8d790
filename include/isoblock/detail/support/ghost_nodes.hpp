#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <stdexcept>
#include <string>

namespace isoblock::detail {

/// How far blocks reach, to tell a list of nodes that has ghosts. Taken for the domain's own nodes, it would
/// shift every block. This needs no Kokkos.
struct BlockReach {
  static constexpr double none = -std::numeric_limits<double>::infinity();

  /// For each axis, minus the first cell and then the end, on level 0. Those of ranks join by their maximum.
  std::array<double, 6> bounds{none, none, none, none, none, none};

  template <class Block>
  void add(Block const& block, int dimension, int ratio) {
    double const refinement = std::pow(ratio, block.level);
    for (int a = 0; a < dimension; ++a) {
      auto const lower = static_cast<double>(block.lower[a]);
      bounds[a] = std::max(bounds[a], -lower / refinement);
      bounds[3 + a] = std::max(bounds[3 + a], (lower + static_cast<double>(block.cells[a])) / refinement);
    }
  }

  void add(BlockReach const& other) {
    for (std::size_t n = 0; n < bounds.size(); ++n) bounds[n] = std::max(bounds[n], other.bounds[n]);
  }

  /// Throws if the blocks start at the first of `count` listed nodes, and leave over as many as a few layers
  /// of ghosts at each end would be.
  void refuse_ghosts(int axis, std::int64_t count) const {
    constexpr int most_layers = 4;
    for (int layers = 1; layers <= most_layers && bounds[axis] == 0; ++layers) {
      std::int64_t const reached = count - std::int64_t{2} * layers;
      if (bounds[3 + axis] != static_cast<double>(reached - 1)) continue;
      throw std::invalid_argument("isoblock: nodes lists " + std::to_string(count) + " positions along " +
                                  "xyz"[axis] + ", and the blocks reach the first " +
                                  std::to_string(reached) +
                                  "; list only those, with no ghosts at either end");
    }
  }
};

}  // namespace isoblock::detail
