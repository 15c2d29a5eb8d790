#pragma once

#include <isoblock/detail/support/bits.hpp>

#include <cstddef>

namespace isoblock::detail {

/// Hands out aligned parts of one allocation, or with no allocation only adds up their sizes.
class Carver {
 public:
  explicit Carver(void* base) : base_(static_cast<std::byte*>(base)) {}

  template <class T>
  void take(T*& part, std::int64_t count) {
    constexpr std::size_t alignment = 128;
    part = base_ == nullptr || count == 0 ? nullptr : reinterpret_cast<T*>(base_ + used_);
    used_ += divide_up(static_cast<std::size_t>(count) * sizeof(T), alignment) * alignment;
  }

  [[nodiscard]] std::size_t used() const { return used_; }

 private:
  std::byte* base_;
  std::size_t used_ = 0;
};

}  // namespace isoblock::detail
