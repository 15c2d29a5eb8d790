#pragma once

#include <nlohmann/json.hpp>

#include <iostream>

namespace isoblock::cli {

using Json = nlohmann::ordered_json;

/// On one line. Bytes that are not UTF-8 become replacement characters, and numbers that are not finite,
/// null.
inline void print_json(Json const& value) {
  std::cout << value.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n';
}

}  // namespace isoblock::cli
