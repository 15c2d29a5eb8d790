#pragma once

#include <isoblock/detail/driver/mesh_call.hpp>
#include <isoblock/extract/vertex_attributes.hpp>

#include <Kokkos_Profiling_ScopedRegion.hpp>

namespace isoblock {
namespace detail {

template <int Dim, class ExecutionSpace, class Real, class Int>
struct ExtractorState {
  Outputs<Dim, ExecutionSpace, Real, Int> outputs;
  /// It is destroyed before the outputs, and so waits for kernels that still write to them.
  Workspace<Dim, ExecutionSpace> workspace;

  ExtractorState(ExecutionSpace const& exec, MemoryResource<ExecutionSpace> const& resource)
      : workspace(exec, resource) {}
};

/// Lets the library's other calls run on an extractor's memory.
struct ExtractorAccess {
  template <class Extractor>
  static auto& workspace(Extractor& extractor) {
    return extractor.state().workspace;
  }

  template <class Extractor>
  static auto& outputs(Extractor& extractor) {
    return extractor.state().outputs;
  }
};

}  // namespace detail

/// An extraction that is under way. The field must stay as it is until `wait` returns.
template <class State, class Call>
class Pending {
 public:
  /// `Extractor::extract_async` makes one.
  /// @param state,call The extractor's buffers, and the call that uses them.
  Pending(std::shared_ptr<State> state, Call call)
      : state_(std::move(state)), call_(std::move(call)), number_(state_->workspace.call_number) {}

  /// Waits for the instance and returns the mesh. Call it once, before the extractor's next call.
  /// @throws CapacityError if `Int`, a buffer or the scratch limit turns out too small.
  /// @throws std::logic_error if it is called twice, or after the extractor's next call.
  typename Call::mesh_type wait() {
    Kokkos::Profiling::ScopedRegion const region("isoblock::wait");
    auto& workspace = state_->workspace;
    detail::GuestScope const scope(workspace.exec());
    if (workspace.call_number != number_) {
      throw std::logic_error("isoblock: wait was called twice, or after the extractor's next call");
    }
    ++workspace.call_number;
    return call_.finish();
  }

 private:
  std::shared_ptr<State> state_;
  Call call_;
  std::uint64_t number_;
};

/// Extracts level sets on one execution space instance, and keeps its buffers from call to call. A mesh that
/// it returns stays as it is for as long as it is held, unless it lies in memory given to `Buffer::use`. A
/// warm call allocates nothing while at most one earlier mesh is held. Use an extractor from one thread at a
/// time. It and its meshes may outlive Kokkos.
/// @tparam Dim 1, 2 or 3.
/// @tparam ExecutionSpace Where it runs.
/// @tparam Real Of vertices and normals: `float` or `double`.
/// @tparam Int Of vertex indices: an integer type.
template <int Dim, class ExecutionSpace = Kokkos::DefaultExecutionSpace, class Real = float,
          class Int = std::int32_t>
class Extractor {
  static_assert(Kokkos::is_execution_space_v<ExecutionSpace>,
                "isoblock: an Extractor's second parameter is a Kokkos execution space");

 public:
  using execution_space = ExecutionSpace;
  using mesh_type = Mesh<Dim, typename ExecutionSpace::memory_space, Real, Int>;

  /// On the default instance. It may be made before Kokkos starts, as a global is.
  Extractor() = default;

  /// @param exec The instance that does the work of every call.
  /// @param resource The allocator of scratch and output; by default, Kokkos'.
  explicit Extractor(ExecutionSpace const& exec, MemoryResource<ExecutionSpace> const& resource = {})
      : state_(detail::make_guarded<State>(exec, resource)) {}

  Extractor(Extractor const&) = delete;
  Extractor& operator=(Extractor const&) = delete;
  Extractor(Extractor&&) noexcept = default;
  Extractor& operator=(Extractor&&) noexcept = default;
  ~Extractor() = default;

