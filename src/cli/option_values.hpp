#pragma once

#include <isoblock/base/options.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

// Each function throws a message that names `option` when `value` is not what it reads.

namespace isoblock::cli {

/// Finite numbers with commas between them.
std::vector<double> parse_numbers(std::string const& option, std::string const& value);

/// A number for each axis, or one for all.
std::vector<double> parse_point(std::string const& option, std::string const& value);

/// The two sides of `NAME=TEXT`, if the word has that form.
std::optional<std::pair<std::string, std::string>> split_assignment(std::string const& word);

/// `c=0.1`.
std::pair<std::string, double> parse_parameter(std::string const& option, std::string const& value);

double parse_amount(std::string const& option, std::string const& value);

/// Decimal, and 0 or more.
std::int64_t parse_count(std::string const& option, std::string const& value);

/// `64,32,16`, `(64, 32, 16)` or `64x32x16`.
std::vector<std::int64_t> parse_shape(std::string const& option, std::string const& value);

/// `closed`, or `periodic,periodic,wall`.
std::vector<Boundary> parse_boundaries(std::string const& option, std::string const& value);

/// `1000000`, `512M`, `1.5GiB` or `2GB`.
double parse_bytes(std::string const& option, std::string const& value);

}  // namespace isoblock::cli
