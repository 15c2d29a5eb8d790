#ifndef ISOBLOCK_C_CONTEXT_H
#define ISOBLOCK_C_CONTEXT_H

#include <isoblock/c/status.h>

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Where work runs, or where memory is. In a build without a GPU, the two are the same.
typedef int isoblock_space;
enum { ISOBLOCK_HOST = 0, ISOBLOCK_DEVICE = 1 };

/// Where calls run, and on which ranks.
typedef struct isoblock_context isoblock_context;

typedef struct isoblock_context_options {
  size_t size;
  isoblock_space space;  ///< Default: `ISOBLOCK_DEVICE`.
  int device;            ///< The GPU, as its vendor counts them. Default: -1, for the current one.
  /// The `cudaStream_t`, `hipStream_t` or `sycl::queue*` that work is ordered on. It must outlive every
  /// handle that is made with the context. Default: null, for Kokkos' own.
  void* stream;
  int has_communicator;  ///< Default: 0. `isoblock_set_communicator`, in `<isoblock/c/mpi.h>`, sets both.
  int communicator;      ///< As `MPI_Comm_c2f` gives it.
} isoblock_context_options;

/// \return The default of each option.
static inline isoblock_context_options isoblock_default_context_options(void) {
  // NOLINTNEXTLINE(modernize-use-nullptr): this is C
  isoblock_context_options const defaults = {sizeof defaults, ISOBLOCK_DEVICE, -1, 0, 0, 0};
  return defaults;
}

/// \return 1 if the library was built for a GPU, else 0.
int isoblock_has_device(void);

/// Makes a context, and starts Kokkos unless it is running. With a communicator this is collective, and the
/// ranks on one machine share out its cores unless `OMP_NUM_THREADS` is set.
/// \param options Null for the defaults. The communicator is duplicated, and may be freed afterwards.
/// \param[out] context The new handle.
/// \retval ISOBLOCK_INVALID_ARGUMENT The device is not there, or Kokkos runs on another; there is a stream
///   and no GPU; or there is a communicator, and MPI is not running or not in this build.
isoblock_status isoblock_context_create(isoblock_context_options const* options, isoblock_context** context);

/// Lets go of a context. Kokkos keeps running, since it could not start again.
/// \param context May be null.
void isoblock_context_destroy(isoblock_context* context);

/// Ends Kokkos if this library started it, and else does nothing. Without this call, that happens at exit.
/// \retval ISOBLOCK_FAILURE Kokkos failed to end.
isoblock_status isoblock_finalize(void);

#ifdef __cplusplus
}
#endif

#endif
