#include "components.hpp"

#include "ends.hpp"

#include <numeric>

namespace isoblock::plan {

ComponentList::ComponentList(Ranks holders, std::optional<runtime::Domain> wrapping,
                             runtime::SizeRange const& kept)
    : holders_(std::move(holders)), wrapping_(std::move(wrapping)), kept_(kept) {}

void ComponentList::add(Level& level, bool takes_means, bool labels_vertices) {
  runtime::Mesh& mesh = level.mesh;
  runtime::Components const found =
      wrapping_ ? runtime::Components(mesh, *wrapping_) : runtime::Components(mesh);
  std::vector<runtime::Component> const all = holders_.collect(found.table());
  std::vector<std::vector<double>> means;
  averaged_.clear();
  for (std::size_t n = 0; takes_means && n < mesh.attributes.size(); ++n) {
    averaged_.push_back(mesh.attributes[n].name);
    means.push_back(holders_.collect(found.means(mesh.attributes[n].values)));
  }

  // Each rank that has a part of a component lists it.
  std::vector<std::size_t> order(all.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&all](std::size_t a, std::size_t b) { return all[a].id < all[b].id; });
  std::vector<std::int64_t> ids;
  for (std::size_t const n : order) {
    if (!kept_(all[n]) || (!ids.empty() && ids.back() == all[n].id)) continue;
    Row& row = rows_.emplace_back(Row{all[n], level.value, static_cast<std::int64_t>(ids.size()), {}});
    for (auto const& mean : means) row.means.push_back(mean[n]);
    ids.push_back(row.id);
    level.closed_components += std::isnan(row.volume) ? 0 : 1;
    level.cavities += row.volume < 0 ? 1 : 0;
  }
  holders_.share(ids);
  level.components = static_cast<std::int64_t>(ids.size());
  level.dropped_components = found.count() - level.components;

  holders_.together([&] {
    if (labels_vertices) {
      std::vector<std::int32_t> numbers;
      for (runtime::Component const& own : found.table())
        numbers.push_back(
            static_cast<std::int32_t>(std::lower_bound(ids.begin(), ids.end(), own.id) - ids.begin()));
      mesh.attributes.push_back({"component", found.labels(numbers)});
    }
    if (level.dropped_components > 0) mesh = found.keep(mesh, kept_);
  });
}

void ComponentList::require_known_ends(Description const& about) const {
  plan::require_known_ends(about, rows_, "the surface", "its components");
}

Table ComponentList::table(Moment const& moment, Description const& about) const {
  int const dimension = about.dimension();
  Columns columns(rows_, moment);
  columns.add("level", &Row::level);
  columns.add("component", &Row::number);
  columns.add("vertices", &Row::vertex_count);
  columns.add("simplices", &Row::simplex_count);
  columns.add(size_name(dimension - 1), [&about](Row const& row) { return if_meaningful(row.area, about); });
  columns.add(size_name(dimension), &Row::volume);
  columns.add("closed", &Row::closed);
  columns.add("euler", &Row::euler_number);
  columns.add_point("centroid", dimension, &Row::centroid);
  columns.add_point("min", dimension, &Row::lower);
  columns.add_point("max", dimension, &Row::upper);
  // With this prefix, a spreadsheet cannot take a name for a formula.
  for (std::size_t n = 0; n < averaged_.size(); ++n)
    columns.add("mean_" + averaged_[n], [n](Row const& row) { return row.means[n]; });
  return std::move(columns.table);
}

}  // namespace isoblock::plan
