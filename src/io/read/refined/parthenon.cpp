// .phdf and .rhdf. A dataset has the axes (block, components..., z, y, x), and before version 2 of the format
// (block, z, y, x, component).

#ifdef ISOBLOCK_HAS_HDF5

#include "mesh_blocks.hpp"

#include <fstream>
#include <numeric>
#include <utility>

namespace isoblock::io::reading {
namespace {

void read_system(hid_t info, StoredGrid& stored_grid) {
  std::map<std::string, System> const systems{{"UniformCartesian", System::x_y_z},
                                              {"UniformCylindrical", System::r_z_phi},
                                              {"UniformSpherical", System::r_theta_phi}};
  stored_grid.system_name = word_attribute(info, "Coordinates");
  auto const found = systems.find(stored_grid.system_name);
  stored_grid.system = found == systems.end() ? System::unknown : found->second;
}

/// A note for each sparse dataset that some blocks lack.
std::map<std::string, std::string> sparse_notes(hid_t file, std::size_t blocks) {
  std::map<std::string, std::string> notes;
  auto const dataset = find_dataset(file, "SparseInfo");
  if (!dataset) return notes;
  std::vector<std::string> const names = text_attribute(*dataset, "SparseFields");
  Table const allocated = read_table(file, "SparseInfo", blocks, names.size());
  for (std::size_t column = 0; column < names.size(); ++column) {
    std::size_t absent = 0;
    for (std::size_t block = 0; block < blocks; ++block) absent += allocated.at(block, column) == 0 ? 1 : 0;
    if (absent == 0) continue;
    notes[names[column]] = text("'", names[column], "' is sparse: on ", absent, " of ", blocks,
                                " blocks it is not allocated, and the file holds 0 or NaN there");
  }
  return notes;
}

/// The datasets of variables, each with the names of its components.
std::vector<std::pair<std::string, std::vector<std::string>>> list_datasets(hid_t info) {
  bool const is_early = H5Aexists(info, "OutputDatasetNames") <= 0;
  auto const datasets = text_attribute(info, is_early ? "DatasetNames" : "OutputDatasetNames");
  auto const names = text_attribute(info, is_early ? "VariableNames" : "ComponentNames");
  auto const counts = required_attribute(info, is_early ? "NumVariables" : "NumComponents", datasets.size());
  std::vector<std::pair<std::string, std::vector<std::string>>> listed;
  auto next = names.begin();
  for (std::size_t n = 0; n < datasets.size(); ++n) {
    std::int64_t const count = whole_number(counts[n], "a count of components");
    if (count < 0 || count > names.end() - next) refuse_damaged("it names too few components");
    listed.push_back({datasets[n], {next, next + count}});
    next += count;
  }
  return listed;
}

/// Notes a variable that has three components on the nodes, as one that is flagged `CoordinatesVec` has.
void add_possible_nodes(std::string const& dataset, ArrayPointer const& array, MeshBlockShape const& block,
                        StoredGrid& stored_grid) {
  StoredNodes nodes{dataset, {}, {}, true};
  std::vector<std::int64_t> shape{static_cast<std::int64_t>(stored_grid.boxes.size()), 3};
  for (std::size_t const a : {2, 1, 0}) {
    nodes.beyond_cells[a] = block.stored[a] > 1 ? 1 : 0;
    shape.push_back(block.stored[a] + nodes.beyond_cells[a]);
  }
  if (array->header().shape != shape) return;
  for (std::int64_t n = 0; n < 3; ++n)
    nodes.components.push_back(variable_in_array(dataset, array, {{}, {n, 1, 1}}, 0, 2, block.ghosts));
  stored_grid.possible_nodes.push_back(std::move(nodes));
}

/// The flag itself is not stored. It shows only in the .xdmf file, whose geometry then refers to the
/// variable.
void read_geometry_source(std::string const& path, StoredGrid& stored_grid) {
  std::ifstream xdmf(path + ".xdmf");
  std::string line;
  while (std::getline(xdmf, line) && line.find("<Geometry") == std::string::npos) continue;
  if (!xdmf) return;
  std::string geometry = line;
  while (line.find("</Geometry") == std::string::npos && std::getline(xdmf, line)) geometry += line + '\n';
  for (StoredNodes& nodes : std::exchange(stored_grid.possible_nodes, {})) {
    if (geometry.find(":/" + nodes.name + '\n') != std::string::npos) stored_grid.nodes = std::move(nodes);
  }
}

void read_variables(hid_t file, hid_t info, MeshBlockShape const& block, StoredGrid& stored_grid) {
  bool const components_last = scalar_attribute(info, "OutputFormatVersion").value_or(0) < 2;
  std::map<std::string, std::string> const sparse = sparse_notes(file, stored_grid.boxes.size());
  for (auto& [dataset, names] : list_datasets(info)) {
    ArrayPointer const array = open_numbers(file, dataset);
    std::vector<std::int64_t> const& shape = array->header().shape;
    std::string const location = word_attribute(*find_dataset(file, dataset), "TopologicalLocation");
    if (location == "Node") add_possible_nodes(dataset, array, block, stored_grid);
    std::size_t const z_axis = components_last || shape.size() < 4 ? 1 : shape.size() - 3;
    if (!(location.empty() || location == "Cell") || !block.lies_in(shape, z_axis)) {
      stored_grid.failures.push_back(text("isoblock: '", dataset, "' does not have one value for each cell"));
      continue;
    }
    double const values = sample_count(select_all(shape));
    double const cells = sample_count(select_all({block.stored.begin(), block.stored.end()}));
    // Release 0.7 gives a vector with no labels a single name.
    constexpr std::int64_t most_components = 1024;
    std::int64_t const components = shape.size() == 5 ? shape[components_last ? 4 : 1] : 1;
    if (names.size() == 1 && components > 1 && components <= most_components) {
      names.clear();
      for (std::int64_t n = 0; n < components; ++n) names.push_back(text(dataset, '_', n));
    }
    if (static_cast<std::size_t>(shape[0]) != stored_grid.boxes.size() ||
        values != cells * static_cast<double>(stored_grid.boxes.size() * names.size())) {
      refuse_damaged("the shape ", shape_text(shape), " of '", dataset, "' does not fit its blocks");
    }
    for (std::size_t n = 0; n < names.size(); ++n) {
      Selection component(shape.size());
      auto rest = static_cast<std::int64_t>(n);
      for (std::size_t axis = shape.size() - 1; axis > 0; --axis) {
        if (axis >= z_axis && axis < z_axis + 3) continue;
        component[axis].first = rest % shape[axis];
        rest /= shape[axis];
      }
      stored_grid.variables.push_back(variable_in_array(names[n], array, component, 0, z_axis, block.ghosts));
      if (auto const note = sparse.find(dataset); note != sparse.end())
        stored_grid.variables.back().info.notes.push_back(note->second);
    }
  }
}

}  // namespace

StoredGrid read_parthenon(std::string const& path) {
  QuietErrors const quiet;
  Handle const file = open_file(path);
  Handle const info = open_group(file, "Info");
  StoredGrid stored_grid;
  std::vector<double> const domain = required_attribute(info, "RootGridDomain", 9);
  std::vector<std::string> const boundaries = text_attribute(info, "BoundaryConditions");
  bool const has_ghosts = scalar_attribute(info, "IncludesGhost").value_or(0) != 0;
  std::int64_t const ghosts =
      has_ghosts ? whole_number(required_attribute(info, "NGhost", 1)[0], "NGhost") : 0;
  std::array<MeshBlockAxis, 3> axes;
  for (std::size_t a = 0; a < 3; ++a) {
    axes[a] = {domain[3 * a], domain[3 * a + 1], domain[3 * a + 2], text("Locations/", "xyz"[a]), ghosts};
    stored_grid.axes[a].periodic = 2 * a < boundaries.size() && boundaries[2 * a] == "periodic";
  }
  read_system(info, stored_grid);
  read_variables(file, info, read_mesh_blocks(file, info, axes, stored_grid), stored_grid);
  read_geometry_source(path, stored_grid);
  stored_grid.states_periodicity = !boundaries.empty();
  stored_grid.must_fill_domain = true;
  return stored_grid;
}

}  // namespace isoblock::io::reading

#endif
