// Exact normals, because the functor is a template on its number type, and a colour for each vertex.

#include <isoblock/isoblock.hpp>
#include <isoblock/math.hpp>

#include <cstdio>

namespace math = isoblock::math;
using Colour = Kokkos::Array<std::uint8_t, 3>;

/// The distance from the unit circle round the z axis. Its level sets are tori.
struct FromCircle {
  template <class T>
  KOKKOS_FUNCTION T operator()(T x, T y, T z) const {
    return math::hypot(math::hypot(x, y) - 1, z);
  }
};

struct RedAbove {
  KOKKOS_FUNCTION Colour operator()(isoblock::Vertex<3> const& vertex) const {
    return vertex.position[2] > 0 ? Colour{255, 0, 0} : Colour{0, 0, 255};
  }
};

int main(int argc, char** argv) {
  Kokkos::ScopeGuard const kokkos(argc, argv);
  Kokkos::DefaultExecutionSpace const exec;

  auto const grid = isoblock::Grid<3>::spanning({32, 32, 12}, {-1.5, -1.5, -0.5}, {1.5, 1.5, 0.5});
  auto const on_device =
      isoblock::extract<double>(exec, grid, isoblock::analytic(FromCircle{}), 0.4, isoblock::normals(),
                                isoblock::property("colour", RedAbove{}));

  auto const mesh = isoblock::to_host(exec, on_device);
  auto const colours = mesh.attribute<Colour>("colour");
  int wrong = 0;
  for (std::int64_t v = 0; v < mesh.vertex_count(); ++v) {
    // The normal points away from the nearest point of the circle.
    double const x = mesh.vertices(v, 0), y = mesh.vertices(v, 1), z = mesh.vertices(v, 2);
    double const outwards = 1 - 1 / std::hypot(x, y);
    double const length = FromCircle{}(x, y, z);
    double const error =
        math::hypot(mesh.normals(v, 0) - x * outwards / length, mesh.normals(v, 1) - y * outwards / length,
                    mesh.normals(v, 2) - z / length);
    if (!(error < 1e-12) || (colours(v)[0] == 255) != (z > 0)) ++wrong;
  }
  std::printf("%d of %zu vertices have a wrong normal or colour\n", wrong, mesh.vertices.extent(0));
  return mesh.vertex_count() > 0 && wrong == 0 ? 0 : 1;
}
