#include "../io/read_array.hpp"
#include "arguments.hpp"
#include "commands.hpp"
#include "team.hpp"
#include "text.hpp"

#include <csignal>
#include <iostream>

int main(int argc, char** argv) {
  using namespace isoblock::cli;
  // Past a limit on file size, a write should fail like any other, so that the unfinished file is removed.
  std::signal(SIGXFSZ, SIG_IGN);
  isoblock::io::reading::skip_hdf5_cleanup();
  Team const team;
  try {
    Arguments arguments;
    team.together([&] { arguments = parse_arguments(argc, argv); });
    if (arguments.extract) run_extract(*arguments.extract, team);
    team.together([&] {
      if (!team.is_first()) return;
      if (arguments.info) run_info(*arguments.info);
      if (!(std::cout << arguments.help << std::flush)) refuse("cannot write to standard output");
    });
    return 0;
  } catch (std::exception const& error) {
    if (team.is_first()) std::cerr << printable(error.what()) + '\n';
    return 2;
  }
}
