#pragma once

#include <isoblock/detail/site.hpp>
#include <isoblock/detail/strict.hpp>
#include <isoblock/detail/threshold.hpp>
#include <isoblock/vertex.hpp>

namespace isoblock::detail {

/// From `a` to `b`, and exactly one of them at the ends even if the other is infinite.
KOKKOS_FORCEINLINE_FUNCTION double blend(double a, double b, double weight) {
  return weight == 0 ? a : weight == 1 ? b : a + product(weight, b - a);
}

/// A crossed edge and its vertex. Everything that is emitted or measured derives from this.
template <class Source>
struct Crossing {
  static constexpr int Dim = Source::dimension;

  Source const& source;
  Frame<Dim> const& frame;
  Local<Dim> at;
  int storage_axis;
  bool lower_is_inside;
  Site<Dim> lower;
  Site<Dim> upper;
  Vertex<Dim> vertex{};
  Point<Dim> logical{};  ///< The position before a map is applied.

  KOKKOS_FORCEINLINE_FUNCTION Crossing(Source const& some_source, Frame<Dim> const& some_frame,
                                       Local<Dim> const& lower_sample, int axis, bool starts_inside,
                                       double level)
      : source(some_source),
        frame(some_frame),
        at(lower_sample),
        storage_axis(axis),
        lower_is_inside(starts_inside),
        lower(source.locator.near(frame, at)),
        upper(source.locator.near(frame, stepped(at, axis, 1))) {
    vertex.edge = {lower.global, pick(frame.order.world, axis), lower.sheet};
    vertex.level = level;
    vertex.weight = crossing(static_cast<double>(number_of(read(source.reader, lower))),
                             static_cast<double>(number_of(read(source.reader, upper))), level);
    for (int a = 0; a < Dim; ++a) logical[a] = source.geometry.coordinate(a, lower.global[a], lower.sheet);
    int const along = vertex.edge.axis;
    double const moved =
        blend(pick(logical, along), source.geometry.coordinate(along, pick(upper.global, along), lower.sheet),
              vertex.weight);
    for (int a = 0; a < Dim; ++a) logical[a] = choose(a == along, moved, logical[a]);
    vertex.position = source.geometry.to_world(logical);
  }
};

}  // namespace isoblock::detail
