#pragma once

#include <isoblock/detail/domain/simplex.hpp>
#include <isoblock/surface/detail/stars.hpp>

namespace isoblock::detail::analysis {

inline constexpr double pi = Kokkos::numbers::pi;

/// A vector in space, with z = 0 for a 2D mesh.
struct Arrow {
  Strict x = 0.0;
  Strict y = 0.0;
  Strict z = 0.0;

  template <class Rows>
  [[nodiscard]] static KOKKOS_FUNCTION Arrow between(Rows const& mesh, Row from, Row to) {
    auto const along = [&](int axis) { return mesh.coordinate(to, axis) - mesh.coordinate(from, axis); };
    return {along(0), along(1), Rows::dimension == 3 ? along(2) : 0.0};
  }

  KOKKOS_FUNCTION Arrow operator+(Arrow const& b) const { return {x + b.x, y + b.y, z + b.z}; }
  KOKKOS_FUNCTION Arrow operator-(Arrow const& b) const { return {x - b.x, y - b.y, z - b.z}; }
  KOKKOS_FUNCTION Arrow operator*(Strict factor) const { return {x * factor, y * factor, z * factor}; }

  [[nodiscard]] KOKKOS_FUNCTION Strict dot(Arrow const& b) const { return x * b.x + y * b.y + z * b.z; }
  [[nodiscard]] KOKKOS_FUNCTION Arrow cross(Arrow const& b) const {
    auto const across = detail::cross({x, y, z}, {b.x, b.y, b.z});
    return {across[0], across[1], across[2]};
  }
  [[nodiscard]] KOKKOS_FUNCTION double length() const { return Kokkos::sqrt(dot(*this).value); }

  /// 0 stays 0.
  [[nodiscard]] KOKKOS_FUNCTION Arrow unit() const {
    double const size = length();
    return size > 0 ? *this * (1 / size) : Arrow{};
  }
};

/// The angle between two vectors that are not 0. `atan2` would differ between back ends in the last bit.
KOKKOS_INLINE_FUNCTION Strict angle_between(Arrow const& a, Arrow const& b) {
  Strict const along = a.dot(b);
  Strict const across = a.cross(b).length();
  Strict const forward = Kokkos::abs(along.value);
  Strict const radius = Kokkos::sqrt((forward * forward + across * across).value);
  if (radius.value == 0) return 0.0;
  // Halved three times, the angle is below pi / 16, where twelve terms of the arctangent's series are enough.
  Strict tangent = across / (radius + forward);
  for (int n = 0; n < 2; ++n) tangent = tangent / (Kokkos::sqrt((1.0 + tangent * tangent).value) + 1);
  Strict series = 0.0;
  for (int power = 23; power > 0; power -= 2) series = 1.0 / power - tangent * tangent * series;
  Strict const angle = 8.0 * tangent * series;
  return along.value < 0 ? pi - angle : angle;
}

/// Outward, and as long as the segment or twice the triangle.
template <class Rows>
KOKKOS_FUNCTION Arrow wedge_normal(Rows const& mesh, Row centre, Wedge wedge) {
  if constexpr (Rows::dimension == 3) {
    return Arrow::between(mesh, centre, wedge.next).cross(Arrow::between(mesh, centre, wedge.previous));
  } else {
    Arrow const forward = wedge.next != no_row ? Arrow::between(mesh, centre, wedge.next)
                                               : Arrow::between(mesh, wedge.previous, centre);
    return {forward.y, -forward.x, 0.0};
  }
}

/// The vertex's share of the simplices around it: a third of each triangle, or half of each segment.
template <class Rows>
KOKKOS_FUNCTION double lumped_mass(Rows const& mesh, Star const& star) {
  double sum = 0;
  for (Wedge const wedge : star) sum += wedge_normal(mesh, star.centre, wedge).length();
  return sum / (Rows::dimension == 3 ? 6 : 2);
}

}  // namespace isoblock::detail::analysis
