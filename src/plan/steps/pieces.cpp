#include "pieces.hpp"

#include <chrono>

namespace isoblock::plan {

Tally Tally::of(runtime::Mesh const& exact, io::Number real) {
  return {exact.vertex_count(), exact.simplex_count(), runtime::mesh_measure(exact),
          runtime::fingerprint(runtime::with_precision(exact, real))};
}

void Tally::operator+=(Tally const& other) {
  vertices += other.vertices;
  simplices += other.simplices;
  measure += other.measure;
  fingerprint += other.fingerprint;
}

void Sketch::operator+=(Sketch const& other) {
  enclosure += other.enclosure;
  is_open = is_open || other.is_open;
  for (std::size_t n = 0; n < other.root_count; ++n) add_root(other.roots[n]);
}

void Sketch::add_root(double root) {
  for (std::size_t n = 0; n < root_count; ++n) {
    if (root < roots[n]) std::swap(root, roots[n]);
  }
  if (root_count < max_roots) roots[root_count++] = root;
}

Pieces::Pieces(Request const& request, Description const& about, Wants wants, runtime::Extractor& extractor)
    : request_(request),
      about_(about),
      wants_(std::move(wants)),
      extractor_(extractor),
      levels_(request.levels.size()) {}

void Pieces::add(Part const& part) {
  runtime::Options options;
  options.inside = request_.inside;
  options.edges = wants_.edge_ids || (!part.is_whole && (!about_.is_spread || wants_.tally));
  options.cells = part.region.has_value();
  options.real = wants_.exact_mesh || wants_.tally ? io::Number::float64 : wants_.real;
  options.normals = request_.needs_gradients;
  options.interpolation = wants_.mesh && !wants_.carried.empty();
  options.carries_formulas = std::any_of(request_.quantities.begin() + 1, request_.quantities.end(),
                                         [](Quantity const& carried) { return carried.formula.has_value(); });
  runtime::Field const field = part.field(0);
  auto const start = std::chrono::steady_clock::now();
  runtime::Mesh mesh = extractor_.extract(part.domain, field, request_.levels, options);
  seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  // A rank with no surface still gives its neighbours their halos.
  if (mesh.vertex_count() == 0 && !about_.is_spread) return;

  mesh.weights = {};
  for (std::size_t n = 0; options.interpolation && n < wants_.carried.size(); ++n)
    mesh.attributes.push_back({wants_.carried[n], extractor_.interpolate(part.field(1 + n))});
  if (part.region) mesh = runtime::within(mesh, part.domain, *part.region);
  mesh.cell_ids = {};
  for (std::size_t n = 0; n < levels_.size(); ++n) {
    if (mesh.levels[n].vertex_count > 0) add(levels_[n], runtime::level_of(mesh, n), part);
  }
}

void Pieces::add(OfLevel& pieces, runtime::Mesh const& mesh, Part const& part) const {
  pieces.tally += wants_.tally ? Tally::of(mesh, wants_.real) : Tally{0, mesh.simplex_count()};
  if (wants_.sketch && mesh.dimension == 1) {
    io::MeshData const roots = runtime::describe(mesh);
    for (std::int64_t n = 0; n < roots.vertex_count; ++n)
      pieces.sketch.add_root(roots.vertices.at<double>(n));
  } else if (wants_.sketch) {
    // What a surface encloses takes a pass over it, and matters only for a closed one.
    bool const is_window = !part.is_whole && !part.region;
    pieces.sketch.is_open =
        pieces.sketch.is_open || (is_window && runtime::reaches_grid_end(mesh, part.domain));
    if (!pieces.sketch.is_open) pieces.sketch.enclosure += runtime::enclosure(mesh, about_.middle);
  }
  bool const is_only_part = part.is_whole || about_.is_spread;
  if (!part.is_whole && (wants_.tally || !is_only_part)) {
    std::vector<std::int64_t> const shared = runtime::shared_edge_ids(mesh, part.domain);
    pieces.tally.vertices -= static_cast<std::int64_t>(shared.size());
    pieces.shared.insert(pieces.shared.end(), shared.begin(), shared.end());
  }
  if (!wants_.mesh) return;
  runtime::Mesh const kept = wants_.exact_mesh ? mesh : runtime::with_precision(mesh, wants_.real);
  // A copy has no spare room, and leaves the extractor's buffers to the next part.
  pieces.meshes.push_back(is_only_part ? kept : runtime::concatenate({kept}));
}

runtime::Mesh Pieces::empty_mesh(double level) const {
  runtime::Mesh mesh;
  mesh.exec = about_.exec;
  mesh.dimension = about_.dimension();
  mesh.levels = {{level, 0, 0}};
  mesh.vertices.type = mesh.normals.type = wants_.exact_mesh ? io::Number::float64 : wants_.real;
  mesh.simplices.type = io::Number::int32;
  for (std::size_t n = 0; wants_.mesh && n < wants_.carried.size(); ++n)
    mesh.attributes.push_back({wants_.carried[n], {}});
  return mesh;
}

std::vector<Level> Pieces::join(Ranks const& ranks, bool gathers) {
  struct Share {
    Tally tally;
    Sketch sketch;
    double seconds;
  };
  std::vector<Level> joined;
  std::vector<Share> own;
  for (OfLevel& pieces : levels_) {
    double const value = request_.levels[joined.size()];
    Level& level = joined.emplace_back(Level{value, {}, {}, empty_mesh(value)});
    ranks.together([&] {
      if (!pieces.meshes.empty()) level.mesh = runtime::weld(std::move(pieces.meshes), pieces.shared);
    });
    if (gathers && wants_.mesh && ranks.size() > 1)
      level.mesh = runtime::gather(*ranks.communicator(), level.mesh);
    own.push_back({pieces.tally, pieces.sketch, seconds_});
    if (!wants_.tally) continue;
    std::vector<std::int64_t> shared = ranks.collect(std::move(pieces.shared));
    std::sort(shared.begin(), shared.end());
    level.tally.vertices = std::unique(shared.begin(), shared.end()) - shared.begin();
  }
  std::size_t number = 0;
  for (Share const& share : ranks.collect(std::move(own))) {
    Level& level = joined[number++ % joined.size()];
    level.tally += share.tally;
    level.sketch += share.sketch;
    seconds_ = std::max(seconds_, share.seconds);
  }
  return joined;
}

}  // namespace isoblock::plan
