#pragma once

#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <optional>

namespace isoblock::plan {

/// Most formats allow one thread at a time. A reader of those holds this while it reads.
inline std::unique_lock<std::mutex> turn_to_read() {
  static std::mutex mutex;
  return std::unique_lock(mutex);
}

/// Reads the parts from `begin` to before `end` on other threads, while the caller works on the earlier ones.
/// A few buffers go round.
template <class Buffer>
class ReadAhead {
 public:
  using Read = std::function<void(std::int64_t part, Buffer&)>;

  /// Starts at once, and holds no more than `buffers` parts at a time.
  ReadAhead(std::int64_t begin, std::int64_t end, int buffers, Read read)
      : read_(std::move(read)), next_(begin), end_(end) {
    for (int n = 0; n < buffers; ++n) start({});
  }

  /// The next part, which is valid until the next call.
  Buffer& next() {
    if (current_) start(std::move(*current_));
    current_ = reads_.front().get();
    reads_.pop_front();
    return *current_;
  }

 private:
  void start(Buffer used) {
    if (next_ == end_) return;
    auto const fill = [this, part = next_++](Buffer buffer) {
      read_(part, buffer);
      return buffer;
    };
    reads_.push_back(std::async(std::launch::async, fill, std::move(used)));
  }

  Read read_;
  std::int64_t next_;
  std::int64_t end_;
  std::optional<Buffer> current_;
  std::deque<std::future<Buffer>> reads_;  ///< Last, so that the threads end before what they use does.
};

}  // namespace isoblock::plan
