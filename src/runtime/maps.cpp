// A map or nodes move each vertex, and change nothing else. So they are applied to a finished mesh, and need
// no extraction kernels of their own.

#include "maps.hpp"

#include "typed_mesh.hpp"

#include <isoblock/detail/field/normal.hpp>

namespace isoblock::runtime {
namespace {

template <int Dim>
struct MoveVertex {
  AnyMap<Dim> map;
  isoblock::Point<Dim>* vertices;
  isoblock::Point<Dim>* normals;  ///< May be null.

  KOKKOS_FUNCTION void operator()(std::int64_t vertex) const {
    isoblock::Point<Dim> const logical = vertices[vertex];
    vertices[vertex] = map(logical);
    if (normals == nullptr) return;
    if (!map.has_nodes()) return turn(logical, normals[vertex]);
    // Nodes give a kink at each of them, so the differences span whole cells.
    isoblock::Point<Dim> cell{};
    for (int a = 0; a < Dim; ++a) cell[a] = 1;
    auto direction = detail::Jacobian<Dim>::at(*this, map.among_nodes(logical), cell, 1)
                         .gradient_direction(normals[vertex]);
    if (detail::normalise(direction)) normals[vertex] = direction;
  }

  [[nodiscard]] KOKKOS_FUNCTION isoblock::Point<Dim> to_world(isoblock::Point<Dim> const& index) const {
    return map.nodes(index);
  }

  /// A gradient's part along an angle is divided by the length of a radian there. Here the other parts are
  /// multiplied by it, which has no pole.
  KOKKOS_FUNCTION void turn(isoblock::Point<Dim> const& logical, isoblock::Point<Dim>& normal) const {
    bool const is_spherical = map.map == Map::spherical;
    double const sine = Kokkos::sin(logical[1]);
    double const cosine = Kokkos::cos(logical[1]);
    double const radius = logical[0];
    isoblock::Point<3> const given{normal[0], normal[1], Dim == 3 ? normal[Dim - 1] : 0};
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
      double const round_sine = Kokkos::sin(logical[Dim - 1]);
      double const round_cosine = Kokkos::cos(logical[Dim - 1]);
      world = {across * round_cosine - third * round_sine, across * round_sine + third * round_cosine, along};
    }
    for (int a = 0; a < Dim; ++a) normal[a] = world[a];
  }
};

struct TurnSimplexOver {
  std::int32_t* simplices;
  int dimension;

  KOKKOS_FUNCTION void operator()(std::int64_t simplex) const {
    Kokkos::kokkos_swap(simplices[dimension * simplex], simplices[dimension * simplex + dimension - 1]);
  }
};

using Kokkos::numbers::pi;
/// Files often hold their angles as floats.
constexpr double angle_tolerance = 1e-5;

}  // namespace

Domain Domain::mapped(Map map) const {
  require(!is_curved(*this), "map must be a domain's first");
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

void move_to_world(Mesh const& mesh, Map map, OwnedNodes const* nodes) {
  if (mesh.vertex_count() == 0) return;
  with_space<2>(mesh.exec, mesh.dimension, [&](auto const& space, auto dim) {
    constexpr int Dim = decltype(dim)::value;
    auto const points = [](Array const& array) {
      return reinterpret_cast<isoblock::Point<Dim>*>(data_of<double>(array));
    };
    run_and_wait(space, "isoblock::runtime::map", mesh.vertex_count(),
                 MoveVertex<Dim>{AnyMap<Dim>::of(map, nodes), points(mesh.vertices), points(mesh.normals)});
    if (nodes == nullptr || nodes->survey.signed_volume >= 0) return;
    run_and_wait(space, "isoblock::runtime::map", mesh.simplex_count(),
                 TurnSimplexOver{data_of<std::int32_t>(mesh.simplices), Dim});
  });
  if (nodes == nullptr) return;
  require(std::isfinite(nodes->survey.largest_coordinate) || std::isfinite(mesh_measure(mesh)),
          "nodes must be finite where the surface is");
  require(nodes->survey.signed_volume != 0, "nodes must enclose a volume");
}

double period_in_space(Domain const& domain, int axis, double length) {
  char const* const complaint =
      "domain has a periodic axis whose ends neither meet nor differ by a step along that axis";
  if (OwnedNodes const* const nodes = owned_nodes(domain)) {
    for (int w = 0; w < 3; ++w) require(w == axis || nodes->shifts[axis][w] == 0, complaint);
    return nodes->shifts[axis][axis];
  }
  Map const map = domain.map();
  if (map == Map::none || (map == Map::cylindrical && axis == 2)) return length;
  require(axis == (map == Map::spherical ? 2 : 1) && std::abs(std::abs(length) - 2 * pi) <= angle_tolerance,
          complaint);
  return 0;
}

}  // namespace isoblock::runtime
