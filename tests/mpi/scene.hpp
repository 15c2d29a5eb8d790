#pragma once

#include <isoblock/mpi.hpp>

#include <core/random_levels.hpp>

#include <random>

// Random domains and fields. Every rank makes the same scene from a seed, and then stores its own share.
namespace spread {

using namespace isoblock;
using Exec = Kokkos::DefaultExecutionSpace;

inline int rank() {
  int number = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &number);
  return number;
}

inline int ranks() {
  int count = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  return count;
}

template <int Dim>
struct Scene {
  Index<Dim> cells{};
  BlockLayout<Dim> layout{Centring::cell, 0, {}, 2, Seams::open};  ///< With open boundaries.
  std::vector<Block<Dim>> blocks;
  std::vector<int> holders;
  bool is_noise = false;  ///< Else a ball in one corner, which leaves most ranks without a surface.
  bool x_is_fastest = true;

  Scene() = default;

  Scene(unsigned seed, Seams seams) : random_(seed) {
    if (seams == Seams::open) {
      choose_open_blocks();
    } else {
      isoblock::testing::RandomLevels<Dim> const levels(seed);
      cells = levels.cells;
      layout = levels.layout;
      blocks = levels.blocks;
      is_noise = true;
      x_is_fastest = below(2) == 0;
    }
    int const idle = below(2) == 0 ? below(ranks()) : -1;
    for (std::size_t n = 0; n < blocks.size(); ++n) {
      int const holder = below(ranks());
      holders.push_back(holder == idle ? (holder + 1) % ranks() : holder);
    }
  }

  [[nodiscard]] Grid<Dim> nodes() const {
    Index<Dim> extents = cells;
    Point<Dim> spacing{};
    for (int a = 0; a < Dim; ++a) {
      ++extents[a];
      spacing[a] = a == 1 ? -0.3 : 0.7;
    }
    return Grid<Dim>(extents, {1}, spacing);
  }

  [[nodiscard]] std::vector<Block<Dim>> own_blocks() const {
    std::vector<Block<Dim>> own;
    for (std::size_t n = 0; n < blocks.size(); ++n) {
      if (holders[n] == rank()) own.push_back(blocks[n]);
    }
    return own;
  }

  [[nodiscard]] mpi::Blocks<Dim> domain() const { return {MPI_COMM_WORLD, nodes(), own_blocks(), layout}; }

  /// The value of `variable` at a sample; NaN beyond a wall, and now and then in the noise of variable 0.
  [[nodiscard]] double value(int variable, int level, Index<Dim> index) const {
    detail::Digest digest(variable, level);
    double squares = 0;
    for (int a = 0; a < Dim; ++a) {
      std::int64_t count = cells[a];
      for (int n = 0; n < level; ++n) count *= layout.refinement_ratio;
      if (layout.boundaries[a] == Boundary::periodic) index[a] = (index[a] + 4 * count) % count;
      if (index[a] < 0 || index[a] >= count + shared_nodes()) return NAN;
      digest.add(index[a]);
      squares += static_cast<double>(index[a] * index[a]);
    }
    if (variable == 0 && !is_noise) return squares - 20.5;
    if (variable == 0 && digest.hash() % 97 == 0) return NAN;
    return static_cast<double>(digest.hash() >> 54U) / 8 - 64;
  }

  [[nodiscard]] int shared_nodes() const { return layout.centring == Centring::node ? 1 : 0; }

 private:
  int below(std::int64_t end) { return static_cast<int>(random_() % static_cast<unsigned>(end)); }

  void choose_open_blocks() {
    int const long_axis = below(Dim);
    for (int a = 0; a < Dim; ++a) {
      cells[a] = 1 + below(a == long_axis ? 70 : Dim == 2 ? 40 : 7);
      layout.boundaries[a] = below(3) == 0 ? Boundary::periodic : static_cast<Boundary>(below(4));
    }
    layout.centring = static_cast<Centring>(below(2));
    layout.valid_ghosts = below(2) * below(4);
    is_noise = below(4) != 0;
    x_is_fastest = below(2) == 0;
    split({{}, cells, 0}, below(7));
    if (below(4) == 0) {
      Block<Dim> fine{{}, cells, 1};
      for (int a = 0; a < Dim; ++a) fine.lower[a] = below(2) * cells[a];
      split(fine, 3);
    }
    std::shuffle(blocks.begin(), blocks.end(), random_);
    if (below(3) == 0) blocks.resize(blocks.size() - blocks.size() / 4);  // gaps
  }

