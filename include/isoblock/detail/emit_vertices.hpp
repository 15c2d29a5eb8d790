#pragma once

#include <isoblock/detail/count.hpp>
#include <isoblock/detail/crossing.hpp>
#include <isoblock/detail/spread.hpp>

namespace isoblock::detail {

/// A list of evaluators, each a functor of a `Crossing` with a `value_type`.
template <class... Evaluators>
struct EvaluatorList {
  static constexpr int size = 0;

  template <int First = 0, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each(Visit const& /*unused*/) const {}
};

template <class Head, class... Tail>
struct EvaluatorList<Head, Tail...> {
  static constexpr int size = 1 + sizeof...(Tail);

  Head head;
  EvaluatorList<Tail...> tail;

  /// Calls `visit(evaluator, its number)`.
  template <int First = 0, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each(Visit const& visit) const {
    visit(head, First);
    tail.template for_each<First + 1>(visit);
  }
};

inline EvaluatorList<> list_evaluators() { return {}; }

template <class Head, class... Tail>
EvaluatorList<Head, Tail...> list_evaluators(Head const& head, Tail const&... tail) {
  return {head, list_evaluators(tail...)};
}

/// Where the vertices go. What is null is not wanted.
template <int Dim, class Real, int Attributes>
struct VertexTargets {
  std::int64_t capacity = 0;
  Kokkos::Array<Real, Dim>* positions = nullptr;
  std::int64_t* edge_ids = nullptr;
  double* weights = nullptr;
  std::int8_t* directions = nullptr;
  Kokkos::Array<void*, Attributes + 1> attributes{};
};

template <class Group, class Source>
struct StoreAttribute {
  Group const& group;
  Crossing<Source> const& crossing;
  void* const* targets;
  std::int64_t first;
  int number;
  int end;

  template <class Evaluator>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Evaluator const& evaluator, int n) const {
    auto* const rows = static_cast<typename Evaluator::value_type*>(targets[n]);
    if (rows != nullptr) group.store_row(rows + first, number, end, evaluator(crossing));
  }
};

/// Writes each tile's vertices and their attributes, one thread for each.
template <class Source, class Real, class Evaluators>
struct EmitVertices {
  static constexpr int Dim = Source::dimension;
  using S = Shape<Dim>;
  static constexpr int threads = tile_threads<Dim>;
  static constexpr int groups_per_core =
      (Evaluators::size == 0 ? sizes::vertex_resident : sizes::attribute_resident) / threads;

  struct Shared {
    TileBits<Dim> bits;
    CoordinateTable<Dim> coordinates;
    Spread<Dim, Dim == 3 ? 2048 : 512> spread;
  };

  Source source;
  Evaluators evaluators;
  Round<Dim> round;
  Kokkos::Array<double, most_levels_per_round> levels;
  VertexTargets<Dim, Real, Evaluators::size> targets;
  bool mirrored;

  [[nodiscard]] KOKKOS_FUNCTION int items() const { return round.report->jobs; }

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, Shared& shared, int item) const {
    Job<Dim> const& job = round.jobs[item];
    TileSource<Source> const tile{source, {job.tile, source.reader.order()}, shared.coordinates};
    int const id = job.tile.id;
    bool const complete = job.complete;
    if (id >= round.end) return;
    TileState const state = round.states[round.slot(job.level, id)];
    shared.bits.load(group, round, job);
    if (state.vertices == 0 || state.first.vertices + state.vertices > targets.capacity) return;
    tile.fill_table(group);
    group.sync();

    double const level = pick(levels, job.level);
    auto const masks_of = [&](int word) {
      auto const edges = shared.bits.crossed(word, complete);
      bool const in_doubt =
          state.has_unused_edges && (any_bits(edges) & ~shared.bits.cells(round, id, word, complete)) != 0;
      return in_doubt ? UsedEdges<Dim>::among(edges, round, id, word) : edges;
    };
    // Out of line, GCC would store every part of the crossing, used or not.
    shared.spread.run(
        group, masks_of,
        [&](TileItem edge, int number, int end) __attribute__((always_inline)) {
          bool const starts_inside = (shared.bits.inside[S::row_of(edge.word())] >> edge.bit() & 1) != 0;
          Crossing<Source> const crossing(tile, S::sample(edge.word(), edge.bit()), edge.mask(),
                                          starts_inside, level);
          store(group, crossing, state.first.vertices, number, end);
        },
        [&](TileItem edge) {
          prefetch(source.reader.line(source.locator.locate(tile.frame, S::sample(edge.word(), edge.bit())),
                                      pick(tile.frame.order.world, edge.mask())));
        });
  }

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void store(Group const& group, Crossing<Source> const& crossing,
                                         std::int64_t first, int number, int end) const {
    auto const position =
        generate<Dim>([&](int a) { return static_cast<Real>(crossing.vertex.position[a]); });
    group.store_row(targets.positions + first, number, end, position);
    if (targets.edge_ids != nullptr && number < end) {
      targets.edge_ids[first + number] = source.geometry.lattice.edge_id(crossing.vertex.edge);
      targets.weights[first + number] = crossing.vertex.weight;
    }
    if (Dim == 1 && number < end)
      targets.directions[first + number] = crossing.lower_is_inside != mirrored ? 1 : -1;
    evaluators.for_each(
        StoreAttribute<Group, Source>{group, crossing, targets.attributes.data(), first, number, end});
  }
};

}  // namespace isoblock::detail
