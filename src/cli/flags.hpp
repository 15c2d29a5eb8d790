#pragma once

// The options of a plan as flags.

#include "command.hpp"

#include <CLI/CLI.hpp>

namespace isoblock::cli {

/// Declares a flag that takes exactly one word each time, even one that starts with '-'.
CLI::Option* add_value(CLI::App& command, std::string const& flag, std::string const& placeholder,
                       std::string const& help, std::function<void(std::string const&)> const& store);

/// Declares the flag of an option, which sets it in `table`.
CLI::Option* add_option(CLI::App& command, plan::Option const& option, plan::Value& table);

/// One word as a value of the option: a list with commas, unless the option takes one text.
plan::Value value_of(std::string const& word, plan::Option const& option);

}  // namespace isoblock::cli
