#include "analysis.hpp"
#include "surface_mesh.hpp"
#include "text.hpp"

#include <isoblock/components/find.hpp>
#include <isoblock/components/means.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace isoblock::cli {
namespace {

constexpr std::int32_t gone = -1;

/// An empty cell stands for no value.
std::string cell(double value) { return text(',', std::isnan(value) ? "" : exact(value)); }

template <int Dim>
std::string table_cells(Component<Dim> const& component) {
  std::string row = text(',', component.vertex_count, ',', component.simplex_count, cell(component.area),
                         cell(component.volume), ',', component.closed, ',', component.euler_number);
  for (int a = 0; a < Dim; ++a) row += cell(component.centroid[a]);
  for (int a = 0; a < Dim; ++a) row += cell(component.lower[a]);
  for (int a = 0; a < Dim; ++a) row += cell(component.upper[a]);
  return row;
}

void drop_unlabelled(Surface& surface) {
  std::vector<std::int32_t> rows;
  std::vector<std::int32_t> new_row(surface.components.size(), gone);
  for (std::size_t row = 0; row < new_row.size(); ++row) {
    if (surface.components[row] == gone) continue;
    new_row[row] = vertex_index(rows.size());
    rows.push_back(vertex_index(row));
  }
  Surface kept = with_vertices(surface, rows);
  // The corners of a simplex are in one component, so they stay or go together.
  for (std::int32_t const corner : surface.simplices) {
    if (new_row[corner] != gone) kept.simplices.push_back(new_row[corner]);
  }
  surface = std::move(kept);
}

template <int Dim>
Findings sift(Surface& surface, ExtractArguments const& arguments) {
  HostExecution const exec;
  HostMesh<Dim> const mesh = mesh_of<Dim>(surface);
  auto const found = find_components(exec, mesh);
  std::vector<Kokkos::View<double*, Kokkos::HostSpace>> means;
  for (VertexField const& field : surface.fields) {
    if (arguments.table.empty()) break;
    Kokkos::View<double const*, Kokkos::HostSpace> const values(field.values.data(), field.values.size());
    means.push_back(component_means(exec, mesh, found, values));
  }

  // Numbered by their least edge id, components keep their numbers however the field was cut into slabs.
  std::vector<std::size_t> order(found.table.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&found](std::size_t a, std::size_t b) { return found.table(a).id < found.table(b).id; });
  SizeRange const is_large_enough{arguments.min_volume.value_or(0)};
  std::vector<std::int32_t> numbers(order.size(), gone);
  Findings findings;
  for (std::size_t const row : order) {
    if (!is_large_enough(found.table(row))) {
      ++findings.dropped;
      continue;
    }
    numbers[row] = static_cast<std::int32_t>(findings.components++);
    if (arguments.table.empty()) continue;
    findings.table_rows += text(exact(surface.level), ',', numbers[row], table_cells(found.table(row)));
    for (auto const& mean : means) findings.table_rows += cell(mean(row));
    findings.table_rows += '\n';
  }
  for (std::size_t row = 0; row < found.labels.size(); ++row)
    surface.components.push_back(numbers[found.labels(row)]);
  if (findings.dropped > 0) drop_unlabelled(surface);
  return findings;
}

}  // namespace

Findings sift_components(Surface& surface, ExtractArguments const& arguments) {
  return surface.dimension == 2 ? sift<2>(surface, arguments) : sift<3>(surface, arguments);
}

std::string table_header(Surface const& surface) {
  std::string header = "level,component,vertices,simplices,";
  header += surface.dimension == 2 ? "length,area,closed,euler" : "area,volume,closed,euler";
  for (char const* const point : {"centroid", "min", "max"}) {
    for (int a = 0; a < surface.dimension; ++a) header += text(',', point, '_', "xyz"[a]);
  }
  // With this prefix, a spreadsheet cannot take a name for a formula.
  for (VertexField const& field : surface.fields) header += text(',', csv_string("mean_" + field.name));
  return header + '\n';
}

}  // namespace isoblock::cli
