#include "surface_analysis.hpp"

#include <iomanip>

namespace isoblock::plan {

void analyse(Level& level, SurfaceWants const& wants, Pieces::Wants const& extracted,
             runtime::Execution const& exec, ComponentList& components) {
  level.mesh = runtime::moved_to(exec, level.mesh);
  if (wants.smoothing > 0) level.mesh = runtime::smooth(level.mesh, wants.smoothing);
  if (wants.curvature) level.mesh = runtime::with_curvature(level.mesh);
  if (wants.finds_components())
    components.add(level, wants.lists_components, wants.counts_components && wants.shows_mesh());
  if (extracted.tally && (wants.smoothing > 0 || level.dropped_components > 0))
    level.tally = extracted.tally_of(level.mesh);
  if (!wants.clean) return;
  // Vertices are merged as they are written, since rounding may bring more of them together.
  if (wants.lists_points) level.unmerged = level.mesh;
  level.mesh = runtime::with_precision(
      runtime::merge_coincident(runtime::with_precision(level.mesh, extracted.real)), io::Number::float64);
  double const measure = level.tally.measure;
  if (extracted.tally) level.tally = extracted.tally_of(level.mesh);
  level.tally.measure = measure;
}

void simplify(Level& level, double distance, Ranks const& holders) {
  holders.together([&] { level.mesh = runtime::simplify(level.mesh, distance); });
  for (std::int64_t const count : holders.collect(std::vector{level.mesh.simplex_count()}))
    level.simplified += count;
}

Table table_of(std::vector<Level> const& levels, SurfaceWants const& wants, Description const& about,
               Moment const& moment) {
  Columns columns(levels, moment);
  columns.add("level", &Level::value);
  if (wants.summary) {
    columns.add("vertices", [](Level const& level) { return level.tally.vertices; });
    columns.add("simplices", [](Level const& level) { return level.tally.simplices; });
    columns.add(size_name(about.dimension() - 1),
                [&](Level const& level) { return if_meaningful(level.tally.measure, about); });
  }
  if (wants.fingerprint) {
    // With the prefix, no reader takes it for a number.
    columns.add("fingerprint", [](Level const& level) {
      return text("0x", std::hex, std::setfill('0'), std::setw(16), level.tally.fingerprint);
    });
  }
  if (wants.counts_components) columns.add("components", &Level::components);
  if (wants.sifts) columns.add("dropped", &Level::dropped_components);
  if (wants.simplify > 0) columns.add("simplified", &Level::simplified);
  return std::move(columns.table);
}

}  // namespace isoblock::plan
