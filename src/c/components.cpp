#include "handles.hpp"

#include <algorithm>
#include <numeric>

using namespace isoblock;
using namespace isoblock::c;

struct isoblock_components {
  isoblock_mesh source;  ///< It also keeps the labels that have been shown.
  runtime::Components found;
  std::vector<isoblock_component> rows{};
  std::optional<std::vector<isoblock_component>> gathered{};
};

namespace {

isoblock_component row_of(runtime::Component const& from) {
  isoblock_component row{};
  row.area = from.area;
  row.volume = from.volume;
  row.id = from.id;
  row.vertex_count = from.vertex_count;
  row.simplex_count = from.simplex_count;
  row.euler_number = from.euler_number;
  row.level_index = from.level_index;
  row.closed = from.closed;
  for (int a = 0; a < 3; ++a) {
    row.centroid[a] = from.centroid[a];
    row.lower[a] = from.lower[a];
    row.upper[a] = from.upper[a];
    row.wraps[a] = from.wraps[a];
  }
  return row;
}

isoblock_table table_of(isoblock_components const& components, std::vector<isoblock_component> const& rows) {
  return {rows.data(), static_cast<std::int64_t>(rows.size()), components.found.count()};
}

}  // namespace

isoblock_status isoblock_find_components(isoblock_mesh const* mesh, isoblock_components** components) {
  return create(components, "components", [&] {
    given(mesh, "mesh").ranks.together([&] { given(components, "components"); });
    require(!mesh->is_of_a_plan, "mesh is a plan's, which finds its components with option components");
    isoblock_components made{
        {mesh->mesh, mesh->domain, mesh->ranks},
        mesh->domain ? runtime::Components(mesh->mesh, *mesh->domain) : runtime::Components(mesh->mesh)};
    for (runtime::Component const& component : made.found.table()) made.rows.push_back(row_of(component));
    return made;
  });
}

isoblock_status isoblock_components_table(isoblock_components const* components, isoblock_table* table) {
  return guarded([&] {
    auto const& own = given(components, "components");
    given(table, "table") = table_of(own, own.rows);
  });
}

isoblock_status isoblock_gather_table(isoblock_components* components, isoblock_table* table) {
  return guarded([&] {
    auto& own = given(components, "components");
    own.source.ranks.together([&] { given(table, "table"); });
    if (!own.gathered) {
      std::map<std::pair<int, std::int64_t>, isoblock_component> by_name;
      for (auto const& row : own.source.ranks.collect(own.rows)) by_name[{row.level_index, row.id}] = row;
      own.gathered.emplace();
      for (auto const& named : by_name) own.gathered->push_back(named.second);
    }
    *table = table_of(own, *own.gathered);
  });
}

isoblock_status isoblock_components_labels(isoblock_components* components, int first, isoblock_space memory,
                                           isoblock_array* labels) {
  return guarded([&] {
    auto& own = given(components, "components");
    require(first == 0 || first == 1, "first must be 0 or 1");
    runtime::Mesh const& mesh = own.source.mesh;
    given(labels, "labels") = own.source.shown.show(
        "labels from " + std::to_string(first), memory, mesh.exec, mesh.vertex_count(), [&] {
          std::vector<std::int32_t> numbers(own.rows.size());
          std::iota(numbers.begin(), numbers.end(), first);
          return first == 0 ? own.found.labels() : own.found.labels(numbers);
        });
  });
}

isoblock_status isoblock_component_means(isoblock_components const* components, char const* name,
                                         double* means, int64_t mean_count) {
  return guarded([&] {
    auto const& own = given(components, "components");
    runtime::Array values;
    own.source.ranks.together([&] {
      values = attribute_of(own.source.mesh, name);
      require(mean_count >= static_cast<std::int64_t>(own.rows.size()), "means must have room for each row");
      if (mean_count > 0) given(means, "means");
    });
    std::vector<double> const found = own.found.means(values);
    std::copy(found.begin(), found.end(), means);
  });
}

isoblock_status isoblock_keep_components(isoblock_components const* components,
                                         isoblock_size_range const* sizes, isoblock_mesh** kept) {
  return create(kept, "kept", [&] {
    isoblock_mesh const& source = given(components, "components").source;
    auto const [min_volume, max_volume, min_area, max_area] = given(sizes, "sizes");
    return isoblock_mesh{components->found.keep(source.mesh, {min_volume, max_volume, min_area, max_area}),
                         source.domain, source.ranks};
  });
}

void isoblock_components_destroy(isoblock_components* components) { delete components; }