  void split(Block<Dim> block, int depth) {
    if (depth == 0) return blocks.push_back(block);
    int axis = below(Dim);
    for (int a = 0; a < Dim; ++a) axis = block.cells[a] > 4 * block.cells[axis] ? a : axis;
    if (int const cut = below(block.cells[axis]); cut > 0) {
      Block<Dim> lower = block;
      lower.cells[axis] = cut;
      split(lower, depth - 1);
      block.lower[axis] += cut;
      block.cells[axis] -= cut;
    }
    split(block, depth - 1);
  }

  std::mt19937 random_;
};

/// One variable of some of a scene's blocks, with NaN in every ghost that is not declared valid.
template <int Dim>
class Stored {
 public:
  Stored(Scene<Dim> const& scene, Blocks<Dim> const& domain, int variable) {
    int const valid = scene.layout.valid_ghosts;
    int const padding = std::max(valid, 2);
    std::vector<double> values;
    std::vector<std::size_t> firsts;
    std::vector<BlockArray<double, Dim>> arrays;
    for (Block<Dim> const& block : domain.blocks()) {
      detail::IndexBox<Dim> own{block.lower, block.lower};
      for (int a = 0; a < Dim; ++a) own.end[a] += block.cells[a] + scene.shared_nodes();
      auto const all = own.grown(padding, padding);
      Index<Dim> strides{};
      std::int64_t size = 1;
      for (int n = 0; n < Dim; ++n) {
        int const a = scene.x_is_fastest ? n : Dim - 1 - n;
        strides[a] = size;
        size *= all.end[a] - all.begin[a];
      }
      firsts.push_back(values.size());
      arrays.push_back({nullptr, strides, all.begin});
      values.resize(values.size() + static_cast<std::size_t>(size), NAN);
      own.grown(valid, valid).for_each([&](Index<Dim> const& index) {
        std::int64_t at = 0;
        for (int a = 0; a < Dim; ++a) at += (index[a] - all.begin[a]) * strides[a];
        values[firsts.back() + static_cast<std::size_t>(at)] = scene.value(variable, block.level, index);
      });
    }
    double const* const data = memory_.copy_of(values);
    for (std::size_t n = 0; n < arrays.size(); ++n) arrays[n].data = data + firsts[n];
    field = block_arrays(Exec(), domain, arrays);
  }

  detail::BlockArrays<double, Dim, Exec::memory_space> field;

 private:
  detail::analysis::Scratch<Exec> memory_{Exec()};
};

/// A stored variable behind a callable, which gives `convert(value)`.
template <class Convert>
struct Called {
  decltype(Stored<2>::field.starts) starts;

  KOKKOS_FUNCTION auto operator()(int block, std::int64_t i, std::int64_t j) const {
    auto const start = starts(block);
    return Convert{}(start.first[i * start.strides[0] + j * start.strides[1]]);
  }
};

template <class Convert>
Called<Convert> called(Stored<2> const& stored) {
  return {stored.field.starts};
}

struct AsInteger {
  KOKKOS_FUNCTION short operator()(double value) const { return static_cast<short>(value); }
};

struct AsFloat {
  KOKKOS_FUNCTION float operator()(double value) const { return static_cast<float>(value); }
};

struct AsMask {
  KOKKOS_FUNCTION bool operator()(double value) const { return value > 50; }
};

struct AsVector {
  KOKKOS_FUNCTION Kokkos::Array<double, 2> operator()(double value) const { return {value, 3 - value}; }
};

inline Options with_ids(Inside inside = Inside::below) { return {inside, true, true}; }

}  // namespace spread
