#pragma once

#include <isoblock/base/box.hpp>
#include <isoblock/base/errors.hpp>
#include <isoblock/ranges.hpp>

namespace isoblock {

/// Whether values in `range` can lie on both sides of `level`, under either rule for what is inside.
/// @param range Bounds of a field on a box.
/// @param level The field's value on the surface.
template <class Real>
KOKKOS_FUNCTION bool may_cross(Interval<Real> range, double level) {
  return range.contains(level) && range.lower != range.upper;
}

namespace detail {

template <class T, int Dim, class Functor>
KOKKOS_FUNCTION T call_at(Functor const& functor, Kokkos::Array<T, Dim> const& p) {
  constexpr bool callable = Dim == 1   ? std::is_invocable_v<Functor const&, T>
                            : Dim == 2 ? std::is_invocable_v<Functor const&, T, T>
                                       : std::is_invocable_v<Functor const&, T, T, T>;
  static_assert(callable,
                "isoblock: this predicate needs a functor of the position alone, one coordinate an axis; "
                "for intervals and affine forms it must be a template on the number type");
  if constexpr (Dim == 1) {
    return static_cast<T>(functor(p[0]));
  } else if constexpr (Dim == 2) {
    return static_cast<T>(functor(p[0], p[1]));
  } else {
    return static_cast<T>(functor(p[0], p[1], p[2]));
  }
}

}  // namespace detail

/// The range of `functor` on `box` by interval arithmetic.
/// @param functor Of the position alone, and generic in its number type.
/// @param box The region to bound it on.
template <class Real, class Functor, int Dim>
KOKKOS_FUNCTION Interval<Real> interval_range(Functor const& functor, Box<Dim> const& box) {
  Kokkos::Array<Interval<Real>, Dim> position;
  for (int axis = 0; axis < Dim; ++axis) position[axis] = Interval<Real>(box.lower[axis], box.upper[axis]);
  return detail::call_at<Interval<Real>, Dim>(functor, position);
}

/// The range of `functor` on `box` by affine arithmetic.
/// @param functor Of the position alone, and generic in its number type.
/// @param box The region to bound it on.
template <class Real, class Functor, int Dim>
KOKKOS_FUNCTION Interval<Real> affine_range(Functor const& functor, Box<Dim> const& box) {
  Kokkos::Array<Affine<Real, Dim>, Dim> position;
  for (int axis = 0; axis < Dim; ++axis) {
    Interval<Real> const side(box.lower[axis], box.upper[axis]);
    position[axis] = Affine<Real, Dim>::variable(side.lower, side.upper, axis);
  }
  return detail::call_at<Affine<Real, Dim>, Dim>(functor, position).range();
}

namespace detail {

template <class Real, class Functor>
struct IntervalPredicate {
  Functor functor;

  template <int Dim>
  KOKKOS_FUNCTION bool operator()(Box<Dim> const& box, double level) const {
    return may_cross(interval_range<Real>(functor, box), level);
  }
};

template <class Real, class Functor>
struct AffinePredicate {
  Functor functor;

  template <int Dim>
  KOKKOS_FUNCTION bool operator()(Box<Dim> const& box, double level) const {
    return may_cross(affine_range<Real>(functor, box), level);
  }
};

template <class Real, class Functor>
struct LipschitzPredicate {
  Functor functor;
  double constant;

  template <int Dim>
  KOKKOS_FUNCTION bool operator()(Box<Dim> const& box, double level) const {
    Kokkos::Array<Real, Dim> centre;
    double squared_radius = 0;
    double size = 0;
    for (int axis = 0; axis < Dim; ++axis) {
      centre[axis] = static_cast<Real>(box.lower[axis] / 2 + box.upper[axis] / 2);
      squared_radius +=
          math::square(math::max(box.upper[axis] - centre[axis], centre[axis] - box.lower[axis]));
      size += math::max(-box.lower[axis], box.upper[axis]);
    }
    double const value = call_at<Real, Dim>(functor, centre);
    // The functor is a black box, so its rounding is judged by the size of its argument and its result.
    double const rounding = 16 * numbers::epsilon<Real> * (constant * size + math::abs(value));
    // Negated, so that NaN at the centre keeps the box.
    return !(math::abs(value - level) > constant * math::sqrt(squared_radius) + rounding);
  }
};

}  // namespace detail

/// The predicate of an analytic field by interval arithmetic: cheap, and exact if each coordinate is used
/// once.
/// @param field What `analytic` gave, for a generic functor of the position alone. The functor is copied.
template <class Field>
auto interval_predicate(Field const& field) {
  return detail::IntervalPredicate<typename Field::real_type, decltype(field.functor)>{field.functor};
}

/// The predicate of an analytic field by affine arithmetic: dearer, and tighter where terms cancel.
/// @param field What `analytic` gave, for a generic functor of the position alone. The functor is copied.
template <class Field>
auto affine_predicate(Field const& field) {
  return detail::AffinePredicate<typename Field::real_type, decltype(field.functor)>{field.functor};
}

/// The predicate of an analytic field whose slope is bounded.
/// @param field What `analytic` gave, for a functor of the position alone. The functor is copied.
/// @param constant The most that it changes per unit of distance.
/// @throws std::invalid_argument if that is negative or not finite.
template <class Field>
auto lipschitz_predicate(Field const& field, double constant) {
  detail::require(std::isfinite(constant) && constant >= 0, "constant must be finite and not negative");
  return detail::LipschitzPredicate<typename Field::real_type, decltype(field.functor)>{field.functor,
                                                                                        constant};
}

}  // namespace isoblock
