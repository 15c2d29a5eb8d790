#pragma once

#include <isoblock/detail/field/evaluators.hpp>
#include <isoblock/detail/field/normal.hpp>
#include <isoblock/detail/passes/host/slopes.hpp>

namespace isoblock::detail::host {

/// Interpolates between the samples that `batch` has located.
template <class T, int Dim, class Value>
ISOBLOCK_LOOP void blend_samples(VertexBatch<Dim> const& batch, Value* __restrict__ rows) {
  constexpr int ahead = 64;
  int const count = batch.count;
  for (int n = 0; n < least(ahead, count); ++n) batch.prefetch(n);
  for (int n = 0; n < count; ++n) {
    batch.prefetch(least(n + ahead, count - 1));
    rows[n] = between(*pointer_to<T>(batch.addresses[0][n]), *pointer_to<T>(batch.addresses[1][n]),
                      batch.weights[n]);
  }
}

/// Writes the attributes of a batch of vertices, with a loop for each evaluator.
template <class Sampled>
struct StoreAttributes {
  static constexpr int Dim = Sampled::dimension;
  static constexpr bool is_mapped = Sampled::geometry_type::is_mapped;

  SampledTile<Sampled> const& tile;
  TileCoordinates<Dim> const& coordinates;
  TileMasks<Dim> const& masks;
  VertexBatch<Dim>& batch;
  Point<Dim> const* mapped;  ///< The positions, if there is a map.
  double level;
  void* const* targets;
  std::int64_t first_row;

  template <class Evaluator>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Evaluator const& evaluator, int number) const {
    auto* const rows = static_cast<typename Evaluator::value_type*>(targets[number]);
    if (rows != nullptr) store(evaluator, rows + first_row);
  }

 private:
  template <class Evaluator, class Value>
  ISOBLOCK_STAGE void store_some(Evaluator const& evaluator, Value* rows, int begin, int end) const {
    for (int n = begin; n < end; ++n) {
      TileEdge<Sampled> const pair = batch.edge(tile, n);
      double const weight = batch.weights[n];
      // GCC 12 would keep these in memory if they were const, and wait for their copies.
      Point<Dim> logical = pair.place(weight);
      Point<Dim> position = is_mapped ? mapped[n] : logical;
      Crossing<TileEdge<Sampled>> crossing{
          pair, masks.is_inside(pair.at), {position, pair.edge(), weight, level}, logical};
      rows[n] = evaluator(crossing);
    }
  }

  template <class Evaluator, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void store(Evaluator const& evaluator, Value* rows) const {
    store_some(evaluator, rows, 0, batch.count);
  }

  /// A stored field that is carried along.
  template <class Reader, class Value, std::enable_if_t<has_addresses<Dim, Reader>, int> = 0>
  KOKKOS_FORCEINLINE_FUNCTION void store(FieldEvaluator<Reader> const& evaluator, Value* rows) const {
    batch.locate(tile, evaluator.reader);
    if constexpr (!Sampled::is_one_block) {
      if (!batch.is_located) return store_some(evaluator, rows, 0, batch.count);
    }
    blend_samples<typename Reader::value_type>(batch, rows);
  }

  /// The normals of a stored field. The evaluator is left only the rare ones that need more than a gradient.
  template <class Real, bool MayDifferentiate, class Value, class Reader = typename Sampled::reader_type,
            std::enable_if_t<has_addresses<Dim, Reader> && !is_mapped, int> = 0>
  ISOBLOCK_STAGE void store(NormalEvaluator<Dim, Real, MayDifferentiate> const& evaluator,
                            Value* rows) const {
    AddressesFor<Sampled> memory;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    if (!memory.fill(tile, tile.sampled.reader, 1, 4 * batch.count))
      return store_some(evaluator, rows, 0, batch.count);
    Slopes<Dim> slopes;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    memory.visit([&](auto const& addresses) {
      batch.list_addresses(addresses);
      slopes.template fill<typename Reader::value_type>(addresses, batch, coordinates);
    });
    auto const in_world =
        generate<Dim>([&](int a) { return slopes.along(tile.frame.order.storage_axis(a)); });
    double const sign = evaluator.inside_is_above ? -1 : 1;
    for (int n = 0, count = batch.count; n < count; ++n) {
      Point<Dim> direction = generate<Dim>([&](int a) { return sign * in_world[a][n]; });
      if (normalise(direction) && !tile.sampled.geometry.is_cap(batch.edge(tile, n).edge())) {
        for (int a = 0; a < Dim; ++a) rows[n][a] = static_cast<Real>(direction[a]);
      } else {
        store_some(evaluator, rows, n, n + 1);
      }
    }
  }
};

}  // namespace isoblock::detail::host
