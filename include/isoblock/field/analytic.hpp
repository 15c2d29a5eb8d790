#pragma once

#include <isoblock/base/errors.hpp>
#include <isoblock/detail/field/field.hpp>
#include <isoblock/domain/coordinates.hpp>
#include <isoblock/domain/grid.hpp>

namespace isoblock {

/// A field that is a function of position. `analytic` makes one.
template <class Real, class Functor>
struct Analytic {
  static_assert(std::is_same_v<Real, float> || std::is_same_v<Real, double>,
                "isoblock: an analytic field is evaluated in float or double");
  using real_type = Real;

  Functor functor;
};

/// A function of position as a field, on any domain.
/// @tparam Real Of the coordinates. With `float`, a call refuses more than 2^24 cells along an axis.
/// @param functor A device callable `f(x, y, z)`, or `f(x, y, z, Index<3>)` if it wants the sample's index in
///   the whole grid; likewise in 1D and 2D. It is copied.
template <class Real = double, class Functor>
Analytic<Real, Functor> analytic(Functor const& functor) {
  return {functor};
}

namespace detail {

template <class Real, class Functor, int Dim, class Geometry>
struct AnalyticReader {
  static constexpr bool wants_index = !has_result<ResultWith<Functor, Dim, Real>>;
  template <class T>
  using ResultFor =
      std::conditional_t<wants_index, ResultWith<Functor, Dim, T, Index<Dim>>, ResultWith<Functor, Dim, T>>;
  static_assert(
      has_result<ResultFor<Real>>,
      "isoblock: an analytic functor takes one coordinate for each axis, and then an Index if it likes");

  using value_type = std::decay_t<typename ResultFor<Real>::type>;
  using position_type = Real;
  static constexpr int batch = sizes::computed_batch;
  static constexpr bool is_computed = true;

  Functor functor;
  Geometry geometry;

  template <class T>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION auto evaluate(Kokkos::Array<T, Dim> const& p,
                                                          [[maybe_unused]] Index<Dim> const& index) const {
    if constexpr (!wants_index) {
      return call_with(functor, p);
    } else if constexpr (Dim == 1) {
      return functor(p[0], index);
    } else if constexpr (Dim == 2) {
      return functor(p[0], p[1], index);
    } else {
      return functor(p[0], p[1], p[2], index);
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION value_type at(Point<Dim> const& position,
                                                          Index<Dim> const& index) const {
    Kokkos::Array<Real, Dim> rounded{};
    for (int a = 0; a < Dim; ++a) rounded[a] = static_cast<Real>(position[a]);
    return evaluate(rounded, index);
  }

  struct Line {
    using Coordinate = std::conditional_t<Geometry::is_mapped, double, Real>;

    AnalyticReader const* reader;
    Kokkos::Array<Coordinate, Dim> start;
    Index<Dim> first;
    int sheet;
    int axis;

    KOKKOS_FORCEINLINE_FUNCTION value_type operator()(int n) const {
      Index<Dim> const index = stepped(first, axis, n);
      auto const moved = coordinate_as<Coordinate>(reader->geometry, axis, pick(index, axis), sheet);
      auto point = start;
      for (int a = 0; a < Dim; ++a) point[a] = choose(a == axis, moved, point[a]);
      if constexpr (Geometry::is_mapped) {
        return reader->at(reader->geometry.to_world(point), index);
      } else {
        return reader->evaluate(point, index);
      }
    }
  };

  KOKKOS_FORCEINLINE_FUNCTION static constexpr Order<Dim> order() { return Order<Dim>::fastest(0); }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Line line(Site<Dim> const& site, int axis) const {
    Line along{this, {}, site.global, site.sheet, axis};
    for (int a = 0; a < Dim; ++a) {
      along.start[a] = coordinate_as<typename Line::Coordinate>(geometry, a, site.global[a], site.sheet);
    }
    return along;
  }
};

template <class Real, class Functor, int Dim, class Geometry>
inline constexpr bool is_analytic<AnalyticReader<Real, Functor, Dim, Geometry>> = true;

template <class Real, class Functor>
struct FieldAccess<Analytic<Real, Functor>> {
  template <class ExecutionSpace, class Domain>
  static auto reader(Analytic<Real, Functor> const& field, Domain const& domain) {
    constexpr int Dim = DomainAccess<Domain>::dimension;
    auto const geometry = DomainAccess<Domain>::geometry(domain);
    for (int a = 0; a < Dim; ++a) {
      require(std::is_same_v<Real, double> || geometry.lattice.cells[a] <= 1 << 24,
              "field is analytic<float>, which cannot tell more than 16777217 positions apart; use double");
    }
    return AnalyticReader<Real, Functor, Dim, std::decay_t<decltype(geometry)>>{field.functor, geometry};
  }
};

}  // namespace detail
}  // namespace isoblock
