#pragma once

#include "read/errors.hpp"

#include <filesystem>

namespace isoblock::io {

/// What names a file's format, such as `.vtp`: in lower case, however the path has it.
inline std::string extension_of(std::filesystem::path const& path) {
  return reading::lower_case(path.extension().string());
}

}  // namespace isoblock::io
