#ifndef ISOBLOCK_C_ANALYSIS_H
#define ISOBLOCK_C_ANALYSIS_H

#include <isoblock/c/domain.h>
#include <isoblock/c/mesh.h>

#ifdef __cplusplus
extern "C" {
#endif

/// A plan with its buffers, files and history. A simulation publishes its domain and its fields, and calls
/// `isoblock_execute` at each step.
///
/// Publishing only takes note, and sends no message. The same blocks are not planned again, so a code may
/// publish at every step. Arrays are read in place by each `isoblock_execute`, until their name is published
/// again. If publishing fails, so does the next `isoblock_execute` that needs what was refused, on all ranks.
typedef struct isoblock_analysis isoblock_analysis;

/// Reads a plan and checks it, and starts Kokkos as `isoblock_context_create` does. It writes nothing. With a
/// communicator it is collective; `isoblock_analysis_create_on`, in `<isoblock/c/mpi.h>`, takes one directly.
/// \param path The plan, in TOML. The first rank reads it.
/// \param options Where it runs, and on which ranks. Null for the defaults: this process alone.
/// \param[out] analysis The new handle.
/// \retval ISOBLOCK_INVALID_ARGUMENT As for a context; or the plan has a mistake, whose line is named.
/// \retval ISOBLOCK_FAILURE The file could not be read.
isoblock_status isoblock_analysis_create(char const* path, isoblock_context_options const* options,
                                         isoblock_analysis** analysis);

/// The same from a plan's text.
/// \param text In TOML, and the same on all ranks.
/// \param options As above.
/// \param[out] analysis The new handle.
isoblock_status isoblock_analysis_from_text(char const* text, isoblock_context_options const* options,
                                            isoblock_analysis** analysis);

/// Waits for an analysis' files in flight, with no message, and lets go of it. The program's end waits too.
/// \param analysis May be null.
void isoblock_analysis_destroy(isoblock_analysis* analysis);

/// Changes one of the plan's `[parameters]`, which must then be the same on all ranks.
/// \param analysis Has the plan.
/// \param parameter Its name.
/// \param value Its value from the next step on.
/// \retval ISOBLOCK_INVALID_ARGUMENT There is no such parameter, or the value is not finite.
isoblock_status isoblock_analysis_set(isoblock_analysis* analysis, char const* parameter, double value);

/// Publishes a domain, named fields or both from their handles, which may be destroyed afterwards.
/// \param analysis Takes note of them.
/// \param domain Of any kind; the plan then runs where its context says. Null keeps the last one.
/// \param fields Stored fields, under the names that the plan uses.
/// \param field_count If 0, `fields` may be null.
/// \retval ISOBLOCK_INVALID_ARGUMENT The domain is spread over other ranks, or a field is a formula.
isoblock_status isoblock_publish(isoblock_analysis* analysis, isoblock_domain const* domain,
                                 isoblock_named_field const* fields, int field_count);

/// Publishes a grid, with a sample at each node. It is for an analysis on one rank.
/// \param analysis Takes note of it.
/// \param dimension,axes As for `isoblock_grid_create`, whose checks come with `isoblock_execute`.
/// \param map What the coordinates mean.
isoblock_status isoblock_publish_grid(isoblock_analysis* analysis, int dimension, isoblock_axis const* axes,
                                      isoblock_map map);

/// Publishes this rank's blocks. If they have changed, the fields must be published again too.
/// \param analysis Takes note of them.
/// \param dimension,nodes,blocks,block_count,layout As for `isoblock_blocks_create`, whose checks come with
///   `isoblock_execute`.
/// \param map What the coordinates mean.
isoblock_status isoblock_publish_blocks(isoblock_analysis* analysis, int dimension,
                                        isoblock_axis const* nodes, isoblock_block const* blocks,
                                        int64_t block_count, isoblock_block_layout const* layout,
                                        isoblock_map map);

/// Publishes a field that is one array: that of a grid, or of this rank's only block.
/// \param analysis Takes note of it.
/// \param name What the plan calls it.
/// \param type,memory As for `isoblock_field_create`.
/// \param array Its `lower` is ignored.
/// \param halo For x, y and z, the layers before the block's first sample. Null for a grid, and for an array
///   that has just its block's samples and the valid ghosts.
isoblock_status isoblock_publish_array(isoblock_analysis* analysis, char const* name, isoblock_number type,
                                       isoblock_space memory, isoblock_samples const* array,
                                       int const halo[3]);

/// Publishes a field that has an array for each of this rank's blocks.
/// \param analysis Takes note of it.
/// \param name What the plan calls it.
/// \param type,memory,arrays,array_count As for `isoblock_field_create`.
isoblock_status isoblock_publish_arrays(isoblock_analysis* analysis, char const* name, isoblock_number type,
                                        isoblock_space memory, isoblock_samples const* arrays,
                                        int64_t array_count);

/// Says that a field's values lie on faces, as `isoblock_field_stagger` does. It holds for all that is
/// published under the name, before or afterwards. A halo then counts the layers before the block's first
/// face.
/// \param analysis Takes note of it.
/// \param name What the plan calls the field.
/// \param along Some of the letters x, y and z, or none.
/// \retval ISOBLOCK_INVALID_ARGUMENT `along` has another letter.
isoblock_status isoblock_stagger(isoblock_analysis* analysis, char const* name, char const* along);

/// Tells whether `isoblock_execute` would need the fields, so that a code can spare the work on them.
/// \param analysis Has the plan.
/// \param step,time As for `isoblock_execute`.
/// \return 1 if so, as at the first step and for arguments that it would refuse; else 0.
int isoblock_is_due(isoblock_analysis const* analysis, int64_t step, double time);

/// Runs the steps of the plan that are due, and leaves their meshes and pictures to a thread that writes
/// them. It is collective if any is due, and else sends no message. `isoblock_warnings` then has what is new.
/// \param analysis It stays usable after a failure.
/// \param step The simulation's count of steps, from 0.
/// \param time Its time. Both are the same on all ranks. The first call, and one at an earlier time than the
///   last, is a restart: series and tables go back to that time.
/// \retval ISOBLOCK_INVALID_ARGUMENT The plan names what was not published, or what was does not fit.
/// \retval ISOBLOCK_FAILURE A file could not be written. If that was an earlier step's, this one has run all
///   the same.
isoblock_status isoblock_execute(isoblock_analysis* analysis, int64_t step, double time);

/// Waits until all steps so far are on the disk, as before a checkpoint, or before reading their files. It is
/// collective. `isoblock_warnings` then has what is new.
/// \param analysis It stays usable after a failure.
/// \retval ISOBLOCK_FAILURE A file could not be written.
isoblock_status isoblock_flush(isoblock_analysis* analysis);

/// Gives a number from the last step at which its table was due. It describes the whole domain, and is the
/// same on all ranks.
/// \param analysis Has the results.
/// \param table The name of a step of the plan, `NAME.components` for a surface's components, or
///   `NAME.rest` and `NAME.events` for those of bodies.
/// \param column As in the table's CSV file.
/// \param row From 0.
/// \param[out] value NaN stands for no value.
/// \retval ISOBLOCK_INVALID_ARGUMENT There is no such table, column or row, or the column holds text. The
///   message lists the names.
isoblock_status isoblock_result(isoblock_analysis const* analysis, char const* table, char const* column,
                                int64_t row, double* value);

/// The same as text, such as a fingerprint. A number is in its shortest exact form.
/// \param analysis Keeps the text until the next such call.
/// \param table,column,row As above.
/// \param[out] text Empty for no value.
isoblock_status isoblock_result_text(isoblock_analysis* analysis, char const* table, char const* column,
                                     int64_t row, char const** text);

/// Tells the size of a table.
/// \param analysis,table As above.
/// \param[out] rows May be null.
/// \param[out] columns May be null.
isoblock_status isoblock_result_shape(isoblock_analysis const* analysis, char const* table, int64_t* rows,
                                      int* columns);

/// Gives the name of a column.
/// \param analysis Keeps the name until the next `isoblock_execute`.
/// \param table As above.
/// \param column_index From 0.
/// \param[out] name What `isoblock_result` takes.
isoblock_status isoblock_result_column(isoblock_analysis const* analysis, char const* table, int column_index,
                                       char const** name);

/// Gives a surface's last mesh, for its arrays: this rank's part, or on the first rank the whole if the step
/// had to gather it. Its files and components come from the plan.
/// \param analysis Has the results. Later steps leave the mesh as it is.
/// \param surface The name of a step of the plan.
/// \param[out] mesh The new handle, which is spread over the analysis' ranks.
/// \retval ISOBLOCK_INVALID_ARGUMENT There is no such surface, or it has not been due.
isoblock_status isoblock_result_mesh(isoblock_analysis const* analysis, char const* surface,
                                     isoblock_mesh** mesh);

#ifdef __cplusplus
}
#endif

#endif
