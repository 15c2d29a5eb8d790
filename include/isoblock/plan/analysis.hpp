#pragma once

// A plan at work in a simulation. This header includes neither Kokkos nor MPI; the members that take
// their types need <isoblock/analysis.hpp>.

#include <isoblock/io/table.hpp>
#include <isoblock/runtime/field.hpp>
#include <isoblock/runtime/mesh.hpp>

#include <functional>
#include <map>

namespace isoblock {

template <int Dim>
struct BlockLayout;

namespace detail {

/// Describes a type of the core, of Kokkos or of MPI in the runtime's terms.
template <class T, class = void>
struct ForPlan {
  static_assert(
      sizeof(T) == 0,
      "isoblock: a plan cannot take this. With <isoblock/analysis.hpp> it takes a Grid or Blocks, and "
      "reads arrays in place: samples(view, axes), block_samples, block_arrays, or for a View of "
      "Views a std::vector of BlockArray. Store a callable in a View, or write it in the plan's [fields]");
};

template <class T, class... Others>
using UnlessConvertible = std::enable_if_t<!(std::is_convertible_v<T const&, Others> || ...)>;

/// A field whose arrays each start `padding` before their block's first sample. Without that, they must have
/// no more than the largest block's samples and the valid ghosts. A grid's field stays as it is.
runtime::Field placed_on(runtime::DomainDescription const& domain, runtime::Field field,
                         std::optional<runtime::Index> const& padding);

}  // namespace detail

/// What one `Analysis::execute` gave. It describes the whole domain, and is the same on all ranks.
struct Results {
  /// Under the name of each step that was due, its rows; under `NAME.components`, a surface's components;
  /// under `NAME.rest` and `NAME.events`, those of bodies.
  std::map<std::string, Table> tables;
  io::Warnings warnings;

  /// @throws std::invalid_argument if there is no such table. The message lists the names.
  [[nodiscard]] Table const& operator[](std::string const& name) const;
};

/// A plan with its buffers, files and history. A simulation publishes its domain and its fields, and calls
/// `execute` at each step. With a communicator, making one, `execute` and `flush` are collective, and an
/// error on one rank is thrown on all. Its end, Kokkos' and the program's each wait for the files in flight,
/// with no message, so it may be destroyed after Kokkos and MPI have ended.
class Analysis {
 public:
  /// A field whose arrays follow from the domain, with this rank's blocks.
  using FieldOnDomain = std::function<runtime::Field(runtime::DomainDescription const&)>;
  using Ranks = std::optional<runtime::Communicator>;

  /// Reads a plan and checks it. It writes nothing.
  /// @param path The plan, in TOML. The first rank reads it.
  /// @param ranks Those that hold the domain; by default, this process alone.
  /// @throws std::invalid_argument for a mistake in the plan, with its file and line.
  /// @throws std::system_error if the file cannot be read.
  explicit Analysis(std::string const& path, Ranks ranks = {});
  /// @param path As above.
  /// @param comm The ranks, as an `MPI_Comm`.
  template <class Comm, class = detail::UnlessConvertible<Comm, Ranks>>
  Analysis(std::string const& path, Comm const& comm)
      : Analysis(path, detail::ForPlan<Comm>::communicator(comm)) {}
  /// @param exec An instance of Kokkos' default space, on whose stream the work is then ordered; or its
  ///   default host space.
  /// @param path,ranks As above.
  template <class ExecutionSpace, class Comm = Ranks, class = typename ExecutionSpace::execution_space>
  Analysis(ExecutionSpace const& exec, std::string const& path, Comm const& ranks = {})
      : Analysis(path, ranks) {
    exec_ = detail::ForPlan<ExecutionSpace>::execution(exec);
  }

  /// The same from a plan's text.
  /// @param plan The text, which is the same on all ranks.
  /// @param ranks As above.
  [[nodiscard]] static Analysis from_text(std::string const& plan, Ranks ranks = {});
  /// @param plan,comm As above.
  template <class Comm, class = detail::UnlessConvertible<Comm, Ranks>>
  [[nodiscard]] static Analysis from_text(std::string const& plan, Comm const& comm) {
    return from_text(plan, detail::ForPlan<Comm>::communicator(comm));
  }

  Analysis(Analysis&&) noexcept;
  Analysis& operator=(Analysis&&) noexcept;
  ~Analysis();

