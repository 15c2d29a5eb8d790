#pragma once

#include <isoblock/base/types.hpp>

#include <cstdint>
#include <limits>

namespace isoblock {

/// What is known of one connected component. In 2D, `area` is a length and `volume` an area.
template <int Dim>
struct Component {
  double area = 0;
  /// The enclosed volume, negative around a cavity (a pocket of the outside). NaN if the component encloses
  /// nothing: it is open, or it is a sheet that wraps around a periodic domain.
  double volume = 0;
  Point<Dim> centroid{};  ///< Of the enclosed volume if there is one, else of the surface.
  Point<Dim> lower{};     ///< The bounding box. It sticks out of a periodic domain where the component does.
  Point<Dim> upper{};
  std::int64_t id = 0;  ///< The least edge id of its vertices, or their least row if the mesh has no ids.
  std::int64_t vertex_count = 0;  ///< Copies on periodic seams and between ranks count once.
  std::int64_t simplex_count = 0;
  std::int64_t euler_number = 0;     ///< Vertices - edges + triangles; in 2D, vertices - segments.
  int level_index = 0;               ///< Its place in `Mesh::levels`.
  bool closed = false;               ///< It has no boundary.
  Kokkos::Array<bool, Dim> wraps{};  ///< It meets its own periodic image along this axis.
};

/// The connected components of a mesh.
template <int Dim, class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
struct ComponentSet {
  Kokkos::View<std::int32_t*, MemorySpace> labels;  ///< For each vertex, its component's row in `table`.
  Kokkos::View<Component<Dim>*, MemorySpace> table;

  [[nodiscard]] std::int64_t count() const { return static_cast<std::int64_t>(table.extent(0)); }
};

/// Accepts the components whose size lies within the bounds, ends included. Volumes are compared by
/// magnitude, and a component that encloses nothing is judged by its area alone.
struct SizeRange {
  double min_volume = 0;
  double max_volume = std::numeric_limits<double>::infinity();
  double min_area = 0;
  double max_area = std::numeric_limits<double>::infinity();

  template <int Dim>
  KOKKOS_FUNCTION bool operator()(Component<Dim> const& component) const {
    double const volume = Kokkos::abs(component.volume);
    return !(volume < min_volume || volume > max_volume || component.area < min_area ||
             component.area > max_area);
  }
};

}  // namespace isoblock
