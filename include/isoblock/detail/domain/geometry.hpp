#pragma once

#include <isoblock/base/lattice.hpp>
#include <isoblock/detail/backend/strict.hpp>
#include <isoblock/detail/support/bits.hpp>

namespace isoblock {
template <int Dim>
struct Uniform;
}  // namespace isoblock

// A geometry tells kernels where a domain's samples lie: `coordinate` along each axis, and `to_world` for the
// point that these make.
namespace isoblock::detail {

/// Where a grid's samples are, for kernels.
template <int Dim, class Coordinates>
struct GridGeometry : Coordinates {
  Lattice<Dim> lattice;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double coordinate(int axis, std::int64_t index,
                                                              int /*sheet*/) const {
    return this->node(axis, index);
  }

  /// The nearest index that has a coordinate.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t nearest(int axis, std::int64_t index) const {
    return greatest<std::int64_t>(0, least(index, pick(lattice.cells, axis)));
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION static bool is_cap(Edge<Dim> const& /*edge*/) { return false; }
};

/// A product with this is exact, and far quicker on a GPU than the division.
KOKKOS_FORCEINLINE_FUNCTION double power_of_half(int exponent) {
  return Kokkos::bit_cast<double>(std::int64_t{1023 - exponent} << 52);
}

/// Where the samples of blocks are, for kernels.
template <int Dim, class Coordinates>
struct BlockGeometry : Coordinates {
  Lattice<Dim> lattice;
  Point<Dim> lengths;
  Point<Dim> last_node;
  double centring;  ///< Where a sample lies in its cell.
  Kokkos::Array<bool, Dim> closed;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double coordinate(int axis, std::int64_t index, int sheet) const {
    double node = static_cast<double>(index) + centring;
    node = lattice.ratio == 2 || sheet == 0 ? product(node, power_of_half(sheet))
                                            : node / static_cast<double>(lattice.refinement(sheet));
    double const last = pick(last_node, axis);
    if (node >= 0 && node <= last) return this->between(axis, node);
    if (!pick(lattice.periodic, axis)) return this->between(axis, node < 0 ? 0 : last);
    double const turns = Kokkos::floor(node / last);
    return this->between(axis, node - product(turns, last)) + product(turns, pick(lengths, axis));
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION static std::int64_t nearest(int /*axis*/, std::int64_t index) {
    return index;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_cap(Edge<Dim> const& edge) const {
    bool cap = false;
    for (int a = 0; a < Dim; ++a) {
      std::int64_t const from_first = edge.lower[a] + lattice.below[a];
      cap |=
          a == edge.axis && closed[a] && (from_first == 0 || from_first + 2 == lattice.extent(a, edge.sheet));
    }
    return cap;
  }
};

/// The coordinate at which a field that works in `Real` is evaluated.
template <class Real, class Geometry>
KOKKOS_FORCEINLINE_FUNCTION Real coordinate_as(Geometry const& geometry, int axis, std::int64_t index,
                                               int sheet) {
  return static_cast<Real>(geometry.coordinate(axis, index, sheet));
}

/// On a uniform grid a float field's coordinate is worked out in float: on a GPU, conversions would cost more
/// than a simple formula does.
template <class Real, int Dim>
KOKKOS_FORCEINLINE_FUNCTION Real coordinate_as(GridGeometry<Dim, Uniform<Dim>> const& geometry, int axis,
                                               std::int64_t index, int /*sheet*/) {
  if constexpr (std::is_same_v<Real, float>) {
    return fused_steps(static_cast<int>(index), static_cast<float>(pick(geometry.spacing, axis)),
                       static_cast<float>(pick(geometry.origin, axis)));
  } else {
    return geometry.node(axis, index);
  }
}

/// The coordinate of the sample that `index` is, or is a periodic image of.
template <class Real, class Geometry>
KOKKOS_FORCEINLINE_FUNCTION Real wrapped_coordinate(Geometry const& geometry, int axis, std::int64_t index,
                                                    int sheet) {
  return coordinate_as<Real>(geometry, axis, index, sheet);
}

template <class Real, int Dim, class Coordinates>
KOKKOS_FORCEINLINE_FUNCTION Real wrapped_coordinate(BlockGeometry<Dim, Coordinates> const& geometry, int axis,
                                                    std::int64_t index, int sheet) {
  if (pick(geometry.lattice.periodic, axis)) {
    std::int64_t const period = pick(geometry.lattice.cells, axis) * geometry.lattice.refinement(sheet);
    if (index < 0 || index >= period) index = (index % period + period) % period;
  }
  return coordinate_as<Real>(geometry, axis, index, sheet);
}

/// The same for a vertex, which lies beyond the upper end in a cell that wraps round. A map cannot be undone,
/// and wraps an angle by itself.
template <class Geometry, std::size_t Dim>
KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<double, Dim> wrapped_position(Geometry const& /*unused*/,
                                                                        Kokkos::Array<double, Dim> position) {
  return position;
}

template <int Dim, class Coordinates, std::size_t Count>
KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<double, Count> wrapped_position(
    BlockGeometry<Dim, Coordinates> const& geometry, Kokkos::Array<double, Count> position) {
  for (int a = 0; !Coordinates::is_mapped && a < Dim; ++a) {
    if (!geometry.lattice.periodic[a]) continue;
    double const turns = Kokkos::floor((position[a] - geometry.between(a, 0)) / geometry.lengths[a]);
    position[a] -= product(turns, geometry.lengths[a]);
  }
  return position;
}

}  // namespace isoblock::detail
