#pragma once

#include <isoblock/detail/domain/jacobian.hpp>
#include <isoblock/detail/field/crossing.hpp>
#include <isoblock/detail/field/field.hpp>

namespace isoblock::math {
template <class Real, int N>
struct Dual;
}  // namespace isoblock::math

namespace isoblock::detail {

/// Scales `direction` to unit length, unless it has none or is not finite.
template <std::size_t Dim>
KOKKOS_FORCEINLINE_FUNCTION bool normalise(Kokkos::Array<double, Dim>& direction) {
  double largest = 0;
  bool finite = true;
  for (std::size_t a = 0; a < Dim; ++a) {
    finite = finite && is_finite(direction[a]);
    largest = greatest(largest, Kokkos::fabs(direction[a]));
  }
  if (!finite || largest == 0) return false;
  // Powers of two bring the squares into range and change no digit.
  double const scale = largest > 0x1p400 ? 0x1p-600 : largest < 0x1p-400 ? 0x1p600 : 1;
  double squares = 0;
  for (std::size_t a = 0; a < Dim; ++a) {
    direction[a] *= scale;
    squares += product(direction[a], direction[a]);
  }
  double const inverse = 1 / Kokkos::sqrt(squares);
  for (std::size_t a = 0; a < Dim; ++a) direction[a] *= inverse;
  return true;
}

/// The unit normal at a vertex, from inside to outside, along the field's gradient in world space.
template <int Dim, class Real, bool MayDifferentiate>
struct NormalEvaluator {
  using value_type = Kokkos::Array<Real, Dim>;

  bool inside_is_above;

  template <class Pair>
  KOKKOS_FORCEINLINE_FUNCTION value_type operator()(Crossing<Pair> const& crossing) const {
    Point<Dim> direction{};
    bool found = false;
    if (!crossing.pair.sampled().geometry.is_cap(crossing.vertex.edge)) {
      direction = gradient(crossing);
      for (int a = 0; a < Dim; ++a) direction[a] = inside_is_above ? -direction[a] : direction[a];
      found = normalise(direction);
    }
    if (!found) direction = along_edge(crossing);
    value_type normal{};
    for (int a = 0; a < Dim; ++a) normal[a] = static_cast<Real>(direction[a]);
    return normal;
  }

 private:
  template <class Reader>
  static constexpr bool is_differentiable() {
    if constexpr (MayDifferentiate && is_analytic<Reader>) {
      return has_result<typename Reader::template ResultFor<math::Dual<typename Reader::position_type, Dim>>>;
    } else {
      return false;
    }
  }

  template <class Sampled>
  using Unmasked = std::decay_t<decltype(without_mask(std::declval<typename Sampled::reader_type>()))>;

  template <class Sampled>
  struct Differentiable : std::bool_constant<is_differentiable<Unmasked<Sampled>>()> {};

  template <class Pair>
  KOKKOS_FORCEINLINE_FUNCTION static Point<Dim> gradient(Crossing<Pair> const& crossing) {
    if constexpr (Differentiable<typename Pair::sampled_type>::value) {
      using Position = typename Unmasked<typename Pair::sampled_type>::position_type;
      using Dual = math::Dual<Position, Dim>;
      Kokkos::Array<Dual, Dim> point{};
      for (int a = 0; a < Dim; ++a)
        point[a] = Dual::variable(static_cast<Position>(crossing.vertex.position[a]), a);
      Dual const value =
          without_mask(crossing.pair.sampled().reader).evaluate(point, crossing.vertex.edge.lower);
      Point<Dim> slopes{};
      for (int a = 0; a < Dim; ++a) slopes[a] = value.gradient[a];
      return slopes;
    } else {
      if constexpr (MayDifferentiate && is_formula<Unmasked<typename Pair::sampled_type>>) {
        auto const& formula = without_mask(crossing.pair.sampled().reader);
        if (formula.is_of_position) return formula.gradient(crossing.vertex.position);
      }
      return to_world(crossing, crossing.pair.slopes(crossing.vertex.weight));
    }
  }

  /// The signed width of a cell at the vertex, never zero: at a wall it is a cell's further in.
  template <class Pair>
  KOKKOS_FORCEINLINE_FUNCTION static Point<Dim> cell_widths(Crossing<Pair> const& crossing) {
    auto const& geometry = crossing.pair.sampled().geometry;
    int const sheet = crossing.vertex.edge.sheet;
    Point<Dim> widths{};
    for (int a = 0; a < Dim; ++a) {
      std::int64_t const last = geometry.lattice.cells[a] * geometry.lattice.refinement(sheet) - 1;
      std::int64_t const cell = greatest<std::int64_t>(0, least(crossing.vertex.edge.lower[a], last));
      widths[a] = geometry.coordinate(a, cell + 1, sheet) - geometry.coordinate(a, cell, sheet);
    }
    return widths;
  }

  /// A gradient in logical coordinates as a direction in the world.
  template <class Pair>
  KOKKOS_FORCEINLINE_FUNCTION static Point<Dim> to_world([[maybe_unused]] Crossing<Pair> const& crossing,
                                                         Point<Dim> const& slopes) {
    if constexpr (Pair::sampled_type::geometry_type::is_mapped) {
      // Across kinks, only differences over the same cells as the field's give a linear field its true
      // normal.
      auto const& geometry = crossing.pair.sampled().geometry;
      auto const jacobian = has_kinks<typename Pair::sampled_type::geometry_type>
                                ? Jacobian<Dim>::at(geometry, crossing.logical, cell_widths(crossing), 1)
                                : Jacobian<Dim>::at(geometry, crossing.logical, cell_widths(crossing));
      return jacobian.gradient_direction(slopes);
    } else {
      return slopes;
    }
  }

  /// For a cap, and where the gradient vanishes or is not finite.
  template <class Pair>
  KOKKOS_FORCEINLINE_FUNCTION static Point<Dim> along_edge(Crossing<Pair> const& crossing) {
    int const axis = crossing.vertex.edge.axis;
    double const sign = (pick(cell_widths(crossing), axis) > 0) == crossing.lower_is_inside ? 1 : -1;
    Point<Dim> logical{};
    for (int a = 0; a < Dim; ++a) logical[a] = a == axis ? sign : 0;
    Point<Dim> direction = to_world(crossing, logical);
    return Pair::sampled_type::geometry_type::is_mapped && normalise(direction) ? direction : logical;
  }
};

}  // namespace isoblock::detail
