#pragma once

// The derivatives at one sample. No product is fused with a sum, and sums go in the order x, y, z, so the
// bits are the same for any back end and memory layout.

#include "jobs.hpp"

#include <isoblock/formula/detail/derivatives.hpp>
#include <isoblock/runtime/domain.hpp>

namespace isoblock::runtime::derived {

using detail::product;
using detail::Strict;
using detail::formula::Differential;

template <class Real>
using Vector = Kokkos::Array<Real, 3>;
/// The derivative of each component along each axis.
template <class Real>
using Tensor = Kokkos::Array<Vector<Real>, 3>;
using Spacings = Kokkos::Array<Spacing const*, 3>;

/// A first and a second derivative.
struct Fit {
  double slope;
  double bend;
};

/// For the middle of five samples that lacks a neighbour: the parabola through it and the next two on its
/// other side, or the line through it and one.
ISOBLOCK_OUT_OF_LINE inline Fit one_sided(Kokkos::Array<double, 5> values, Kokkos::Array<double, 4> gaps) {
  bool const looks_up = Kokkos::isfinite(values[3]);
  if (!Kokkos::isfinite(values[2]) || looks_up == Kokkos::isfinite(values[1])) return {NAN, NAN};
  double const near = looks_up ? values[3] : values[1];
  double const far = looks_up ? values[4] : values[0];
  double const to_near = looks_up ? gaps[2] : -gaps[1];
  double const to_far = looks_up ? gaps[3] : -gaps[0];
  double const slope = (near - values[2]) / to_near;
  if (!Kokkos::isfinite(far)) return {slope, 0};
  double const half_bend = ((far - near) / to_far - slope) / (to_near + to_far);
  return {slope - product(to_near, half_bend), 2 * half_bend};
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION Fit one_sided_at(T const* at, int stride, Spacing const* spacing) {
  return one_sided({at[-2 * stride], at[-stride], at[0], at[stride], at[2 * stride]}, spacing->gaps);
}

/// Not finite if one of the three is not.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real central_slope(Real before, Real here, Real after, Spacing const* spacing) {
  if constexpr (std::is_same_v<Real, float>) {
    return product(spacing->narrow_slope[0], here - before) + product(spacing->narrow_slope[1], after - here);
  } else {
    return product(spacing->slope[0], here - before) + product(spacing->slope[1], after - here);
  }
}

KOKKOS_FORCEINLINE_FUNCTION double central_bend(double before, double here, double after,
                                                Spacing const* spacing) {
  return product(spacing->bend[1], after - here) - product(spacing->bend[0], here - before);
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION double bend_at(T const* at, int stride, Spacing const* spacing) {
  double const bend = central_bend(at[-stride], at[0], at[stride], spacing);
  return Kokkos::isfinite(bend) ? bend : one_sided_at(at, stride, spacing).bend;
}

/// The slope along one axis of the slope along another.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION double twist_at(T const* at, int stride, Spacing const* spacing, int inner_stride,
                                            Spacing const* inner_spacing) {
  auto const inner = [&](int step) {
    T const* const there = at + step * stride;
    double const slope =
        central_slope<double>(there[-inner_stride], there[0], there[inner_stride], inner_spacing);
    return Kokkos::isfinite(slope) ? slope : one_sided_at(there, inner_stride, inner_spacing).slope;
  };
  double const before = inner(-1);
  double const here = inner(0);
  double const after = inner(1);
  double const twist = central_slope(before, here, after, spacing);
  return Kokkos::isfinite(twist) ? twist
                                 : one_sided({inner(-2), before, here, after, inner(2)}, spacing->gaps).slope;
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real length_of(Vector<Real> const& v) {
  return Kokkos::sqrt(product(v[0], v[0]) + product(v[1], v[1]) + product(v[2], v[2]));
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real trace_of(Tensor<Real> const& g) {
  return g[0][0] + g[1][1] + g[2][2];
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Vector<Real> curl_of(Tensor<Real> const& g) {
  return {g[2][1] - g[1][2], g[0][2] - g[2][0], g[1][0] - g[0][1]};
}

/// Half of the squared norm of the rotation less that of the strain.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real q_of(Tensor<Real> const& g) {
  Real const along = product(g[0][0], g[0][0]) + product(g[1][1], g[1][1]) + product(g[2][2], g[2][2]);
  return product(Real(-0.5), along) -
         (product(g[0][1], g[1][0]) + product(g[0][2], g[2][0]) + product(g[1][2], g[2][1]));
}

/// The middle eigenvalue of S² + Ω², which is the symmetric part of the gradient's square.
KOKKOS_INLINE_FUNCTION double lambda2_of(Tensor<double> const& g, int dimension) {
  auto const entry = [&](int i, int j) {
    Strict sum = 0;
    for (int k = 0; k < 3; ++k) sum += Strict(g[i][k]) * g[k][j] + Strict(g[j][k]) * g[k][i];
    return sum * 0.5;
  };
  Strict a = entry(0, 0), b = entry(1, 1), c = entry(2, 2), ab = entry(0, 1), ac = entry(0, 2),
         bc = entry(1, 2);
  if (dimension == 2) {
    // The third is 0. The other two are equal in a flow with no divergence, where a cubic would lose digits.
    double const mean = ((a + b) * 0.5).value;
    double const apart = length_of<double>({((a - b) * 0.5).value, ab.value, 0});
    return mean - apart > 0 ? mean - apart : mean + apart >= 0 ? 0 : mean + apart;
  }
  Strict const mean = (a + b + c) / 3;
  a = a - mean, b = b - mean, c = c - mean;
  Strict const spread = Kokkos::sqrt(((a * a + b * b + c * c) / 6 + (ab * ab + ac * ac + bc * bc) / 3).value);
  if (spread.value == 0) return mean.value;
  Strict const scale = 1 / spread;
  a = a * scale, b = b * scale, c = c * scale, ab = ab * scale, ac = ac * scale, bc = bc * scale;
  // The eigenvalues are now the roots of t³ - 3t - determinant. Newton finds the lone outer one, with no
  // trigonometry, whose last bits differ between back ends.
  double const determinant =
      (a * (b * c - bc * bc) - ab * (ab * c - bc * ac) + ac * (ab * bc - b * ac)).value;
  Strict const size = Kokkos::fabs(determinant);
  Strict outer = 1.7357 + size * 0.1339;
  for (int n = 0; n < 3; ++n) outer = (2 * outer * outer * outer + size) / (3 * outer * outer - 3);
  Strict const middle = (Kokkos::sqrt(Kokkos::fmax((12 - 3 * outer * outer).value, 0.0)) - outer) * 0.5;
  return (mean + spread * (determinant < 0 ? -middle : middle)).value;
}

/// The divergence of the unit normal, from the upper triangle of the second derivatives. It is 0 where the
/// field is level.
KOKKOS_INLINE_FUNCTION double curvature_of(Vector<double> const& gradient, Tensor<double> const& h) {
  Strict const length = length_of(gradient);
  if (length.value == 0) return 0;
  Strict const x = gradient[0] / length, y = gradient[1] / length, z = gradient[2] / length;
  Strict const straight = h[0][0] * (y * y + z * z) + h[1][1] * (x * x + z * z) + h[2][2] * (x * x + y * y);
  return ((straight - 2 * (h[0][1] * x * y + h[0][2] * x * z + h[1][2] * y * z)) / length).value;
}

/// The unit vectors along a cylindrical or spherical grid's axes, at one sample.
struct Frame {
  Map map;
  Spacings at;

  /// From slopes along the grid's coordinates to those along lengths.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Vector<double> per_length(Vector<double> const& slopes) const {
    double const per_radius = at[0]->per_radius;
    return {slopes[0], product(slopes[1], per_radius),
            map == Map::spherical ? product(slopes[2], product(per_radius, at[1]->per_radius)) : slopes[2]};
  }

  /// The gradient of the vector `v`, from the slopes of its components. The unit vectors turn too.
  KOKKOS_FORCEINLINE_FUNCTION void make_gradient(Tensor<double>& g, Vector<double> const& v) const {
    for (int c = 0; c < 3; ++c) g[c] = per_length(g[c]);
    double const per_radius = at[0]->per_radius;
    g[0][1] -= product(v[1], per_radius);
    g[1][1] += product(v[0], per_radius);
    if (map != Map::spherical) return;
    double const turn = product(per_radius, product(at[1]->cosine, at[1]->per_radius));
    g[0][2] -= product(v[2], per_radius);
    g[1][2] -= product(v[2], turn);
    g[2][2] += product(v[0], per_radius) + product(v[1], turn);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Vector<double> in_world(Vector<double> v) const {
    auto const turned = [](double along, double across, Spacing const* angle) {
      return Kokkos::Array<double, 2>{product(along, angle->cosine) - product(across, angle->sine),
                                      product(along, angle->sine) + product(across, angle->cosine)};
    };
    if (map == Map::spherical) {
      auto const up_and_out = turned(v[0], v[1], at[1]);
      v = {up_and_out[1], v[2], up_and_out[0]};
    }
    auto const level = turned(v[0], v[1], map == Map::spherical ? at[2] : at[1]);
    return {level[0], level[1], v[2]};
  }

  /// What leaves a cell through its faces for each unit of its volume, from the same along each axis alone.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double outflow(Vector<double> const& along) const {
    if (map != Map::spherical) return along[0] + product(at[0]->mean_per_radius, along[1]) + along[2];
    return along[0] + product(at[0]->mean_per_radius, along[1] + product(at[1]->mean_per_radius, along[2]));
  }
};

}  // namespace isoblock::runtime::derived
