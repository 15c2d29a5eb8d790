#pragma once

#include <isoblock/domain/grid.hpp>
#include <isoblock/field/samples.hpp>

#include <limits>
#include <type_traits>

namespace isoblock {

/// What a sampler finds at the indices beyond its `n` samples. The modes are those of GPU textures.
enum class Addressing {
  clamp,   ///< The nearest sample.
  wrap,    ///< Index `n` is index 0 again.
  mirror,  ///< Index -1 is index 0, and index `n` is index `n - 1`.
  border,  ///< A constant.
};

/// The addressing of each axis, in the order x, y, z. One `Addressing` converts to it.
template <int Dim>
struct Beyond {
  Kokkos::Array<Addressing, Dim> axes{};
  double border = 0;  ///< NaN makes it missing data.

  /// @param all The mode of every axis.
  /// @param border_value The constant of `Addressing::border`.
  // NOLINTNEXTLINE(google-explicit-constructor): one mode stands for all axes
  Beyond(Addressing all = Addressing::clamp, double border_value = 0) : border(border_value) {
    for (int a = 0; a < Dim; ++a) axes[a] = all;
  }
  /// @param each The modes of x, y and z.
  /// @param border_value The constant of `Addressing::border`.
  Beyond(Kokkos::Array<Addressing, Dim> const& each, double border_value)
      : axes(each), border(border_value) {}
};

namespace detail {

template <int Dim, class... Coordinates>
using IfPosition =
    std::enable_if_t<sizeof...(Coordinates) == Dim && (std::is_arithmetic_v<Coordinates> && ...)>;

/// Keeps an argument out of template deduction, so that it may convert.
template <int Dim>
using BeyondArgument = std::common_type_t<Beyond<Dim>>;

/// From a position along one axis of a uniform grid to an index that need not be whole.
struct AxisIndexer {
  double first = 0;
  double per_length = 0;

  template <int Dim, class Coordinates>
  static AxisIndexer of(Grid<Dim, Coordinates> const& grid, int axis) {
    static_assert(std::is_same_v<Coordinates, Uniform<Dim>>, "isoblock: a sampler needs a uniform grid");
    return {grid.position({})[axis], 1 / grid.coordinates().spacing[axis]};
  }

  KOKKOS_FORCEINLINE_FUNCTION double operator()(double position) const {
    return product(position - first, per_length);
  }
};

template <class View, int Dim>
ViewSamples<View, Dim> samples_on(View const& view, Axes<Dim> const& axes,
                                  std::common_type_t<Index<Dim>> const& extents) {
  static_assert(std::is_arithmetic_v<typename View::value_type>,
                "isoblock: a sampler needs a View of numbers");
  ViewSamples<View, Dim> field = samples(view, axes);
  for (int a = 0; a < Dim; ++a) {
    require(field.extents[a] == extents[a], "view must have the extents of the grid; check its axis order");
  }
  return field;
}

/// The two samples on either side of a position along one axis.
template <class Real>
struct Straddle {
  static constexpr std::int64_t in_border = -1;

  std::int64_t lower;
  std::int64_t upper;
  Real weight;  ///< Of the upper one; NaN if the position names no place.

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION static Straddle at(Real index, std::int64_t count,
                                                               Addressing mode) {
    Real const whole = Kokkos::floor(index);
    if (whole >= 0 && whole < static_cast<Real>(count - 1)) {
      auto const below = static_cast<std::int64_t>(whole);
      return {below, below + 1, index - whole};
    }
    if (mode == Addressing::clamp && !Kokkos::isnan(index)) {
      std::int64_t const end = index < 0 ? 0 : count - 1;
      return {end, end, 0};
    }
    if (mode == Addressing::border && !Kokkos::isnan(index)) {
      if (whole == -1) return {in_border, 0, index - whole};
      if (whole == static_cast<Real>(count - 1)) return {count - 1, in_border, index - whole};
      return {in_border, in_border, 0};
    }
    if (!(Kokkos::abs(whole) < static_cast<Real>(0x1p62)))
      return {0, 0, Kokkos::Experimental::quiet_NaN_v<Real>};
    std::int64_t const period = mode == Addressing::wrap ? count : 2 * count;
    std::int64_t const rest = static_cast<std::int64_t>(whole) % period;
    std::int64_t const below = rest < 0 ? rest + period : rest;
    std::int64_t const above = below + 1 == period ? 0 : below + 1;
    return {below < count ? below : period - 1 - below, above < count ? above : period - 1 - above,
            index - whole};
  }

