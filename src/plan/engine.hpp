#pragma once

#include "../runtime/planning.hpp"
#include "step.hpp"

namespace isoblock::plan {

/// A checked plan, with the buffers and the history of its steps. It runs on any source.
class Engine {
 public:
  /// Refuses a mistake in the plan, but for a name that a source may have. It sends no message.
  Engine(Value const& plan, Client client, Ranks ranks);

  [[nodiscard]] Settings const& input() const { return input_; }
  [[nodiscard]] std::vector<std::unique_ptr<Step>> const& steps() const { return steps_; }
  void set(std::string const& parameter, double value);

  /// Finds the plan's names in a source, unless that is done.
  void bind(Source const& source);

  /// Whether `execute` has anything to do.
  [[nodiscard]] bool is_due(Moment const& moment) const;
  /// What kinds of call that will take.
  [[nodiscard]] runtime::Foreseen foreseen(Moment const& moment) const;
  /// Takes note of a moment at which nothing is due.
  void pass(Moment const& moment);
  /// Runs the steps that are due. The first time, it checks them all before it writes anything. It is
  /// collective. `outcomes` are there even if it then throws what a simulation's earlier step failed to
  /// write.
  void execute(Source const& source, Moment const& moment, std::vector<Outcome>& outcomes, Remarks& remarks);
  /// Writes what a table still holds back, and waits for a simulation's files. It is collective.
  void finish(Remarks& remarks);

 private:
  /// By its own `every` or `interval`.
  [[nodiscard]] bool is_due(std::size_t step, Moment const& moment) const;
  /// The steps that are due, and before them those that they need. A simulation's censuses come first,
  /// since after a regrid their plan is ready sooner.
  [[nodiscard]] std::vector<std::size_t> to_run(Moment const& moment) const;
  [[nodiscard]] bool restarts(Moment const& moment) const;
  void require_same(Moment const& moment) const;
  void try_outputs(Source const& source, Occasion const& occasion) const;
  void rewind(Occasion const& occasion);
  [[nodiscard]] std::vector<Outcome> run_steps(Source const& source, Occasion const& occasion);

  Client client_;
  Ranks ranks_;
  Settings input_;
  Vocabulary vocabulary_;
  std::vector<std::unique_ptr<Step>> steps_;
  std::vector<double> last_due_;  ///< The time at which each step last ran, or NaN.
  std::optional<double> last_time_;
  bool is_bound_ = false;
  bool has_started_ = false;
  std::unique_ptr<WriteQueue> queue_;  ///< A simulation's.
};

}  // namespace isoblock::plan
