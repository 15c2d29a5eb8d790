// FLASH's plot and checkpoint files. Each variable is a dataset with the axes (block, z, y, x), and blocks
// are placed by their bounding boxes. Those that have children are left out: their values may be stale.

#ifdef ISOBLOCK_HAS_HDF5

#include "hdf5_tables.hpp"

#include <cmath>

namespace isoblock::io::reading {
namespace {

constexpr int max_flash_level = 40;
constexpr double leaf_node = 1;

/// The datasets that have values for every block.
std::vector<ArrayPointer> open_block_datasets(hid_t file, std::size_t blocks) {
  std::vector<ArrayPointer> arrays;
  for (std::string const& name : link_names(file)) {
    auto const dataset = find_dataset(file, name);
    if (!dataset || !holds_numbers(*dataset)) continue;
    ArrayPointer array = open_scale(*dataset);
    std::vector<std::int64_t> const& shape = array->header().shape;
    if (shape.size() != 4) continue;
    if (static_cast<std::size_t>(shape[0]) != blocks)
      refuse_damaged("'", name, "' has ", shape[0], " blocks, and 'refine level' has ", blocks);
    arrays.push_back(std::move(array));
  }
  if (arrays.empty()) refuse("it holds no variable on its blocks");
  return arrays;
}

Triple stored_cells(StoredArray const& array) {
  std::vector<std::int64_t> const& shape = array.header().shape;
  return {shape[3], shape[2], shape[1]};
}

/// Variables on faces have one more value along an axis than those in cells.
Triple smallest_block(std::vector<ArrayPointer> const& arrays) {
  Triple smallest = stored_cells(*arrays[0]);
  for (ArrayPointer const& array : arrays) {
    for (std::size_t a = 0; a < 3; ++a) smallest[a] = std::min(smallest[a], stored_cells(*array)[a]);
  }
  return smallest;
}

Triple count_ghosts(std::map<std::string, double> const& integers, Triple const& stored, std::size_t blocks) {
  auto const integer = [&integers](std::string const& name, std::int64_t otherwise) {
    auto const found = integers.find(name);
    return found == integers.end() ? otherwise : whole_number(found->second, name.c_str());
  };
  Triple ghosts{};
  for (std::size_t a = 0; a < 3; ++a) {
    std::int64_t const own = integer(text("n", "xyz"[a], "b"), stored[a]);
    // A uniform grid may be written as one block, which joins those of all processes.
    bool const is_joined =
        (own > 0 && stored[a] % own == 0 && stored[a] / own == integer(text("ijk"[a], "procs"), 1)) ||
        stored[a] == integer(text("ijk"[a], "gridsize"), 0);
    if (blocks == 1 && is_joined) continue;
    std::int64_t const extra = stored[a] - own;
    if (extra < 0)
      refuse_damaged("a variable has ", stored[a], " cells along ", "xyz"[a], " in a block of ", own);
    if (extra % 2 != 0) refuse("its variables do not have one value for each cell");
    ghosts[a] = extra / 2;
  }
  return ghosts;
}

/// Places the boxes, which have their levels and sizes, along one axis.
void place_axis(Table const& bounds, std::size_t a, StoredGrid& stored_grid) {
  std::vector<RefinedBox>& boxes = stored_grid.boxes;
  double lower = bounds.at(0, 2 * a);
  double upper = lower;
  std::size_t coarsest = 0;
  for (std::size_t n = 0; n < boxes.size(); ++n) {
    lower = std::min(lower, bounds.at(n, 2 * a));
    upper = std::max(upper, bounds.at(n, 2 * a + 1));
    if (boxes[n].level < boxes[coarsest].level) coarsest = n;
  }
  RefinedAxis& axis = stored_grid.axes[a];
  axis.origin = lower;
  axis.spacing = upper - lower;
  std::int64_t const cells = boxes[0].cells[a];
  if (cells == 1) return;

  auto const on_lattice = [a](double blocks) {
    constexpr double rounding = 0.2;
    if (!(std::abs(blocks - std::round(blocks)) < rounding))
      refuse("its blocks do not lie on an even lattice along ", "xyz"[a]);
    return std::round(blocks);
  };
  double const coarsest_width = bounds.at(coarsest, 2 * a + 1) - bounds.at(coarsest, 2 * a);
  double const root_blocks = on_lattice((upper - lower) / std::ldexp(coarsest_width, boxes[coarsest].level));
  axis.cells = whole_number(root_blocks * static_cast<double>(cells), "the size of the root grid");
  axis.spacing /= static_cast<double>(axis.cells);
  for (std::size_t n = 0; n < boxes.size(); ++n) {
    auto const place = [&](std::size_t side) {
      return on_lattice(std::ldexp(root_blocks, boxes[n].level) * (bounds.at(n, 2 * a + side) - lower) /
                        (upper - lower));
    };
    if (place(1) != place(0) + 1) refuse_damaged("the size of block ", n, " does not fit its level");
    boxes[n].lower[a] = whole_number(place(0) * static_cast<double>(cells), "a block's first cell");
  }
}

/// Whether the bounding boxes show that an axis is even. A stretch about its middle shows only in three or
/// more.
bool is_shown_even(Table const& bounds, std::size_t a, RefinedAxis const& axis, std::int64_t block_cells) {
  if (axis.cells < 3 * block_cells) return false;
  double const width = axis.spacing * static_cast<double>(block_cells);
  for (std::size_t n = 0; n < bounds.rows(); ++n) {
    if (std::abs((bounds.at(n, 2 * a + 1) - bounds.at(n, 2 * a)) / width - 1) > 1e-4) return false;
  }
  return true;
}

void read_settings(hid_t file, Table const& bounds, Triple const& block_cells, StoredGrid& stored_grid) {
  std::map<std::string, std::string> words = read_named_words(file, "string scalars");
  words.merge(read_named_words(file, "string runtime parameters"));
  std::map<std::string, System> const systems{{"cartesian", System::x_y_z},
                                              {"cylindrical", System::r_z_phi},
                                              {"polar", System::r_phi_z},
                                              {"spherical", System::r_theta_phi}};
  if (!words["geometry"].empty()) stored_grid.system_name = words["geometry"];
  auto const found = systems.find(stored_grid.system_name);
  stored_grid.system = found == systems.end() ? System::unknown : found->second;

  for (std::size_t a = 0; a < 3; ++a) {
    RefinedAxis& axis = stored_grid.axes[a];
    std::string const& boundary = words[text("xyz"[a], "l_boundary_type")];
    axis.periodic = boundary == "periodic";
    stored_grid.states_periodicity |= !boundary.empty();
    // A run on an even grid may hold this setting too, unused.
    std::string const& stretch = words[text("xyz"[a], "_stretch_type")];
    if (stretch.empty() || stretch == "sg_uniform" || axis.cells == 1) continue;
    if (is_shown_even(bounds, a, axis, block_cells[a])) continue;
    stored_grid.placement_problem =
        text("with ", "xyz"[a], " stretched, and it does not hold the stretched nodes");
  }
  std::map<std::string, double> const reals = read_named_numbers(file, "real scalars");
  if (auto const time = reals.find("time"); time != reals.end()) stored_grid.time = time->second;
}

}  // namespace

StoredGrid read_flash(std::string const& path) {
  QuietErrors const quiet;
  Handle const file = open_file(path);
  Table const levels = read_table(file, "refine level");
  std::size_t const blocks = levels.rows();
  if (blocks == 0) refuse("it holds no box of cells");
  if (read_named_numbers(file, "logical scalars")["corners"] != 0)
    refuse("its values were interpolated to the cells' corners, and only cell-centred blocks are joined");
  std::vector<ArrayPointer> const arrays = open_block_datasets(file, blocks);
  Triple const stored = smallest_block(arrays);
  std::map<std::string, double> integers = read_named_numbers(file, "integer scalars");
  integers.merge(read_named_numbers(file, "integer runtime parameters"));
  if (blocks > 1 && integers["globalnumblocks"] > static_cast<double>(blocks))
    refuse_damaged("it holds ", blocks, " of its ", integers["globalnumblocks"], " blocks");
  Triple const ghosts = count_ghosts(integers, stored, blocks);

  Triple block_cells{};
  for (std::size_t a = 0; a < 3; ++a) block_cells[a] = stored[a] - 2 * ghosts[a];

  StoredGrid stored_grid;
  for (std::size_t n = 0; n < blocks; ++n) {
    std::int64_t const level = whole_number(levels.at(n), "a block's level") - 1;
    if (level < 0 || level > max_flash_level) refuse_damaged("a block's level is ", level + 1);
    RefinedBox& box = stored_grid.boxes.emplace_back();
    box.level = static_cast<int>(level);
    box.cells = block_cells;
  }
  std::array const refined{stored[0] > 1, stored[1] > 1, stored[2] > 1};
  Table const bounds = read_table(file, "bounding box", blocks, refined[2] ? 6 : refined[1] ? 4 : 2);
  for (std::size_t a = 0; a < std::min<std::size_t>(bounds.columns / 2, 3); ++a)
    place_axis(bounds, a, stored_grid);
  stored_grid.refinements = halving_refinements(stored_grid, refined);

  // Without this list all blocks are kept, and finer ones hide those under them.
  Table const node_types = find_dataset(file, "node type") ? read_table(file, "node type", blocks, 1)
                                                           : Table{1, std::vector(blocks, leaf_node)};
  auto const leaves = std::make_shared<std::vector<std::size_t>>();
  for (std::size_t n = 0; n < blocks; ++n) {
    if (node_types.at(n) != leaf_node) continue;
    stored_grid.boxes[leaves->size()] = stored_grid.boxes[n];
    leaves->push_back(n);
  }
  stored_grid.boxes.resize(leaves->size());

  for (ArrayPointer const& array : arrays) {
    std::string name = array->header().name.substr(1);
    name.erase(name.find_last_not_of(' ') + 1);
    if (stored_cells(*array) != stored) {
      stored_grid.failures.push_back(text("isoblock: '", name, "' does not have one value for each cell"));
      continue;
    }
    StoredVariable variable = variable_in_array(name, array, {}, 0, 1, ghosts);
    variable.read = [leaves, read_block = variable.read](std::size_t box, auto&&... rest) {
      read_block((*leaves)[box], rest...);
    };
    stored_grid.variables.push_back(std::move(variable));
  }
  read_settings(file, bounds, block_cells, stored_grid);
  return stored_grid;
}

}  // namespace isoblock::io::reading

#endif
