#pragma once

#include "../memory.hpp"
#include "kernels.hpp"
#include "schedule.hpp"

#include <deque>

namespace isoblock::runtime {
namespace derived {

/// A schedule whose lists are in the memory of the execution space.
struct Plan {
  Schedule schedule;  ///< With those lists empty.
  std::shared_ptr<void> jobs;
  std::shared_ptr<void> resamplings;
  std::shared_ptr<void> spacings;
  std::shared_ptr<void> links;
  double serial = 0;  ///< The same on the ranks that made it together.

  [[nodiscard]] Jobs<Job> jobs_in(Span const& span) const {
    return {static_cast<Job const*>(jobs.get()) + span.first, span.count, span.items};
  }
  [[nodiscard]] Jobs<Resampling> resamplings_in(Span const& span) const {
    return {static_cast<Resampling const*>(resamplings.get()) + span.first, span.count, span.items};
  }
};

/// A stored field that the execution space can read.
struct Input {
  Field field;                ///< With its arrays only if they may hold integers too large for a formula.
  std::vector<Bytes> starts;  ///< For each block, from its first sample.
  Operand operand;
};

}  // namespace derived

/// The plans and the memory that a `Deriver` keeps from call to call, for one execution space.
class Deriver::Workshop {
 public:
  explicit Workshop(Execution given) : exec(std::move(given)) {}

  /// Starts a call. What the last one uploaded may then be overwritten.
  void begin(Domain const& domain);

  /// With `needs.neighbours` it is collective.
  derived::Plan const& plan_for(derived::Layout& layout, derived::Needs const& needs);

  /// Refuses a field that does not fit.
  derived::Input input(derived::Layout const& layout, Field const& field, std::string const& name);

  /// One array for the whole domain. Unless it `is_result`, its memory goes with its last holder.
  Field new_field(derived::Layout const& layout, io::Number real, std::array<int, 3> const& order,
                  bool is_result);

  /// A copy for the kernels, which lasts until the next call. It is not sent again if it is as in the last.
  template <class T>
  T const* uploaded(std::vector<T> const& rows) {
    if (tables_.size() == tables_used_) tables_.emplace_back();
    return with_space(exec, [&](auto const& space) { return tables_[tables_used_++].holding(space, rows); });
  }

  char* scratch(std::size_t bytes) { return scratch_.take(exec.space, bytes); }
  /// None is set. With `as_one`, all tiles share one word, which the others leave alone.
  [[nodiscard]] derived::Marks new_marks(bool as_one = false);
  /// Whether such a word is set. It waits.
  [[nodiscard]] bool is_set(derived::Marks const& marks) const;
  char* outbox(std::size_t bytes) { return outbox_.take(exec.space, bytes); }

  /// Sends other ranks their parts of the outbox's planes, and returns planes with what they sent. It is
  /// collective.
  char const* exchange(Domain const& domain, derived::Schedule const& schedule, int planes,
                       std::size_t number_bytes);

  Execution const exec;

 private:
  struct Result {
    std::shared_ptr<void> memory;
    std::size_t bytes = 0;
  };

  std::optional<derived::Footing> footing_;
  std::map<derived::Needs, derived::Plan> plans_;
  std::deque<KeptTable> tables_;
  std::size_t tables_used_ = 0;
  std::vector<std::shared_ptr<void>> readers_;  ///< They copy a host's arrays for a GPU.
  std::size_t readers_used_ = 0;
  std::vector<Result> results_;
  KeptMemory scratch_;
  KeptMemory outbox_;
  KeptMemory inbox_;
  std::shared_ptr<void> marks_;
  std::uint32_t stamp_ = 0;
};

}  // namespace isoblock::runtime
