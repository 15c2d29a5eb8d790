#pragma once

#include <isoblock/io/mesh_data.hpp>
#include <isoblock/runtime/domain.hpp>

namespace isoblock::runtime {

/// Packed rows of numbers in the memory of a mesh's execution space. Copies share them.
struct Array {
  io::Number type = io::Number::float64;
  int components = 1;
  std::shared_ptr<void> data = nullptr;  ///< Null if the array was not asked for, or has no rows.
};

/// A named array with a row for each vertex.
struct Attribute {
  std::string name;
  Array values;
};

/// As `isoblock::Mesh`, with 32-bit indices. The functions below leave the mesh that they are given as it is,
/// and their results share with it the arrays that they do not change.
struct Mesh {
  Execution exec;
  int dimension = 3;
  std::vector<io::LevelData> levels;  ///< Their rows follow one another.
  Array vertices, normals;            ///< Both float, or both double.
  Array simplices, edge_ids, weights, cell_ids, directions;
  std::vector<Attribute> attributes;
  /// Of a batch: row `level_index * problem_count + problem` has that problem's first vertex and simplex, as
  /// 64-bit integers, and a last row has the totals.
  Array problem_offsets{io::Number::int64, 2};
  std::int64_t problem_count = 0;  ///< Of a batch, else 0.

  [[nodiscard]] std::int64_t vertex_count() const;
  [[nodiscard]] std::int64_t simplex_count() const;
  /// The rows of `problem_offsets`.
  [[nodiscard]] std::int64_t offset_count() const {
    return problem_count == 0 ? 0 : problem_count * static_cast<std::int64_t>(levels.size()) + 1;
  }
};

/// The mesh with vertices and normals of another type.
/// @param mesh Any mesh.
/// @param real `float32` or `float64`.
/// @throws std::invalid_argument if it is neither.
[[nodiscard]] Mesh with_precision(Mesh const& mesh, io::Number real);

/// One level, as a mesh of its own.
/// @param mesh Any mesh.
/// @param level_index A place in `mesh.levels`.
/// @throws std::invalid_argument if there is no such level.
[[nodiscard]] Mesh level_of(Mesh const& mesh, std::size_t level_index);

/// A mesh's levels, each as a mesh of its own, at a cost that does not grow with their number.
class Levels {
 public:
  /// @param mesh Any mesh.
  explicit Levels(Mesh mesh);

  /// As `level_of`.
  /// @param level_index A place in the mesh's `levels`.
  /// @throws std::invalid_argument if there is no such level.
  [[nodiscard]] Mesh operator[](std::size_t level_index) const;

 private:
  Mesh mesh_;
  std::vector<io::LevelData> before_;  ///< The rows of the levels before each.
};

/// One problem of a batch with all its levels, as a new mesh.
/// @param mesh Of a batch.
/// @param problem Its number.
/// @throws std::invalid_argument if there is no such problem.
[[nodiscard]] Mesh problem_of(Mesh const& mesh, std::int64_t problem);

/// For each level and problem of a batch in one dimension, as a double: the position of the first root in the
/// order of the samples, or NaN. That is the depth of an isotherm in each column, for one.
/// @param mesh Of such a batch.
/// @throws std::invalid_argument if it is not.
[[nodiscard]] Array first_roots(Mesh const& mesh);

/// A new mesh with the levels of one mesh after those of another. Of a single mesh, that is a copy.
/// @param meshes Of one dimension and space, with the same arrays and problems.
/// @throws std::invalid_argument if they are none, or differ in those.
/// @throws CapacityError if 32 bits cannot index their vertices.
[[nodiscard]] Mesh concatenate(std::vector<Mesh> const& meshes);

/// The simplices of the cells whose lowest corner is in a region, and their vertices. Regions that tile a
/// domain share out its surface.
/// @param mesh With cell ids.
/// @param domain The blocks that it was extracted from.
/// @param region A box on a level that no block is finer than.
/// @throws std::invalid_argument if one of them is not so.
[[nodiscard]] Mesh within(Mesh const& mesh, Domain const& domain, Block const& region);

/// In no order, the edge ids of the vertices that a neighbouring part's mesh may have too: those in the faces
/// of a window, or those on the rim of a mesh of blocks.
/// @param mesh One part's, with edge ids.
/// @param window That part's domain.
/// @throws std::invalid_argument if the ids are missing, or the mesh does not fit the domain.
[[nodiscard]] std::vector<std::int64_t> shared_edge_ids(Mesh const& mesh, Domain const& window);

/// Whether an edge in one of the whole grid's outer faces has a vertex, so that the surface is open.
/// @param mesh One part's, with edge ids.
/// @param window That part's domain: a grid, or a window of one.
/// @throws std::invalid_argument if the ids are missing, the domain is of blocks, or the mesh does not fit
/// it.
[[nodiscard]] bool reaches_grid_end(Mesh const& mesh, Domain const& window);

/// Joins the meshes of parts of one domain into one surface.
/// @param pieces With edge ids, and the same levels and arrays. Each is let go once it is copied.
/// @param shared The `shared_edge_ids` of them all.
/// @throws std::invalid_argument if there is no piece, or they differ in dimension, space or levels, or lack
///   edge ids.
/// @throws CapacityError if 32 bits cannot index the whole.
[[nodiscard]] Mesh weld(std::vector<Mesh> pieces, std::vector<std::int64_t> const& shared);

/// As `mpi::gather`: on rank 0 the whole surface, in host memory, and elsewhere an empty mesh.
/// @param ranks They all make this call.
/// @param mesh This rank's part, with edge ids.
/// @throws std::invalid_argument as that does, or if MPI is not built in or not running.
[[nodiscard]] Mesh gather(Communicator ranks, Mesh const& mesh);

/// As `isoblock::fingerprint`.
/// @param mesh Any mesh.
[[nodiscard]] std::uint64_t fingerprint(Mesh const& mesh);
/// As `mpi::fingerprint`: of the whole surface.
/// @param ranks They all make this call.
/// @param mesh This rank's part.
/// @throws std::invalid_argument if MPI is not built in or not running.
[[nodiscard]] std::uint64_t fingerprint(Communicator ranks, Mesh const& mesh);
/// As `isoblock::mesh_measure`.
/// @param mesh Any mesh.
[[nodiscard]] double mesh_measure(Mesh const& mesh);

/// The mesh in the memory of `exec`. It is copied only if it is not there yet.
/// @param exec Where it is wanted.
/// @param mesh Any mesh.
[[nodiscard]] Mesh moved_to(Execution const& exec, Mesh const& mesh);

/// The mesh as the writers take it, in host memory.
/// @param mesh Any mesh. It is copied only if it is on a GPU.
[[nodiscard]] io::MeshData describe(Mesh const& mesh);

}  // namespace isoblock::runtime
