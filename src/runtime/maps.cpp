// A map or nodes move each vertex, and change nothing else. So they are applied to a finished mesh, and need
// no extraction kernels of their own.

#include "maps.hpp"

#include "grid_vertices.hpp"
#include "typed_mesh.hpp"

#include <isoblock/detail/field/normal.hpp>

namespace isoblock::runtime {
namespace {

/// As `map.nodes(index)`, and with its bits. A point on a grid line, as most vertices are, needs only two
/// nodes.
template <int Dim>
KOKKOS_FORCEINLINE_FUNCTION isoblock::Point<Dim> among(AnyMap<Dim> const& map,
                                                       isoblock::Point<Dim> const& index) {
  auto const& box = map.nodes.coordinates[0];
  std::int64_t first = 0;
  std::int64_t step = 0;
  double weight = 0;
  int axes_between = 0;
  for (int a = 0; a < Dim; ++a) {
    auto const cell =
        detail::least(static_cast<std::int64_t>(detail::greatest(index[a], 0.0)), box.extents[a] - 2);
    double const within = index[a] - static_cast<double>(cell);
    // Arithmetic, since a host could not predict the axis.
    int const is_between = static_cast<int>(within != 0) & static_cast<int>(within != 1);
    first += (cell + static_cast<int>(within == 1)) * box.strides[a];
    step += is_between * box.strides[a];
    weight += is_between * within;
    axes_between += is_between;
  }
  if (axes_between > 1) return map.nodes(index);
  return detail::generate<Dim>([&](int w) {
    double const* const node = map.nodes.coordinates[w].data + first;
    return detail::blend(node[0], node[step], weight);
  });
}

/// Where a mesh's vertices lie along their domain's own axes.
template <int Dim, class ExecutionSpace>
struct LogicalPositions {
  isoblock::Point<Dim> const* listed;  ///< Or null, on a grid.
  GridVertices<Dim, ExecutionSpace> on_grid;

  KOKKOS_FORCEINLINE_FUNCTION isoblock::Point<Dim> operator()(std::int64_t vertex) const {
    if (listed != nullptr) return listed[vertex];
    return on_grid.position(vertex);
  }
};

template <int Dim, class ExecutionSpace>
struct MoveVertex {
  AnyMap<Dim> map;
  LogicalPositions<Dim, ExecutionSpace> positions;
  PointRows<Dim> moved;

  KOKKOS_FUNCTION void operator()(std::int64_t vertex) const {
    if (!map.has_nodes() && map.map == Map::none)
      return moved.store(vertex, positions.on_grid.position(vertex));
    isoblock::Point<Dim> const logical = positions(vertex);
    moved.store(vertex,
                map.has_nodes() ? among<Dim>(map, map.among_nodes(logical)) : map.turned(map.map, logical));
  }
};

/// As `MoveVertex` for a grid with stored nodes, whose edge ids lead straight to them.
template <int Dim, class ExecutionSpace>
struct MoveOntoNodes {
  VertexBytes<Dim, ExecutionSpace> nodes;
  isoblock::Index<Dim> first_node;
  PointRows<Dim> moved;

  static MoveOntoNodes of(GridVertices<Dim, ExecutionSpace> const& vertices, AnyMap<Dim> const& map,
                          Array const& moved) {
    auto const& box = map.nodes.coordinates[0];
    detail::StridedReader<char, Dim> reader{reinterpret_cast<char const*>(box.data), 0, {}, 0, {}};
    for (int a = 0; a < Dim; ++a) {
      reader.strides[a] = box.strides[a] * std::int64_t{sizeof(double)};
      reader.offset += (vertices.locator.start[a] - map.first_node[a]) * reader.strides[a];
    }
    return {VertexBytes<Dim, ExecutionSpace>::of(vertices, {reader, {}}), map.first_node,
            PointRows<Dim>::of(moved)};
  }

