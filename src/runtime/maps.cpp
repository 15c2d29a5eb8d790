// A map moves each vertex, and changes nothing else. So it is applied to a finished mesh, and needs no
// extraction kernels of its own.

#include "maps.hpp"

#include "typed_mesh.hpp"

#include <isoblock/domain/coordinates.hpp>

namespace isoblock::runtime {
namespace {

struct MapVertex {
  bool is_spherical;
  int dimension;
  double* vertices;
  double* normals;  ///< May be null.

  KOKKOS_FUNCTION void operator()(std::int64_t vertex) const {
    double* const position = vertices + dimension * vertex;
    isoblock::Point<3> const logical{position[0], position[1], dimension == 3 ? position[2] : 0};
    isoblock::Point<3> const world = is_spherical ? Spherical{}(logical) : Cylindrical{}(logical);
    for (int a = 0; a < dimension; ++a) position[a] = world[a];
    if (normals != nullptr) turn(logical, normals + dimension * vertex);
  }

  /// A gradient's part along an angle is divided by the length of a radian there. Here the other parts are
  /// multiplied by it, which has no pole.
  KOKKOS_FUNCTION void turn(isoblock::Point<3> const& logical, double* normal) const {
    double const sine = Kokkos::sin(logical[1]);
    double const cosine = Kokkos::cos(logical[1]);
    double const radius = logical[0];
    isoblock::Point<3> const given{normal[0], normal[1], dimension == 3 ? normal[2] : 0};
    isoblock::Point<3> part{given[0] * radius, given[1], given[2] * radius};
    if (is_spherical) part = {part[0] * sine, part[1] * sine, given[2]};
    double length = Kokkos::hypot(Kokkos::hypot(part[0], part[1]), part[2]);
    if (length == 0) {
      part = given;
      length = 1;
    }
    // In the plane of the first two coordinates: along the line where the angle is 0, and across it.
    double const along = (part[0] * cosine - part[1] * sine) / length;
    double const across = (part[0] * sine + part[1] * cosine) / length;
    double const third = part[2] / length;
    isoblock::Point<3> world{along, across, third};
    if (is_spherical) {
      double const round_sine = Kokkos::sin(logical[2]);
      double const round_cosine = Kokkos::cos(logical[2]);
      world = {across * round_cosine - third * round_sine, across * round_sine + third * round_cosine, along};
    }
    for (int a = 0; a < dimension; ++a) normal[a] = world[a];
  }
};

constexpr double pi = 3.14159265358979323846;
/// Files often hold their angles as floats.
constexpr double angle_tolerance = 1e-5;

}  // namespace

Domain Domain::mapped(Map map) const {
  require(this->map() == Map::none && !nodes_, "map must be a domain's first");
  Domain placed = *this;
  if (map == Map::none) return placed;
  auto const changed = std::make_shared<DomainDescription>(description());
  changed->map = map;
  placed.description_ = changed;
  std::vector<Axis> const& axes = changed->axes;
  require(dimension() == 3 || (dimension() == 2 && map == Map::cylindrical),
          "map must be cylindrical in two or three dimensions, or spherical in three");
  // Beyond these bounds, the surface would be turned inside out.
  require(std::min(axes[0].first(), axes[0].last()) >= 0, "map needs radii that are not negative");
  require(map == Map::cylindrical || (std::min(axes[1].first(), axes[1].last()) >= -angle_tolerance &&
                                      std::max(axes[1].first(), axes[1].last()) <= pi + angle_tolerance),
          "map needs polar angles from 0 to pi");
  return placed;
}

void apply(Map map, Mesh const& mesh) {
  MapVertex const body{map == Map::spherical, mesh.dimension, data_of<double>(mesh.vertices),
                       data_of<double>(mesh.normals)};
  with_space(mesh.exec, [&](auto const& space) {
    run_and_wait(space, "isoblock::runtime::map", mesh.vertex_count(), body);
  });
}

double period_in_space(Map map, int axis, double length) {
  if (map == Map::none || (map == Map::cylindrical && axis == 2)) return length;
  require(axis == (map == Map::spherical ? 2 : 1) && std::abs(std::abs(length) - 2 * pi) <= angle_tolerance,
          "domain has a periodic axis whose ends neither meet nor differ by a step along that axis");
  return 0;
}

}  // namespace isoblock::runtime
