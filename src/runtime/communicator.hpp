#pragma once

#include <isoblock/base/errors.hpp>
#include <isoblock/runtime/execution.hpp>

#ifdef ISOBLOCK_HAS_MPI
#include <isoblock/mpi/detail/collective.hpp>
#endif

namespace isoblock::runtime {

#ifdef ISOBLOCK_HAS_MPI

/// MPI would abort on each of these mistakes.
inline MPI_Comm communicator_of(Communicator ranks) {
  detail::require(detail::mpi_is_running(), "ranks need MPI to be running");
  MPI_Comm comm = MPI_Comm_f2c(ranks.handle);
  detail::require(comm != MPI_Comm{} && comm != MPI_COMM_NULL, "ranks must be a communicator");
  return comm;
}

#else

[[noreturn]] inline void refuse_ranks() {
  throw std::invalid_argument("isoblock: ranks need MPI, which this build lacks");
}

#endif

}  // namespace isoblock::runtime
