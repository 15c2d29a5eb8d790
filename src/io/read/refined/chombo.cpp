// Chombo's HDF5 files, with what PLUTO and AMReX add to them. Each level keeps its boxes one after another in
// a flat dataset, each with the axes (component, z, y, x).

#ifdef ISOBLOCK_HAS_HDF5

#include "hdf5_tables.hpp"

#include <cmath>

namespace isoblock::io::reading {
namespace {

/// Where a box lies in its level's dataset.
struct StoredBox {
  ArrayPointer data;
  std::int64_t offset = 0;
  Triple extents{};  ///< Ghosts included.
  Triple ghosts{};
};

/// From a row that has the lowest cell's indices and then the highest's.
RefinedBox box_of(double const* corners, std::size_t dimension) {
  RefinedBox box;
  for (std::size_t a = 0; a < dimension; ++a) {
    box.lower[a] = whole_number(corners[a], "a box's corner");
    box.cells[a] = whole_number(corners[dimension + a], "a box's corner") - box.lower[a] + 1;
  }
  return box;
}

RefinedBox read_domain(hid_t level, std::size_t dimension) {
  return box_of(required_attribute(level, "prob_domain", 2 * dimension).data(), dimension);
}

/// The first of the attributes that has a number for each axis.
std::vector<double> per_axis(hid_t object, std::initializer_list<char const*> names, std::size_t dimension) {
  for (char const* const name : names) {
    std::vector<double> numbers = vector_attribute(object, name);
    if (numbers.size() >= dimension) return numbers;
  }
  return {};
}

void read_system(hid_t file, hid_t root, StoredGrid& stored_grid) {
  using Named = std::pair<System, char const*>;
  std::map<double, Named> const pluto{{1, {System::x_y_z, "cartesian"}},
                                      {2, {System::r_z_phi, "cylindrical"}},
                                      {3, {System::r_phi_z, "polar"}},
                                      {4, {System::r_theta_phi, "spherical"}}};
  if (auto const number = scalar_attribute(root, "geometry")) {
    auto const found = pluto.find(static_cast<double>(whole_number(*number, "its geometry")));
    std::tie(stored_grid.system, stored_grid.system_name) =
        found == pluto.end() ? Named{System::unknown, "of an unknown kind"} : found->second;
  } else if (auto const amrex = scalar_attribute(file, "coordinate_system")) {
    set_amrex_system(whole_number(*amrex, "its coordinate system"), stored_grid);
  }
}

void read_root_grid(hid_t file, hid_t root, std::size_t dimension, StoredGrid& stored_grid) {
  RefinedBox const domain = read_domain(root, dimension);
  std::vector<double> widths = per_axis(root, {"vec_dx", "Vec_dx"}, dimension);
  if (widths.empty()) widths.assign(dimension, required_attribute(root, "dx", 1)[0]);
  std::vector<double> corner = per_axis(root, {"prob_lo"}, dimension);
  if (corner.empty()) corner = per_axis(file, {"prob_lo"}, dimension);
  for (std::size_t a = 0; a < dimension; ++a) {
    RefinedAxis& axis = stored_grid.axes[a];
    axis.cells = domain.cells[a];
    axis.spacing = widths[a] * scalar_attribute(root, text("g_x", a + 1, "stretch").c_str()).value_or(1);
    double const cell_zero = scalar_attribute(root, text("domBeg", a + 1).c_str()).value_or(0);
    axis.origin =
        corner.empty() ? cell_zero + static_cast<double>(domain.lower[a]) * axis.spacing : corner[a];
    std::optional<double> const periodic = scalar_attribute(root, text("is_periodic_", a).c_str());
    axis.periodic = periodic.value_or(0) != 0;
    stored_grid.states_periodicity |= periodic.has_value();
  }
}

/// With PLUTO's `logr`, the cells are even in the logarithm of the radius.
void stretch_radius(hid_t root, std::int64_t first_cell, RefinedAxis& radius) {
  constexpr std::int64_t max_nodes = std::int64_t{1} << 24;
  if (radius.cells > max_nodes) refuse_damaged("its root grid has ", radius.cells, " cells along the radius");
  double const inner = required_attribute(root, "domBeg1", 1)[0];
  for (std::int64_t n = 0; n <= radius.cells; ++n)
    radius.nodes.push_back(inner * std::exp(static_cast<double>(first_cell + n) * radius.spacing));
}

Triple read_ghosts(hid_t level, std::size_t dimension) {
  if (H5Lexists(level, "data_attributes", H5P_DEFAULT) <= 0) return {};
  Handle const attributes = open_group(level, "data_attributes");
  std::vector<double> const layers = per_axis(attributes, {"outputGhost"}, dimension);
  Triple ghosts{};
  for (std::size_t a = 0; a < dimension && !layers.empty(); ++a) {
    ghosts[a] = whole_number(layers[a], "outputGhost");
    if (ghosts[a] < 0) refuse_damaged("outputGhost is ", ghosts[a]);
  }
  return ghosts;
}

void read_level(hid_t level, std::size_t dimension, std::size_t components, StoredGrid& stored_grid,
                std::vector<StoredBox>& stored) {
  Table const corners = read_table(level, "boxes");
  if (corners.rows() == 0) {
    if (find_dataset(level, "data:datatype=0") &&
        sample_count(select_all(open_numbers(level, "data:datatype=0")->header().shape)) > 0)
      refuse_damaged("'", object_name(level), "' has values and no boxes");
    return;
  }
  if (corners.columns != 2 * dimension) refuse_damaged("its boxes do not have ", dimension, " dimensions");
  if (find_dataset(level, "data:datatype=1"))
    refuse("its levels have more than one dataset of values, as those with cut cells or split components do");
  RefinedBox const domain = read_domain(level, dimension);
  Triple const root{stored_grid.axes[0].cells, stored_grid.axes[1].cells, stored_grid.axes[2].cells};
  stored_grid.refinements.push_back(refinement_between(root, domain.cells));
  ArrayPointer const data = open_numbers(level, "data:datatype=0");
  // Early files have no offsets, and their boxes follow one another.
  bool const has_offsets = find_dataset(level, "data:offsets=0").has_value();
  Table offsets = has_offsets ? read_table(level, "data:offsets=0", corners.rows() + 1, 1) : Table{1, {0}};
  Triple const ghosts = read_ghosts(level, dimension);
  std::vector<std::int64_t> const& shape = data->header().shape;

  for (std::size_t n = 0; n < corners.rows(); ++n) {
    RefinedBox box = box_of(&corners.numbers[n * corners.columns], dimension);
    box.level = static_cast<int>(stored_grid.refinements.size()) - 1;
    StoredBox place{data, whole_number(offsets.at(n), "a box's offset"), {}, ghosts};
    auto values = static_cast<double>(components);
    for (std::size_t a = 0; a < 3; ++a) {
      box.lower[a] -= domain.lower[a];
      place.extents[a] = box.cells[a] + 2 * ghosts[a];
      values *= static_cast<double>(place.extents[a]);
    }
    if (!has_offsets) offsets.numbers.push_back(offsets.at(n) + values);
    if (offsets.at(n + 1) - offsets.at(n) != values) {
      refuse("box ", n, " of '", object_name(level), "' has ", offsets.at(n + 1) - offsets.at(n),
             " values where its cells need ", values, "; it is damaged, or its data are not cell-centred");
    }
    if (shape.size() != 1 || place.offset < 0 || offsets.at(n + 1) > static_cast<double>(shape[0]))
      refuse_damaged("'", data->header().name, "' is too short for its boxes");
    stored_grid.boxes.push_back(box);
    stored.push_back(std::move(place));
  }
  if (offsets.at(corners.rows()) != static_cast<double>(shape[0]))
    refuse_damaged("'", data->header().name, "' is longer than its boxes");
}

/// Reads from the first wanted value to the last, and packs the wanted ones to the front.
void read_box(StoredBox const& box, std::int64_t component, BoxPart const& part, bool round_down,
              SampleData& samples) {
  Span run{box.offset, 1, 1};
  Triple steps{};
  std::int64_t stride = 1;
  for (std::size_t a = 0; a < 3; ++a) {
    steps[a] = part[a].count > 1 ? part[a].step * stride : 0;
    run.first += (box.ghosts[a] + part[a].first) * stride;
    run.count += (part[a].count - 1) * steps[a];
    stride *= box.extents[a];
  }
  run.first += component * stride;
  read_values(*box.data, {run}, round_down, samples);
  std::visit(
      [&](auto& values) {
        std::size_t packed = 0;
        for (std::int64_t k = 0; k < part[2].count; ++k) {
          for (std::int64_t j = 0; j < part[1].count; ++j) {
            for (std::int64_t i = 0; i < part[0].count; ++i)
              values[packed++] = values[k * steps[2] + j * steps[1] + i * steps[0]];
          }
        }
        values.resize(packed);
      },
      samples.values);
}

}  // namespace

StoredGrid read_chombo(std::string const& path) {
  QuietErrors const quiet;
  Handle const file = open_file(path);
  Handle const root = open_group(file, "level_0");
  std::size_t const dimension = vector_attribute(root, "prob_domain").size() / 2;
  if (dimension < 1 || dimension > 3) refuse("it has ", dimension, " dimensions, and a field has 1 to 3");
  std::vector<std::string> names;
  for (double const count = required_attribute(file, "num_components", 1)[0];
       static_cast<double>(names.size()) < count;) {
    std::string const attribute = text("component_", names.size());
    if (H5Aexists(file, attribute.c_str()) <= 0) refuse_damaged("it has no attribute '", attribute, "'");
    names.push_back(word_attribute(file, attribute.c_str()));
  }

  StoredGrid stored_grid;
  stored_grid.levels_overlap = true;
  read_root_grid(file, root, dimension, stored_grid);
  if (scalar_attribute(root, "logr").value_or(0) != 0)
    stretch_radius(root, read_domain(root, dimension).lower[0], stored_grid.axes[0]);
  read_system(file, root, stored_grid);
  stored_grid.time = scalar_attribute(H5Aexists(file, "time") > 0 ? file : root, "time");
  auto const stored = std::make_shared<std::vector<StoredBox>>();
  double const levels = required_attribute(file, "num_levels", 1)[0];
  for (int level = 0; level < levels; ++level)
    read_level(open_group(file, text("level_", level)), dimension, names.size(), stored_grid, *stored);
  if (stored->empty()) refuse("it holds no box of cells");

  ArrayHeader const& header = stored->front().data->header();
  for (StoredBox const& box : *stored) {
    if (box.data->header().type.number != header.type.number)
      refuse("its levels have different number types");
  }
  for (std::size_t n = 0; n < names.size(); ++n) {
    stored_grid.variables.push_back(
        {describe_variable(names[n], header), [stored, n](std::size_t box, auto&&... rest) {
           read_box((*stored)[box], static_cast<std::int64_t>(n), rest...);
         }});
  }
  leave_out_solids(stored_grid);
  return stored_grid;
}

}  // namespace isoblock::io::reading

#endif
