#include "surfaces.hpp"

#include "outputs.hpp"

#include <algorithm>
#include <chrono>

namespace isoblock::cli {
namespace {

void drop_repeats(std::vector<std::int64_t>& ids) {
  std::sort(ids.begin(), ids.end());
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
}

runtime::Point centre_of(std::vector<io::Axis> const& axes) {
  runtime::Point centre{};
  for (std::size_t a = 0; a < axes.size(); ++a) centre[a] = axes[a].position(axes[a].count / 2);
  return centre;
}

}  // namespace

Surfaces::Surfaces(Job const& job) : job_(job), levels_(job.arguments.levels.size()) {}

void Surfaces::add(Part const& part) {
  ExtractArguments const& arguments = job_.arguments;
  runtime::Options options;
  options.inside = arguments.inside;
  options.edges = !part.is_whole || arguments.analyses() || arguments.writes(".csv");
  options.cells = part.region.has_value();
  options.real = io::Number::float64;  // for the measure
  options.normals = arguments.needs_normals();
  options.interpolation = arguments.needs_fields();
  options.carries_formulas = std::any_of(arguments.quantities.begin() + 1, arguments.quantities.end(),
                                         [](Quantity const& carried) { return carried.formula.has_value(); });
  auto const start = std::chrono::steady_clock::now();
  runtime::Mesh mesh = extractor_.extract(part.domain, part.field, arguments.levels, options);
  seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  if (mesh.vertex_count() == 0) return;

  mesh.weights = {};
  for (std::size_t n = 0; options.interpolation && n < job_.carried.size(); ++n)
    mesh.attributes.push_back({job_.carried[n], extractor_.interpolate(part.carried(n))});
  if (part.region) mesh = runtime::within(mesh, part.domain, *part.region);
  mesh.cell_ids = {};
  if (job_.curvilinear) job_.curvilinear->place(mesh, part.box);
  for (std::size_t n = 0; n < levels_.size(); ++n) {
    if (mesh.levels[n].vertex_count == 0) continue;
    Pieces& pieces = levels_[n];
    runtime::Mesh const exact = runtime::level_of(mesh, n);
    runtime::Mesh const written = runtime::with_precision(exact, arguments.real);
    pieces.tally += Tally::of(exact, written);
    // What a surface encloses takes a pass over it, and matters only for a closed one without components.
    pieces.sketch.is_open =
        pieces.sketch.is_open || (part.is_window() && runtime::reaches_grid_end(exact, part.domain));
    if (job_.dimension() == 1 || !(pieces.sketch.is_open || arguments.finds_components()))
      pieces.sketch +=
          Sketch::of(exact, job_.curvilinear ? job_.curvilinear->middle() : centre_of(job_.axes()));
    if (!part.is_whole) {
      std::vector<std::int64_t> const shared = runtime::shared_edge_ids(exact, part.domain);
      pieces.tally.vertices -= static_cast<std::int64_t>(shared.size());
      pieces.shared.insert(pieces.shared.end(), shared.begin(), shared.end());
    }
    if (!arguments.needs_mesh()) continue;
    runtime::Mesh const& kept = needs_exact_mesh(arguments) ? exact : written;
    // A copy has no spare room, and leaves the extractor's buffers to the next part.
    pieces.meshes.push_back(part.is_whole ? kept : runtime::concatenate({kept}));
  }
}

runtime::Mesh Surfaces::empty_mesh(double level) const {
  runtime::Mesh mesh;
  mesh.exec = job_.execution();
  mesh.dimension = job_.dimension();
  mesh.levels = {{level, 0, 0}};
  mesh.vertices.type = mesh.normals.type =
      needs_exact_mesh(job_.arguments) ? io::Number::float64 : job_.arguments.real;
  mesh.simplices.type = io::Number::int32;
  for (std::size_t n = 0; job_.arguments.needs_fields() && n < job_.carried.size(); ++n)
    mesh.attributes.push_back({job_.carried[n], {}});
  return mesh;
}

std::vector<Level> Surfaces::join(Ranks const& ranks) {
  extractor_ = {};
  for (double const theirs : ranks.collect(std::vector{seconds_})) seconds_ = std::max(seconds_, theirs);
  std::vector<Level> joined;
  for (Pieces& pieces : levels_) {
    double const value = job_.arguments.levels[joined.size()];
    Level& level = joined.emplace_back(Level{value, {}, empty_mesh(value)});
    ranks.together([&] {
      if (!pieces.meshes.empty()) level.mesh = runtime::weld(std::move(pieces.meshes), pieces.shared);
    });
    if (ranks.size() > 1 && job_.part_count() > 1 && job_.arguments.needs_mesh())
      level.mesh = runtime::gather(ranks.communicator(), level.mesh);
    for (Tally const& tally : ranks.collect(std::vector{pieces.tally})) level.tally += tally;
    for (Sketch const& sketch : ranks.collect(std::vector{pieces.sketch})) level.sketch += sketch;
    std::vector<std::int64_t> shared = ranks.collect(std::move(pieces.shared));
    drop_repeats(shared);
    level.tally.vertices += static_cast<std::int64_t>(shared.size());
  }
  return joined;
}

}  // namespace isoblock::cli
