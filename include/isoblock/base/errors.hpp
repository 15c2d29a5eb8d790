#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace isoblock {

/// An index type, a buffer or the scratch limit is too small. The extractor stays usable.
class CapacityError : public std::length_error {
 public:
  /// @param subject What is too small, for the message.
  /// @param needed,available The size that would do, and the size that it has.
  /// @param unit What those count.
  CapacityError(std::string const& subject, std::int64_t needed, std::int64_t available, char const* unit)
      : std::length_error("isoblock: " + subject + " has room for " + std::to_string(available) + " " + unit +
                          ", but " + std::to_string(needed) + " are needed"),
        needed_(needed) {}

  /// The size that would do, in the message's unit.
  [[nodiscard]] std::int64_t needed() const noexcept { return needed_; }

 private:
  std::int64_t needed_;
};

namespace detail {

/// Throws for a mistake of value. The message starts with the argument's name.
inline void require(bool holds, char const* message) {
  if (!holds) throw std::invalid_argument(std::string("isoblock: ") + message);
}

}  // namespace detail
}  // namespace isoblock
