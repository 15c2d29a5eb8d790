// examples/fields/scene.hpp for cupmb.

namespace fields {

/// The constants of one frame, from scene_frame in cupmb_workloads.py.
struct Frame {
  float2 turns[7];
  float drift, thickness, zoom, m, lambda, ww, offset, twist;
  float balls[5][4];
};

#ifdef PRUNED
// One copy of each of the long approximations, in place of dozens.
using Form = cusvna::AF1<float, 3>;
__device__ __noinline__ Form sin(Form a) { return cusvna::sin(a); }
__device__ __noinline__ Form cos(Form a) { return cusvna::cos(a); }
__device__ __noinline__ Form sqr(Form a) { return cusvna::sqr(a); }
#endif

/// The centre and the half width of a shape's cube.
FUNCTION float4 stand(int n) {
  if (n == 0) return {0, -0.05f, 0, 1.4f};
  float const side = n <= 3 ? -1 : 1;
  if (n == 2 || n == 5) return {4 * side, -0.45f, 0, 0.95f};
  return {2 * side, -0.45f, n == 3 || n == 4 ? 3.4641016f : -3.4641016f, 0.95f};
}

FUNCTION int shape_near(float x, float z) {
  return z < -2 ? (x < 0 ? 1 : 6) : z > 2 ? (x < 0 ? 3 : 4) : x < -2 ? 2 : x > 2 ? 5 : 0;
}

FUNCTION bool holds(float4 s, float x, float y, float z) {
  return max(max(abs(x - s.x), abs(z - s.z)), abs(y - s.y)) <= s.w;
}

template <class N>
FUNCTION N length2(N x, N y, N z) {
  return sqr(x) + sqr(z) + sqr(y);
}

template <class N>
FUNCTION N shape(Frame const& f, int n, N px, N py, N pz) {
  float2 turn = f.turns[0];
#pragma unroll
  for (int other = 1; other < 7; ++other) {
    if (other == n) turn = f.turns[other];
  }
  float4 const s = stand(n);
  N const dx = px - s.x, dz = pz - s.z;
  N const u = turn.x * dx - turn.y * dz, w = turn.y * dx + turn.x * dz;
  N const v = (n == 0 ? 1 / 1.4f : 1 / 0.95f) * (py - s.y);
  if (n == 0) {
    N const x = 6.0f * u, y = 6.0f * v - f.drift, z = 6.0f * w;
    N const waves = sin(x) * cos(y) + sin(y) * cos(z) + sin(z) * cos(x);
    return max(1.0f / 6 * (abs(waves) - f.thickness), sqrt(length2(u, v, w)) - 0.95f);
  }
  if (n == 1) {
    N const xx = sqr(f.zoom * u), yy = sqr(f.zoom * w), z = f.zoom * v + 0.1f;
    return xx + 2.25f * yy - 1 + sqr(z) - z * cbrt(xx + 0.1125f * yy);
  }
  if (n == 2) {
    N const xx = sqr(2.4f * u), yy = sqr(2.4f * w), z = 2.4f * v, rr = xx + yy + sqr(z);
    N const planes = (sqr(1 - z) - 2.0f * xx) * (sqr(1 + z) - 2.0f * yy);
    return max(sqr(rr - f.m) - f.lambda * planes, rr - 2.28f * 2.28f);
  }
  if (n == 3) {
    constexpr float golden = 1.618034f, gg = golden * golden;
    N const xx = sqr(1.9f * u), yy = sqr(1.9f * v), zz = sqr(1.9f * w), rr = xx + zz + yy;
    N const planes = 4.0f * (gg * zz - xx) * (gg * xx - yy) * (gg * yy - zz);
    return max((1 + 2 * golden) * sqr(rr - f.ww) - planes, rr - 1.805f * 1.805f);
  }
  if (n == 4) {
    N const rr = 16.0f * length2(u, v, w);
    return sqr(rr) + 512.0f * u * w * v - 10.0f * rr + f.offset;
  }
  if (n == 5) {
    N const cosine = cos(f.twist * v), sine = sin(f.twist * v);
    N const a = abs(u * cosine - w * sine) - 0.3f, b = abs(v) - 0.78f, c = abs(u * sine + w * cosine) - 0.3f;
    N const outside = sqrt(length2(positive_part(a), positive_part(b), positive_part(c)));
    return outside - positive_part(-1.0f * max(max(a, b), c)) - 0.12f;
  }
  N sum = 0.25f;
#pragma unroll
  for (auto const& ball : f.balls) {
    sum = sum - sqr(positive_part(1 - ball[3] * length2(u - ball[0], v - ball[1], w - ball[2])));
  }
  return sum;
}

}  // namespace fields

namespace cupmb {

template <class T, class I, I dim>
FUNCTION T scalar(trove::array<T, dim> const& p, trove::array<I, dim> const&, fields::Frame const& frame) {
  T const x = trove::get<0>(p), y = trove::get<1>(p), z = trove::get<2>(p);
  int const n = fields::shape_near(x, z);
  return fields::holds(fields::stand(n), x, y, z) ? fields::shape(frame, n, x, y, z) : T(1);
}

template <class T, class I, I dim>
FUNCTION trove::array<T, dim> normal(trove::array<T, dim> const& p, fields::Frame const& frame) {
  using fields::Dual;
  Dual const x(trove::get<0>(p), 1, 0, 0), y(trove::get<1>(p), 0, 1, 0), z(trove::get<2>(p), 0, 0, 1);
  Dual const f = fields::shape(frame, fields::shape_near(x.value, z.value), x, y, z);
  T const scale = rsqrtf(fields::length2(f.x, f.y, f.z));
  return trove::make_array<T>(scale * f.x, scale * f.y, scale * f.z);
}

template <class T, class I, I dim>
FUNCTION trove::array<T, dim> colour(trove::array<T, dim> const& p, fields::Frame const&) {
  int const shift = 8 * fields::shape_near(trove::get<0>(p), trove::get<2>(p));
  T const light = (1 + 0.05f * trove::get<1>(p)) * (1.0f / 255);
  return trove::make_array<T>(unsigned(0xE09A3CE8E8E04C >> shift & 0xFF) * light,
                              unsigned(0x7880B8B0804898 >> shift & 0xFF) * light,
                              unsigned(0xB0DC9840405CE0 >> shift & 0xFF) * light);
}

#ifdef PRUNED
// Not inlined: cupmb unrolls eight calls, which would not fit the instruction cache.
template <class T, class I, I dim, class Frame>
__device__ __noinline__ bool may_contain_zeros(BoundingBox<T, dim> const box, Frame const& frame) {
  int n = -1;
#pragma unroll
  for (int other = 0; other < 7; ++other) {
    float4 const s = fields::stand(other);
    auto const nearest = [&box](T centre, int axis) {
      return fminf(fmaxf(centre, box.a[axis]), box.b[axis]);
    };
    if (!fields::holds(s, nearest(s.x, 0), nearest(s.y, 1), nearest(s.z, 2))) continue;
    if (n >= 0) return true;
    n = other;
  }
  if (n < 0) return false;
  using fields::variable;
  auto const range = fields::shape(frame, n, variable(box, 0), variable(box, 1), variable(box, 2)).interval();
  bool const within = fields::holds(fields::stand(n), box.a[0], box.a[1], box.a[2]) &&
                      fields::holds(fields::stand(n), box.b[0], box.b[1], box.b[2]);
  return range.a <= 0 && (range.b >= 0 || !within);
}
#endif

}  // namespace cupmb
