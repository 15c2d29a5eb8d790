#pragma once

// Once it is known where each vertex's two samples are stored, any number of fields are read from there. On a
// grid the edge ids tell that; on blocks, extraction notes it.

#include "any_reader.hpp"
#include "grid_vertices.hpp"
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

/// As `GridVertices`, from what an extraction of blocks has noted.
template <int Dim>
struct NotedVertices {
  VertexSamples<Dim> const* samples;
  VertexPlaces<Dim> const* places;  ///< Null if no coordinate is needed.

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION VertexEnds<Dim> ends(std::int64_t vertex) const {
    VertexSamples<Dim> const stored = samples[vertex];
    VertexPlaces<Dim> const placed = places != nullptr ? places[vertex] : VertexPlaces<Dim>{};
    auto const site = [&](int end) {
      detail::Site<Dim> found{};
      found.block = stored.ends[end].part;
      found.sheet = placed.ends[end].part;
      for (int a = 0; a < Dim; ++a) {
        found.index[a] = stored.ends[end].index[a];
        found.global[a] = placed.ends[end].index[a];
      }
      return found;
    };
    return {site(0), site(1), stored.weight};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION isoblock::Point<Dim> position(std::int64_t vertex) const {
    return places[vertex].position;
  }
};

/// What `interpolate` needs of an extraction.
struct VertexNotes {
  Mesh rows;                  ///< The counts, and on a grid the edge ids and weights.
  Array samples{}, places{};  ///< On blocks: `VertexSamples`, and perhaps `VertexPlaces`.
};

template <int Dim, class ExecutionSpace>
struct InterpolateOnGrid {
  VertexBytes<Dim, ExecutionSpace> samples;
  io::Number type;
  double* values;

  KOKKOS_FUNCTION void operator()(std::int64_t vertex) const {
    samples.prefetch(vertex);
    auto const ends = AnyLine{samples(vertex), type, Rounding::nearest}.template at<double, 2>({0, 1, 1});
    values[vertex] = detail::blend(ends[0], ends[1], samples.vertices.weights[vertex]);
  }
};

/// `Reader` gives an `AnyLine`.
template <int Dim, class Reader>
struct InterpolateOnBlocks {
  NotedVertices<Dim> vertices;
  std::int64_t count;
  Reader reader;
  double* values;

  KOKKOS_FUNCTION void operator()(std::int64_t vertex) const {
    if constexpr (!ISOBLOCK_ON_DEVICE) {
      VertexEnds<Dim> const later = vertices.ends(detail::least<std::int64_t>(vertex + 32, count - 1));
      detail::prefetch(reader.line(later.lower, 0).places, 0);
      detail::prefetch(reader.line(later.upper, 0).places, 0);
    }
    VertexEnds<Dim> const ends = vertices.ends(vertex);
    auto const sample = [&](auto const& site) { return reader.line(site, 0).template at<double, 1>({})[0]; };
    values[vertex] = detail::blend(sample(ends.lower), sample(ends.upper), ends.weight);
  }
};

/// The kernel for a stored field.
template <int Dim, class ExecutionSpace>
InterpolateOnGrid<Dim, ExecutionSpace> interpolation(GridVertices<Dim, ExecutionSpace> const& vertices,
                                                     std::int64_t /*count*/,
                                                     AnyReader<GridBytes<Dim>> const& reader,
                                                     double* values) {
  return {VertexBytes<Dim, ExecutionSpace>::of(vertices, reader.bytes), reader.type, values};
}

template <int Dim, class Reader>
InterpolateOnBlocks<Dim, Reader> interpolation(NotedVertices<Dim> const& vertices, std::int64_t count,
                                               Reader const& reader, double* values) {
  return {vertices, count, reader, values};
}

template <int Dim, class Vertices, class Reader>
struct InterpolateFormula {
  Vertices vertices;
  Reader reader;
  double* values;
  bool is_of_position;  ///< Then it is evaluated at the vertex itself.
  bool needs_position;
  AnyMap<Dim> map;

  KOKKOS_FUNCTION void operator()(std::int64_t vertex) const {
    if (is_of_position) {
      values[vertex] = reader.value(needs_position ? map(vertices.position(vertex)) : isoblock::Point<Dim>{});
      return;
    }
    auto const ends = vertices.ends(vertex);
    values[vertex] =
        detail::blend(detail::read(reader, ends.lower), detail::read(reader, ends.upper), ends.weight);
  }
};

}  // namespace isoblock::runtime