  /// Says where the samples lie. It only takes note: blocks are planned by the next `execute` that has work,
  /// and only if a rank's have changed.
  /// @param domain With several ranks, this rank's blocks.
  void publish(runtime::DomainDescription domain);
  /// @param domain The same as a `Domain`, which may also be curvilinear.
  void publish(runtime::Domain const& domain);
  /// @param domain A `Grid`, `Blocks`, `mpi::Blocks`, or a tuple of the three arguments below. A grid may be
  ///   rectilinear, `Cylindrical` or `Spherical`; or without blocks curvilinear, whose nodes are copied now.
  template <class Domain,
            class = detail::UnlessConvertible<Domain, runtime::DomainDescription, runtime::Domain>>
  void publish(Domain const& domain) {
    publish(detail::ForPlan<Domain>::domain(exec_, rank_count(), domain));
  }
  /// @param nodes,blocks,layout As for `Blocks`, with this rank's blocks. Unlike that, it plans nothing now.
  template <class Nodes, class OwnBlocks>
  void publish(Nodes const& nodes, OwnBlocks const& blocks, BlockLayout<Nodes::dimension> const& layout = {});

  /// Says what only a census needs to know of the domain that was published last, until another is.
  /// @param cells One process's same samples as blocks, with the true faces of their cells.
  /// @param is_axisymmetric The default of option axisymmetric.
  void publish_cells(runtime::Domain const& cells, bool is_axisymmetric);

  /// Names a field. Each `execute` reads its arrays in place, until the name is published again.
  /// @param name What the plan calls it.
  /// @param field Its samples on the domain.
  /// @throws std::invalid_argument if the name is empty.
  void publish(std::string const& name, runtime::Field field);
  /// @param name,field As above.
  void publish(std::string const& name, FieldOnDomain field);
  /// @param name As above.
  /// @param field `samples` for a grid or a rank's only block; or `block_samples`, `block_arrays` or a
  ///   `std::vector` of `BlockArray`. A View may be in any memory, and is kept alive. A pointer is to the
  ///   memory of the execution space.
  template <class Field, class = detail::UnlessConvertible<Field, runtime::Field, FieldOnDomain>>
  void publish(std::string const& name, Field const& field) {
    publish(name, detail::ForPlan<Field>::field(exec_, field));
  }

  /// Says that a field's values lie on the faces of its samples' cells, as `runtime::Field::staggered` does.
  /// It holds for all that is published under the name, before or afterwards.
  /// @param name What the plan calls the field.
  /// @param along Some of the letters `x`, `y` and `z`, or none.
  /// @throws std::invalid_argument if it has another.
  void stagger(std::string const& name, std::string const& along);

  /// Changes one of the plan's `[parameters]`, which must then be the same on all ranks.
  /// @param parameter Its name.
  /// @param value Its value from the next `execute` on.
  /// @throws std::invalid_argument if there is no such parameter, or the value is not finite.
  void set(std::string const& parameter, double value);

  /// Whether `execute` would need the fields. It does the first time, to check the plan's names.
  /// @param step,time As for `execute`.
  [[nodiscard]] bool is_due(std::int64_t step, double time) const;

  /// Runs the steps that are due, and leaves their meshes and pictures to a thread that writes them. If none
  /// is, it sends no message. The first call, and one at an earlier time than the last, is a restart: series
  /// and tables go back to that time.
  /// @param step The simulation's count of steps, from 0.
  /// @param time Its time. Both are the same on all ranks.
  /// @returns What stays valid until the next call.
  /// @throws std::invalid_argument if the plan names what was not published, or a field does not fit.
  /// @throws std::runtime_error if a file cannot be written. If that was an earlier step's, this one has run
  ///   all the same. The analysis stays usable.
  Results const& execute(std::int64_t step, double time);

  /// Waits until all steps so far are on the disk, as before a checkpoint, or before reading their files.
  /// @returns The warnings that `execute` has not given yet.
  /// @throws std::runtime_error if a file could not be written. The analysis stays usable.
  io::Warnings flush();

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
  [[nodiscard]] int rank_count() const;

  std::unique_ptr<State> state_;
  runtime::Execution exec_;  ///< For the core's domains, which name none.
};

}  // namespace isoblock
