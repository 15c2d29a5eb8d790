#pragma once

#include <isoblock/bodies/detail/overlaps.hpp>
#include <isoblock/bodies/detail/part.hpp>

// The bodies of a mesh's vertices, and their shares of its area.
namespace isoblock::detail::census {

/// The edges of a mesh of some domain.
struct MeshEdges {
  Frame frame;
  Lattice<3> lattice;
  std::int64_t const* ids;

  [[nodiscard]] KOKKOS_FUNCTION Edge<3> operator[](std::int64_t vertex) const {
    std::int64_t const id = ids[vertex];
    return lattice.edge(frame.dimension == 3 ? id : id / 2 * 3 + id % 2);
  }

  /// Whether an edge leads from a wall to the cap that closes the surface there.
  [[nodiscard]] KOKKOS_FUNCTION bool is_cap(Edge<3> const& edge) const {
    int const a = edge.axis;
    bool const is_closed = lattice.below[a] == (frame.axes[a].kind == LeafKind::between_nodes ? 2 : 1);
    std::int64_t const from_first = edge.lower[a] + lattice.below[a];
    return is_closed && (from_first == 0 || from_first + 2 == lattice.extent(a, edge.sheet));
  }
};

/// Gives each vertex the body of whichever end of its edge is in one, and the later if both are.
struct LabelVertices {
  MeshEdges edges;
  KnownLabels labels;
  int* bodies;

  KOKKOS_FUNCTION void operator()(std::int64_t vertex) const {
    Edge<3> const edge = edges[vertex];
    Cell const counts = edges.frame.counts(edge.sheet);
    KnownLabels::Cursor cursor;
    int body = no_body;
    ISOBLOCK_ROLLED
    for (int end = 0; end < 2; ++end) {
      Cell cell = stepped(edge.lower, edge.axis, end);
      for (int a = 0; a < 3; ++a)
        cell[a] = edges.lattice.periodic[a] ? (cell[a] + counts[a]) % counts[a]
                                            : least(greatest<std::int64_t>(cell[a], 0), counts[a] - 1);
      // An edge is numbered on the level of its finer end.
      ISOBLOCK_ROLLED
      for (int level = edge.sheet; level >= 0; --level) {
        int const found = labels.label_at(cell, level, cursor);
        body = greatest(body, found);
        if (found != no_body) break;
        for (int a = 0; a < 3; ++a) cell[a] = static_cast<int>(cell[a]) / edges.frame.ratio;
      }
    }
    bodies[vertex] = body;
  }
};

/// A share of a simplex's area, and the bodies that get one each.
struct AreaShare {
  double area;
  Local<3> bodies;
};

struct ShareAreas {
  MeshEdges edges;
  SurfaceRows mesh;
  int const* bodies;
  AreaShare* shares;

  KOKKOS_FUNCTION void operator()(std::int64_t simplex) const {
    int const dimension = edges.frame.dimension;
    AreaShare share{0, {no_body, no_body, no_body}};
    Kokkos::Array<Point<3>, 3> corners{};
    bool is_on_wall = false;
    // Which corner comes first depends on the layout of the field, and would change how the area rounds.
    Index<3> vertices{};
    for (int n = 0; n < dimension; ++n) {
      std::int64_t const at = simplex * dimension + n;
      vertices[n] = mesh.has_wide_indices ? static_cast<std::int64_t const*>(mesh.simplices)[at]
                                          : static_cast<std::int32_t const*>(mesh.simplices)[at];
      if (edges.ids[vertices[n]] < edges.ids[vertices[0]]) Kokkos::kokkos_swap(vertices[n], vertices[0]);
    }
    for (int n = 0; n < dimension; ++n) {
      std::int64_t const vertex = vertices[n];
      for (int a = 0; a < dimension; ++a) {
        corners[n][a] = mesh.has_doubles ? static_cast<double const*>(mesh.vertices)[vertex * dimension + a]
                                         : static_cast<float const*>(mesh.vertices)[vertex * dimension + a];
      }
      share.bodies[n] = bodies[vertex];
      is_on_wall = is_on_wall || edges.is_cap(edges[vertex]);
    }
    if (dimension == 2) {
      share.area = segment_area(corners[0], corners[1], edges.frame.radial_axis) / 2;
    } else {
      share.area =
          length_of(cross(difference(corners[1], corners[0]), difference(corners[2], corners[0]))) / 6;
    }
    shares[simplex] = is_on_wall ? AreaShare{0, {no_body, no_body, no_body}} : share;
  }
};

/// Appends a sum for each body that has a share of the mesh, as the first of a pair.
template <class ExecutionSpace>
void add_areas(Scratch<ExecutionSpace>& scratch, PartDomain const& domain, SurfaceRows const& mesh,
               KnownLabels const& labels, std::vector<PairSum>& areas) {
  ExecutionSpace const& exec = scratch.exec();
  MeshEdges const edges{domain.frame, domain.lattice, mesh.edge_ids};
  int* const bodies = scratch.template take<int>(mesh.vertex_count);
  auto* const shares = scratch.template take<AreaShare>(mesh.simplex_count);
  analysis::for_each(exec, "isoblock::bodies::vertices", mesh.vertex_count,
                     LabelVertices{edges, labels, bodies});
  analysis::for_each(exec, "isoblock::bodies::areas", mesh.simplex_count,
                     ShareAreas{edges, mesh, bodies, shares});
  KeyNumbers numbers;
  std::size_t const first = areas.size();
  for (AreaShare const& share : analysis::download(exec, shares, mesh.simplex_count)) {
    for (int n = 0; n < 3; ++n) {
      if (share.bodies[n] == no_body) continue;
      std::size_t const at = first + numbers.insert(static_cast<std::uint64_t>(share.bodies[n]));
      if (at == areas.size()) areas.push_back({PairSum::key_of(share.bodies[n], 0), {}});
      areas[at].sum.merge(share.area);
    }
  }
}

}  // namespace isoblock::detail::census
