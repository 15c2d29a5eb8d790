#pragma once

#include <isoblock/bodies/detail/part_census.hpp>

#include <Kokkos_Profiling_ScopedRegion.hpp>

// A census, from its parts to its table. Start reading at `Engine::take`.
namespace isoblock::detail::census {

/// This rank's parts.
struct Parts {
  std::function<void(std::function<void(Part const&)> const&)> for_each;
  bool stays;  ///< There is one, and it is valid for the whole census.
};

inline Parts one_part(Part const& part) {
  return {[&part](auto const& visit) { visit(part); }, true};
}

template <class ExecutionSpace>
class Engine {
 public:
  explicit Engine(ExecutionSpace const& exec, MemoryResource<ExecutionSpace> const& resource = {})
      : memory_{exec, resource, {}},
        passes_(exec, resource),
        scratch_(exec, resource),
        work_(exec, resource),
        last_(exec, resource),
        departed_(exec, resource) {}

  [[nodiscard]] ExecutionSpace const& exec() const { return memory_.exec; }

  /// Collective. If it throws, the footprint stays as it was.
  BodyTable take(Parts const& parts, double level, BodyOptions const& options, Peers& peers);

  /// Of the cells of each of `domain.boxes()` in turn.
  void label_cells(PartDomain const& domain, int* labels);
  void label_vertices(PartDomain const& domain, std::int64_t const* edge_ids, std::int64_t count,
                      int* bodies);

  [[nodiscard]] bool has_footprint() const { return last_.grid.has_value(); }
  [[nodiscard]] BodyFootprint footprint();
  /// `footprint` must be valid.
  void restore(BodyFootprint const& footprint);

 private:
  /// A census' footprint on this rank.
  struct Kept {
    Footprint<ExecutionSpace> own;
    Footprint<ExecutionSpace> rim;      ///< The other ranks' leaves that touch this one's.
    std::optional<BodyFootprint> grid;  ///< With no runs. There is none before the first.

    Kept(ExecutionSpace const& exec, MemoryResource<ExecutionSpace> const& resource)
        : own(exec, resource), rim(exec, resource) {}

    [[nodiscard]] KnownLabels labels() const { return {own.map, rim.map}; }
  };

  /// What one call has found so far.
  struct Call {
    Parts const& parts;
    double level;
    BodyOptions const& options;
    Peers& peers;
    bool is_whole;  ///< One part is the whole domain, so nothing need leave the device.

    Outline outline{};
    std::vector<char> names{};  ///< As `packed` gives them.
    std::uint64_t* largest_volume = nullptr;
    std::vector<int> first_clumps{0};         ///< Of each of this rank's parts, and the end.
    std::vector<std::int64_t> rank_firsts{};  ///< On rank 0, the same for the ranks.
    Tallies clumps{}, moments{};
    std::vector<std::uint64_t> words{};  ///< Of this rank's tallies, on their way to rank 0.
    std::vector<SkinRun> skins{};
    std::vector<LevelBox> departures{}, rim{};
    Assembled all{};
    std::vector<PairSum> overlaps{}, areas{};

    [[nodiscard]] bool keeps() const { return options.footprint || options.overlaps; }
    [[nodiscard]] bool needs_labels() const { return keeps() || options.area; }
  };

  void look_first(Call& call, Part const& part);
  int agree(Call& call);
  void join(Call& call);
  Verdict const* judge(Call& call);
  void look_again(Call& call, Verdict const* verdicts, int top);
  BodyTable write_table(Call& call);
  void send_later(Call& call, Tallies const& tallies);
  Tallies gathered(Call& call, Tallies shape);
  void require_grid(Frame const& frame) const;

