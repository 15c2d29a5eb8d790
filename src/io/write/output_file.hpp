#pragma once

#include <isoblock/io/staged_files.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>

namespace isoblock::detail {

[[noreturn]] inline void throw_cannot_write(std::string const& path, int error = errno) {
  throw std::system_error(error, std::generic_category(), "isoblock: cannot write '" + path + "'");
}

/// A staged file open for writing. Every failure throws, and names the path that the user gave.
class OutputFile {
 public:
  OutputFile(io::StagedFiles& files, std::string const& path) : path_(path) {
    // It is not made anew, in case a signal's handler on another thread has just removed it.
    int const descriptor = ::open(files.stage(path).c_str(), O_WRONLY | O_TRUNC | O_CLOEXEC);
    if (descriptor < 0) throw_cannot_write(path_);
    stream_.reset(::fdopen(descriptor, "wb"));
    if (stream_) return;
    ::close(descriptor);
    throw_cannot_write(path_, ENOMEM);
  }

  [[nodiscard]] std::string const& path() const { return path_; }

  void write(void const* bytes, std::size_t count) {
    for (auto const* next = static_cast<char const*>(bytes); count > 0;) {
      std::size_t const part = std::min(count, bytes_a_batch - in_batch_);
      if (std::fwrite(next, 1, part, stream_.get()) != part) throw_cannot_write(path_);
      next += part;
      count -= part;
      in_batch_ = (in_batch_ + part) % bytes_a_batch;
#ifdef SYNC_FILE_RANGE_WRITE
      // The disk starts on each batch while the next is made, so that the commit has little left to wait for.
      if (in_batch_ == 0) ::sync_file_range(::fileno(stream_.get()), 0, 0, SYNC_FILE_RANGE_WRITE);
#endif
    }
  }

  void write(std::string_view text) { write(text.data(), text.size()); }

  /// Goes on at this many bytes from the start, which may be beyond the end.
  void seek(std::uint64_t place) {
    if (::fseeko(stream_.get(), static_cast<off_t>(place), SEEK_SET) != 0) throw_cannot_write(path_);
  }

  /// Must be called: a full disk may show only here.
  void close() {
    if (std::fclose(stream_.release()) != 0) throw_cannot_write(path_);
  }

 private:
  static constexpr std::size_t bytes_a_batch = std::size_t{16} << 20;

  struct Close {
    void operator()(std::FILE* stream) const { std::fclose(stream); }
  };

  std::string path_;
  std::unique_ptr<std::FILE, Close> stream_;
  std::size_t in_batch_ = 0;
};

}  // namespace isoblock::detail
