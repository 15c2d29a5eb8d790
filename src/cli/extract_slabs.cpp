#include "dense_slabs.hpp"
#include "job.hpp"
#include "progress.hpp"
#include "slab_extractor.hpp"
#include "welder.hpp"

#include <algorithm>
#include <cmath>

namespace isoblock::cli {
namespace {

/// A slab's surface at one level, and where on its edge each vertex lies.
struct Piece {
  Surface surface;
  std::vector<double> weights;
};

std::vector<double> interpolate(Piece const& piece, io::SampleData const& samples, Slab const& slab,
                                SlabPlan const& plan) {
  std::vector<double> carried(piece.weights.size());
  auto const fill = [&](auto const& values) {
    for (std::size_t row = 0; row < carried.size(); ++row) {
      GridEdge const edge = plan.edge(piece.surface.edge_ids[row]);
      std::int64_t at = 0;
      for (std::size_t a = 0; a < 3; ++a) at += (edge.lower[a] - slab.start[a]) * samples.strides[a];
      double const lower = values[at];
      double const upper = values[at + samples.strides[edge.axis]];
      double const weight = piece.weights[row];
      // A vertex on a sample takes that sample's value, even beside missing data.
      carried[row] = weight == 0 ? lower : weight == 1 ? upper : lower + weight * (upper - lower);
    }
  };
  std::visit(fill, samples.values);
  return carried;
}

Surface empty_surface(Job const& job, double level) {
  Surface surface;
  surface.dimension = job.dimension();
  surface.level = level;
  for (CarriedField const& field : job.carried) surface.fields.push_back({field.name, {}});
  return surface;
}

std::unique_ptr<SlabExtractor> extractor_for(Job const& job) {
  ExtractArguments const& arguments = job.arguments;
  bool const edges = job.plan.count() > 1 || arguments.memory || !job.carried.empty() || arguments.analyses();
  constexpr std::array makers{make_slab_extractor<1>, make_slab_extractor<2>, make_slab_extractor<3>};
  return makers[job.dimension() - 1](
      {job.field.axes(), job.space(), arguments.inside_above, arguments.normals, edges});
}

/// Reads and extracts slabs one after another, into one welder for each level.
class SlabWorker {
 public:
  SlabWorker(Job const& job, std::vector<Welder>& welders, io::FiniteRange& range)
      : job_(job), welders_(welders), range_(range), extractor_(extractor_for(job)) {}

  void work_on(Slab const& slab) {
    work_on(slab, false);
    for (Welder& welder : welders_) welder.end_slab();
  }

 private:
  void work_on(Slab const& slab, bool is_part) {
    ExtractArguments const& arguments = job_.arguments;
    job_.field.read(slab.box_with_margins(), samples_);
    if (arguments.memory) {
      std::vector<Slab> const parts = cut_if_dense(slab, samples_, arguments.levels, *arguments.memory / 2);
      if (parts.size() > 1) {
        for (Slab const& part : parts) work_on(part, true);
        return;
      }
    }
    std::vector<Piece> pieces = extract(slab);
    bool some_level_is_empty = false;
    for (std::size_t n = 0; n < pieces.size(); ++n) {
      welders_[n].add(std::move(pieces[n].surface), is_part ? &slab : nullptr);
      some_level_is_empty = some_level_is_empty || welders_[n].surface().tally.vertices == 0;
    }
    // A level that is empty in the end was empty after every slab, so then the range has seen them all.
    if (some_level_is_empty) range_.include(samples_);
  }

  std::vector<Piece> extract(Slab const& slab) {
    extractor_->load(slab, samples_);
    std::vector<Piece> pieces(welders_.size());
    bool has_vertices = false;
    for (std::size_t n = 0; n < pieces.size(); ++n) {
      pieces[n].surface = extractor_->extract(job_.arguments.levels[n], pieces[n].weights);
      update_tally(pieces[n].surface, job_.arguments.double_precision);
      has_vertices = has_vertices || pieces[n].surface.tally.vertices > 0;
    }
    for (CarriedField const& field : job_.carried) {
      if (has_vertices) field.reader.read(slab.box(), carried_samples_);
      for (Piece& piece : pieces) {
        piece.surface.fields.push_back({field.name, interpolate(piece, carried_samples_, slab, job_.plan)});
      }
    }
    return pieces;
  }

  Job const& job_;
  std::vector<Welder>& welders_;
  io::FiniteRange& range_;
  std::unique_ptr<SlabExtractor> extractor_;
  io::SampleData samples_;
  io::SampleData carried_samples_;
};

void extract_own_slabs(Job const& job, Team const& team, std::vector<Welder>& welders,
                       io::FiniteRange& range) {
  // The first ranks get the odd slabs, so that a lone slab stays where it is written.
  auto const first_slab = [&](int rank) { return (job.plan.count() * rank + team.size() - 1) / team.size(); };
  std::int64_t const begin = first_slab(team.rank());
  std::int64_t const end = first_slab(team.rank() + 1);
  SlabWorker worker(job, welders, range);
  Progress progress(end - begin, team.is_first());
  for (std::int64_t number = begin; number < end; ++number) {
    progress.show(number - begin);
    worker.work_on(job.plan.slab(number));
  }
}

/// Welds rank `from`'s surface into the first rank's.
void collect(Job const& job, Team const& team, int from, Welder& welder) {
  Surface received = empty_surface(job, welder.surface().level);
  Surface& sent = team.rank() == from ? welder.surface() : received;
  team.transfer(from, &sent.tally, sizeof sent.tally);
  team.fetch(from, sent.simplices);
  for_each_vertex_column(
      sent, sent, [&](auto& column, auto& /*same*/, std::size_t /*width*/) { team.fetch(from, column); });
  team.together([&] {
    if (!team.is_first()) return;
    Tally& tally = welder.surface().tally;
    double const slowest = std::max(tally.seconds, received.tally.seconds);
    welder.add(std::move(received));
    tally.seconds = slowest;
  });
}

}  // namespace

Extraction extract_slabs(Job const& job, Team const& team) {
  Extraction extraction;
  std::vector<Welder> welders;
  team.together([&] {
    bool const keeps_mesh = !job.arguments.outputs.empty() || job.arguments.analyses();
    for (double const level : job.arguments.levels)
      welders.emplace_back(job.plan, empty_surface(job, level), keeps_mesh);
    extract_own_slabs(job, team, welders, extraction.range);
  });
  for (int from = 1; from < team.size(); ++from) {
    for (Welder& welder : welders) collect(job, team, from, welder);
    io::FiniteRange theirs = extraction.range;
    team.transfer(from, &theirs, sizeof theirs);
    if (!theirs.empty()) extraction.range.include({std::vector{theirs.least, theirs.greatest}, {}});
  }
  for (Welder& welder : welders) extraction.surfaces.push_back(std::move(welder.surface()));
  return extraction;
}

}  // namespace isoblock::cli
