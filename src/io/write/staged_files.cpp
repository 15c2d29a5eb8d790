#include <isoblock/io/staged_files.hpp>

#include "flush.hpp"
#include "output_file.hpp"
#include "part_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <optional>
#include <set>

namespace isoblock::io {
namespace {

namespace fs = std::filesystem;
using detail::throw_cannot_write;

/// The file that opening `path` would make or change. A link counts even if its target is not there yet.
fs::path file_behind(std::string const& path) {
  std::error_code error;
  fs::path target = fs::weakly_canonical(fs::absolute(path), error);
  constexpr int most_links = 40;
  std::error_code absent;
  for (int links = 0; !error && fs::is_symlink(target, absent); ++links) {
    if (links == most_links) throw_cannot_write(path, ELOOP);
    target = fs::weakly_canonical(target.parent_path() / fs::read_symlink(target), error);
  }
  if (error) throw_cannot_write(path, error.value());
  return target;
}

}  // namespace

std::string StagedFiles::stage(std::string const& path) {
  if (path.empty()) throw_cannot_write(path, ENOENT);
  fs::path const target = file_behind(path);
  for (auto const& entry : entries_) {
    if (entry.target == target.native()) return entry.staged->path();
  }

  // A rename would replace a device or a read-only file, which writing in place does not.
  struct stat earlier {};
  bool const exists = ::stat(target.c_str(), &earlier) == 0;
  if (!exists && errno != ENOENT) throw_cannot_write(path);
  if (exists && !S_ISREG(earlier.st_mode))
    throw_cannot_write(path, S_ISDIR(earlier.st_mode) ? EISDIR : ENOTSUP);
  if (exists && ::access(target.c_str(), W_OK) != 0) throw_cannot_write(path);

  auto const staged = std::make_shared<detail::PartFile>(target);
  int const descriptor = ::open(staged->path().c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) throw_cannot_write(path);
  if (exists) ::fchmod(descriptor, (earlier.st_mode & 0777) | S_IWUSR);
  ::close(descriptor);
  entries_.push_back({path, target, staged});
  return staged->path();
}

void StagedFiles::commit() {
  // Otherwise a crash of the machine could leave the new name on an empty file.
  for (auto const& entry : entries_) detail::flush_file(entry.staged->path(), entry.path);

  // A second name for each earlier file, to put it back. The last move needs none, as nothing follows it.
  std::vector<std::optional<detail::PartFile>> kept(entries_.size());
  std::size_t moved = 0;
  std::error_code error;
  for (; moved < entries_.size(); ++moved) {
    Entry const& entry = entries_[moved];
    if (moved + 1 < entries_.size() && fs::is_regular_file(entry.target, error)) {
      std::string const& second_name = kept[moved].emplace(entry.target).path();
      fs::create_hard_link(entry.target, second_name, error);
      if (error) fs::copy_file(entry.target, second_name, error);  // not every file system has links
      if (error) break;
    }
    fs::rename(entry.staged->path(), entry.target, error);
    if (error) break;
    entry.staged->release();
  }

  for (std::size_t n = 0; error && n < moved; ++n) {
    if (kept[n]) {
      kept[n]->release();
      std::rename(kept[n]->path().c_str(), entries_[n].target.c_str());
    } else {
      std::remove(entries_[n].target.c_str());
    }
  }
  kept.clear();
  if (error) throw_cannot_write(entries_[moved].path, error.value());

  std::set<std::string> folders;
  for (auto const& entry : entries_) folders.insert(fs::path(entry.target).parent_path());
  entries_.clear();
  for (auto const& folder : folders) detail::flush_folder(folder);
}

}  // namespace isoblock::io
