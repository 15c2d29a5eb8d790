#include "pieces.hpp"

#include <chrono>
#include <cmath>

namespace isoblock::plan {
namespace {

/// What a surface encloses takes a long pass over it, and matters only for a closed one. These tests are
/// quick.
bool is_surely_open(runtime::Mesh const& mesh, Part const& part) {
  if (!part.is_whole) return !part.region && runtime::reaches_grid_end(mesh, part.domain);
  // A curved grid may meet itself, and so close a surface whose vertices are not shared there.
  return part.domain.map() == runtime::Map::none && part.domain.nodes() == nullptr &&
         runtime::shows_rim(mesh);
}

}  // namespace

Tally Pieces::Wants::tally_of(runtime::Mesh const& whole) const {
  return {whole.vertex_count(), whole.simplex_count(), runtime::mesh_measure(whole),
          fingerprint ? runtime::fingerprint(runtime::with_precision(whole, real)) : 0};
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

Pieces::Pieces(Request const& request, Description const& about, Wants wants, runtime::Extractor& extractor,
               OnRows on_rows)
    : request_(request),
      about_(about),
      wants_(std::move(wants)),
      extractor_(extractor),
      on_rows_(std::move(on_rows)),
      levels_(request.levels.size()) {}

runtime::Options Pieces::options_for(Part const& part) const {
  runtime::Options options;
  options.inside = request_.inside;
  options.edges = wants_.edge_ids || !wants_.bodies.names().empty() ||
                  (!part.is_whole && (!about_.is_spread || wants_.tally));
  options.cells = part.region.has_value();
  bool const reports_doubles =
      (wants_.tally && !wants_.float_gap) || (wants_.sketch && about_.dimension() == 1);
  options.real = wants_.exact_mesh || reports_doubles ? io::Number::float64 : wants_.real;
  options.normals = request_.needs_gradients;
  options.interpolation = wants_.mesh && !wants_.carried.empty();
  options.carries_formulas = std::any_of(request_.quantities.begin() + 1, request_.quantities.end(),
                                         [](Quantity const& carried) { return carried.formula.has_value(); });
  // While it is emitted, a mesh has only float vertices and simplices.
  bool const has_arrays = options.normals || !wants_.carried.empty() || !wants_.bodies.names().empty();
  if (part.is_whole && wants_.real == io::Number::float32 && !has_arrays) options.on_rows = on_rows_;
  return options;
}

void Pieces::add(Part const& part) {
  runtime::Options const options = options_for(part);
  runtime::Field const field = part.field(0);
  auto const start = std::chrono::steady_clock::now();
  runtime::Mesh mesh = extractor_.extract(part.domain, field, request_.levels, options);
  seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  // A rank with no surface still gives its neighbours their halos.
  bool const is_batch = mesh.problem_count > 0;
  if (mesh.vertex_count() == 0 && !about_.is_spread && !is_batch) return;

  mesh.weights = {};
  for (std::size_t n = 0; options.interpolation && n < wants_.carried.size(); ++n)
    mesh.attributes.push_back({wants_.carried[n], extractor_.interpolate(part.field(1 + n))});
  if (part.region) mesh = runtime::within(mesh, part.domain, *part.region);
  mesh.cell_ids = {};
  if (wants_.mesh) wants_.bodies.add_to(mesh, part.domain);
  if (on_rows_ && part.is_whole) on_rows_(mesh, mesh.vertex_count(), mesh.simplex_count());
  runtime::Levels const levels(mesh);
  for (std::size_t n = 0; n < levels_.size(); ++n) {
    if (mesh.levels[n].vertex_count > 0) {
      add(levels_[n], levels[n], part);
    } else if (is_batch && wants_.mesh) {
      levels_[n].meshes.push_back(levels[n]);  // Even an empty level has rows of offsets.
    }
  }
}

void Pieces::add(OfLevel& pieces, runtime::Mesh const& mesh, Part const& part) const {
  pieces.tally += wants_.tally ? tally_of(mesh, part) : Tally{0, mesh.simplex_count()};
  if (wants_.sketch && mesh.dimension == 1) {
    io::MeshData const roots = runtime::describe(mesh);
    for (std::int64_t n = 0; n < roots.vertex_count; ++n)
      pieces.sketch.add_root(roots.vertices.at<double>(n));
  } else if (wants_.sketch) {
    pieces.sketch.is_open = pieces.sketch.is_open || is_surely_open(mesh, part);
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

Tally Pieces::tally_of(runtime::Mesh const& mesh, Part const& part) const {
  Tally tally = wants_.tally_of(mesh);
  if (mesh.vertices.type == io::Number::float64 || !about_.length_unit) return tally;
  // Simplices that are far smaller than cells, as round a sample that barely crosses the level, need doubles.
  constexpr double least_gaps_in_a_side = 2048;
  double const least_mean = std::pow(least_gaps_in_a_side * wants_.float_gap.value_or(0), mesh.dimension - 1);
  if (tally.measure >= least_mean * static_cast<double>(tally.simplices)) return tally;
  runtime::Options options;
  options.inside = request_.inside;
  options.cells = part.region.has_value();
  options.real = io::Number::float64;
  runtime::Mesh const exact = extractor_.extract(part.domain, part.field(0), {mesh.levels[0].level}, options);
  tally.measure =
      runtime::mesh_measure(part.region ? runtime::within(exact, part.domain, *part.region) : exact);
  return tally;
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
  for (std::string const& name : wants_.bodies.names()) mesh.attributes.push_back({name, {}});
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
