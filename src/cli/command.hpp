#pragma once

#include "../plan/plan.hpp"
#include "../plan/ranks.hpp"
#include "../plan/text.hpp"

namespace isoblock::cli {

using plan::joined;
using plan::printable;
using plan::refuse;
using plan::text;

/// What the words of a command line ask for.
struct Command {
  std::string name;  ///< Empty if help or the version was asked for.
  std::string help;
  std::vector<std::string> files;
  std::string plan_file;                  ///< For `run`.
  plan::Value plan;                       ///< For `extract`; for `info`, only its input.
  std::vector<plan::Ranks::Claim> words;  ///< Each option as it was given, for the ranks to compare.
  bool json = false;
  bool checks_only = false;
  bool prints_plan = false;
  bool gives_range = false;
  std::int64_t points = 256;
};

Command parse_command(int argc, char const* const* argv);

/// A message of the library, with the options that it names spelt as flags.
std::string with_flags(std::string message);

/// These two run on one rank.
void run_info(Command const& command);
void run_check(Command const& command);

/// `extract` and `run`. Every rank calls it, and the first one prints.
void run_plan(Command const& command, plan::Ranks const& ranks);

/// To standard error. They wait for success, so that a failure has one message.
void print_remarks(plan::Remarks const& remarks, Command const& command);

}  // namespace isoblock::cli
