#pragma once

#include "shapes.hpp"

#include <isoblock/isoblock.hpp>
#include <isoblock/predicates.hpp>

namespace isoblock::workloads {

/// The cube in which one shape stands. The first is in the middle and six more form a ring round it.
struct Stand {
  static constexpr int count = 7;
  float x, y, z;
  float half;

  KOKKOS_FORCEINLINE_FUNCTION static Stand of(int shape) {
    if (shape == 0) return {0, -0.05F, 0, 1.4F};
    float const side = shape <= 3 ? -1.0F : 1.0F;
    if (shape == 2 || shape == 5) return {4 * side, -0.45F, 0, 0.95F};
    return {2 * side, -0.45F, shape == 3 || shape == 4 ? 3.4641016F : -3.4641016F, 0.95F};
  }

  /// The only shape that can be at `x` and `z`.
  KOKKOS_FORCEINLINE_FUNCTION static int shape_near(float x, float z) {
    if (z < -2) return x < 0 ? 1 : 6;
    if (z > 2) return x < 0 ? 3 : 4;
    return x < -2 ? 2 : x > 2 ? 5 : 0;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool holds(float px, float py, float pz) const {
    return math::max(math::max(math::abs(px - x), math::abs(pz - z)), math::abs(py - y)) <= half;
  }

  /// Clamping gives the point of the box that is nearest to the centre.
  [[nodiscard]] KOKKOS_FUNCTION bool meets(Box<3> const& box) const {
    auto const nearest = [&box](float centre, int axis) {
      return math::clamp(centre, static_cast<float>(box.lower[axis]), static_cast<float>(box.upper[axis]));
    };
    return holds(nearest(x, 0), nearest(y, 1), nearest(z, 2));
  }
};

/// One frame of seven turning, changing shapes. The field is 1 outside their stands, and the level is 0.
class Scene {
 public:
  explicit Scene(double time)
      : gyroid_ball_(time),
        heart_(time),
        kummer_(time + 1.7),
        barth_(time + 3.4),
        tetrahedral_(time + 5.1),
        twisted_box_(time + 6.8),
        metaballs_(time + 8.5) {
    for (int shape = 0; shape < Stand::count; ++shape) {
      double const speed = shape == 0 ? 0.25 : shape % 2 == 1 ? 0.5 : -0.5;
      double const angle = speed * (time + 1.7 * math::max(shape - 1, 0));
      double const half = Stand::of(shape).half;
      turns_[shape] = {static_cast<float>(std::cos(angle) / half),
                       static_cast<float>(std::sin(angle) / half)};
    }
  }

  /// For floats and duals. A box may meet several stands, so ranges go through `ScenePredicate`.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(T x, T y, T z) const {
    int const shape = Stand::shape_near(value_of(x), value_of(z));
    return Stand::of(shape).holds(value_of(x), value_of(y), value_of(z)) ? of_shape(shape, x, y, z) : T(1);
  }

  template <class T>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T of_shape(int shape, T x, T y, T z) const {
    // An index that varies would make a GPU copy the whole scene to local memory.
    Turn turn = turns_[0];
    for (int other = 1; other < Stand::count; ++other) {
      if (other == shape) turn = turns_[other];
    }
    Stand const stand = Stand::of(shape);
    T const dx = x - stand.x;
    T const dz = z - stand.z;
    T const u = dx * turn.cosine - dz * turn.sine;
    T const v = (y - stand.y) * (shape == 0 ? 1 / 1.4F : 1 / 0.95F);
    T const w = dx * turn.sine + dz * turn.cosine;
    if (shape == 0) return gyroid_ball_(u, v, w);
    if (shape == 1) return heart_(u, v, w);
    if (shape == 2) return kummer_(u, v, w);
    if (shape == 3) return barth_(u, v, w);
    if (shape == 4) return tetrahedral_(u, v, w);
    if (shape == 5) return twisted_box_(u, v, w);
    return metaballs_(u, v, w);
  }

 private:
  /// Both are divided by the stand's half width.
  struct Turn {
    float cosine, sine;
  };

  KOKKOS_FORCEINLINE_FUNCTION static float value_of(float x) { return x; }
  KOKKOS_FORCEINLINE_FUNCTION static float value_of(Dual<float, 3> const& x) { return x.value; }

  Kokkos::Array<Turn, Stand::count> turns_ = {};
  GyroidBall gyroid_ball_;
  Heart heart_;
  Kummer kummer_;
  Barth barth_;
  Tetrahedral tetrahedral_;
  TwistedBox twisted_box_;
  Metaballs metaballs_;
};

/// Finds the stand that a box meets, and bounds that one shape by affine arithmetic.
struct ScenePredicate {
  Scene scene;

  KOKKOS_FUNCTION bool operator()(Box<3> const& box, double level) const {
    using Number = Affine<float, 3>;
    int shape = -1;
    for (int other = 0; other < Stand::count; ++other) {
      if (!Stand::of(other).meets(box)) continue;
      if (shape >= 0) return true;
      shape = other;
    }
    if (shape < 0) return false;

    auto const of_shape = [this, shape](Number x, Number y, Number z) {
      return scene.of_shape(shape, x, y, z);
    };
    Interval<float> range = affine_range<float>(of_shape, box);
    auto const holds = [stand = Stand::of(shape)](Point<3> const& p) {
      return stand.holds(static_cast<float>(p[0]), static_cast<float>(p[1]), static_cast<float>(p[2]));
    };
    if (!holds(box.lower) || !holds(box.upper))
      range = {math::min(range.lower, 1), math::max(range.upper, 1)};
    return may_cross(range, level);
  }
};

/// Red, green and blue: a colour for each shape, lighter towards the top.
struct SceneColour {
  KOKKOS_FUNCTION Kokkos::Array<float, 3> operator()(Vertex<3> const& vertex) const {
    auto const& p = vertex.position;
    int const shape = Stand::shape_near(static_cast<float>(p[0]), static_cast<float>(p[2]));
    // Byte n of each constant is one channel of shape n.
    auto const channel = [shape, light = (1 + 0.05F * static_cast<float>(p[1])) *
                                         (1.0F / 255)](std::uint64_t bytes) {
      return static_cast<float>(static_cast<unsigned>(bytes >> 8 * shape & 0xFF)) * light;
    };
    return {channel(0xE09A3CE8E8E04C), channel(0x7880B8B0804898), channel(0xB0DC9840405CE0)};
  }
};

inline constexpr int scene_frames = 32;

inline double scene_time(int frame) { return 0.123 + 0.9375 * frame; }

/// `cells` along x, and as many cubic cells along y and z as cover the stands.
inline Grid<3> scene_grid(std::int64_t cells) {
  double const spacing = 9.94 / static_cast<double>(cells);
  auto const samples = [spacing](double length) {
    return static_cast<std::int64_t>(std::ceil(length / spacing)) + 1;
  };
  return Grid<3>({cells + 1, samples(2.84), samples(8.8682032)}, Point<3>{-4.97, -1.47, -4.4341016},
                 {spacing, spacing, spacing});
}

inline auto scene_field(double time) { return analytic<float>(Scene(time)); }

inline ScenePredicate scene_predicate(double time) { return {Scene(time)}; }

}  // namespace isoblock::workloads
