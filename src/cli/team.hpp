#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

namespace isoblock::cli {

/// The processes that run one command: the ranks of an MPI launcher, or else this process alone.
class Team {
 public:
  Team();
  Team(Team const&) = delete;
  Team& operator=(Team const&) = delete;
  ~Team();

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] int ranks_on_this_machine() const { return ranks_on_this_machine_; }
  [[nodiscard]] bool is_first() const { return rank_ == 0; }

  /// Runs `work` on every rank. If it throws on any, this throws the lowest such rank's message on all.
  void together(std::function<void()> const& work) const;

  /// Gives the first rank the `values` that rank `from` holds. Every rank calls it.
  template <class T>
  void fetch(int from, std::vector<T>& values) const {
    std::uint64_t count = values.size();
    transfer(from, &count, sizeof count);
    together([&] { values.resize(count); });
    transfer(from, values.data(), count * sizeof(T));
  }

  /// The same for bytes that the first rank has room for.
  void transfer(int from, void* data, std::size_t bytes) const;

 private:
  int rank_ = 0;
  int size_ = 1;
  int ranks_on_this_machine_ = 1;
  bool has_mpi_ = false;
};

}  // namespace isoblock::cli