  /// Extracts a mesh, which is complete when the call returns. The extractor stays usable after an error.
  /// @param domain A `Grid`, `Blocks` or a `Batch`.
  /// @param field The samples on it: `samples`, `block_samples`, `analytic`, a device callable, and so on.
  /// @param levels The field's value on the surface: a number, or a list of them.
  /// @param extras `Options`, if any, and then any of `normals`, `interpolated` and `property`.
  /// @throws std::invalid_argument if a level is not finite; a field does not fit the domain; a request or a
  ///   name is repeated, or a name is empty; the domain is beyond the range of `Real`, or too large without a
  ///   predicate; or memory given to `Buffer::use` is of the wrong type.
  /// @throws CapacityError if `Int`, a buffer or the scratch limit is too small.
  template <class Domain, class Field, class Levels = std::vector<double>, class... Extras>
  mesh_type extract(Domain const& domain, Field const& field, Levels const& levels, Extras const&... extras) {
    Kokkos::Profiling::ScopedRegion const region("isoblock::extract");
    detail::GuestScope const scope(instance());
    return extract_async(domain, field, levels, extras...).wait();
  }

  /// The same, but it returns a `Pending` as soon as the work is on the instance. Errors that depend on the
  /// surface's size come from `Pending::wait`.
  /// @param domain,field,levels,extras As for `extract`.
  template <class Domain, class Field, class Levels = std::vector<double>, class... Extras>
  [[nodiscard]] auto extract_async(Domain const& domain, Field const& field, Levels const& levels,
                                   Extras const&... extras) {
    static_assert(detail::DomainAccess<Domain>::dimension == Dim,
                  "isoblock: the domain must be a Grid, Blocks or a Batch of the extractor's dimension");
    Kokkos::Profiling::ScopedRegion const region("isoblock::start");
    detail::GuestScope const scope(instance());
    return start(domain, field, levels, extras...);
  }

  /// The sizes that `extract` would give, with no mesh.
  /// @param domain,field,levels As for `extract`.
  /// @param options Only `inside` matters.
  /// @throws std::invalid_argument if a level is not finite, or the field does not fit the domain.
  /// @throws CapacityError if the scratch or its limit is too small.
  template <class Domain, class Field, class Levels = std::vector<double>>
  std::vector<LevelRange> count(Domain const& domain, Field const& field, Levels const& levels,
                                Options const& options = {}) {
    Kokkos::Profiling::ScopedRegion const region("isoblock::count");
    detail::GuestScope const scope(instance());
    auto inputs = detail::make_inputs<ExecutionSpace>(domain, field, levels, options.inside);
    detail::run_passes(state().workspace, inputs, detail::CountsOnly{});
    return state().workspace.level_ranges(inputs.levels);
  }

  /// The settings of an output buffer.
  /// @param which The member of `Mesh` that it backs.
  Buffer<ExecutionSpace>& output(Output which) { return state().outputs[which].settings; }
  /// The settings of an attribute's buffer.
  /// @param attribute The name given to `interpolated` or `property`.
  Buffer<ExecutionSpace>& output(std::string const& attribute) { return state().outputs[attribute].settings; }
  /// The settings of the scratch buffer.
  Buffer<ExecutionSpace>& scratch() { return state().workspace.scratch.settings; }

  /// Caps all device memory but the output's, by working in slabs. The mesh stays the same.
  /// @param bytes The cap, or 0 for none.
  void set_scratch_limit(std::size_t bytes) {
    state().workspace.scratch_limit = bytes == 0 ? detail::no_limit : std::min(bytes, detail::no_limit);
  }

  /// @param wanted Whether calls fill `Statistics::seconds`, for which they wait after each pass.
  void set_pass_timing(bool wanted) { state().workspace.times_passes = wanted; }

  /// What the last call did.
  [[nodiscard]] Statistics statistics() const {
    Statistics last = state().workspace.memory.statistics;
    last.scratch_bytes = state().workspace.scratch_bytes();
    return last;
  }

  [[nodiscard]] ExecutionSpace const& instance() const { return state().workspace.exec(); }

  /// Gives up all memory, and keeps the settings. Memory that a mesh still uses goes with that mesh.
  void release() {
    state().workspace.release();
    state().outputs.release(state().workspace.memory);
  }

 private:
  friend struct detail::ExtractorAccess;
  using State = detail::ExtractorState<Dim, ExecutionSpace, Real, Int>;
  using Store = detail::Storage<ExecutionSpace>;

