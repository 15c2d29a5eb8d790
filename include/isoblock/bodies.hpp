#pragma once

// A census of bodies: the sets of inside leaves that are joined by faces, with sums over their cells.

#include <isoblock/bodies/detail/engine.hpp>
#include <isoblock/bodies/requests.hpp>

namespace isoblock {
namespace detail::census {

/// Each kind of domain that is spread over ranks overloads this.
template <class ExecutionSpace, class Domain, class Field, class... Extras>
BodyTable take_census(Engine<ExecutionSpace>& engine, Domain const& domain, Field const& field, double level,
                      Extras const&... extras) {
  Part part;
  part.domain = describe(engine.exec(), domain);
  BodyOptions const options = add_requests(engine.exec(), domain, field, part, extras...);
  Peers alone;
  return engine.take(one_part(part), level, options, alone);
}

}  // namespace detail::census

/// Takes one census after another, in two or three dimensions. It keeps its memory, the plan of the last
/// domain, and on request the footprint of the last bodies. Each call waits for its instance.
template <class ExecutionSpace = Kokkos::DefaultExecutionSpace>
class Census {
 public:
  /// A body's row for each of some cells or vertices, or -1.
  using Labels = Kokkos::View<std::int32_t*, typename ExecutionSpace::memory_space>;

  /// @param exec The instance that does the work of every call.
  /// @param resource The allocator of scratch; by default, Kokkos'.
  explicit Census(ExecutionSpace const& exec = {}, MemoryResource<ExecutionSpace> const& resource = {})
      : engine_(detail::make_guarded<detail::census::Engine<ExecutionSpace>>(exec, resource)) {}
  Census(Census const&) = delete;
  Census& operator=(Census const&) = delete;
  Census(Census&&) noexcept = default;
  Census& operator=(Census&&) noexcept = default;
  ~Census() = default;

  /// Finds the bodies. The table has the same bits for any split, layout, thread count and back end.
  /// @param domain A `Grid`, whose samples are the centres of cells; `Blocks`; or with
  ///   `<isoblock/mpi/bodies.hpp>` an `mpi::Blocks`, for which the call is collective.
  /// @param field The samples on it: `samples`, `block_samples`, `analytic`, a device callable, and so on.
  /// @param level The field's value that parts inside from outside.
  /// @param extras Any of `BodyOptions`, `weighted_by`, `integral_of`, `mean_of`, `extremes_of`,
  ///   `moving_with` and `area_of`.
  /// @throws std::invalid_argument if `level` is not finite; a field does not fit the domain; two columns
  ///   would have one name; several levels are not stitched; or the footprint for overlaps is of another
  ///   grid.
  /// @throws CapacityError if 32 bits cannot number the bodies' pieces.
  template <class Domain, class Field, class... Extras>
  BodyTable take(Domain const& domain, Field const& field, double level, Extras const&... extras) {
    detail::GuestScope const scope(engine_->exec());
    return take_census(*engine_, domain, field, level, extras...);
  }

  /// Each sample's body in the last census: x fastest, and block after block. Covered cells have -1.
  /// @param domain That census' `Grid` or `Blocks`; under MPI, `mpi::Blocks::local()`.
  /// @throws std::invalid_argument unless that census kept its footprint, and was of this grid.
  template <class Domain>
  [[nodiscard]] Labels labels(Domain const& domain) {
    auto const part = detail::census::describe(engine_->exec(), domain);
    auto found = new_labels(detail::census::cells_in(part.boxes()));
    engine_->label_cells(part, found.data());
    return found;
  }

  /// For each vertex, the body of whichever end of its edge is in one of the last census, and the later if
  /// both are. At that census' level, just one is.
  /// @param mesh With edge ids, in this execution space's memory.
  /// @param domain The one that it was extracted from; under MPI, `mpi::Blocks::local()`.
  /// @throws std::invalid_argument as `labels` does, or if the edge ids are missing.
  template <class MeshType, class Domain>
  [[nodiscard]] Labels bodies_at(MeshType const& mesh, Domain const& domain) {
    detail::require_readable<ExecutionSpace, decltype(mesh.edge_ids)>();
    auto found = new_labels(mesh.vertex_count());
    engine_->label_vertices(detail::census::describe(engine_->exec(), domain),
                            mesh.edge_ids.size() == 0 ? nullptr : mesh.edge_ids.data(), mesh.vertex_count(),
                            found.data());
    return found;
  }

  /// This rank's share of the footprint that was kept or restored last.
  /// @throws std::invalid_argument if there is none.
  [[nodiscard]] BodyFootprint footprint() const { return engine_->footprint(); }

  /// Sets what labels are looked up in, and what the next census finds its overlaps with.
  /// @param footprint Any share of the runs, so that the ranks together have them all.
  /// @throws std::invalid_argument if a run lies outside its grid.
  void restore(BodyFootprint const& footprint) {
    detail::census::require_valid(footprint);
    engine_->restore(footprint);
  }

 private:
  [[nodiscard]] Labels new_labels(std::int64_t count) const {
    return detail::new_view<Labels>(engine_->exec(), "isoblock::bodies::labels", count);
  }

  std::shared_ptr<detail::census::Engine<ExecutionSpace>> engine_;
};

/// One census, as by `Census::take`, with memory for this call only.
/// @param exec The instance that does the work.
/// @param domain,field,level,extras As for `Census::take`, with the same errors.
template <class ExecutionSpace, class Domain, class Field, class... Extras>
BodyTable bodies(ExecutionSpace const& exec, Domain const& domain, Field const& field, double level,
                 Extras const&... extras) {
  return Census<ExecutionSpace>(exec).take(domain, field, level, extras...);
}

}  // namespace isoblock