  Memory<ExecutionSpace> memory_;
  PartCensus<ExecutionSpace> passes_;
  Scratch<ExecutionSpace> scratch_;
  Storage<ExecutionSpace> table_{"bodies"};
  Kept work_, last_;
  Footprint<ExecutionSpace> departed_;  ///< The other ranks' share of `last_` that departure points reach.
  bool has_labels_ = false;             ///< `last_` is of the last census, or was restored since.
};

template <class ExecutionSpace>
BodyTable Engine<ExecutionSpace>::take(Parts const& parts, double level, BodyOptions const& options,
                                       Peers& peers) {
  Kokkos::Profiling::ScopedRegion const region("isoblock::bodies");
  GuestScope const scope(exec());
  require(std::isfinite(level), "level must be finite");
  require(std::isfinite(options.elapsed), "elapsed must be finite");
  Call call{parts, level, options, peers, parts.stays && peers.size() == 1};
  scratch_.start_over();
  call.largest_volume = zeroed<std::uint64_t>(scratch_, 1);

  // Find the clumps of each part, and add up all that needs no knowledge of their bodies.
  parts.for_each([&](Part const& part) { look_first(call, part); });
  int const top = agree(call);

  // Rank 0 joins them into bodies, and tells each clump its body and that body's centroid.
  join(call);
  if (options.moments || call.needs_labels()) look_again(call, judge(call), top);

  // A vertex on the border of a part may belong to a leaf of another, so areas come last.
  if (call.needs_labels()) fetch_footprint(peers, call.outline.frame, work_.own, call.rim, work_.rim);
  if (options.area) {
    Scratch<ExecutionSpace> of_part(exec(), memory_.resource);
    parts.for_each([&](Part const& part) {
      of_part.start_over();
      add_areas(of_part, part.domain, part.surface(), work_.labels(), call.areas);
    });
  }
  BodyTable table = write_table(call);
  has_labels_ = call.keeps();
  if (call.keeps()) {
    Cell const cells = call.outline.frame.counts(0);
    work_.grid = {{cells[0], cells[1], cells[2]}, call.outline.frame.ratio, {}};
    std::swap(work_, last_);
  }
  return table;
}

template <class ExecutionSpace>
void Engine<ExecutionSpace>::look_first(Call& call, Part const& part) {
  Outline const outline = outline_of(part, call.options);
  if (call.outline.frame.dimension != 0) require_alike(call.outline, call.names, outline, packed(part.names));
  body_columns(outline.frame.dimension, call.options, part.names);  // Refuses bad names before any work.
  if (call.options.overlaps) require_grid(outline.frame);
  call.outline = outline;
  call.names = packed(part.names);
  passes_.label(part, call.level, call.options.inside, call.options.rest, call.is_whole, work_.own);
  call.clumps = passes_.tally(outline, call.largest_volume);
  int const first = call.first_clumps.back();
  require(passes_.clump_count() <= std::numeric_limits<int>::max() - first,
          "bodies are too many for 32-bit numbers");
  call.first_clumps.push_back(first + passes_.clump_count());
  if (call.is_whole) return;
  send_later(call, call.clumps);
  passes_.list_skins(first, call.skins);
  if (call.peers.size() == 1) return;
  if (call.options.overlaps) passes_.list_departures(call.options.elapsed, call.departures);
  for (Face const& face : passes_.foreign_faces().faces) {
    CellBox beyond = face.leaves.grown(1, 1);
    beyond.begin[face.axis] += 2 * face.side;
    beyond.end[face.axis] = beyond.begin[face.axis] + 1;
    call.rim.push_back({beyond, face.level});
  }
  // A cell between levels may start in a region that holds none of its leaves.
  std::optional<CellBox> const& region = part.domain.region;
  if (region && !region->is_empty() && outline.frame.finest > 0)
    call.rim.push_back({outline.frame.cells_under(*region, 1).grown(0, 1), 1});
}

/// Gives the outline and the names to the ranks that have no part, and returns the top of the largest leaf's
/// volume if overlaps need it.
template <class ExecutionSpace>
int Engine<ExecutionSpace>::agree(Call& call) {
  struct Statement {
    Outline outline;
    std::uint64_t top;
    int clumps;
  };
  Statement own{call.outline, 1, call.first_clumps.back()};
  if (call.options.overlaps && own.clumps != 0) {
    own.top = own.outline.frame.is_even() ? top_for(magnitude_bits(own.outline.frame.even_volume(0)))
                                          : analysis::download_one(exec(), call.largest_volume);
  }
  std::vector<Statement> const all = call.peers.gather(std::vector{own});
  Post<char> names = call.peers.exchange(Post<char>{{0, call.names}});
  call.rank_firsts = {0};
  for (int rank = 0; rank < static_cast<int>(all.size()); ++rank) {
    call.rank_firsts.push_back(call.rank_firsts.back() + all[rank].clumps);
    if (all[rank].clumps == 0) continue;
    if (own.outline.frame.dimension == 0)
      std::tie(own.outline, call.names) = std::pair(all[rank].outline, names[rank]);
    require_alike(own.outline, call.names, all[rank].outline, names[rank]);
    own.top = std::max(own.top, all[rank].top);
  }
  require(call.rank_firsts.back() <= std::numeric_limits<int>::max(),
          "bodies are too many for 32-bit numbers");
  call.peers.share_bytes(&own, sizeof own);
  call.peers.share(call.names);
  require(own.outline.frame.dimension != 0, "parts must be at least one");
  // Its listed nodes may be another rank's, or gone. Only a part's own frame is used to read those.
  call.outline = own.outline;
  if (call.options.overlaps) require_grid(call.outline.frame);
  return static_cast<int>(own.top);
}

template <class ExecutionSpace>
void Engine<ExecutionSpace>::send_later(Call& call, Tallies const& tallies) {
  std::vector<std::uint64_t> const words = analysis::download(exec(), tallies.words, tallies.size());
  call.words.insert(call.words.end(), words.begin(), words.end());
}

/// On rank 0, the tallies that all ranks have given to `send_later`.
template <class ExecutionSpace>
Tallies Engine<ExecutionSpace>::gathered(Call& call, Tallies shape) {
  shape.words = scratch_.copy_of(call.peers.gather(std::exchange(call.words, {})));
  shape.rows = static_cast<int>(call.rank_firsts.back());
  return shape;
}

template <class ExecutionSpace>
void Engine<ExecutionSpace>::join(Call& call) {
  if (call.is_whole) {
    auto const [links, count] = passes_.periodic_links();
    call.all = assemble(scratch_, call.outline, call.clumps, links, count);
    return;
  }
  std::vector<RankLink> own = link_skins(call.peers, call.outline.frame, std::exchange(call.skins, {}));
  // Each part's first clump is its share of the rest.
  for (std::size_t n = 0; n + 1 < call.first_clumps.size(); ++n)
    own.push_back({call.peers.rank(), call.first_clumps[n], -1, 0, -1});
  std::vector<Link> const links = numbered_links(call.peers.gather(std::move(own)), call.rank_firsts);
  call.clumps = gathered(call, {call.outline.extreme_count(), call.outline.sum_count()});
  if (call.peers.rank() == 0)
    call.all = assemble(scratch_, call.outline, call.clumps, scratch_.copy_of(links),
                        static_cast<std::int64_t>(links.size()));
}

/// For each of this rank's clumps.
template <class ExecutionSpace>
Verdict const* Engine<ExecutionSpace>::judge(Call& call) {
  auto* const verdicts = scratch_.template take<Verdict>(call.clumps.rows);
  analysis::for_each(exec(), "isoblock::bodies::judge", call.clumps.rows,
                     JudgeClumps{call.all, call.outline.periods(), call.outline.counts_cells, verdicts});
  if (call.peers.size() == 1) return verdicts;
  std::vector<Verdict> const all = analysis::download(exec(), verdicts, call.clumps.rows);
  Post<Verdict> post;
  for (int rank = 0; rank + 1 < static_cast<int>(call.rank_firsts.size()); ++rank)
    post[rank].assign(all.begin() + call.rank_firsts[rank], all.begin() + call.rank_firsts[rank + 1]);
  return scratch_.copy_of(call.peers.exchange(std::move(post))[0]);
}

template <class ExecutionSpace>
void Engine<ExecutionSpace>::look_again(Call& call, Verdict const* verdicts, int top) {
  BodyOptions const& options = call.options;
  if (options.overlaps)
    fetch_footprint(call.peers, call.outline.frame, last_.own, call.departures, departed_);
  KnownLabels const old{last_.own.map, departed_.map};
  std::vector<BodyRun> runs;
  std::size_t number = 0;
  char const* const complaint = "parts must be the same each time that they are visited";
  call.parts.for_each([&](Part const& part) {
    require(++number < call.first_clumps.size(), complaint);
    if (!call.parts.stays) passes_.label(part, call.level, options.inside, false, false, work_.own);
    require(passes_.clump_count() == call.first_clumps[number] - call.first_clumps[number - 1], complaint);
    Verdict const* const of_part = verdicts + call.first_clumps[number - 1];
    if (options.moments) call.moments = passes_.moments(call.outline, of_part);
    if (options.moments && !call.is_whole) send_later(call, call.moments);
    if (!call.needs_labels()) return;
    passes_.name_bodies(of_part, work_.own);
    if (options.overlaps && old.levels() != 0)
      passes_.add_overlaps(old, work_.own.map.labels, options.elapsed, top, call.overlaps);
    if (!call.parts.stays) work_.own.append_runs(work_.own.occupied(), runs);
  });
  require(number + 1 == call.first_clumps.size(), complaint);
  if (!call.parts.stays) work_.own.assign(runs);
}

template <class ExecutionSpace>
BodyTable Engine<ExecutionSpace>::write_table(Call& call) {
  Outline const& outline = call.outline;
  Peers& peers = call.peers;
  BodyTable table{
      0, body_columns(outline.frame.dimension, call.options, unpacked(outline, call.names)), {}, {}};
  if (outline.has_moments && !call.is_whole) call.moments = gathered(call, {0, outline.moment_count()});
  std::int64_t rows = call.all.bodies.rows;
  bool const shares = call.options.on_all_ranks;
  if (shares) peers.share_bytes(&rows, sizeof rows);
  auto const count = rows * static_cast<std::int64_t>(table.columns.size());
  table_.spare_what_is_held(memory_);
  auto* const values = table_.template take<double, typename PinnedFor<ExecutionSpace>::type>(memory_, count);
  table.owner = table_.owner();

  if (peers.rank() == 0) {
    Tallies const moments =
        empty_tallies(scratch_, outline.has_moments ? call.all.bodies.rows : 0, 0, outline.moment_count());
    if (outline.has_moments) merge_clumps(exec(), outline.frame, call.moments, call.all.memberships, moments);
    double* const columns = is_device<ExecutionSpace> ? scratch_.template take<double>(count) : values;
    analysis::for_each(exec(), "isoblock::bodies::rows", rows,
                       WriteRows{outline, call.all, moments, columns});
    std::size_t const bytes = (count - (call.options.area ? rows : 0)) * sizeof(double);
    if (columns != values)
      copy_memory<Kokkos::HostSpace, typename ExecutionSpace::memory_space>(exec(), values, columns, bytes);
  }
  exec().fence("isoblock::bodies");
  auto const totals = [&](std::vector<PairSum>& pairs) {
    pairs = peers.gather(std::move(pairs));
    merge_pairs(pairs);
  };
  if (call.options.area) totals(call.areas);
  if (call.options.area && peers.rank() == 0) {
    double* const areas = values + count - rows;
    std::fill_n(areas, rows, 0.0);
    areas[0] = WriteRows::none;
    for (PairSum const& pair : call.areas) areas[1 + pair.first()] = pair.sum.value();
  }
  if (call.options.overlaps) totals(call.overlaps);
  for (PairSum const& pair : call.overlaps)
    table.overlaps.push_back({pair.first(), pair.second(), pair.sum.value()});
  if (shares) peers.share_bytes(values, count * sizeof(double));
  if (shares && call.options.overlaps) peers.share(table.overlaps);

  table.rows = std::max<std::int64_t>(rows - 1, 0);
  for (std::size_t n = 0; n < table.columns.size(); ++n) {
    table.columns[n].values = rows == 0 ? nullptr : values + n * rows + 1;
    table.columns[n].rest = rows == 0 ? WriteRows::none : values[n * rows];
  }
  return table;
}

template <class ExecutionSpace>
void Engine<ExecutionSpace>::require_grid(Frame const& frame) const {
  if (!last_.grid) return;
  Cell const cells = frame.counts(0);
  require(last_.grid->cells == std::array{cells[0], cells[1], cells[2]} &&
              (last_.own.map.tiles.levels <= 1 || last_.grid->refinement_ratio == frame.ratio),
          "domain must have the grid and the refinement ratio of the last census of bodies");
}

template <class ExecutionSpace>
void Engine<ExecutionSpace>::label_cells(PartDomain const& domain, int* labels) {
  require(has_labels_, "labels must follow a census with BodyOptions::footprint");
  require_grid(domain.frame);
  GuestScope const scope(exec());
  scratch_.start_over();
  label_boxes(scratch_, domain.frame, last_.labels(), domain.boxes(), labels);
  exec().fence("isoblock::bodies::labels");
}

template <class ExecutionSpace>
void Engine<ExecutionSpace>::label_vertices(PartDomain const& domain, std::int64_t const* edge_ids,
                                            std::int64_t count, int* bodies) {
  require(has_labels_, "the bodies of vertices must follow a census with BodyOptions::footprint");
  require(edge_ids != nullptr || count == 0, "mesh must have edge ids, for the bodies of its vertices");
  require_grid(domain.frame);
  analysis::for_each(exec(), "isoblock::bodies::vertices", count,
                     LabelVertices{{domain.frame, domain.lattice, edge_ids}, last_.labels(), bodies});
  exec().fence("isoblock::bodies::vertices");
}

template <class ExecutionSpace>
BodyFootprint Engine<ExecutionSpace>::footprint() {
  require(has_footprint(), "footprint must follow a census with BodyOptions::footprint");
  BodyFootprint plain = *last_.grid;
  last_.own.append_runs(last_.own.occupied(), plain.runs);
  return plain;
}

template <class ExecutionSpace>
void Engine<ExecutionSpace>::restore(BodyFootprint const& footprint) {
  work_.own.assign(footprint.runs);
  work_.rim.clear();
  work_.grid = {footprint.cells, footprint.refinement_ratio, {}};
  std::swap(work_, last_);
  has_labels_ = true;
}

}  // namespace isoblock::detail::census
