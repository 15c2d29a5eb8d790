#pragma once

#include <isoblock/base/vertex.hpp>
#include <isoblock/detail/backend/strict.hpp>
#include <isoblock/detail/domain/site.hpp>
#include <isoblock/detail/field/threshold.hpp>

namespace isoblock::detail {

/// The difference quotient of two samples, or 0 if they are at one place.
KOKKOS_FORCEINLINE_FUNCTION double slope_between(Kokkos::Array<double, 2> const& values,
                                                 Kokkos::Array<double, 2> const& places) {
  return places[0] == places[1] ? 0 : (values[1] - values[0]) / (places[1] - places[0]);
}

template <class Sample>
KOKKOS_FORCEINLINE_FUNCTION double crossing_weight(Kokkos::Array<Sample, 2> const& samples, double level) {
  return crossing_weight(static_cast<double>(number_of(samples[0])),
                         static_cast<double>(number_of(samples[1])), level);
}

/// A vertex's coordinate, from those of its samples.
KOKKOS_FORCEINLINE_FUNCTION double place_between(double from, double to, double weight) {
  return choose(weight == 1, to, from + product(weight, to - from));
}

/// Two samples on either side of a level, and the vertex between them. Everything that is emitted or measured
/// derives from this. `Pair` says which the samples are, the lower being end 0:
///   sampled()                the domain and the field;
///   edge()                  their edge in the `Lattice`;
///   samples()               the field's values there;
///   samples_of(reader)      another field's;
///   coordinate(end, axis)   where one lies, before any map;
///   place(weight)           the same for a point between them;
///   slopes(weight)          the field's gradient between them by differences, before any map.
template <class Pair>
struct Crossing {
  using sampled_type = typename Pair::sampled_type;
  static constexpr int Dim = sampled_type::dimension;

  Pair const& pair;
  bool lower_is_inside;
  Vertex<Dim> vertex;
  Point<Dim> logical;  ///< The position before a map is applied.

  KOKKOS_FORCEINLINE_FUNCTION static Crossing of(Pair const& pair, bool starts_inside, double level) {
    double const weight = crossing_weight(pair.samples(), level);
    Point<Dim> logical = pair.place(weight);
    return {pair,
            starts_inside,
            {pair.sampled().geometry.to_world(logical), pair.edge(), weight, level},
            logical};
  }
};

}  // namespace isoblock::detail
