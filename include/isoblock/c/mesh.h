#ifndef ISOBLOCK_C_MESH_H
#define ISOBLOCK_C_MESH_H

#include <isoblock/c/field.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Vertices and simplices. A mesh of blocks that are spread over ranks is this rank's part of the surface.
typedef struct isoblock_mesh isoblock_mesh;

typedef struct isoblock_counts {
  int64_t vertex_count;
  int64_t simplex_count;
  int dimension;
  int level_count;
} isoblock_counts;

/// The rows of one level. Levels follow one another in a mesh.
typedef struct isoblock_level_range {
  double level;
  int64_t first_vertex;
  int64_t vertex_count;
  int64_t first_simplex;
  int64_t simplex_count;
} isoblock_level_range;

/// Packed rows of numbers. They stay valid and unchanged until the handle that gave them is destroyed.
typedef struct isoblock_array {
  void const* data;  ///< Null if there are no rows.
  int64_t rows;
  int components;
  isoblock_number type;
} isoblock_array;

/// One of a mesh's arrays.
typedef int isoblock_part;
enum {
  ISOBLOCK_VERTICES = 0,            ///< For each vertex, `dimension` numbers of `isoblock_options::real`.
  ISOBLOCK_SIMPLICES = 1,           ///< For each simplex, the rows of its `dimension` vertices, as `int32_t`.
  ISOBLOCK_SIMPLICES_FROM_ONE = 2,  ///< A copy of those that counts from 1, as Fortran does.
  ISOBLOCK_NORMALS = 3,             ///< As the vertices. Needs `isoblock_options::normals`.
  ISOBLOCK_EDGE_IDS = 4,            ///< An `int64_t` for each vertex. Needs `isoblock_options::edges`.
  ISOBLOCK_WEIGHTS = 5,    ///< A double, each vertex's place on its edge. Needs `isoblock_options::edges`.
  ISOBLOCK_CELL_IDS = 6,   ///< An `int64_t` for each simplex. Needs `isoblock_options::cells`.
  ISOBLOCK_DIRECTIONS = 7  ///< In one dimension, an `int8_t` for each root: its normal.
};

/// Tells the size of a mesh.
/// \param mesh If it is spread over ranks, the call is collective, and adds up the whole surface.
/// \param[out] counts Of all its levels together.
isoblock_status isoblock_mesh_counts(isoblock_mesh const* mesh, isoblock_counts* counts);

/// Tells which rows belong to one level.
/// \param mesh Across ranks, only this rank's part counts.
/// \param level_index The level's place in the list that was extracted, from 0.
/// \param[out] range Its rows.
/// \retval ISOBLOCK_INVALID_ARGUMENT There is no such level.
isoblock_status isoblock_mesh_level(isoblock_mesh const* mesh, int level_index, isoblock_level_range* range);

/// Gives one of a mesh's arrays.
/// \param mesh Keeps the array.
/// \param part Which one.
/// \param memory Where it is wanted. It is copied, once, only if the mesh is elsewhere.
/// \param[out] array Its rows.
/// \retval ISOBLOCK_INVALID_ARGUMENT The mesh has vertices, and was extracted without that array.
isoblock_status isoblock_mesh_array(isoblock_mesh* mesh, isoblock_part part, isoblock_space memory,
                                    isoblock_array* array);

/// Gives a carried field, as a double for each vertex.
/// \param mesh Keeps the array.
/// \param name As in `isoblock_options::carried`.
/// \param memory Where it is wanted. It is copied, once, only if the mesh is elsewhere.
/// \param[out] array Its rows.
/// \retval ISOBLOCK_INVALID_ARGUMENT No field of that name was carried.
isoblock_status isoblock_mesh_attribute(isoblock_mesh* mesh, char const* name, isoblock_space memory,
                                        isoblock_array* array);

/// Hashes a surface, whatever the order of its rows, its blocks and its ranks.
/// \param mesh If it is spread over ranks, the call is collective, and hashes the whole surface.
/// \param[out] fingerprint The same number that C++ gives.
isoblock_status isoblock_fingerprint(isoblock_mesh const* mesh, uint64_t* fingerprint);

/// Adds up the simplices of a mesh.
/// \param mesh Across ranks, only this rank's part counts.
/// \param[out] measure Its area, its length or its number of roots.
isoblock_status isoblock_mesh_measure(isoblock_mesh const* mesh, double* measure);

/// Welds the parts of a surface on rank 0, in host memory. The result stays cut open at periodic seams,
/// and its components are joined across them.
/// \param mesh If it is spread over ranks, the call is collective.
/// \param[out] whole The new handle, which is this rank's alone. On the other ranks it is empty, and
///   `isoblock_write` writes nothing of it.
/// \retval ISOBLOCK_CAPACITY The whole has too many vertices for 32-bit indices.
isoblock_status isoblock_gather(isoblock_mesh const* mesh, isoblock_mesh** whole);

/// Gives fewer triangles on some of the same vertices, with their arrays but for cell ids. The topology
/// stays, and the ranks' parts still meet.
/// \param mesh Of triangles. If it is spread over ranks, the call is collective.
/// \param distance About how far the surface may move.
/// \param[out] fewer The new handle.
/// \retval ISOBLOCK_INVALID_ARGUMENT The mesh is not of triangles, or the distance is not finite and above 0.
/// \retval ISOBLOCK_FAILURE This build has no meshoptimizer.
isoblock_status isoblock_simplify(isoblock_mesh const* mesh, double distance, isoblock_mesh** fewer);

/// Lets go of a mesh and its arrays.
/// \param mesh May be null.
void isoblock_mesh_destroy(isoblock_mesh* mesh);

#ifdef __cplusplus
}
#endif

#endif
