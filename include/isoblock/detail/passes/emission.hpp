#pragma once

#include <isoblock/base/lattice.hpp>
#include <isoblock/detail/field/evaluators.hpp>
#include <isoblock/detail/field/pole.hpp>
#include <isoblock/detail/field/tile_edge.hpp>
#include <isoblock/detail/passes/case_table.hpp>
#include <isoblock/detail/passes/round.hpp>

namespace isoblock::detail {

/// Where the simplices go. Without `cell_ids`, nothing after it is read.
template <int Dim, class Int>
struct SimplexTargets {
  std::int64_t capacity;
  Kokkos::Array<Int, Dim>* rows;
  std::int64_t* cell_ids;
  Lattice<Dim> lattice;
  Index<Dim> start;
  Order<Dim> order;
};

/// Where the vertices go. What is null is not wanted.
template <int Dim, class Real, int Attributes>
struct VertexTargets {
  std::int64_t capacity = 0;
  Kokkos::Array<Real, Dim>* positions = nullptr;
  std::int64_t* edge_ids = nullptr;
  double* weights = nullptr;
  std::int8_t* directions = nullptr;
  Kokkos::Array<void*, Attributes + 1> attributes{};
  bool has_attributes = false;  ///< Some of those is not null.
};

template <class Pair>
struct StoreAttribute {
  Crossing<Pair> const& crossing;
  void* const* targets;
  std::size_t row;

  template <class Evaluator>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Evaluator const& evaluator, int n) const {
    auto* const rows = static_cast<typename Evaluator::value_type*>(targets[n]);
    if (rows != nullptr) rows[row] = evaluator(crossing);
  }
};

/// What the kernels that write a mesh have in common.
template <class Sampled, class Real, class Int, class Evaluators>
struct Emission {
  using sampled_type = Sampled;
  using index_type = Int;
  static constexpr int Dim = Sampled::dimension;

  using Position = Kokkos::Array<Real, Dim>;

  Sampled sampled;
  Evaluators evaluators;
  CaseTable<Dim> const* cases;
  Kokkos::Array<double, most_levels_per_round> levels;
  VertexTargets<Dim, Real, Evaluators::size> vertices;
  SimplexTargets<Dim, Int> simplices;
  bool mirrored;
  Report* report;

  /// `id_of()` gives the pair's edge id.
  template <class Pair, class IdOf>
  KOKKOS_FORCEINLINE_FUNCTION void store(Pair const& pair, IdOf const& id_of, double weight,
                                         bool starts_inside, double level, std::size_t row) const {
    vertices.positions[row] = store_attributes(pair, id_of, weight, starts_inside, level, row);
  }

  /// The same, but it leaves the position to the caller.
  template <class Pair, class IdOf>
  KOKKOS_FORCEINLINE_FUNCTION Position store_attributes(Pair const& pair, IdOf const& id_of, double weight,
                                                        bool starts_inside, double level,
                                                        std::size_t row) const {
    // GCC 12 would keep these in memory if they were const, and wait for their copies.
    Point<Dim> logical = pair.place(weight);
    Point<Dim> position = sampled.geometry.to_world(logical);

    if (vertices.edge_ids != nullptr) {
      vertices.edge_ids[row] = id_of();
      vertices.weights[row] = weight;
    }
    if (Dim == 1) vertices.directions[row] = starts_inside != mirrored ? 1 : -1;
    if (is_pole(pair, level)) {
      vertices.directions[row] = 0;
      Kokkos::atomic_store(&report->has_poles, 1);
    }
    if (vertices.has_attributes) {
      Crossing<Pair> crossing{pair, starts_inside, {position, pair.edge(), weight, level}, logical};
      evaluators.for_each(StoreAttribute<Pair>{crossing, vertices.attributes.data(), row});
    }
    return generate<Dim>([&](int a) { return static_cast<Real>(position[a]); });
  }

  /// Whether the rows that `state` was given lie within the buffers.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool has_rows_for(TileState const& state) const {
    return state.vertices + state.simplices != 0 &&
           state.first.vertices + state.vertices <= vertices.capacity &&
           state.first.simplices + state.simplices <= simplices.capacity;
  }
};

/// The ids of a tile's edges, as steps from that of its first.
template <int Dim>
class TileEdgeIds {
 public:
  template <class Sampled>
  KOKKOS_FORCEINLINE_FUNCTION void fill(SampledTile<Sampled> const& tile) {
    Lattice<Dim> const& lattice = tile.sampled.geometry.lattice;
    int const sheet = tile.frame.tile.sheet;
    first_ = lattice.edge_id({tile.sampled.locator.global(tile.frame, {}), 0, sheet});
    std::int64_t step = Dim;
    for (int a = 0; a < Dim; step *= lattice.extent(a++, sheet))
      steps_[tile.frame.order.storage_axis(a)] = step;
  }

  template <class Sampled>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t of(TileEdge<Sampled> const& edge) const {
    std::int64_t id = first_ + edge.world_axis();
    for (int s = 0; s < Dim; ++s) id += edge.at[s] * steps_[s];
    return id;
  }

 private:
  std::int64_t first_;
  Index<Dim> steps_;  ///< By storage axis.
};

}  // namespace isoblock::detail
