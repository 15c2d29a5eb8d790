#ifndef ISOBLOCK_C_COMPONENTS_H
#define ISOBLOCK_C_COMPONENTS_H

#include <isoblock/c/mesh.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The connected components of a mesh.
typedef struct isoblock_components isoblock_components;

/// One component, described whole. In two dimensions, `area` is a length and `volume` an area.
typedef struct isoblock_component {
  double area;
  double volume;       ///< Negative around a cavity, and NaN if the component encloses nothing.
  double centroid[3];  ///< Of the enclosed volume if there is one, else of the surface.
  double lower[3];     ///< The bounding box.
  double upper[3];
  int64_t id;  ///< The least edge id of its vertices, or their least row if the mesh has no ids.
  int64_t vertex_count;
  int64_t simplex_count;
  int64_t euler_number;
  int level_index;
  int closed;    ///< 1 if it has no boundary, else 0.
  int wraps[3];  ///< 1 if it meets its own periodic image along this axis, else 0.
} isoblock_component;

/// Rows in host memory, which stay valid until their `isoblock_components` is destroyed.
typedef struct isoblock_table {
  isoblock_component const* rows;
  int64_t row_count;
  int64_t global_count;  ///< The components on all ranks together, each once.
} isoblock_table;

/// Bounds on a component's size, ends included. Volumes are compared by magnitude; `INFINITY` is no bound.
typedef struct isoblock_size_range {
  double min_volume;
  double max_volume;
  double min_area;
  double max_area;
} isoblock_size_range;

/// Finds the components, and joins them across the periodic axes and the ranks of the mesh's domain.
/// \param mesh Of two or three dimensions. If it is spread over ranks, the call is collective.
/// \param[out] components The new handle, which shares the mesh's arrays.
/// \retval ISOBLOCK_INVALID_ARGUMENT The mesh has one dimension; or its domain is periodic or spread, and it
///   was extracted without `isoblock_options::edges`.
isoblock_status isoblock_find_components(isoblock_mesh const* mesh, isoblock_components** components);

/// Lists every component once, in the order of level and id. Every rank gets the same rows.
/// \param components Keeps the rows.
/// \param[out] table The list.
isoblock_status isoblock_components_table(isoblock_components const* components, isoblock_table* table);

/// The same on rank 0 only. The other ranks get no rows.
/// \param components Keeps the rows. If their mesh is spread over ranks, the call is collective.
/// \param[out] table The list.
isoblock_status isoblock_gather_table(isoblock_components* components, isoblock_table* table);

/// Gives each vertex's row in `isoblock_components_table`, as an `int32_t`.
/// \param components Keeps the array.
/// \param first The number of the first row: 0, or 1 as in Fortran.
/// \param memory Where the array is wanted.
/// \param[out] labels Its rows.
isoblock_status isoblock_components_labels(isoblock_components* components, int first, isoblock_space memory,
                                           isoblock_array* labels);

/// Averages a carried field over the surface of each component.
/// \param components If their mesh is spread over ranks, the call is collective.
/// \param name As in `isoblock_options::carried`.
/// \param[out] means One for each row of the table, in host memory.
/// \param mean_count How many `means` has room for. If 0, `means` may be null, and a rank other than 0 gets
///   none.
/// \retval ISOBLOCK_INVALID_ARGUMENT No field of that name was carried, or there is too little room.
isoblock_status isoblock_component_means(isoblock_components const* components, char const* name,
                                         double* means, int64_t mean_count);

/// Makes a mesh of the components whose whole size is within bounds.
/// \param components Those to choose from.
/// \param sizes The bounds.
/// \param[out] kept The new handle.
isoblock_status isoblock_keep_components(isoblock_components const* components,
                                         isoblock_size_range const* sizes, isoblock_mesh** kept);

/// Lets go of components, with their tables and labels.
/// \param components May be null.
void isoblock_components_destroy(isoblock_components* components);

#ifdef __cplusplus
}
#endif

#endif
