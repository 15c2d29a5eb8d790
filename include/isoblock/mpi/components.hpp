#pragma once

#include <isoblock/components.hpp>
#include <isoblock/mpi/detail/component_join.hpp>

#include <algorithm>
#include <utility>
#include <vector>

namespace isoblock::detail {

/// On `root`, one of `values` for each component, in the order of level and id. Each rank has one for each
/// row of its `table`.
template <int Dim, class Value>
std::vector<Value> gather_by_component(Collective& ranks, int root, std::vector<Component<Dim>> const& table,
                                       std::vector<Value> const& values) {
  struct Row {
    std::int64_t level_index;
    std::int64_t id;
    Value value;
  };
  require(root >= 0 && root < ranks.size(), "root must be a rank of comm");
  require(values.size() == table.size(), "means must have one entry for each component");
  require_same(ranks, {{Digest(root), "root must be the same on every rank"}});
  Mail<Row> own;
  for (std::size_t n = 0; n < table.size(); ++n)
    own[root].push_back({table[n].level_index, table[n].id, values[n]});
  std::vector<Row> rows = joined(ranks.exchange(own));
  auto const name = [](Row const& row) { return std::pair(row.level_index, row.id); };
  std::sort(rows.begin(), rows.end(), [&](Row const& a, Row const& b) { return name(a) < name(b); });
  std::vector<Value> gathered;
  for (std::size_t n = 0; n < rows.size(); ++n) {
    if (n == 0 || name(rows[n]) != name(rows[n - 1])) gathered.push_back(rows[n].value);
  }
  return gathered;
}

}  // namespace isoblock::detail

// Components of a surface that is spread over ranks. Every function here is collective, and an error on one
// rank is raised on all.
namespace isoblock::mpi {

/// The components that this rank has a part of. Each row describes the whole component, with the bits that
/// one rank alone would get, so `keep_components` and `drop_components` select by global size.
template <int Dim, class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
struct ComponentSet : isoblock::ComponentSet<Dim, MemorySpace> {
  std::int64_t global_count = 0;  ///< On all ranks together, each component once.
  std::int64_t bytes_sent = 0;    ///< By this rank, to find them.
  /// For each of the first rows, which are those that may go on elsewhere, a number that is the same there.
  std::vector<std::int32_t> shared;
};

/// As `isoblock::ComponentFinder`, for meshes with edge ids. It works on a duplicate of `comm`.
template <int Dim, class ExecutionSpace = Kokkos::DefaultExecutionSpace>
class ComponentFinder {
 public:
  using Result = ComponentSet<Dim, typename ExecutionSpace::memory_space>;

  /// @param exec The instance that does the work of every call.
  /// @param comm The ranks, which all make this call.
  /// @param resource The allocator of all its device memory; by default, Kokkos'.
  /// @throws std::invalid_argument if `comm` is not a live intracommunicator.
  ComponentFinder(ExecutionSpace const& exec, MPI_Comm comm,
                  MemoryResource<ExecutionSpace> const& resource = {})
      : ranks_(comm), labeller_(isoblock::detail::make_guarded<Labeller>(exec, resource)) {}

  /// It throws on every rank, as `isoblock::ComponentFinder::find` does.
  /// @param mesh This rank's part, extracted with `Options::edges`.
  /// @throws std::invalid_argument also if it has no edge ids.
  template <class MeshType>
  Result find(MeshType const& mesh) {
    return find_with(mesh, {});
  }

  /// Also joins across the periodic seams of `domain`.
  /// @param mesh This rank's part, extracted with `Options::edges`.
  /// @param domain The one that it was extracted from.
  template <class MeshType, class Domain>
  Result find(MeshType const& mesh, Domain const& domain) {
    return find_with(mesh, isoblock::detail::analysis::periodicity_of<Dim>(labeller_->scratch, domain));
  }

 private:
  using Labeller = isoblock::detail::analysis::Labeller<Dim, ExecutionSpace>;

  template <class MeshType>
  Result find_with(MeshType const& mesh, isoblock::detail::analysis::Periodicity<Dim> const& periodicity) {
    namespace analysis = isoblock::detail::analysis;
    Kokkos::Profiling::ScopedRegion const region("isoblock::mpi::components");
    Result result;
    ranks_.together([&] {
      isoblock::detail::GuestScope const scope(labeller_->scratch.exec());
      isoblock::detail::Digest surface(Dim);
      for (int a = 0; a < Dim; ++a) surface.add(periodicity.lattice.periodic[a]);
      for (LevelRange const& level : mesh.levels) surface.add(level.level);
      isoblock::detail::require_same(
          ranks_, {{surface, "mesh must have the same levels and periodic axes on every rank"}});
      std::int64_t const sent_before = ranks_.bytes_sent();
      auto const rows = analysis::rows_of<ExecutionSpace>(mesh);
      analysis::Rim<Dim> const rim = labeller_->split(rows, mesh.levels, periodicity, true);
      auto const assembly = analysis::assemble_across(ranks_, labeller_->scratch, rows, rim);
      analysis::ShareAcross<ExecutionSpace> const share{labeller_->scratch.exec(), ranks_, assembly.shared};
      auto const local = labeller_->measure(rows, rim, assembly.local, !assembly.shared.empty(), share);
      result = {local, assembly.total, ranks_.bytes_sent() - sent_before, assembly.shared};
    });
    return result;
  }

