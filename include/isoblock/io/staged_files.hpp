#pragma once

#include <memory>
#include <string>
#include <vector>

namespace isoblock::detail {
class PartFile;
}

namespace isoblock::io {

/// Outputs that appear whole and together, or not at all. Each is written under a temporary name beside
/// its target. What was not committed is removed, and earlier files stay as they were.
class StagedFiles {
 public:
  StagedFiles() = default;
  StagedFiles(StagedFiles const&) = delete;
  StagedFiles& operator=(StagedFiles const&) = delete;
  ~StagedFiles() = default;

  /// The name of an empty file to write in place of a target. Call it early to fail before the work.
  /// @param path The target. A second call with it gives the same file.
  /// @throws std::system_error if it cannot be written.
  std::string stage(std::string const& path);

  /// Moves every staged file onto its target, and waits until the disk has them. If one move fails, the
  /// others are undone.
  /// @throws std::system_error if a file cannot be flushed or moved.
  void commit();

 private:
  struct Entry {
    std::string path;    ///< As the caller wrote it, for messages.
    std::string target;  ///< With links resolved.
    std::shared_ptr<detail::PartFile> staged;
  };
  std::vector<Entry> entries_;
};

/// Removes every file that this process has staged and not committed, whose commits then fail. It is safe in
/// a signal handler, on any thread: the library installs none, so a program that ends on a signal calls it
/// there.
void remove_staged_files() noexcept;

}  // namespace isoblock::io
