#pragma once

#include <filesystem>

namespace isoblock::detail {

/// The name of a temporary file, which the caller makes. The file is removed when this ends, or before that
/// by `remove_staged_files`.
class PartFile {
 public:
  /// A name that is not in use, in the folder of `target`, which is absolute.
  explicit PartFile(std::filesystem::path const& target);
  PartFile(PartFile const&) = delete;
  PartFile& operator=(PartFile const&) = delete;
  ~PartFile();

  [[nodiscard]] std::string const& path() const { return path_; }
  /// From now on, nothing removes the file.
  void release();

  struct Slot;

 private:
  std::string path_;
  Slot* slot_ = nullptr;
};

}  // namespace isoblock::detail
