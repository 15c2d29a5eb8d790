#pragma once

#include "type.hpp"

#include <isoblock/io/read.hpp>

#include <atomic>
#include <tuple>

namespace isoblock::io::reading {

/// An array that lies in a file just as it would in memory, so that it can be mapped.
class FlatFile {
 public:
  /// Null unless the samples are this machine's floats or doubles, aligned. `offset` is in bytes.
  static std::unique_ptr<FlatFile const> of(std::string path, std::int64_t offset, StoredType const& type);

  FlatFile(std::string path, std::int64_t offset, std::int64_t sample_bytes);

  /// `count` samples from the `first` on, with no strides. Nothing where the system cannot map them.
  [[nodiscard]] std::optional<MappedSamples> map(std::int64_t first, std::int64_t count) const;
  /// Once samples have been mapped, refuses a file that is no longer as it was.
  void require_unchanged() const;

 private:
  /// Tells one state of a file from another: its inode, its size, and when it was last written.
  using Stamp = std::tuple<std::uint64_t, std::int64_t, std::int64_t>;

  [[nodiscard]] Stamp stamp() const;

  std::string path_;
  std::int64_t offset_;
  std::int64_t sample_bytes_;
  Stamp when_opened_;
  mutable std::atomic<bool> was_mapped_{false};
};

}  // namespace isoblock::io::reading