  KOKKOS_FUNCTION void operator()(std::int64_t vertex) const {
    nodes.prefetch(vertex);
    Edge<Dim> edge = nodes.vertices.edge(vertex);
    // The weight is rounded as it is on its way through the vertex's index.
    std::int64_t index = 0;
    for (int a = 0; a < Dim; ++a) index += step_along(edge, a) * edge.lower[a];
    auto const lower = static_cast<double>(index);
    auto const first = static_cast<double>(detail::pick(first_node, edge.axis));
    double const weight =
        (detail::place_between(lower, lower + 1, nodes.vertices.weights[vertex]) - first) - (lower - first);
    auto const ends = nodes(vertex);
    auto const* const from = reinterpret_cast<double const*>(ends.first);
    auto const* const to = reinterpret_cast<double const*>(ends.first + ends.stride);
    moved.store(vertex, detail::generate<Dim>([&](int w) { return detail::blend(from[w], to[w], weight); }));
  }
};

template <int Dim, class ExecutionSpace>
struct TurnNormal {
  AnyMap<Dim> map;
  LogicalPositions<Dim, ExecutionSpace> positions;
  isoblock::Point<Dim> const* normals;
  PointRows<Dim> turned;

  KOKKOS_FUNCTION void operator()(std::int64_t vertex) const {
    isoblock::Point<Dim> const logical = positions(vertex);
    isoblock::Point<Dim> normal = normals[vertex];
    if (map.has_nodes()) {
      // Nodes give a kink at each of them, so the differences span whole cells.
      isoblock::Point<Dim> cell{};
      for (int a = 0; a < Dim; ++a) cell[a] = 1;
      auto direction =
          detail::Jacobian<Dim>::at(*this, map.among_nodes(logical), cell, 1).gradient_direction(normal);
      if (detail::normalise(direction)) normal = direction;
    } else {
      turn(logical, normal);
    }
    turned.store(vertex, normal);
  }

  [[nodiscard]] KOKKOS_FUNCTION isoblock::Point<Dim> to_world(isoblock::Point<Dim> const& index) const {
    return among<Dim>(map, index);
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

/// `domain` is needed only where there are no `positions`.
template <int Dim, class ExecutionSpace>
void move_rows(ExecutionSpace const& exec, Mesh const& mesh, AnyMap<Dim> const& map, Domain const* domain,
               Array const& positions, [[maybe_unused]] Array const& normals) {
  auto const points = [](Array const& array) {
    return reinterpret_cast<isoblock::Point<Dim> const*>(data_of<double>(array));
  };
  LogicalPositions<Dim, ExecutionSpace> logical{points(positions), {}};
  if (!positions.data) logical.on_grid = GridVertices<Dim, ExecutionSpace>::of(*domain, exec, mesh);
  if constexpr (Dim > 1) {
    detail::analysis::for_each(
        exec, "isoblock::runtime::turn", normals.data ? mesh.vertex_count() : 0,
        TurnNormal<Dim, ExecutionSpace>{map, logical, points(normals), PointRows<Dim>::of(mesh.normals)});
    if (map.has_nodes() && !positions.data) {
      return run_and_wait(exec, "isoblock::runtime::map", mesh.vertex_count(),
                          MoveOntoNodes<Dim, ExecutionSpace>::of(logical.on_grid, map, mesh.vertices));
    }
  }
  run_and_wait(exec, "isoblock::runtime::map", mesh.vertex_count(),
               MoveVertex<Dim, ExecutionSpace>{map, logical, PointRows<Dim>::of(mesh.vertices)});
}

void move_mesh(Mesh const& mesh, Map map, OwnedNodes const* nodes, Domain const* domain,
               Array const& positions, Array const& normals) {
  if (mesh.vertex_count() == 0) return;
  with_space(mesh.exec, mesh.dimension, [&](auto const& space, auto dim) {
    move_rows(space, mesh, AnyMap<decltype(dim)::value>::of(map, nodes), domain, positions, normals);
    if (nodes == nullptr || nodes->survey.signed_volume >= 0) return;
    run_and_wait(space, "isoblock::runtime::map", mesh.simplex_count(),
                 TurnSimplexOver{data_of<std::int32_t>(mesh.simplices), mesh.dimension});
  });
  if (nodes == nullptr) return;
  require(std::isfinite(nodes->survey.largest_coordinate) || std::isfinite(mesh_measure(mesh)),
          "nodes must be finite where the surface is");
  require(nodes->survey.signed_volume != 0, "nodes must enclose a volume");
}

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
  require(mesh.vertex_count() == 0 || mesh.vertices.data, "mesh must have vertices");
  move_mesh(mesh, map, nodes, nullptr, mesh.vertices, mesh.normals);
}

void place_in_world(Mesh const& mesh, Domain const& domain, Array const& positions, Array const& normals) {
  move_mesh(mesh, domain.map(), owned_nodes(domain), &domain, positions,
            is_curved(domain) ? normals : Array{});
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
