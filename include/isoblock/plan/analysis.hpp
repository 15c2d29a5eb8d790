#pragma once

// A plan at work in a simulation. This header includes neither Kokkos nor MPI.

#include <isoblock/io/table.hpp>
#include <isoblock/runtime/field.hpp>
#include <isoblock/runtime/mesh.hpp>

#include <functional>
#include <map>

namespace isoblock {

/// What one `Analysis::execute` gave. It describes the whole domain, and is the same on all ranks.
struct Results {
  /// Under the name of each step that was due, its rows; under `NAME.components`, a surface's components.
  std::map<std::string, Table> tables;
  io::Warnings warnings;

  /// @throws std::invalid_argument if there is no such table. The message lists the names.
  [[nodiscard]] Table const& operator[](std::string const& name) const;
};

/// A plan with its buffers, files and history. A simulation publishes its domain and its fields, and calls
/// `execute` at each step. With a communicator, making one and `execute` are collective, and an error on one
/// rank is thrown on all. It may be destroyed after Kokkos and MPI have ended.
class Analysis {
 public:
  /// A field whose arrays follow from this rank's blocks, which are none for a grid.
  using FieldOnBlocks = std::function<runtime::Field(std::vector<runtime::Block> const&)>;

  /// Reads a plan and checks it. It writes nothing.
  /// @param path The plan, in TOML. The first rank reads it.
  /// @param ranks Those that hold the domain; by default, this process alone.
  /// @throws std::invalid_argument for a mistake in the plan, with its file and line.
  /// @throws std::system_error if the file cannot be read.
  explicit Analysis(std::string const& path, std::optional<runtime::Communicator> ranks = {});

  /// The same from a plan's text.
  /// @param plan The text, which is the same on all ranks.
  /// @param ranks As above.
  [[nodiscard]] static Analysis from_text(std::string const& plan,
                                          std::optional<runtime::Communicator> ranks = {});

  Analysis(Analysis&&) noexcept;
  Analysis& operator=(Analysis&&) noexcept;
  ~Analysis();

  /// Says where the samples lie. It only takes note: blocks are planned by the next `execute` that has work,
  /// and only if a rank's have changed.
  /// @param domain With several ranks, this rank's blocks.
  void publish(runtime::DomainDescription domain);
  /// @param domain The same as a `Domain`, which may also be curvilinear.
  void publish(runtime::Domain const& domain);

  /// Names a field. Each `execute` reads its arrays in place, until the name is published again.
  /// @param name What the plan calls it.
  /// @param field Its samples on the domain.
  /// @throws std::invalid_argument if the name is empty.
  void publish(std::string const& name, runtime::Field field);
  /// @param name,field As above.
  void publish(std::string const& name, FieldOnBlocks field);

  /// Changes one of the plan's `[parameters]`, which must then be the same on all ranks.
  /// @param parameter Its name.
  /// @param value Its value from the next `execute` on.
  /// @throws std::invalid_argument if there is no such parameter, or the value is not finite.
  void set(std::string const& parameter, double value);

  /// Whether `execute` would need the fields. It does the first time, to check the plan's names.
  /// @param step,time As for `execute`.
  [[nodiscard]] bool is_due(std::int64_t step, double time) const;

  /// Runs the steps that are due, and writes their outputs. If none is, it sends no message. The first call,
  /// and one at an earlier time than the last, is a restart: series and tables go back to that time.
  /// @param step The simulation's count of steps, from 0.
  /// @param time Its time. Both are the same on all ranks.
  /// @returns What stays valid until the next call.
  /// @throws std::invalid_argument if the plan names what was not published, or a field does not fit.
  /// @throws std::runtime_error if a file cannot be written. The analysis stays usable.
  Results const& execute(std::int64_t step, double time);

  /// A table as the last `execute` at which its step was due gave it.
  /// @param name As in `Results::tables`.
  /// @throws std::invalid_argument if there is none yet.
  [[nodiscard]] Table const& result(std::string const& name) const;

  /// A surface's last mesh: this rank's part, or on the first rank the whole if the step had to gather it.
  /// @param name The step's.
  /// @throws std::invalid_argument if there is none yet.
  [[nodiscard]] runtime::Mesh const& mesh(std::string const& name) const;

 private:
  struct State;
  explicit Analysis(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace isoblock
