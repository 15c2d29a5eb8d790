#include "flat_file.hpp"

#include "errors.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

namespace isoblock::io::reading {

std::unique_ptr<FlatFile const> FlatFile::of(std::string path, std::int64_t offset, StoredType const& type) {
  bool const is_native = type.kind() == NumberKind::floating && (type.bytes == 4 || type.bytes == 8) &&
                         !type.is_complex && type.big_endian == host_is_big_endian();
  if (!is_native || offset % type.bytes != 0) return nullptr;
  return std::make_unique<FlatFile>(std::move(path), offset, type.bytes);
}

FlatFile::FlatFile(std::string path, std::int64_t offset, std::int64_t sample_bytes)
    : path_(std::move(path)), offset_(offset), sample_bytes_(sample_bytes), when_opened_(stamp()) {}

FlatFile::Stamp FlatFile::stamp() const {
  struct stat status {};
  if (::stat(path_.c_str(), &status) != 0) return {};
  std::error_code gone;
  return {status.st_ino, status.st_size,
          std::filesystem::last_write_time(path_, gone).time_since_epoch().count()};
}

std::optional<MappedSamples> FlatFile::map(std::int64_t first, std::int64_t count) const {
  std::int64_t const begin = offset_ + first * sample_bytes_;
  std::int64_t const end = begin + count * sample_bytes_;
  // A damaged file may say that its array lies beyond its end. Reading it gives the message.
  if (end > std::get<1>(when_opened_)) return std::nullopt;
  int const descriptor = ::open(path_.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return std::nullopt;
  std::int64_t const before = begin % ::sysconf(_SC_PAGESIZE);
  auto const bytes = static_cast<std::size_t>(before + end - begin);
  int flags = MAP_SHARED;
#ifdef MAP_POPULATE
  flags |= MAP_POPULATE;  // All pages at once cost less than a fault for every few.
#endif
  void* const pages = ::mmap(nullptr, bytes, PROT_READ, flags, descriptor, begin - before);
  ::close(descriptor);
  if (pages == MAP_FAILED) return std::nullopt;  // NOLINT(performance-no-int-to-ptr): in the macro
  std::shared_ptr<void> const owner(pages, [bytes](void* mapped) { ::munmap(mapped, bytes); });
  was_mapped_ = true;
  require_unchanged();

  void const* const values = static_cast<char const*>(pages) + before;
  MappedSamples samples{std::shared_ptr<float const>(owner, static_cast<float const*>(values)),
                        static_cast<std::size_t>(count)};
  if (sample_bytes_ == sizeof(double))
    samples.values = std::shared_ptr<double const>(owner, static_cast<double const*>(values));
  return samples;
}

void FlatFile::require_unchanged() const {
  if (was_mapped_ && stamp() != when_opened_) refuse("'", path_, "' was changed while it was being read");
}

}  // namespace isoblock::io::reading
