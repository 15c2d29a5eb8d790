#pragma once

#include <cstdint>
#include <vector>

namespace isoblock::detail {

/// Numbers distinct keys from 0, in the order in which they are first seen. It is a hash table on the host
/// that, unlike the standard one, allocates nothing for each key.
class KeyNumbers {
 public:
  static constexpr int unknown = -1;

  [[nodiscard]] int size() const { return static_cast<int>(keys_.size()); }
  [[nodiscard]] std::uint64_t key(int number) const { return keys_[number]; }

  /// The key's number, or `unknown`.
  [[nodiscard]] int find(std::uint64_t key) const { return slots_[slot_of(key)]; }

  /// The key's number. A new key gets what was `size()`.
  int insert(std::uint64_t key) {
    int& number = slots_[slot_of(key)];
    if (number != unknown) return number;
    number = size();
    keys_.push_back(key);
    if (4 * keys_.size() > slots_.size()) grow();
    return size() - 1;
  }

  /// Forgets the keys, at a cost in proportion to their number.
  void clear() {
    while (slot_bits_ > least_slot_bits && 16 * keys_.size() < std::size_t{1} << slot_bits_) --slot_bits_;
    slots_.assign(std::size_t{1} << slot_bits_, unknown);
    keys_.clear();
  }

 private:
  static constexpr int least_slot_bits = 6;

  [[nodiscard]] std::size_t slot_of(std::uint64_t key) const {
    std::size_t slot = (key ^ key >> 29) * 0x9e3779b97f4a7c15U >> (64 - slot_bits_);
    while (slots_[slot] != unknown && keys_[slots_[slot]] != key) slot = (slot + 1) & (slots_.size() - 1);
    return slot;
  }

  void grow() {
    slots_.assign(std::size_t{1} << ++slot_bits_, unknown);
    for (int number = 0; number < size(); ++number) slots_[slot_of(keys_[number])] = number;
  }

  int slot_bits_ = least_slot_bits;
  std::vector<int> slots_ = std::vector<int>(std::size_t{1} << slot_bits_, unknown);
  std::vector<std::uint64_t> keys_;
};

}  // namespace isoblock::detail
