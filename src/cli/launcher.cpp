#include "launcher.hpp"

#include "command.hpp"

#ifdef ISOBLOCK_HAS_MPI
#include <mpi.h>
#endif

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <optional>

namespace isoblock::cli {
namespace {

/// The first of these variables that is set, or "".
std::string variable(std::initializer_list<char const*> names) {
  for (char const* const name : names) {
    if (char const* const value = std::getenv(name)) return value;
  }
  return "";
}

std::string own_rank() { return variable({"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK"}); }

/// Whether this process is the first to leave the mark `name` in the folder that the launcher keeps for the
/// job and removes afterwards. There is no answer without such a folder.
std::optional<bool> is_first_to_mark(std::string const& name) {
  std::string const folder = variable({"PMIX_SERVER_TMPDIR"});
  if (folder.empty()) return std::nullopt;
  std::size_t const job = std::hash<std::string>()(variable({"PMIX_NAMESPACE"}));
  std::FILE* const mark = std::fopen(text(folder, "/isoblock.", job, '.', name).c_str(), "wx");
  if (mark == nullptr) return errno == EEXIST ? std::optional(false) : std::nullopt;
  std::fclose(mark);
  return true;
}

}  // namespace

#ifdef ISOBLOCK_HAS_MPI

bool is_one_of_several() {
  return !own_rank().empty() && variable({"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) != "1";
}

World::World(bool uses_mpi) {
  if (!uses_mpi) return;
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  communicator_ = {MPI_Comm_c2f(MPI_COMM_WORLD)};
}

World::~World() {
  if (!communicator_) return;
  // A launcher ends all ranks when one exits with an error, so none leaves before the first has printed.
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}

#else

bool is_one_of_several() { return false; }
World::World(bool /*uses_mpi*/) {}
World::~World() = default;

#endif

int launched_on_this_machine() {
  return std::max(1, std::atoi(variable({"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS"}).c_str()));
}

bool claim_mpi() { return is_first_to_mark("mpi." + own_rank()).value_or(true); }

bool claim_command(std::string const& command) {
  // A script may repeat a command, so each rank counts its own turns.
  for (int turn = 0;; ++turn) {
    std::string const name = text(std::hash<std::string>()(command), '.', turn);
    if (is_first_to_mark(name + '.' + own_rank()).value_or(true))
      return is_first_to_mark(name).value_or(own_rank() == "0");
  }
}

}  // namespace isoblock::cli