  /// A sample without weight does not count, even if it is NaN, and equal samples give their own value.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real blend(Real a, Real b) const {
    if (weight == 0 || (a == b && weight > 0)) return a;
    return weight == 1 ? b : product(a, 1 - weight) + product(b, weight);
  }
};

}  // namespace detail

/// Linear, bilinear or trilinear interpolation of a View, as a functor of position. `sampler` makes one. It
/// keeps the View alive, and can be called wherever the View can be read.
template <class View, int Dim>
class Sampler {
 public:
  /// The type of the result and of the arithmetic: float for floats and for integers of up to 16 bits.
  using real_type = std::conditional_t<std::is_same_v<typename View::non_const_value_type, float> ||
                                           sizeof(typename View::value_type) <= 2,
                                       float, double>;

  /// @param view,axes,grid,beyond As for `sampler`, with the same errors.
  template <class Coordinates>
  Sampler(View const& view, Axes<Dim> const& axes, Grid<Dim, Coordinates> const& grid,
          Beyond<Dim> const& beyond = {})
      : field_(detail::samples_on(view, axes, grid.extents())),
        modes_(beyond.axes),
        border_(static_cast<real_type>(beyond.border)) {
    for (int a = 0; a < Dim; ++a) indexers_[a] = detail::AxisIndexer::of(grid, a);
  }

  /// It takes plain numbers only, so `normals()` uses differences: the exact gradient jumps at every cell
  /// face.
  template <class... Coordinates, class = detail::IfPosition<Dim, Coordinates...>>
  KOKKOS_FORCEINLINE_FUNCTION real_type operator()(Coordinates... coordinates) const {
    return (*this)(Point<Dim>{static_cast<double>(coordinates)...});
  }

  KOKKOS_FORCEINLINE_FUNCTION real_type operator()(Point<Dim> const& position) const {
    Straddles straddles{};
    for (int a = 0; a < Dim; ++a) {
      auto const found =
          detail::Straddle<double>::at(indexers_[a](position[a]), field_.extents[a], modes_[a]);
      straddles[a] = {found.lower, found.upper, static_cast<real_type>(found.weight)};
    }
    return blend_along<Dim - 1>(straddles, 0, false);
  }

 private:
  using Straddles = Kokkos::Array<detail::Straddle<real_type>, Dim>;

  template <int Axis>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION real_type blend_along([[maybe_unused]] Straddles const& straddles,
                                                                  std::int64_t offset, bool in_border) const {
    if constexpr (Axis < 0) {
      return in_border ? border_ : static_cast<real_type>(field_.data[offset]);
    } else {
      auto const& sides = straddles[Axis];
      std::int64_t const stride = field_.strides[Axis];
      return sides.blend(
          blend_along<Axis - 1>(straddles, offset + sides.lower * stride, in_border || sides.lower < 0),
          blend_along<Axis - 1>(straddles, offset + sides.upper * stride, in_border || sides.upper < 0));
    }
  }

  detail::ViewSamples<View, Dim> field_;
  Kokkos::Array<detail::AxisIndexer, Dim> indexers_{};
  Kokkos::Array<Addressing, Dim> modes_;
  real_type border_;
};

/// A View as a function of position. `analytic(sampler)` is a field on any other domain.
/// @param view The samples, of any number type and layout.
/// @param axes The order of the View's axes, such as `axes::zyx`.
/// @param grid Where they lie. It must be uniform.
/// @param beyond What lies outside it.
/// @throws std::invalid_argument if `view` lacks the extents of `grid`, or `axes` does not name each axis
///   once.
template <class View, int Dim, class Coordinates>
Sampler<View, Dim> sampler(View const& view, Axes<Dim> const& axes, Grid<Dim, Coordinates> const& grid,
                           detail::BeyondArgument<Dim> const& beyond = {}) {
  return {view, axes, grid, beyond};
}

}  // namespace isoblock
