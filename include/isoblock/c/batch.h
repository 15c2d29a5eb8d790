#ifndef ISOBLOCK_C_BATCH_H
#define ISOBLOCK_C_BATCH_H

#include <isoblock/c/domain.h>
#include <isoblock/c/mesh.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Makes a domain of many independent problems on one grid, such as a stack of fields, or the columns of one.
/// One extraction gives all their surfaces, and measures are summed over them.
/// \param grid The samples of each problem. It stays as it is.
/// \param counts The problems along each axis of the batch. Their numbers count the first fastest, from 0.
/// \param axis_count 1, 2 or 3.
/// \param[out] batch The new handle.
/// \retval ISOBLOCK_INVALID_ARGUMENT `grid` is blocks or a batch, or has no cells; or the problems are not
///   from 1 to 2^31 - 1.
isoblock_status isoblock_domain_batch(isoblock_domain const* grid, int64_t const* counts, int axis_count,
                                      isoblock_domain** batch);

/// Describes the samples of a batch. A field that is only carried may do without, and is then the same in
/// every problem.
/// \param first The stored samples of the first problem. It stays as it is.
/// \param strides The elements from one problem to the next along each axis of the batch.
/// \param axis_count 1, 2 or 3.
/// \param[out] field The new handle.
/// \retval ISOBLOCK_INVALID_ARGUMENT `first` is not one stored array, or a stride is beyond any memory.
isoblock_status isoblock_field_batch(isoblock_field const* first, int64_t const* strides, int axis_count,
                                     isoblock_field** field);

/// Tells which rows belong to each problem. Row `level_index * problems + problem` has two `int64_t`: the
/// vertices and the simplices before that problem's. A last row has the totals.
/// \param mesh Keeps the array.
/// \param memory Where it is wanted. It is copied, once, only if the mesh is elsewhere.
/// \param[out] array Its rows.
/// \retval ISOBLOCK_INVALID_ARGUMENT The mesh is not a batch's.
isoblock_status isoblock_mesh_problem_offsets(isoblock_mesh* mesh, isoblock_space memory,
                                              isoblock_array* array);

/// Gives a double for each level and problem, in that order: the position of the first root in the order of
/// the samples, or NaN. That is the depth of an isotherm in each column, for one.
/// \param mesh Keeps the array.
/// \param memory Where it is wanted.
/// \param[out] array Its rows.
/// \retval ISOBLOCK_INVALID_ARGUMENT The mesh is not that of a batch in one dimension.
isoblock_status isoblock_mesh_first_roots(isoblock_mesh* mesh, isoblock_space memory, isoblock_array* array);

/// Copies one problem, with all its levels, into a mesh of its own.
/// \param mesh That of a batch.
/// \param problem Its number, from 0.
/// \param[out] one The new handle.
/// \retval ISOBLOCK_INVALID_ARGUMENT There is no such problem.
isoblock_status isoblock_mesh_problem(isoblock_mesh const* mesh, int64_t problem, isoblock_mesh** one);

#ifdef __cplusplus
}
#endif

#endif
