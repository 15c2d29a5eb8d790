#pragma once

// Extraction notes where each vertex's two samples are stored. Any number of fields are then read from there.

#include "maps.hpp"

#include <isoblock/detail/field/crossing.hpp>

namespace isoblock::runtime {

/// Where a sample is stored, or where it lies in the domain.
template <int Dim>
struct Place {
  Kokkos::Array<std::conditional_t<Dim == 1, std::int64_t, std::int32_t>, Dim> index;
  int part;  ///< The block, or the refinement level.
};

/// The reader of a field whose samples are their own places.
template <int Dim, bool IsGlobal>
struct PlaceReader {
  using value_type = Place<Dim>;
  static constexpr bool is_computed = false;

  struct Line {
    Place<Dim> first;
    int axis;

    KOKKOS_FORCEINLINE_FUNCTION Place<Dim> operator()(int n) const {
      Place<Dim> place = first;
      for (int a = 0; a < Dim; ++a) place.index[a] += a == axis ? n : 0;
      return place;
    }
  };

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Line line(detail::Site<Dim> const& site, int axis) const {
    Line from{{{}, IsGlobal ? site.sheet : site.block}, axis};
    for (int a = 0; a < Dim; ++a) from.first.index[a] = IsGlobal ? site.global[a] : site.index[a];
    return from;
  }
};

template <int Dim>
struct VertexSamples {
  Kokkos::Array<Place<Dim>, 2> ends;
  double weight;
};

template <int Dim>
struct NoteSamples {
  using value_type = VertexSamples<Dim>;

  template <class Crossing>
  KOKKOS_FORCEINLINE_FUNCTION value_type operator()(Crossing const& crossing) const {
    return {crossing.pair.samples_of(PlaceReader<Dim, false>{}), crossing.vertex.weight};
  }
};

/// What a formula of the coordinates needs besides.
template <int Dim>
struct VertexPlaces {
  Kokkos::Array<Place<Dim>, 2> ends;
  isoblock::Point<Dim> position;
};

template <int Dim>
struct NotePlaces {
  using value_type = VertexPlaces<Dim>;

  template <class Crossing>
  KOKKOS_FORCEINLINE_FUNCTION value_type operator()(Crossing const& crossing) const {
    return {crossing.pair.samples_of(PlaceReader<Dim, true>{}), crossing.vertex.position};
  }
};

template <int Dim, class Reader>
struct Interpolate {
  Reader reader;
  VertexSamples<Dim> const* samples;
  VertexPlaces<Dim> const* places;  ///< Null if the reader needs no coordinate.
  double* values;
  bool is_of_position;  ///< Then it is evaluated at the vertex itself.
  AnyMap<Dim> map;

  KOKKOS_FUNCTION void operator()(std::int64_t vertex) const {
    VertexSamples<Dim> const stored = samples[vertex];
    VertexPlaces<Dim> const placed = places != nullptr ? places[vertex] : VertexPlaces<Dim>{};
    auto const sample = [&](int end) {
      detail::Site<Dim> site{};
      site.block = stored.ends[end].part;
      site.sheet = placed.ends[end].part;
      for (int a = 0; a < Dim; ++a) {
        site.index[a] = stored.ends[end].index[a];
        site.global[a] = placed.ends[end].index[a];
      }
      return detail::read(reader, site);
    };
    values[vertex] = is_of_position ? reader.value(map(placed.position))
                                    : detail::blend(sample(0), sample(1), stored.weight);
  }
};

}  // namespace isoblock::runtime
