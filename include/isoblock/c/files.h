#ifndef ISOBLOCK_C_FILES_H
#define ISOBLOCK_C_FILES_H

#include <isoblock/c/mesh.h>

#ifdef __cplusplus
extern "C" {
#endif

/// A surface at many times: an index, and a folder for each step beside it.
typedef struct isoblock_series isoblock_series;

/// Writes a mesh whole or not at all. Across ranks it is collective, and rank 0 writes the whole surface.
/// \param path Its extension names the format: .vtp, .vtkhdf, .ply, .stl, .obj, .glb, or .png for a picture,
///   of which each rank draws its own part.
/// \param mesh With its normals, ids and carried fields, where the format holds them.
/// \retval ISOBLOCK_INVALID_ARGUMENT This build cannot write such a mesh in that format.
/// \retval ISOBLOCK_FAILURE The file could not be written. One that was there is unchanged.
isoblock_status isoblock_write(char const* path, isoblock_mesh const* mesh);

/// The same with options.
/// \param path,mesh As above, with the same errors.
/// \param options The keys `compress` and `picture` of a plan's surface, in TOML, as in
///   `picture = { view = [60, 20] }`. They are the same on all ranks.
/// \retval ISOBLOCK_INVALID_ARGUMENT They have a mistake.
isoblock_status isoblock_write_with(char const* path, isoblock_mesh const* mesh, char const* options);

/// \return What this thread's last `isoblock_execute`, `isoblock_flush`, `isoblock_write` or
///   `isoblock_series_append` warns of: a sentence a line, or an empty string.
char const* isoblock_warnings(void);

/// Opens a series. If it exists, it carries on.
/// \param context If it has a communicator, each rank writes a piece, and calls on the series are collective.
/// \param path The index, a .pvd or .vtkhdf file.
/// \param[out] series The new handle.
/// \retval ISOBLOCK_INVALID_ARGUMENT The extension is another, or ranks differ in `path`.
isoblock_status isoblock_series_create(isoblock_context const* context, char const* path,
                                       isoblock_series** series);

/// Adds a step. Steps at `time` or later leave the index, and their files stay.
/// \param series Where it goes.
/// \param time Finite, and the same on all ranks.
/// \param mesh This rank's piece, which may be empty.
/// \retval ISOBLOCK_FAILURE A file could not be written. The earlier steps are unchanged.
isoblock_status isoblock_series_append(isoblock_series* series, double time, isoblock_mesh const* mesh);

/// Gives the times of the stored steps, rising.
/// \param series Keeps them until the next such call.
/// \param[out] times Doubles in host memory.
/// \retval ISOBLOCK_FAILURE The index could not be read.
isoblock_status isoblock_series_times(isoblock_series* series, isoblock_array* times);

/// Lets go of a series. Its files are complete after each step.
/// \param series May be null.
void isoblock_series_destroy(isoblock_series* series);

#ifdef __cplusplus
}
#endif

#endif
