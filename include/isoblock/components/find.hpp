#pragma once

#include <isoblock/components/detail/labeller.hpp>
#include <isoblock/components/table.hpp>

namespace isoblock {

/// Labels and measures connected components, and keeps its buffers from call to call. A result is ready in
/// the order of the execution space instance, and stays as it is while it is held. With a `resource`, all
/// memory comes from that, and a result lasts only until the finder's next call or its end. A finder may
/// outlive Kokkos.
template <int Dim, class ExecutionSpace = Kokkos::DefaultExecutionSpace>
class ComponentFinder {
 public:
  using Result = ComponentSet<Dim, typename ExecutionSpace::memory_space>;

  /// On the default instance. It may be made before Kokkos starts, as a global is.
  ComponentFinder() = default;

  /// @param exec The instance that does the work of every call.
  /// @param resource The allocator of all its memory; by default, Kokkos'.
  explicit ComponentFinder(ExecutionSpace const& exec, MemoryResource<ExecutionSpace> const& resource = {})
      : labeller_(detail::make_guarded<Labeller>(exec, resource)) {}

  // Copies would write to the same buffers.
  ComponentFinder(ComponentFinder const&) = delete;
  ComponentFinder& operator=(ComponentFinder const&) = delete;
  ComponentFinder(ComponentFinder&&) noexcept = default;
  ComponentFinder& operator=(ComponentFinder&&) noexcept = default;
  ~ComponentFinder() = default;

  /// Components come in the order of their first vertices.
  /// @param mesh A 2D or 3D mesh that the instance can read.
  /// @throws std::invalid_argument if the mesh's arrays do not fit one another.
  /// @throws CapacityError if it has more than 2^31 - 1 vertices.
  template <class MeshType>
  Result find(MeshType const& mesh) {
    return labeller().find(mesh, {});
  }

  /// The same, joined across periodic seams.
  /// @param mesh Extracted with `Options::edges`, if an axis is periodic.
  /// @param domain The one that it was extracted from.
  /// @throws std::invalid_argument also if those edge ids are missing, or the ends of a mapped periodic axis
  ///   neither meet nor differ by a step along it.
  template <class MeshType, class Domain>
  Result find(MeshType const& mesh, Domain const& domain) {
    return labeller().find(mesh, detail::analysis::periodicity_of<Dim>(labeller().scratch, domain));
  }

 private:
  using Labeller = detail::analysis::Labeller<Dim, ExecutionSpace>;

  Labeller& labeller() {
    if (!labeller_) *this = ComponentFinder(ExecutionSpace());
    return *labeller_;
  }

  std::shared_ptr<Labeller> labeller_;
};

/// The components of a mesh, in one call that waits for `exec`. It throws as `ComponentFinder::find` does.
/// @param exec The instance that does the work.
/// @param mesh A 2D or 3D mesh that `exec` can read.
/// @param domain Optional: the mesh's domain, to join across its periodic seams.
template <class ExecutionSpace, class MeshType, class... Domain>
ComponentSet<MeshType::dimension, typename ExecutionSpace::memory_space> find_components(
    ExecutionSpace const& exec, MeshType const& mesh, Domain const&... domain) {
  static_assert(sizeof...(Domain) <= 1, "isoblock: expected find_components(exec, mesh [, domain])");
  ComponentFinder<MeshType::dimension, ExecutionSpace> finder(exec);
  auto components = finder.find(mesh, domain...);
  exec.fence("isoblock::find_components");
  return components;
}

/// A copy of the table in host memory. It waits for `exec`.
/// @param exec The instance that found the components.
/// @param components What it found.
template <class ExecutionSpace, int Dim, class MemorySpace>
std::vector<Component<Dim>> host_table(ExecutionSpace const& exec,
                                       ComponentSet<Dim, MemorySpace> const& components) {
  return detail::analysis::download(exec, components.table.data(), components.count());
}

}  // namespace isoblock
