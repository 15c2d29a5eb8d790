#pragma once

#include <isoblock/detail/field/evaluators.hpp>
#include <isoblock/detail/field/normal.hpp>
#include <isoblock/detail/passes/host/vertex_batch.hpp>

namespace isoblock::detail::host {

/// `TileEdge::slopes` of a stored field for some of a batch's vertices, with the divisions in a loop that
/// vectorises. Beside a sample that is not finite, neither is the result.
template <int Dim>
class Slopes {
 public:
  static constexpr int most = 128;

  template <class T, class Addresses>
  ISOBLOCK_LOOP void fill(Addresses const& __restrict__ memory, VertexBatch<Dim> const& batch,
                          TileCoordinates<Dim> const& coordinates, int first, int count) {
    for (int n = 0; n < count; ++n) {
      auto const at_end = [&](int end, Local<Dim> const& at) {
        Address const centre = memory.of(at);
        for (int s = 0; s < Dim; ++s) {
          Beside const before = memory.beside(at, centre, s, -1);
          Beside const after = memory.beside(at, centre, s, 1);
          rises_[s][end][n] = static_cast<double>(*pointer_to<T>(after.address)) -
                              static_cast<double>(*pointer_to<T>(before.address));
          widths_[s][end][n] = coordinates.at(s, at[s] + after.step) - coordinates.at(s, at[s] + before.step);
        }
      };
      at_end(0, batch.start(first + n));
      at_end(1, stepped(batch.start(first + n), batch.axes[first + n], 1));
    }
    divide(&batch.weights[first], count);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double at(int n, int s) const { return slopes_[s][n]; }

 private:
  using Column = Kokkos::Array<double, most>;

  ISOBLOCK_LOOP void divide(double const* __restrict__ weights, int count) {
    for (int s = 0; s < Dim; ++s) {
      for (int end = 0; end < 2; ++end) {
        for (int n = count; n < padded(count); ++n) rises_[s][end][n] = widths_[s][end][n] = 1;
      }
      for (int n = 0; n < padded(count); ++n) {
        double const lower = rises_[s][0][n] / widths_[s][0][n];
        double const upper = rises_[s][1][n] / widths_[s][1][n];
        double const blended = lower + product_in_vectors(weights[n], upper - lower);
        slopes_[s][n] = choose_bits(weights[n] == 0, lower, choose_bits(weights[n] == 1, upper, blended));
      }
    }
  }

  /// By storage axis, and by the edge's end.
  Kokkos::Array<Kokkos::Array<Column, 2>, Dim> rises_;
  Kokkos::Array<Kokkos::Array<Column, 2>, Dim> widths_;
  Kokkos::Array<Column, Dim> slopes_;
};

/// An edge whose slopes may be known already.
template <class Sampled>
struct SlopedEdge : TileEdge<Sampled> {
  static constexpr int Dim = Sampled::dimension;

  Point<Dim> known;  ///< In world axes.

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Point<Dim> slopes(double weight) const {
    return is_finite(known[0] + known[Dim / 2] + known[Dim - 1])
               ? known
               : with_care(this->tile, this->at, this->storage_axis, weight);
  }

 private:
  ISOBLOCK_STAGE static Point<Dim> with_care(SampledTile<Sampled> const& in_tile, Local<Dim> start, int axis,
                                             double weight) {
    return TileEdge<Sampled>{in_tile, start, axis}.slopes(weight);
  }
};

/// Writes the attributes of a batch of vertices, with a loop for each evaluator.
template <class Sampled>
struct StoreAttributes {
  static constexpr int Dim = Sampled::dimension;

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
  template <class Evaluator, class Pair>
  KOKKOS_FORCEINLINE_FUNCTION auto evaluate(Evaluator const& evaluator, Pair const& pair, int n) const {
    double const weight = batch.weights[n];
    // GCC 12 would keep these in memory if they were const, and wait for their copies.
    Point<Dim> logical = pair.place(weight);
    Point<Dim> position = Sampled::geometry_type::is_mapped ? mapped[n] : logical;
    Crossing<Pair> crossing{pair, masks.is_inside(pair.at), {position, pair.edge(), weight, level}, logical};
    return evaluator(crossing);
  }

  template <class Evaluator, class Value>
  ISOBLOCK_STAGE void store_each(Evaluator const& evaluator, Value* rows) const {
    for (int n = 0; n < batch.count; ++n) rows[n] = evaluate(evaluator, batch.edge(tile, n), n);
  }

  template <class Evaluator, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void store(Evaluator const& evaluator, Value* rows) const {
    store_each(evaluator, rows);
  }

  /// A stored field that is carried along.
  template <class Reader, class Value, std::enable_if_t<has_addresses<Dim, Reader>, int> = 0>
  KOKKOS_FORCEINLINE_FUNCTION void store(FieldEvaluator<Reader> const& evaluator, Value* rows) const {
    batch.locate(tile, evaluator.reader);
    if constexpr (!Sampled::is_one_block) {
      if (!batch.is_located) return store_each(evaluator, rows);
    }
    auto const sample = [&](int end, int n) {
      return *pointer_to<typename Reader::value_type>(batch.addresses[end][n]);
    };
    for (int n = 0; n < batch.count; ++n) rows[n] = between(sample(0, n), sample(1, n), batch.weights[n]);
  }

  /// The normals of a stored field.
  template <class Real, bool MayDifferentiate, class Value, class Reader = typename Sampled::reader_type,
            std::enable_if_t<has_addresses<Dim, Reader>, int> = 0>
  ISOBLOCK_STAGE void store(NormalEvaluator<Dim, Real, MayDifferentiate> const& evaluator,
                            Value* rows) const {
    AddressesFor<Sampled> memory;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    bool const is_located = memory.fill(tile, tile.sampled.reader, 1, 4 * batch.count);
    auto const stored = generate<Dim>([&](int a) { return tile.frame.order.storage_axis(a); });
    Slopes<Dim> slopes;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    for (int first = 0; first < batch.count; first += slopes.most) {
      int const count = least(batch.count - first, int{slopes.most});
      if (is_located)
        slopes.template fill<typename Reader::value_type>(memory, batch, coordinates, first, count);
      for (int n = 0; n < count; ++n) {
        SlopedEdge<Sampled> pair{batch.edge(tile, first + n), generate<Dim>([&](int a) {
                                   return is_located ? slopes.at(n, stored[a]) : static_cast<double>(NAN);
                                 })};
        rows[first + n] = evaluate(evaluator, pair, first + n);
      }
    }
  }
};

}  // namespace isoblock::detail::host
