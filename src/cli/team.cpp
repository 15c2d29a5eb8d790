#include "team.hpp"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>
#include <string>

#ifdef ISOBLOCK_HAS_MPI
#include <mpi.h>
#endif

namespace isoblock::cli {
namespace {

/// Why `work` failed, or "".
std::string failure_of(std::function<void()> const& work) {
  try {
    work();
    return "";
  } catch (std::bad_alloc const&) {
    return "isoblock: out of memory; a lower --memory or a --slice needs less";
  } catch (std::exception const& error) {
    std::string const message = error.what();
    return message.rfind("isoblock: ", 0) == 0 ? message : "isoblock: " + message;
  }
}

}  // namespace

#ifdef ISOBLOCK_HAS_MPI

Team::Team() {
  // Starting MPI without a launcher takes long, and fails on some systems.
  for (char const* const mark : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "PMIX_RANK"}) {
    has_mpi_ = has_mpi_ || std::getenv(mark) != nullptr;
  }
  if (!has_mpi_) return;
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &size_);
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_size(machine, &ranks_on_this_machine_);
  MPI_Comm_free(&machine);
}

Team::~Team() {
  if (!has_mpi_) return;
  // A launcher ends all ranks when one exits with an error, so none leaves before the first has printed.
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}

void Team::transfer(int from, void* data, std::size_t bytes) const {
  if (from == 0 || (rank_ != from && !is_first())) return;
  constexpr std::size_t most_bytes = std::size_t{1} << 30;
  for (std::size_t done = 0; done < bytes; done += most_bytes) {
    char* const part = static_cast<char*>(data) + done;
    auto const count = static_cast<int>(std::min(most_bytes, bytes - done));
    if (is_first()) {
      MPI_Recv(part, count, MPI_BYTE, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    } else {
      MPI_Send(part, count, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
    }
  }
}

#else

Team::Team() = default;
Team::~Team() = default;
void Team::transfer(int /*from*/, void* /*data*/, std::size_t /*bytes*/) const {}

#endif

void Team::together(std::function<void()> const& work) const {
  std::string failure = failure_of(work);
#ifdef ISOBLOCK_HAS_MPI
  if (has_mpi_) {
    int failed = failure.empty() ? size_ : rank_;
    MPI_Allreduce(MPI_IN_PLACE, &failed, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    if (failed == size_) return;
    auto length = static_cast<int>(failure.size());
    MPI_Bcast(&length, 1, MPI_INT, failed, MPI_COMM_WORLD);
    failure.resize(static_cast<std::size_t>(length));
    MPI_Bcast(failure.data(), length, MPI_CHAR, failed, MPI_COMM_WORLD);
  }
#endif
  if (!failure.empty()) throw std::runtime_error(failure);
}

}  // namespace isoblock::cli
