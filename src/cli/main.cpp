#include "../io/read/array.hpp"
#include "command.hpp"
#include "launcher.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <filesystem>
#include <iostream>

namespace isoblock::cli {
namespace {

std::string message_of(std::exception const& error, bool has_flags) {
  bool const is_printable = dynamic_cast<plan::PlacedMistake const*>(&error) != nullptr;
  std::string const reason = dynamic_cast<std::bad_alloc const*>(&error) != nullptr
                                 ? "out of memory; a lower option memory or an option slice needs less"
                             : is_printable ? plan::reason_of(error)
                                            : printable(plan::reason_of(error));
  return "isoblock: " + (has_flags ? with_flags(reason) : reason);
}

/// Ends the program as the signal would have, and leaves no unfinished file.
void end_by(int signal) {
  io::remove_staged_files();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

/// A page of a mapped file is gone. That ends the program as any other bad input does.
void end_on_lost_page(int signal, siginfo_t* info, void* /*context*/) {
  if (info->si_code != BUS_ADRERR) return end_by(signal);
  static std::atomic_flag is_ending = ATOMIC_FLAG_INIT;
  while (is_ending.test_and_set()) ::pause();  // Another thread gives the message.
  io::remove_staged_files();
  constexpr std::string_view message =
      "isoblock: a file was cut off, or could not be read, while it was in use\n";
  [[maybe_unused]] auto const written = ::write(STDERR_FILENO, message.data(), message.size());
  ::_exit(2);
}

void run_command(int argc, char const* const* argv, plan::Ranks const& ranks) {
  Command command;
  ranks.together([&] { command = parse_command(argc, argv); });
  ranks.require_same(command.words, "; they share one job, unless --alone makes each process work by itself");
  if (command.name == "extract" || command.name == "run") run_plan(command, ranks);
  ranks.on_first([&] {
    if (command.name == "info") run_info(command);
    if (command.name == "check") run_check(command);
    if (!(std::cout << command.help << std::flush)) refuse("cannot write to standard output");
  });
}

}  // namespace
}  // namespace isoblock::cli

int main(int argc, char** argv) {
  using namespace isoblock::cli;
  // Past a limit on file size, a write should fail like any other, so that the unfinished file is removed.
  std::signal(SIGXFSZ, SIG_IGN);
  for (int const signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(signal, end_by) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  struct sigaction on_lost_page {};
  on_lost_page.sa_sigaction = end_on_lost_page;
  on_lost_page.sa_flags = SA_SIGINFO;
  ::sigaction(SIGBUS, &on_lost_page, nullptr);
  isoblock::io::reading::skip_hdf5_cleanup();

  // This is settled before the words are parsed, so that the ranks report a mistake in them once.
  std::vector<std::string> const words(argv + 1, argv + argc);
  std::string const name = words.empty() ? "" : words.front();
  bool const shares = is_one_of_several() && !isoblock::plan::contains(words, "--alone");
  bool const works = name == "extract" || name == "run";
  std::error_code unknown;
  if (shares && !works && !claim_command(text(std::filesystem::current_path(unknown), joined(words, "\n"))))
    return 0;
  World const world(shares && works && claim_mpi());
  isoblock::plan::Ranks const ranks(world.communicator());
  try {
    run_command(argc, argv, ranks);
    if (works && shares && !world.communicator()) {
      std::cerr << "isoblock: note: MPI starts only once under a launcher, so each process worked alone; "
                   "launch each command by itself\n";
    }
    return 0;
  } catch (std::exception const& error) {
    if (ranks.is_first()) std::cerr << message_of(error, name != "run") + '\n';
    return 2;
  }
}
