#pragma once

// A curved domain is extracted along its own axes. Its map, or its nodes, then say where a point is in the
// world.

#include "dispatch.hpp"

#include <isoblock/domain/curvilinear.hpp>
#include <isoblock/runtime/field.hpp>
#include <isoblock/runtime/mesh.hpp>

namespace isoblock::runtime {

/// A domain's own copy of its nodes, as doubles. A node's coordinates lie together, so that a vertex needs
/// few lines of the cache. A periodic axis goes on beyond both its ends.
struct OwnedNodes : Field {
  Array storage;
  detail::NodeSurvey survey;
  std::array<Point, 3> shifts{};  ///< For each periodic axis, from a node to its image a period later.
};

inline OwnedNodes const* owned_nodes(Domain const& domain) {
  return static_cast<OwnedNodes const*>(domain.nodes());
}

inline bool is_curved(Domain const& domain) { return domain.map() != Map::none || domain.nodes() != nullptr; }

/// Any domain's map, so that all share their kernels.
template <int Dim>
struct AnyMap {
  Map map = Map::none;
  StoredNodes<Dim, isoblock::Samples<double, Dim>> nodes{};
  isoblock::Index<Dim> first_node{};

  static AnyMap of(Map map, Field const* stored) {
    AnyMap any{map};
    for (int w = 0; stored != nullptr && w < Dim; ++w) {
      Samples const& array = stored->arrays[w];
      any.nodes.coordinates[w] = {static_cast<double const*>(array.data), first_of<Dim>(array.extents),
                                  first_of<Dim>(array.strides)};
      any.first_node = first_of<Dim>(array.lower);
    }
    return any;
  }
  static AnyMap of(Domain const& domain) { return of(domain.map(), domain.nodes()); }

  [[nodiscard]] KOKKOS_FUNCTION bool has_nodes() const { return nodes.coordinates[0].data != nullptr; }

  [[nodiscard]] KOKKOS_FUNCTION isoblock::Point<Dim> among_nodes(isoblock::Point<Dim> index) const {
    for (int a = 0; a < Dim; ++a) index[a] -= static_cast<double>(first_node[a]);
    return index;
  }

  KOKKOS_FORCEINLINE_FUNCTION isoblock::Point<Dim> operator()(isoblock::Point<Dim> const& point) const {
    return has_nodes() ? nodes(among_nodes(point)) : map == Map::none ? point : turned(map, point);
  }

  /// Kernels would hold dozens of copies of the sines. It is static, as passing on an address would give each
  /// thread of a GPU a copy of the kernel's arguments.
  ISOBLOCK_OUT_OF_LINE static isoblock::Point<Dim> turned([[maybe_unused]] Map by,
                                                          isoblock::Point<Dim> point) {
    if constexpr (Dim == 3) {
      if (by == Map::spherical) return Spherical{}(point);
    }
    if constexpr (Dim > 1) point = Cylindrical{}(point);
    return point;
  }
};

/// A grid's or blocks' geometry, with a map.
template <int Dim, class Geometry>
using CurvedGeometry = Mapped<Dim, Geometry, AnyMap<Dim>>;

/// Sends a mesh's double vertices and normals through a map or onto nodes, where they lie.
void move_to_world(Mesh const& mesh, Map map, OwnedNodes const* nodes);

/// Gives a mesh its vertices in the world and, on a curved domain, its normals.
/// `mesh` has their arrays, of either precision, and on a grid edge ids. `positions` of blocks, and
/// `normals`, are doubles along the domain's own axes, and may be the mesh's own arrays.
void place_in_world(Mesh const& mesh, Domain const& domain, Array const& positions, Array const& normals);

/// How far apart the two ends of a periodic axis of this `length` are in the world.
double period_in_space(Domain const& domain, int axis, double length);

}  // namespace isoblock::runtime
