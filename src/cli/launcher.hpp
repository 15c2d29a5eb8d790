#pragma once

// What an MPI launcher tells a process through its environment, with no need to start MPI; and MPI itself.

#include <isoblock/runtime/execution.hpp>

#include <optional>
#include <string>

namespace isoblock::cli {

/// Whether a launcher may have started other processes beside this one.
bool is_one_of_several();

/// How many it started on this machine, where it says.
int launched_on_this_machine();

/// MPI starts only once in each rank of a launcher, so of the commands in a rank's script one can use it.
/// This is true for the first that asks.
bool claim_mpi();

/// True for one of the processes of a machine that run the same `command`.
bool claim_command(std::string const& command);

/// MPI from its start to its end, if it is used.
class World {
 public:
  explicit World(bool uses_mpi);
  World(World const&) = delete;
  World& operator=(World const&) = delete;
  ~World();

  [[nodiscard]] std::optional<runtime::Communicator> const& communicator() const { return communicator_; }

 private:
  std::optional<runtime::Communicator> communicator_;
};

}  // namespace isoblock::cli
