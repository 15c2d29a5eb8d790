// .athdf, as Athena++ and AthenaK's converter write it. Each dataset has the axes (variable, block, z, y, x).

#ifdef ISOBLOCK_HAS_HDF5

#include "mesh_blocks.hpp"

namespace isoblock::io::reading {
namespace {

/// AthenaK's input file, which it keeps line by line, by keys such as `<mesh>nx1`.
std::map<std::string, std::string> read_input(hid_t file) {
  std::map<std::string, std::string> values;
  std::string section;
  for (std::string line : text_attribute(file, "Header")) {
    std::replace(line.begin(), line.end(), '=', ' ');
    std::istringstream words(line);
    std::string key;
    words >> key;
    if (key[0] == '<') {
      section = key;
    } else {
      words >> values[section + key];
    }
  }
  return values;
}

/// Whether one of AthenaK's outputs is of a single block, or has a file for each rank.
bool asks_for_part(std::map<std::string, std::string> const& input) {
  return std::any_of(input.begin(), input.end(), [](auto const& entry) {
    std::string const key = entry.first.substr(entry.first.find('>') + 1);
    std::string const value = lower_case(entry.second);
    return (key == "gid" && value != "-1") ||
           (key == "single_file_per_rank" && (value == "1" || value == "true"));
  });
}

void read_athena_system(hid_t file, StoredGrid& stored_grid) {
  std::map<std::string, System> const systems{
      {"cartesian", System::x_y_z},           {"minkowski", System::x_y_z},
      {"cylindrical", System::r_phi_z},       {"spherical_polar", System::r_theta_phi},
      {"schwarzschild", System::r_theta_phi}, {"kerr-schild", System::r_theta_phi}};
  std::string const& name = stored_grid.system_name = word_attribute(file, "Coordinates");
  auto const found = systems.find(name);
  stored_grid.system = found == systems.end() ? System::unknown : found->second;
  if (name == "schwarzschild" || name == "kerr-schild")
    stored_grid.notes.push_back("the " + name + " coordinates are taken as spherical ones in flat space");
}

void read_athena_variables(hid_t file, MeshBlockShape const& block, StoredGrid& stored_grid) {
  std::vector<std::string> const datasets = text_attribute(file, "DatasetNames");
  std::vector<std::string> const names = text_attribute(file, "VariableNames");
  std::vector<double> const counts = required_attribute(file, "NumVariables", datasets.size());
  std::size_t next = 0;
  for (std::size_t d = 0; d < datasets.size(); ++d) {
    ArrayPointer const array = open_numbers(file, datasets[d]);
    std::vector<std::int64_t> const& shape = array->header().shape;
    if (shape.size() != 5 || static_cast<double>(shape[0]) != counts[d] || !block.lies_in(shape, 2) ||
        static_cast<std::size_t>(shape[1]) != stored_grid.boxes.size()) {
      refuse_damaged("the shape ", shape_text(shape), " of '", datasets[d], "' does not fit its blocks");
    }
    for (std::int64_t n = 0; n < shape[0] && next < names.size(); ++n) {
      stored_grid.variables.push_back(
          variable_in_array(names[next++], array, {{n, 1, 1}}, 1, 2, block.ghosts));
      if (array->header().type.kind() != NumberKind::unsigned_integer) continue;
      stored_grid.variables.back().info.notes.emplace_back(
          "levels are in the stored integers, which span the run's vmin to vmax; the file does not hold "
          "those");
    }
  }
}

}  // namespace

StoredGrid read_athena(std::string const& path) {
  QuietErrors const quiet;
  Handle const file = open_file(path);
  if (H5Aexists(file, "RootGridSize") <= 0)
    refuse("it was written without its mesh data, so it does not say where its blocks lie");
  StoredGrid stored_grid;
  std::map<std::string, std::string> input = read_input(file);
  std::vector<double> const stored = required_attribute(file, "MeshBlockSize", 3);
  std::array<MeshBlockAxis, 3> axes;
  for (std::size_t a = 0; a < 3; ++a) {
    std::vector<double> const root = required_attribute(file, text("RootGridX", a + 1).c_str(), 3);
    axes[a] = {root[0], root[1], root[2], text("x", a + 1, "f"), std::nullopt};
    double block_cells = 0;
    double root_cells = 0;
    if (std::istringstream(input[text("<meshblock>nx", a + 1)]) >> block_cells) {
      // Coarsened output keeps the run's input, and has fewer cells in the root grid and in each block.
      if (std::istringstream(input[text("<mesh>nx", a + 1)]) >> root_cells)
        block_cells = block_cells * required_attribute(file, "RootGridSize", 3)[a] / root_cells;
      axes[a].ghosts =
          (whole_number(stored[a], "MeshBlockSize") - whole_number(block_cells, "a block's size")) / 2;
      axes[a].blocks_have_one_cell = block_cells == 1;
    }
    stored_grid.axes[a].periodic = input[text("<mesh>ix", a + 1, "_bc")] == "periodic";
  }
  stored_grid.states_periodicity = !input["<mesh>ix1_bc"].empty();
  stored_grid.must_fill_domain = !asks_for_part(input);
  read_athena_system(file, stored_grid);
  read_athena_variables(file, read_mesh_blocks(file, file, axes, stored_grid), stored_grid);
  return stored_grid;
}

}  // namespace isoblock::io::reading

#endif
