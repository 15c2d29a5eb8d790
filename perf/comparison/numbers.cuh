// What the fields for cupmb share: one spelling for floats, its affine forms and dual numbers.

#ifdef PRUNED
#include <cusvna/af1.cuh>
#endif

#define FUNCTION __device__ __forceinline__

namespace fields {

/// cupmb's examples take their normals from a library like this, which its package does not ship.
struct Dual {
  float value, x, y, z;
  FUNCTION Dual(float v, float dx = 0, float dy = 0, float dz = 0) : value(v), x(dx), y(dy), z(dz) {}
  FUNCTION Dual chain(float v, float slope) const { return {v, slope * x, slope * y, slope * z}; }
};

FUNCTION Dual operator+(Dual a, Dual b) { return {a.value + b.value, a.x + b.x, a.y + b.y, a.z + b.z}; }
FUNCTION Dual operator-(Dual a, Dual b) { return {a.value - b.value, a.x - b.x, a.y - b.y, a.z - b.z}; }
FUNCTION Dual operator*(float a, Dual b) { return b.chain(a * b.value, a); }
FUNCTION Dual operator*(Dual a, Dual b) { return a.chain(a.value * b.value, b.value) + b.chain(0, a.value); }
FUNCTION Dual sqr(Dual a) { return a.chain(a.value * a.value, 2 * a.value); }
FUNCTION Dual sin(Dual a) { return a.chain(sinf(a.value), cosf(a.value)); }
FUNCTION Dual cos(Dual a) { return a.chain(cosf(a.value), -sinf(a.value)); }
FUNCTION Dual abs(Dual a) { return a.value < 0 ? -1.0f * a : a; }
FUNCTION Dual max(Dual a, Dual b) { return a.value < b.value ? b : a; }
FUNCTION Dual positive_part(Dual a) { return max(a, 0); }

FUNCTION Dual sqrt(Dual a) {
  float const root = sqrtf(a.value);
  return a.chain(root, root > 0 ? 0.5f / root : 0);
}

FUNCTION Dual cbrt(Dual a) {
  float const root = cbrtf(a.value);
  return a.chain(root, root != 0 ? 1 / (3 * root * root) : 0);
}

FUNCTION float sqr(float a) { return a * a; }
FUNCTION float sin(float a) { return sinf(a); }
FUNCTION float cos(float a) { return cosf(a); }
FUNCTION float abs(float a) { return fabsf(a); }
FUNCTION float max(float a, float b) { return fmaxf(a, b); }
FUNCTION float positive_part(float a) { return fmaxf(a, 0); }
FUNCTION float sqrt(float a) { return sqrtf(a); }
FUNCTION float cbrt(float a) { return cbrtf(a); }

#ifdef PRUNED
template <class T, unsigned Dim>
FUNCTION cusvna::AF1<T, Dim> variable(cupmb::BoundingBox<T, Dim> const& box, int axis) {
  return cusvna::AF1<T, Dim>::variable(axis, cusvna::Interval<T>(box.a[axis], box.b[axis]));
}
#endif

}  // namespace fields