  State& state() const {
    if (!state_) state_ = detail::make_guarded<State>(ExecutionSpace(), MemoryResource<ExecutionSpace>());
    return *state_;
  }

  template <class Domain, class Field, class Levels, class... Requests>
  auto start(Domain const& domain, Field const& field, Levels const& levels, Requests const&... requests) {
    return start(domain, field, levels, Options{}, requests...);
  }

  template <class Domain, class Field, class Levels, class... Requests>
  auto start(Domain const& domain, Field const& field, Levels const& levels, Options const& options,
             Requests const&... requests) {
    static_assert(
        (detail::is_request<Requests> && ...),
        "isoblock: after the levels come Options, if any, and then normals(), interpolated(...) and "
        "property(...)");
    auto inputs = detail::make_inputs<ExecutionSpace>(domain, field, levels, options.inside);
    auto evaluators =
        detail::list_evaluators(requests.template evaluator<ExecutionSpace, Real>(domain, options.inside)...);
    detail::Request request{options, false, 0, {}};
    std::array<Store*, sizeof...(Requests)> const destinations{destination<Domain>(request, requests)...};
    detail::MeshCall<Dim, ExecutionSpace, Real, Int, decltype(inputs), decltype(evaluators)> call(
        state().workspace, state().outputs, std::move(inputs), evaluators, std::move(request), destinations);
    call.start();
    return Pending<State, decltype(call)>(state_, std::move(call));
  }

  template <class Domain, bool MayDifferentiate>
  Store* destination(detail::Request& request, detail::Normals<MayDifferentiate> const& normals) {
    if (!normals.wanted) return nullptr;
    detail::require(!request.normals, "normals are asked for twice");
    request.normals = true;
    return &state().outputs[Output::normals];
  }

  template <class Domain, class Attribute>
  Store* destination(detail::Request& request, Attribute const& attribute) {
    using Evaluator =
        decltype(attribute.template evaluator<ExecutionSpace, Real>(std::declval<Domain>(), {}));
    if (!detail::is_wanted(attribute)) return nullptr;
    detail::require(!attribute.name.empty(), "name of an attribute must not be empty");
    for (auto const& earlier : request.attributes) {
      if (earlier.name == attribute.name)
        throw std::invalid_argument("isoblock: name '" + attribute.name + "' is used twice");
    }
    request.attributes.push_back({attribute.name, format_of<typename Evaluator::value_type>()});
    return &state().outputs[attribute.name];
  }

  mutable std::shared_ptr<State> state_;
};

namespace detail {

/// An extractor for one call.
template <class Real, class Int, class Domain, class ExecutionSpace>
auto one_shot_extractor(ExecutionSpace const& exec) {
  static_assert(Kokkos::is_execution_space_v<ExecutionSpace>,
                "isoblock: the first argument is a Kokkos execution space instance");
  static_assert(DomainAccess<Domain>::dimension > 0,
                "isoblock: the domain must be a Grid, Blocks or a Batch");
  Extractor<DomainAccess<Domain>::dimension, ExecutionSpace, Real, Int> extractor(exec);
  ExtractorAccess::workspace(extractor).is_kept = false;
  return extractor;
}

}  // namespace detail

/// One extraction, into a mesh that owns its memory. It waits for `exec`, and throws as `Extractor::extract`
/// does.
/// @tparam Real Of vertices and normals: `float` or `double`.
/// @tparam Int Of vertex indices: an integer type.
/// @param exec The instance that does the work.
/// @param domain A `Grid`, `Blocks` or a `Batch`.
/// @param field The samples on it: `samples`, `block_samples`, `analytic`, a device callable, and so on.
/// @param levels The field's value on the surface: a number, or a list of them.
/// @param extras `Options`, if any, and then any of `normals`, `interpolated` and `property`.
template <class Real = float, class Int = std::int32_t, class ExecutionSpace, class Domain, class Field,
          class Levels = std::vector<double>, class... Extras>
auto extract(ExecutionSpace const& exec, Domain const& domain, Field const& field, Levels const& levels,
             Extras const&... extras) {
  return detail::one_shot_extractor<Real, Int, Domain>(exec).extract(domain, field, levels, extras...);
}

}  // namespace isoblock
