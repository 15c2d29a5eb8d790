#pragma once

#include <isoblock/detail/driver/drop_poles.hpp>
#include <isoblock/detail/driver/outputs.hpp>
#include <isoblock/detail/driver/pipeline.hpp>
#include <isoblock/detail/driver/portions.hpp>
#include <isoblock/detail/passes/emit.hpp>
#include <isoblock/detail/passes/emit_seams.hpp>

namespace isoblock::detail {

/// One extraction. It emits into the buffers as they are, without waiting for the counts; if these turn out
/// too large, it grows the buffers and emits again.
template <int Dim, class ExecutionSpace, class Real, class Int, class SomeInputs, class Evaluators>
class MeshCall {
 public:
  using Buffers = Outputs<Dim, ExecutionSpace, Real, Int>;
  using mesh_type = typename Buffers::mesh_type;
  /// For each evaluator, its buffer, or null if it is not wanted.
  using Destinations = std::array<Storage<ExecutionSpace>*, Evaluators::size>;
  static constexpr Result result = Result::mesh;
  static constexpr int sums_per_tile = 0;

  /// The workspace and the buffers must outlive it.
  MeshCall(Workspace<Dim, ExecutionSpace>& workspace, Buffers& buffers, SomeInputs inputs,
           Evaluators const& evaluators, Request request, Destinations const& destinations)
      : workspace_(&workspace),
        buffers_(&buffers),
        inputs_(std::move(inputs)),
        evaluators_(evaluators),
        request_(std::move(request)),
        destinations_(destinations) {
    require(std::is_same_v<Real, double> || inputs_.layout.footprint.largest_coordinate <= FLT_MAX,
            "domain has coordinates beyond the range of float; ask for double vertices");
    std::int64_t const problems = static_cast<std::int64_t>(inputs_.levels.size()) * inputs_.layout.sheets;
    if (inputs_.layout.is_batch && problems > 0) request_.problem_rows = problems + 1;
  }

  void start() {
    workspace_->begin_call();
    buffers_->spare_what_is_held(workspace_->memory);
    make_room({0, 0});
    enqueue_passes(*workspace_, inputs_, *this);
  }

  mesh_type finish() {
    wait_for_passes(*workspace_, inputs_, *this);
    std::vector<LevelRange> ranges = workspace_->level_ranges(inputs_.levels);
    typename Buffers::Sizes sizes{0, 0};
    if (!ranges.empty()) sizes = {ranges.back().vertices.end, ranges.back().simplices.end};
    if (sizes.vertices > room_.vertices || sizes.simplices > room_.simplices) {
      make_room(sizes);
      // Later rounds have overwritten the bits of earlier ones.
      if (workspace_->schedule.rounds.size() > 1) {
        ++workspace_->memory.statistics.repeats;
        enqueue_passes(*workspace_, inputs_, *this);
      } else {
        emit_in_portions(*workspace_, ranges,
                         [this](auto const& queue, auto const& round) { emit(queue, round); });
        if (may_have_poles<typename SomeInputs::sampled_type>) workspace_->fetch_reports();
      }
      workspace_->wait();
    }
    mesh_type mesh = buffers_->mesh(request_, sizes);
    mesh.levels = std::move(ranges);
    if (can_park<ExecutionSpace, typename SomeInputs::sampled_type> && runs_teams<ExecutionSpace>())
      workspace_->make_room_to_park(sizes.vertices, room_.vertices, needs_weights());
    if constexpr (may_have_poles<typename SomeInputs::sampled_type>) {
      if (workspace_->has_poles()) return without_poles(std::move(mesh));
    }
    return mesh;
  }

  /// Whether a vertex needs more of its samples than one float coordinate.
  [[nodiscard]] bool needs_weights() const {
    return !std::is_same_v<Real, float> || SomeInputs::sampled_type::geometry_type::is_mapped ||
           request_.options.edges || vertex_targets().has_attributes;
  }

  void emit(Queue<ExecutionSpace> const& queue, Round<Dim> const& round) const {
    Layout<Dim> const& layout = inputs_.layout;
    if (request_.problem_rows > 0) {
      NoteProblems<Dim> const note{round, data<Totals>(Output::problem_offsets), layout.sheets,
                                   request_.problem_rows - 1};
      launch_elementwise("isoblock::note_problems", queue.exec, note, note.size());
    }
    if (room_.vertices == 0 || room_.simplices == 0) return;
    Emission<typename SomeInputs::sampled_type, Real, Int, Evaluators> emission{
        inputs_.sampled,
        evaluators_,
        workspace_->tables.cases(),
        {},
        vertex_targets(),
        simplex_targets(),
        layout.footprint.mirrored,
        round.report_on_host != nullptr ? round.report_on_host : round.report};
    for (int n = 0; n < round.level_count; ++n)
      emission.levels[n] = inputs_.levels[round.first_level_index + n];
    emit_tiles(queue, emission, round);
    if constexpr (!SomeInputs::sampled_type::is_one_block) {
      SeamScratch<Dim> const& seams = workspace_->schedule.seams;
      if (seams.locator != nullptr) emit_seams(queue, emission, round, seams);
    }
  }

 private:
  [[nodiscard]] mesh_type without_poles(mesh_type marked) const {
    drop_poles(workspace_->exec(), marked);
    std::int64_t const roots = marked.levels.back().vertices.end;
    mesh_type mesh = buffers_->mesh(request_, {roots, roots});
    mesh.levels = std::move(marked.levels);
    return mesh;
  }

  void make_room(typename Buffers::Sizes const& sizes) {
    buffers_->fit(workspace_->memory, request_, sizes);
    room_ = buffers_->capacities(request_);
  }

  template <class T>
  [[nodiscard]] T* data(Output output, bool wanted = true) const {
    return wanted ? static_cast<T*>((*buffers_)[output].data()) : nullptr;
  }

  [[nodiscard]] auto vertex_targets() const {
    VertexTargets<Dim, Real, Evaluators::size> targets;
    targets.capacity = room_.vertices;
    targets.positions = data<Kokkos::Array<Real, Dim>>(Output::vertices);
    targets.edge_ids = data<std::int64_t>(Output::edge_ids, request_.options.edges);
    targets.weights = data<double>(Output::weights, request_.options.edges);
    targets.directions = data<std::int8_t>(Output::directions);
    int n = 0;
    for (auto const* store : destinations_) {
      targets.attributes[n++] = store != nullptr ? store->data() : nullptr;
      targets.has_attributes |= store != nullptr;
    }
    return targets;
  }

  [[nodiscard]] SimplexTargets<Dim, Int> simplex_targets() const {
    return {room_.simplices,
            data<Kokkos::Array<Int, Dim>>(Output::simplices),
            data<std::int64_t>(Output::cell_ids, request_.options.cells),
            inputs_.layout.lattice,
            inputs_.layout.start,
            inputs_.layout.order};
  }

  Workspace<Dim, ExecutionSpace>* workspace_;
  Buffers* buffers_;
  SomeInputs inputs_;
  Evaluators evaluators_;
  Request request_;
  Destinations destinations_;
  typename Buffers::Sizes room_{};
};

}  // namespace isoblock::detail
