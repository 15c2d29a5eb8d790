#pragma once

#include <isoblock/io/table.hpp>
#include <isoblock/runtime/execution.hpp>

#include <cstring>
#include <functional>
#include <optional>

namespace isoblock::detail {
class Collective;
}

namespace isoblock::plan {

/// The processes that make a call together: those of a communicator, or this one alone. Copies are cheap.
class Ranks {
 public:
  /// Something that the ranks must have been given alike, such as an option.
  struct Claim {
    std::string name;
    std::string value;
  };

  Ranks() = default;
  /// On a duplicate of the communicator, if there is one.
  explicit Ranks(std::optional<runtime::Communicator> communicator);

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool is_first() const { return rank_ == 0; }
  [[nodiscard]] std::optional<runtime::Communicator> const& communicator() const { return communicator_; }

  // The rest is collective.

  [[nodiscard]] int count_on_this_machine() const;

  /// Runs `work`, and throws on all ranks if it throws on one, so that none is left waiting.
  void together(std::function<void()> const& work) const;
  /// The same, where only the first rank has work.
  void on_first(std::function<void()> const& work) const;

  /// On the first rank, the values of one rank after another; elsewhere, none.
  template <class T>
  [[nodiscard]] std::vector<T> collect(std::vector<T> values) const {
    return size_ == 1 ? values : from_bytes<T>(collect_bytes(values.data(), values.size() * sizeof(T)));
  }

  [[nodiscard]] std::vector<std::string> collect(std::vector<std::string> texts) const;

  /// Gives every rank the first one's values.
  template <class T>
  void share(std::vector<T>& values) const {
    if (size_ > 1) values = from_bytes<T>(share_bytes(values.data(), values.size() * sizeof(T)));
  }
  void share(std::vector<std::string>& texts) const;
  void share(Table& table) const;

  [[nodiscard]] std::int64_t greatest(std::int64_t value) const;
  /// Makes each value the least that any rank has in its place.
  void keep_least(double* values, std::size_t count) const;

  /// Refuses to go on if the ranks differ in a claim, and names the first such one, followed by `advice`.
  void require_same(std::vector<Claim> const& claims, char const* advice = "") const;

 private:
  template <class T>
  static std::vector<T> from_bytes(std::vector<char> const& bytes) {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<T> values(bytes.size() / sizeof(T));
    if (!bytes.empty()) std::memcpy(static_cast<void*>(values.data()), bytes.data(), bytes.size());
    return values;
  }

  [[nodiscard]] std::vector<char> collect_bytes(void const* data, std::size_t bytes) const;
  [[nodiscard]] std::vector<char> share_bytes(void const* data, std::size_t bytes) const;

  std::shared_ptr<detail::Collective> all_;
  std::optional<runtime::Communicator> communicator_;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace isoblock::plan
