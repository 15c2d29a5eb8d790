#pragma once

#include <isoblock/base/types.hpp>
#include <isoblock/detail/backend/strict.hpp>
#include <isoblock/detail/support/bits.hpp>

#include <type_traits>

// Coordinates say where a grid's nodes are: `node(axis, index)` along each axis, `between(axis, index)` for
// an index that is not whole, and `to_world` for the point that these make.

namespace isoblock {

/// Evenly spaced nodes: the default coordinates of a `Grid`.
template <int Dim>
struct Uniform {
  static constexpr bool is_mapped = false;

  Point<Dim> origin;
  Point<Dim> spacing;

  /// The coordinate at a place between nodes.
  /// @param axis 0 for x.
  /// @param index In the whole grid; it need not be whole.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double between(int axis, double index) const {
    return detail::pick(origin, axis) + detail::product(index, detail::pick(spacing, axis));
  }
  /// A node's coordinate.
  /// @param axis 0 for x.
  /// @param index In the whole grid.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double node(int axis, std::int64_t index) const {
    return between(axis, static_cast<double>(index));
  }
  /// @param point Coordinates along the axes, which are the position already.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION static Point<Dim> to_world(Point<Dim> const& point) {
    return point;
  }
};

/// A list of nodes for each axis. `rectilinear` makes a grid with these.
template <int Dim, class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
struct Rectilinear {
  static constexpr bool is_mapped = false;
  using memory_space = MemorySpace;

  Kokkos::View<double*, MemorySpace> nodes;  ///< Axis after axis.
  Index<Dim> first;
  Index<Dim> count;

  /// A node's coordinate. Call it where `nodes` can be read.
  /// @param axis 0 for x.
  /// @param index In the whole grid.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double node(int axis, std::int64_t index) const {
    return nodes.data()[detail::pick(first, axis) + index];
  }
  /// The coordinate at a place between nodes.
  /// @param axis 0 for x.
  /// @param index In the whole grid; it need not be whole.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double between(int axis, double index) const {
    auto const before = static_cast<std::int64_t>(index);
    double const lower = node(axis, before);
    double const fraction = index - static_cast<double>(before);
    return fraction == 0 ? lower : lower + detail::product(fraction, node(axis, before + 1) - lower);
  }
  /// @param point Coordinates along the axes, which are the position already.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION static Point<Dim> to_world(Point<Dim> const& point) {
    return point;
  }
};

/// Other coordinates, sent through `Point map(Point)`. `mapped` makes a grid with these.
template <int Dim, class Base, class Map>
struct Mapped : Base {
  static constexpr bool is_mapped = true;

  Map map;

  /// @param point Coordinates along the axes, before the map.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Point<Dim> to_world(Point<Dim> const& point) const {
    return map(point);
  }
};

/// (r, φ, z) in 3D and (r, φ) in 2D.
struct Cylindrical {
  template <std::size_t Dim>
  KOKKOS_FUNCTION Kokkos::Array<double, Dim> operator()(Kokkos::Array<double, Dim> point) const {
    static_assert(Dim >= 2, "isoblock: cylindrical coordinates need two or three dimensions");
    double const radius = point[0];
    point[0] = radius * Kokkos::cos(point[1]);
    point[1] = radius * Kokkos::sin(point[1]);
    return point;
  }
};

/// (r, θ, φ), with θ measured from the z axis.
struct Spherical {
  KOKKOS_FUNCTION Point<3> operator()(Point<3> const& point) const {
    double const from_axis = point[0] * Kokkos::sin(point[1]);
    return {from_axis * Kokkos::cos(point[2]), from_axis * Kokkos::sin(point[2]),
            point[0] * Kokkos::cos(point[1])};
  }
};

}  // namespace isoblock
