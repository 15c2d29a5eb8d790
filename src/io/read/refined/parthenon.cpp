// .phdf and .rhdf. A dataset has the axes (block, components..., z, y, x), and before version 3 of the format
// (block, z, y, x, component).

#ifdef ISOBLOCK_HAS_HDF5

#include "mesh_blocks.hpp"

#include <numeric>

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

void read_variables(hid_t file, hid_t info, MeshBlockShape const& block, StoredGrid& stored_grid) {
  bool const is_early = scalar_attribute(info, "OutputFormatVersion").value_or(0) < 3;
  std::map<std::string, std::string> const sparse = sparse_notes(file, stored_grid.boxes.size());
  for (auto const& [dataset, names] : list_datasets(info)) {
    ArrayPointer const array = open_numbers(file, dataset);
    std::vector<std::int64_t> const& shape = array->header().shape;
    std::string const location = word_attribute(*find_dataset(file, dataset), "TopologicalLocation");
    bool const components_last = is_early && block.lies_in(shape, 1);
    std::size_t const z_axis = components_last || shape.size() < 4 ? 1 : shape.size() - 3;
    if (!(location.empty() || location == "Cell") || !block.lies_in(shape, z_axis)) {
      stored_grid.failures.push_back(text("isoblock: '", dataset, "' does not have one value for each cell"));
      continue;
    }
    double const values = sample_count(select_all(shape));
    double const cells = sample_count(select_all({block.stored.begin(), block.stored.end()}));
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
  return stored_grid;
}

}  // namespace isoblock::io::reading

#endif
