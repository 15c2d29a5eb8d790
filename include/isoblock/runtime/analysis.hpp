#pragma once

#include <isoblock/io/csv.hpp>
#include <isoblock/picture/pixels.hpp>
#include <isoblock/runtime/field.hpp>
#include <isoblock/runtime/mesh.hpp>

#include <limits>

namespace isoblock::runtime {

/// As `isoblock::Component`.
struct Component {
  double area = 0;
  double volume = 0;
  Point centroid{};
  Point lower{};
  Point upper{};
  std::int64_t id = 0;
  std::int64_t vertex_count = 0;
  std::int64_t simplex_count = 0;
  std::int64_t euler_number = 0;
  int level_index = 0;
  bool closed = false;
  std::array<bool, 3> wraps{};
};

/// As `isoblock::SizeRange`.
struct SizeRange {
  double min_volume = 0;
  double max_volume = std::numeric_limits<double>::infinity();
  double min_area = 0;
  double max_area = std::numeric_limits<double>::infinity();

  bool operator()(Component const& component) const;
};

/// The connected components of a mesh of two or three dimensions, which must stay as it is while they are
/// used.
class Components {
 public:
  class Typed;

  /// @param mesh Of segments or triangles.
  /// @throws std::invalid_argument if it is of roots.
  explicit Components(Mesh const& mesh);

  /// Also joins across periodic axes and ranks.
  /// @param mesh With edge ids, if `domain.needs_edge_ids()`.
  /// @param domain The one that it was extracted from.
  /// @throws std::invalid_argument also if those edge ids are missing, or the ends of a mapped periodic axis
  ///   neither meet nor differ by a step along it.
  Components(Mesh const& mesh, Domain const& domain);

  /// Across ranks: the components that this rank has a part of, each described whole.
  [[nodiscard]] std::vector<Component> const& table() const;

  /// On all ranks together.
  [[nodiscard]] std::int64_t count() const;

  /// For each vertex, its component's row in the table, as 32-bit integers.
  [[nodiscard]] Array labels() const;

  /// For each vertex, its component's entry in `numbers`.
  /// @param numbers One for each row of the table.
  /// @throws std::invalid_argument if they are more or fewer.
  [[nodiscard]] Array labels(std::vector<std::int32_t> const& numbers) const;

  /// As `component_means`.
  /// @param values A double for each vertex.
  /// @throws std::invalid_argument if it holds anything else.
  [[nodiscard]] std::vector<double> means(Array const& values) const;

  /// As `keep_components`.
  /// @param mesh The one that was labelled, perhaps with other attributes.
  /// @param sizes The components to keep.
  /// @throws std::invalid_argument if `mesh` is another.
  [[nodiscard]] Mesh keep(Mesh const& mesh, SizeRange const& sizes) const;

 private:
  std::shared_ptr<Typed const> typed_;
};

/// As `isoblock::merge_coincident`.
/// @param mesh Of segments or triangles.
[[nodiscard]] Mesh merge_coincident(Mesh const& mesh);

/// As `isoblock::join_segments`. With edge ids, lines are in the order of their first.
/// @param mesh One level of segments.
/// @throws std::invalid_argument if it is not, or its lines fork or touch.
[[nodiscard]] std::vector<io::LineData> join_segments(Mesh const& mesh);

/// What a surface encloses. It adds up over the pieces of one surface, without their being welded.
struct Enclosure {
  double volume = 0;           ///< Of the cones from a centre to the simplices, with their signs.
  double unsigned_volume = 0;  ///< The same without them, which bounds the rounding error.
  std::uint64_t rim = 0;       ///< A hash of the open boundary: 0 for a closed surface.

  void operator+=(Enclosure const& other) {
    volume += other.volume;
    unsigned_volume += other.unsigned_volume;
    rim += other.rim;
  }

  /// Whether the surface is closed, and faces what it encloses.
  [[nodiscard]] bool is_negative() const { return rim == 0 && volume < -1e-10 * unsigned_volume; }
};

/// A quick test of the indices alone. It is true only for an open mesh, and for nearly every one.
/// @param mesh Of segments or triangles.
[[nodiscard]] bool shows_rim(Mesh const& mesh);

/// What one piece of a surface encloses.
/// @param mesh The piece, of segments or triangles.
/// @param centre The same for all pieces, and near them.
/// @throws std::invalid_argument if the mesh is of roots.
[[nodiscard]] Enclosure enclosure(Mesh const& mesh, Point const& centre);

/// Whether this build has Kokkos Kernels. Without it, `smooth` and `with_curvature` throw.
[[nodiscard]] bool can_smooth();

/// As `surface::smooth`.
/// @param mesh Of segments or triangles.
/// @param iterations Of Taubin's filter.
/// @throws std::invalid_argument if `iterations` is negative, or the mesh is of roots.
/// @throws std::runtime_error unless `can_smooth()`.
[[nodiscard]] Mesh smooth(Mesh const& mesh, int iterations);
/// As `surface::with_curvature`.
/// @param mesh Of segments or triangles.
/// @throws std::invalid_argument if it is of roots.
/// @throws std::runtime_error unless `can_smooth()`.
[[nodiscard]] Mesh with_curvature(Mesh const& mesh);

/// As `io::simplify`, which works on the host. It needs `isoblock::write`.
/// @param mesh Of triangles. Across ranks, each simplifies its own part.
/// @param distance About how far the surface may move.
/// @throws std::invalid_argument,std::runtime_error as that does.
[[nodiscard]] Mesh simplify(Mesh const& mesh, double distance);

/// As `isoblock::draw`: triangles where they are, and anything else on the host.
/// @param mesh In any space.
/// @param options Size, camera, colours and labels.
/// @throws std::invalid_argument if an option is out of range, or names no attribute of the mesh.
[[nodiscard]] Picture draw(Mesh const& mesh, PictureOptions const& options = {});

/// As `mpi::draw`.
/// @param ranks They all make this call, and get the whole picture.
/// @param mesh,options As above, with this rank's part.
/// @throws std::invalid_argument also if MPI is not built in or not running.
[[nodiscard]] Picture draw(Communicator ranks, Mesh const& mesh, PictureOptions const& options = {});

/// As `isoblock::colour`.
/// @param mesh,options As for `draw`, with the same errors.
[[nodiscard]] VertexColours colour(Mesh const& mesh, PictureOptions const& options = {});

/// Draws over a field of one or two axes, in host memory.
/// @param mesh,options As above, with the same errors.
/// @param axes The field's grid.
/// @param field The samples on it.
/// @throws std::invalid_argument also unless `axes` are one or two, and fit the mesh and the field.
[[nodiscard]] Picture draw(Mesh const& mesh, std::vector<Axis> const& axes, Field const& field,
                           PictureOptions const& options = {});

}  // namespace isoblock::runtime