  isoblock::detail::Collective ranks_;
  std::shared_ptr<Labeller> labeller_;
};

/// The components of the surface of which `mesh` is this rank's part, in one call that waits for `exec`.
/// @param exec The instance that does the work.
/// @param comm The ranks, which all make this call.
/// @param mesh Extracted with `Options::edges`. The errors are those of `ComponentFinder::find`.
/// @param domain Optional: the mesh's domain, to join across its periodic seams.
template <class ExecutionSpace, class MeshType, class... Domain>
ComponentSet<MeshType::dimension, typename ExecutionSpace::memory_space> find_components(
    ExecutionSpace const& exec, MPI_Comm comm, MeshType const& mesh, Domain const&... domain) {
  static_assert(sizeof...(Domain) <= 1, "isoblock: expected find_components(exec, comm, mesh [, domain])");
  ComponentFinder<MeshType::dimension, ExecutionSpace> finder(exec, comm);
  auto components = finder.find(mesh, domain...);
  exec.fence("isoblock::mpi::find_components");
  return components;
}

/// As `isoblock::component_means`, over the whole of each component in this rank's table. `gather_means` puts
/// them in the rows of `gather_table`.
/// @param comm The ranks, which all make this call.
/// @param exec,mesh,components,values,resource This rank's, as for `isoblock::component_means`.
/// @throws std::invalid_argument on every rank, where that would on one.
template <class ExecutionSpace, class MeshType, class MemorySpace, class Values>
Kokkos::View<double*, MemorySpace> component_means(
    ExecutionSpace const& exec, MPI_Comm comm, MeshType const& mesh,
    ComponentSet<MeshType::dimension, MemorySpace> const& components, Values const& values,
    isoblock::detail::analysis::ResourceArgument<ExecutionSpace> const& resource = {}) {
  namespace analysis = isoblock::detail::analysis;
  isoblock::detail::Collective ranks(comm);
  Kokkos::View<double*, MemorySpace> means;
  ranks.together([&] {
    analysis::require_vertex_values(mesh, components, values);
    analysis::Scratch<ExecutionSpace> scratch(exec, resource);
    means = analysis::means_of(scratch, analysis::rows_of<ExecutionSpace>(mesh), components, values,
                               analysis::ShareAcross<ExecutionSpace>{exec, ranks, components.shared});
  });
  return means;
}

/// On `root`, every component once, in the order of level and id; elsewhere, nothing.
/// @param exec The instance that found the components.
/// @param comm The ranks, which all make this call.
/// @param components This rank's.
/// @param root The rank that gets the table.
/// @throws std::invalid_argument if it is not a rank of `comm`, or ranks disagree on it.
template <class ExecutionSpace, int Dim, class MemorySpace>
std::vector<Component<Dim>> gather_table(ExecutionSpace const& exec, MPI_Comm comm,
                                         ComponentSet<Dim, MemorySpace> const& components, int root = 0) {
  isoblock::detail::Collective ranks(comm);
  std::vector<Component<Dim>> table;
  ranks.together([&] {
    auto const own = host_table(exec, components);
    table = isoblock::detail::gather_by_component(ranks, root, own, own);
  });
  return table;
}

/// On `root`, a mean for each row of `gather_table`; elsewhere, nothing.
/// @param exec,comm,components,root As for `gather_table`, with the same errors.
/// @param means What `component_means` gave on this rank.
template <class ExecutionSpace, int Dim, class MemorySpace>
std::vector<double> gather_means(ExecutionSpace const& exec, MPI_Comm comm,
                                 ComponentSet<Dim, MemorySpace> const& components,
                                 Kokkos::View<double*, MemorySpace> const& means, int root = 0) {
  isoblock::detail::Collective ranks(comm);
  std::vector<double> gathered;
  ranks.together([&] {
    gathered = isoblock::detail::gather_by_component(
        ranks, root, host_table(exec, components),
        isoblock::detail::analysis::download(exec, means.data(), static_cast<std::int64_t>(means.size())));
  });
  return gathered;
}

}  // namespace isoblock::mpi
