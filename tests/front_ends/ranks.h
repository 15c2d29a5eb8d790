// The ranks of a test in C: those of MPI, or one in a build without it.

#ifndef ISOBLOCK_TESTS_FRONT_ENDS_RANKS_H
#define ISOBLOCK_TESTS_FRONT_ENDS_RANKS_H

#include "../c/check.h"

#ifdef ISOBLOCK_HAS_MPI
#include <isoblock/c/mpi.h>
#endif

static int rank = 0, ranks = 1;

static isoblock_context_options start_ranks(void) {
  isoblock_context_options where = isoblock_default_context_options();
#ifdef ISOBLOCK_HAS_MPI
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  isoblock_set_communicator(&where, MPI_COMM_WORLD);
#endif
  return where;
}

static void end_ranks(void) {
#ifdef ISOBLOCK_HAS_MPI
  MPI_Finalize();
#endif
}

#endif
