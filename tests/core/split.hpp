#pragma once

#include "table.hpp"

#include <isoblock/blocks.hpp>

#include <algorithm>

namespace isoblock::testing {

/// Cuts `cells` into boxes of different sizes, in no order.
template <int Dim>
std::vector<Block<Dim>> random_split(Index<Dim> const& cells, int cuts, std::mt19937& random) {
  std::vector<Block<Dim>> blocks{{{}, cells}};
  for (int cut = 0; cut < cuts; ++cut) {
    Block<Dim>& block = blocks[random() % blocks.size()];
    auto const axis = random() % Dim;
    if (block.cells[axis] < 2) continue;
    Block<Dim> upper = block;
    block.cells[axis] = 1 + static_cast<std::int64_t>(random() % (upper.cells[axis] - 1));
    upper.lower[axis] += block.cells[axis];
    upper.cells[axis] -= block.cells[axis];
    blocks.push_back(upper);
  }
  std::shuffle(blocks.begin(), blocks.end(), random);
  return blocks;
}

/// A table stored as a simulation would: padded blocks and a spare one, NaN wherever nothing is declared
/// valid.
template <int Dim, class Exec = Device>
struct Scattered {
  static constexpr int padding = 3;

  Kokkos::View<double*, typename Exec::memory_space> memory;
  std::vector<BlockArray<double, Dim>> arrays;

  Scattered(Table<Dim> const& table, Blocks<Dim> const& domain, bool x_is_fastest = true) {
    std::vector<double> values;
    std::vector<std::size_t> starts;
    for (Block<Dim> const& block : domain.blocks()) {
      BlockArray<double, Dim> array{nullptr, {}, {}};
      Index<Dim> extents{};
      std::int64_t size = 1;
      for (int n = 0; n < Dim; ++n) {
        int const a = x_is_fastest ? n : Dim - 1 - n;
        array.lower[a] = block.lower[a] - padding;
        array.strides[a] = size;
        size *= extents[a] = block.cells[a] + std::int64_t{2} * padding;
      }
      starts.push_back(values.size());
      values.resize(values.size() + size);
      for_each_index<Dim>(extents, [&](Index<Dim> const& local) {
        std::int64_t offset = 0;
        for (int a = 0; a < Dim; ++a) offset += local[a] * array.strides[a];
        values[starts.back() + offset] = value_at(table, domain.layout(), block, local);
      });
      arrays.push_back(array);
    }
    memory = upload<Exec>(values);
    for (std::size_t n = 0; n < arrays.size(); ++n) arrays[n].data = memory.data() + starts[n];
  }

  static double value_at(Table<Dim> const& table, BlockLayout<Dim> const& layout, Block<Dim> const& block,
                         Index<Dim> index) {
    int const shared_nodes = layout.centring == Centring::node ? 1 : 0;
    for (int a = 0; a < Dim; ++a) {
      index[a] -= padding;
      if (index[a] < -layout.valid_ghosts || index[a] >= block.cells[a] + shared_nodes + layout.valid_ghosts)
        return not_a_number;
      index[a] += block.lower[a];
      std::int64_t const period = table.extents[a] - shared_nodes;
      if (layout.boundaries[a] == Boundary::periodic) index[a] = (index[a] + padding * period) % period;
      if (index[a] < 0 || index[a] >= table.extents[a]) return not_a_number;
    }
    return table[index];
  }
};

}  // namespace isoblock::testing
