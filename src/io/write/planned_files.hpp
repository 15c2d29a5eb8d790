#pragma once

// Files that are worked out first and written later, perhaps by another thread.

#include "output_file.hpp"

#include <filesystem>
#include <functional>
#include <vector>

namespace isoblock::detail {

/// Writes all of a file. It calls no HDF5.
using FileContents = std::function<void(OutputFile&)>;

struct PlannedFile {
  std::string path;
  FileContents contents;

  void stage(io::StagedFiles& files) const {
    OutputFile file(files, path);
    contents(file);
    file.close();
  }
};

inline FileContents contents_of(std::string bytes) {
  return [bytes = std::move(bytes)](OutputFile& file) { file.write(bytes); };
}

/// Makes `folder` unless it exists, and says whether it did. The disk has its name when this returns.
bool make_folder(std::filesystem::path const& folder);

/// They appear together, in folders that it makes if need be.
void store(std::vector<PlannedFile> const& planned);

}  // namespace isoblock::detail
