#include "handles.hpp"

#include <map>

using namespace isoblock;
using namespace isoblock::c;

/// The table has every component once, in the order of level and id, whatever the ranks. Labels and means go
/// by its rows.
struct isoblock_components {
  isoblock_mesh source;  ///< It also keeps the labels that have been shown.
  runtime::Components found;
  std::vector<isoblock_component> rows{};
  std::vector<std::int32_t> own_rows{};     ///< The row of each entry of `found.table()`.
  std::vector<std::int32_t> shared_rows{};  ///< The same for all ranks' entries, rank after rank.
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

void fill_table(isoblock_components& components) {
  std::vector<isoblock_component> own;
  for (runtime::Component const& component : components.found.table()) own.push_back(row_of(component));
  std::vector<isoblock_component> const shared = from_all_ranks(components.source.ranks, own);
  auto const name = [](isoblock_component const& row) { return std::pair(row.level_index, row.id); };
  std::map<std::pair<int, std::int64_t>, std::int32_t> numbers;
  for (isoblock_component const& row : shared) numbers[name(row)];
  std::int32_t count = 0;
  for (auto& entry : numbers) entry.second = count++;
  components.rows.resize(numbers.size());
  for (isoblock_component const& row : shared)
    components.rows[components.shared_rows.emplace_back(numbers[name(row)])] = row;
  for (isoblock_component const& row : own) components.own_rows.push_back(numbers[name(row)]);
}

}  // namespace

isoblock_status isoblock_find_components(isoblock_mesh const* mesh, isoblock_components** components) {
  return create(components, "components", [&] {
    given(mesh, "mesh").ranks.together([&] { given(components, "components"); });
    require(!mesh->is_of_a_plan, "mesh is a plan's, which finds its components with option components");
    // Found first: GCC 12 destroys a nested aggregate twice if what follows it in the braces throws.
    runtime::Components const found =
        mesh->domain ? runtime::Components(mesh->mesh, *mesh->domain) : runtime::Components(mesh->mesh);
    isoblock_mesh source{mesh->mesh, mesh->domain, mesh->ranks};
    isoblock_components made{std::move(source), found};
    fill_table(made);
    return made;
  });
}

isoblock_status isoblock_components_table(isoblock_components const* components, isoblock_table* table) {
  return guarded([&] {
    auto const& own = given(components, "components");
    given(table, "table") = {own.rows.data(), own.found.count(), own.found.count()};
  });
}

isoblock_status isoblock_gather_table(isoblock_components* components, isoblock_table* table) {
  return guarded([&] {
    auto const& own = given(components, "components");
    own.source.ranks.together([&] { given(table, "table"); });
    *table = {own.rows.data(), own.source.ranks.is_first() ? own.found.count() : 0, own.found.count()};
  });
}

isoblock_status isoblock_components_labels(isoblock_components* components, int first, isoblock_space memory,
                                           isoblock_array* labels) {
  return guarded([&] {
    auto& own = given(components, "components");
    require(first == 0 || first == 1, "first must be 0 or 1");
    runtime::Mesh const& mesh = own.source.mesh;
    given(labels, "labels") = own.source.shown.show("labels from " + std::to_string(first), memory, mesh.exec,
                                                    mesh.vertex_count(), [&] {
                                                      std::vector<std::int32_t> numbers = own.own_rows;
                                                      for (std::int32_t& number : numbers) number += first;
                                                      return own.found.labels(numbers);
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
      // A rank that got no rows from `isoblock_gather_table` may want no means either.
      require(mean_count >= own.found.count() || (mean_count == 0 && !own.source.ranks.is_first()),
              "means must have room for each row");
      if (mean_count > 0) given(means, "means");
      own.source.ranks.require_same({{"name", name}});
    });
    std::vector<double> const found = from_all_ranks(own.source.ranks, own.found.means(values));
    for (std::size_t n = 0; mean_count > 0 && n < found.size(); ++n) means[own.shared_rows[n]] = found[n];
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
