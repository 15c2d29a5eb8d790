#ifndef ISOBLOCK_C_MPI_H
#define ISOBLOCK_C_MPI_H

#include <isoblock/isoblock.h>

#include <mpi.h>

/// Puts a communicator into the options of a context. MPI must be running.
/// \param[in,out] options If null, nothing happens.
/// \param comm An intracommunicator of the MPI that the library was built with.
static inline void isoblock_set_communicator(isoblock_context_options* options, MPI_Comm comm) {
  if (!options) return;
  options->has_communicator = 1;
  options->communicator = MPI_Comm_c2f(comm);
}

/// As `isoblock_analysis_create`, on the ranks of a communicator. The other options have their defaults.
/// \param path The plan.
/// \param comm As above. It is duplicated.
/// \param[out] analysis The new handle.
static inline isoblock_status isoblock_analysis_create_on(char const* path, MPI_Comm comm,
                                                          isoblock_analysis** analysis) {
  isoblock_context_options options = isoblock_default_context_options();
  isoblock_set_communicator(&options, comm);
  return isoblock_analysis_create(path, &options, analysis);
}

#endif
