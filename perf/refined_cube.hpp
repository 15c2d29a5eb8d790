#pragma once

// A gyroid on a periodic cube whose blocks are refined round a sphere.

#include <isoblock/blocks.hpp>

namespace isoblock::perf {

inline constexpr int ghosts = 2;
inline constexpr std::int64_t root_blocks = 4;  ///< Along each axis.

/// Whether the sphere of radius 0.3 about the unit cube's centre passes through a block.
inline bool is_cut(Block<3> const& block, std::int64_t roots) {
  auto const cells = static_cast<double>(roots * block.cells[0] << block.level);
  double nearest = 0;
  double farthest = 0;
  for (int a = 0; a < 3; ++a) {
    double const low = static_cast<double>(block.lower[a]) / cells - 0.5;
    double const high = low + static_cast<double>(block.cells[a]) / cells;
    nearest += std::pow(std::clamp(0.0, low, high), 2);
    farthest += std::pow(std::max(-low, high), 2);
  }
  return nearest < 0.09 && farthest > 0.09;
}

/// Blocks of one size that are split, down to the level `finest`, wherever the sphere cuts them.
struct RefinedCube {
  std::int64_t roots;
  int finest;
  std::vector<Block<3>> blocks;

  RefinedCube(std::int64_t width, std::int64_t roots_along_axis, int finest_level)
      : roots(roots_along_axis), finest(finest_level) {
    for (std::int64_t n = 0; n < roots * roots * roots; ++n)
      add({{n % roots * width, n / roots % roots * width, n / roots / roots * width},
           {width, width, width},
           0});
  }

  /// Adds the leaves under `block`, in Morton order as a simulation has them.
  void add(Block<3> const& block) {  // NOLINT(misc-no-recursion): as deep as there are levels
    if (block.level == finest || !is_cut(block, roots)) return blocks.push_back(block);
    for (int child = 0; child < 8; ++child) {
      Block<3> finer{{}, block.cells, block.level + 1};
      for (int a = 0; a < 3; ++a) finer.lower[a] = 2 * block.lower[a] + (child >> a & 1) * block.cells[a];
      add(finer);
    }
  }

  [[nodiscard]] Blocks<3> domain(Seams seams) const {
    std::int64_t const nodes = roots * blocks[0].cells[0] + 1;
    return {Grid<3>::spanning({nodes, nodes, nodes}, {0, 0, 0}, {1, 1, 1}),
            blocks,
            {Centring::cell, ghosts, {Boundary::periodic, Boundary::periodic, Boundary::periodic}, 2, seams}};
  }
};

using Split = Kokkos::View<double****, Kokkos::LayoutRight>;

/// Fills one row of samples along x.
struct FillGyroid {
  Kokkos::View<Block<3>*> blocks;
  Split split;

  KOKKOS_FUNCTION void operator()(int row) const {
    int const padded = static_cast<int>(split.extent(1));
    Block<3> const block = blocks(row / padded / padded);
    double const step =
        16 * 3.141592653589793 / static_cast<double>(root_blocks * block.cells[0] << block.level);
    double const y = step * (static_cast<double>(block.lower[1] + row % padded - ghosts) + 0.5);
    double const z = step * (static_cast<double>(block.lower[2] + row / padded % padded - ghosts) + 0.5);
    for (int i = 0; i < padded; ++i) {
      double const x = step * (static_cast<double>(block.lower[0] + i - ghosts) + 0.5);
      split.data()[std::int64_t{row} * padded + i] =
          Kokkos::sin(x) * Kokkos::cos(y) + Kokkos::sin(y) * Kokkos::cos(z) + Kokkos::sin(z) * Kokkos::cos(x);
    }
  }
};

inline Split gyroid_on(std::vector<Block<3>> const& blocks) {
  std::size_t const padded = blocks[0].cells[0] + std::int64_t{2} * ghosts;
  FillGyroid const fill{Kokkos::View<Block<3>*>("blocks", blocks.size()),
                        Split("gyroid", blocks.size(), padded, padded, padded)};
  Kokkos::deep_copy(fill.blocks,
                    Kokkos::View<Block<3> const*, Kokkos::HostSpace>(blocks.data(), blocks.size()));
  Kokkos::parallel_for("fill", blocks.size() * padded * padded, fill);
  return fill.split;
}

}  // namespace isoblock::perf
