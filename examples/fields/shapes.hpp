#pragma once

#include "gyroid.hpp"

#include <cmath>

// The shapes of the scene, each within [-1, 1]^3 with v upwards. A constructor takes the shape's own time
// and computes what is the same for every point of a frame.
namespace isoblock::workloads {

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T squared_length(T x, T y, T z) {
  return math::square(x) + math::square(z) + math::square(y);
}

/// `mean + amplitude * sin(phase)`.
inline float swing(double mean, double amplitude, double phase) {
  return static_cast<float>(mean + amplitude * std::sin(phase));
}

struct GyroidBall {
  float drift;
  float thickness;

  explicit GyroidBall(double time)
      : drift(static_cast<float>(0.8 * time)), thickness(swing(0.35, 0.25, 0.7 * time)) {}

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(T u, T v, T w) const {
    T const sheet = (math::abs(gyroid_waves(6.0F * u, 6.0F * v - drift, 6.0F * w)) - thickness) * (1.0F / 6);
    return math::max(sheet, math::sqrt(squared_length(u, v, w)) - 0.95F);
  }
};

struct Heart {
  float zoom;

  explicit Heart(double time)
      : zoom(static_cast<float>(1.35 / (1 + 0.12 * std::pow(std::sin(2.5 * time), 6)))) {}

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(T u, T v, T w) const {
    T const xx = math::square(zoom * u);
    T const yy = math::square(zoom * w);
    T const z = zoom * v + 0.1F;
    return xx + 2.25F * yy - 1 + math::square(z) - z * math::cbrt(xx + 0.1125F * yy);
  }
};

struct Kummer {
  float m;
  float lambda;

  explicit Kummer(double time)
      : m(math::square(swing(1.3, 0.2, 0.5 * time))), lambda((3 * m - 1) / (3 - m)) {}

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(T u, T v, T w) const {
    using math::square;
    T const xx = square(2.4F * u);
    T const yy = square(2.4F * w);
    T const z = 2.4F * v;
    T const rr = xx + yy + square(z);
    T const planes = (square(1 - z) - 2.0F * xx) * (square(1 + z) - 2.0F * yy);
    return math::max(square(rr - m) - lambda * planes, rr - 2.28F * 2.28F);
  }
};

struct Barth {
  float ww;

  explicit Barth(double time) : ww(math::square(swing(1, 0.12, 0.8 * time))) {}

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(T u, T v, T w) const {
    using math::square;
    constexpr float golden = 1.618034F;
    constexpr float gg = golden * golden;
    T const xx = square(1.9F * u);
    T const yy = square(1.9F * v);
    T const zz = square(1.9F * w);
    T const rr = xx + zz + yy;
    T const planes = 4.0F * (gg * zz - xx) * (gg * xx - yy) * (gg * yy - zz);
    return math::max((1 + 2 * golden) * square(rr - ww) - planes, rr - 1.805F * 1.805F);
  }
};

struct Tetrahedral {
  float offset;

  explicit Tetrahedral(double time) : offset(swing(20, 4, 0.6 * time)) {}

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(T u, T v, T w) const {
    T const rr = 16.0F * squared_length(u, v, w);
    return math::square(rr) + 512.0F * u * w * v - 10.0F * rr + offset;
  }
};

struct TwistedBox {
  float twist;

  explicit TwistedBox(double time) : twist(swing(0, 2.2, 0.6 * time)) {}

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(T u, T v, T w) const {
    using math::abs;
    using math::max;
    T const cosine = math::cos(twist * v);
    T const sine = math::sin(twist * v);
    T const a = abs(u * cosine - w * sine) - 0.3F;
    T const b = abs(v) - 0.78F;
    T const c = abs(u * sine + w * cosine) - 0.3F;
    T const outside = math::sqrt(squared_length(max(a, 0), max(b, 0), max(c, 0)));
    return outside + math::min(max(max(a, b), c), 0) - 0.12F;
  }
};

struct Metaballs {
  static constexpr int count = 5;
  struct Ball {
    float u, v, w;
    float falloff;  ///< One over the squared radius.
  };
  Kokkos::Array<Ball, count> balls = {};

  explicit Metaballs(double time) {
    struct Orbit {
      double a, b, c, phase, radius;
    };
    Kokkos::Array<Orbit, count> const orbits{{{1.1, 0.7, 0.9, 0, 0.44},
                                              {0.6, 1.3, 0.5, 1.3, 0.40},
                                              {0.9, 0.4, 1.4, 2.6, 0.36},
                                              {1.7, 0.9, 0.3, 3.9, 0.32},
                                              {0.3, 1.6, 1.1, 5.2, 0.34}}};
    for (int n = 0; n < count; ++n) {
      auto const [a, b, c, phase, radius] = orbits[n];
      balls[n] = {swing(0, 0.3, a * time + phase), static_cast<float>(0.3 * std::cos(b * time + 2 * phase)),
                  swing(0, 0.3, c * time + 3 * phase), static_cast<float>(1 / (radius * radius))};
    }
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(T u, T v, T w) const {
    T sum = 0.25F;
    for (int n = 0; n < count; ++n) {
      Ball const& ball = balls[n];
      sum -=
          math::square(math::max(1 - ball.falloff * squared_length(u - ball.u, v - ball.v, w - ball.w), 0));
    }
    return sum;
  }
};

}  // namespace isoblock::workloads
